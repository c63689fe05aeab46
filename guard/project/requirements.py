"""Reads Python's requirements. See https://pip.pypa.io/en/stable/reference/requirements-file-format."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..model.lazy import lazy_regex
from ..syntax.work import LOAD, PARSE, WALK, spend
from .layout import join, parent
from .project import Project
from .values import MAX_NAME

REQUIREMENTS = "requirements.txt"
# The names that people give to a list of requirements, such as `requirements/dev.txt`.
ANY_LIST = lazy_regex(r"[^/]*requirements[^/]*(?:/[^/]*)?\.(?:txt|in)")

_REQUIREMENT = lazy_regex(r"\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[([^]]*+)\]|$|(?=[<>=!~;@(#\\]|--))([^;]*+)(;?)")
_INCLUDE = lazy_regex(r"""(?:-([rc])\s*+|--(requirement|constraint)[=\s]\s*+)("[^"]++"|'[^']++'|\S++)""")
_COMMENT = lazy_regex(r"(?<!\S)#.*")
_CODING = lazy_regex(rb"(?:.*+\n)??#.{0,200}?coding[:=]\s*+([-\w.]++)")
# The mark of UTF-32 starts with that of UTF-16, so it comes first.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}
_MAX_INCLUDES = 50
# A line that installs nothing: it is blank, a comment, an option, or the rest of the line before it.
_INERT = lazy_regex(r"\s*+(?:$|[#;<>=!~,]|-(?!e|-editable))")


class Requirement(NamedTuple):
    """One package that is asked for. `part` names its extra or its group, and is empty for the main list."""

    part: str
    name: str
    extras: frozenset[str]
    range: str
    is_conditional: bool


class Line(NamedTuple):
    """One line of a list as pip takes it: joined with those that continue it, and without its comment."""

    number: int
    text: str


class Listing(NamedTuple):
    """One file that pip reads. `lines` is None if it is absent, has no body, or is one too many."""

    path: str
    lines: list[Line] | None
    # It only bounds the versions of what the others install.
    is_constraint: bool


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


def listings(project: Project) -> Iterator[Listing]:
    """Yields requirements.txt, and each file that it includes."""
    queue = [(REQUIREMENTS, False)]
    for position, (path, is_constraint) in enumerate(queue):
        data = project.data(path)
        lines = None if data is None or position > _MAX_INCLUDES else lines_of(data)
        yield Listing(path, lines, is_constraint)
        for line in lines or ():
            if (other := included(path, line)) and other not in queue:
                spend(LOAD, len(queue))
                queue.append(other)


def included(path: str, line: Line) -> tuple[str, bool] | None:
    """The path that a line includes, if any, and whether it does so as constraints."""
    if not (found := _INCLUDE.match(line.text)):
        return None
    return join(parent(path), found[3].strip("\"'")), (found[1] or found[2]).startswith("c")


def main_lines(project: Project) -> Iterator[str | None]:
    """Yields each line of requirements.txt and of the files that it includes, or None for an unread file."""
    for _, lines, is_constraint in listings(project):
        if not is_constraint:
            yield from [None] if lines is None else (None if "\0" in text else text for _, text in lines)


def all_lines(project: Project) -> Iterator[str]:
    """Yields the lines of every file at the App's top that is named as a list of requirements is."""
    for path in project.files:
        if "requirements" in path and ANY_LIST.fullmatch(path):
            yield from (line.text for line in lines_of(project.data(path) or b""))


def list_text(data: bytes, errors: str = "replace") -> str:
    """A list as pip decodes it: by its byte order mark, by a `coding` comment, or else as UTF-8."""
    marked = next((name for name, marks in _MARKS.items() if data.startswith(marks)), "")
    declared = _CODING.match(data)
    try:
        return data.decode(marked or (declared[1].decode() if declared else "utf-8"), errors)
    except (LookupError, UnicodeError):  # The comment may name anything.
        return data.decode(errors=errors)


def lines_of(data: bytes) -> list[Line]:
    """The lines of a list that say anything."""
    written = list_text(data).splitlines()
    spend(WALK, len(written))
    lines, parts = [], []
    for number, text in enumerate([*written, ""], 1):
        is_comment = text.lstrip().startswith("#")
        parts.append("" if is_comment else text.removesuffix("\\"))
        if is_comment or not text.endswith("\\"):
            lines.append(Line(number + 1 - len(parts), _COMMENT.sub("", "".join(parts)).strip()))
            parts = []
    return [line for line in lines if line.text]
