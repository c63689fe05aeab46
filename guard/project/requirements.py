"""Reads Python's requirements. See https://pip.pypa.io/en/stable/reference/requirements-file-format."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..syntax.work import LOAD, PARSE, WALK, spend
from .layout import join, parent
from .project import Project
from .values import MAX_NAME, text_of

REQUIREMENTS = "requirements.txt"
# The names that people give to a list of requirements, such as `requirements/dev.txt`.
ANY_LIST = re.compile(r"[^/]*requirements[^/]*(?:/[^/]*)?\.(?:txt|in)")

_REQUIREMENT = re.compile(r"\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[([^]]*+)\]|$|(?=[<>=!~;@(#\\]|--))([^;]*+)(;?)")
_INCLUDE = re.compile(r"\s*+(?:-r\s*|--requirement[=\s]\s*)(\S+)")
_MAX_INCLUDES = 50
# A line that installs nothing: it is blank, a comment, an option, or the rest of the line before it.
_INERT = re.compile(r"\s*+(?:$|[#;<>=!~,]|-(?!e|-editable))")


class Requirement(NamedTuple):
    """One package that is asked for. `part` names its extra or its group, and is empty for the main list."""

    part: str
    name: str
    extras: frozenset[str]
    range: str
    is_conditional: bool


class Requirements(NamedTuple):
    """What a Python App's lists ask for. Names are normalised."""

    # The packages that are installed, and their extras, each as a package and the extra's name.
    packages: frozenset[str]
    extras: frozenset[tuple[str, str]]
    # The packages that are listed only for development or as an option. They are not installed.
    development: frozenset[str]
    # The main list also installs something that it does not name, such as a folder or a URL.
    installs_unnamed: bool
    # All of the main list could be read.
    is_whole: bool

    @classmethod
    def of(cls, main: Sequence[str | None], others: Iterable[str]) -> "Requirements":
        """Reads the lines of the main list, where None stands for an unread part, and of the other lists."""
        spend(PARSE, sum(len(line or "") for line in main))
        lines = [line for line in main if line and not _INERT.match(line)]
        named = requirements_in(lines)
        packages = frozenset(each.name for each in named)
        return cls(
            packages,
            extras=frozenset((each.name, extra) for each in named for extra in each.extras),
            development=frozenset(each.name for each in requirements_in(others)) - packages,
            installs_unnamed=len(named) < len(lines),
            is_whole=None not in main,
        )


def normalised(name: object) -> str:
    """A distribution's name as the packaging standards compare it. It is empty for what is not text."""
    return re.sub(r"[-_.]+", "-", name[:MAX_NAME]).lower() if isinstance(name, str) else ""


def requirements_in(lines: Iterable[str], part: str = "") -> list[Requirement]:
    """The requirement in each line that names a package."""
    return [
        Requirement(
            part,
            normalised(found[1]),
            extras=frozenset(map(normalised, (found[2] or "").replace(",", " ").split())),
            range="".join(found[3].split()).strip("()"),
            is_conditional=bool(found[4]),
        )
        for found in map(_REQUIREMENT.match, lines)
        if found and not found[1].endswith((".whl", ".zip", ".tar.gz"))
    ]


def main_lines(project: Project) -> Iterator[str | None]:
    """Yields each line of requirements.txt and of the files that it includes, or None for an unread file."""
    paths = [REQUIREMENTS]
    for path in paths:
        data = project.data(path)
        if data is None or b"\0" in data or len(paths) > _MAX_INCLUDES:
            yield None
            return
        for line in _lines(data):
            if (include := _INCLUDE.match(line)) and (other := join(parent(path), include[1])) not in paths:
                spend(LOAD, len(paths))
                paths.append(other)
            yield line


def all_lines(project: Project) -> Iterator[str]:
    """Yields the lines of every file at the App's top that is named as a list of requirements is."""
    for path in project.files:
        if "requirements" in path and ANY_LIST.fullmatch(path):
            yield from _lines(project.data(path) or b"")


def _lines(data: bytes) -> list[str]:
    lines = text_of(data).splitlines()
    spend(WALK, len(lines))
    return lines
