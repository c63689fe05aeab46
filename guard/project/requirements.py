"""Reads a Python App's list of packages, from requirements.txt or pyproject.toml."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..syntax.work import spend
from .layout import join, parent, table, texts
from .project import Project

REQUIREMENTS = "requirements.txt"

_NAME = re.compile(r"\s*+([A-Za-z0-9][\w.-]*+)\s*+(?:\[([^]]*+)\]|$|(?=[<>=!~;@(#\\]|--))")
_INCLUDE = re.compile(r"\s*+(?:-r\s*|--requirement[=\s]\s*)(\S+)")
_MAX_INCLUDES = 50
# A line that installs nothing: it is blank, a comment, an option, or the rest of the line before it.
_INERT = re.compile(r"\s*+(?:$|[#;<>=!~,]|-(?!e|-editable))")
_ARCHIVE = re.compile(r"\.(?:whl|zip|tar\.gz)$")
_OTHER_LIST = re.compile(r"[^/]*requirements[^/]*(?:/[^/]*)?\.(?:txt|in)")
# FastAPI 0.111 alone installs, unasked, what later became its `standard` extra.
_STANDARD_UNASKED = re.compile(r"(?i)\s*+fastapi\b[^#]{0,40}0\.11[12]\b")


class PackageList(NamedTuple):
    """The fields of a `Recipe` that have these names. Unless it `is_whole`, a part could not be read."""

    packages: frozenset[str]
    extras: frozenset[tuple[str, str]]
    development: frozenset[str]
    installs_unnamed: bool
    is_whole: bool


def read_list(code: Project, manager: str, project: dict[str, Any] | None) -> PackageList:
    """What this manager would install. `project` is the pyproject.toml, or None if that cannot be read."""
    read = list(_requirements(code) if manager == "pip" else _dependencies(project))
    spend(10 * len(read))
    lines = [line for line in read if line and not _INERT.match(line)]
    named = list(_named(lines))
    extras = {(name, normalised(extra.strip())) for name, listed in named for extra in listed.split(",")}
    if any(map(_STANDARD_UNASKED.match, lines)):
        extras.add(("fastapi", "standard"))
    packages = frozenset(name for name, _ in named)
    return PackageList(
        packages,
        frozenset(pair for pair in extras if pair[1]),
        frozenset(name for name, _ in _named(_development(code, project))) - packages,
        installs_unnamed=len(named) < len(lines),
        is_whole=None not in read,
    )


def normalised(name: str) -> str:
    """A distribution's name as the packaging standards compare it."""
    return re.sub(r"[-_.]+", "-", name).lower()


def poetry_of(project: dict[str, Any] | None) -> dict[str, Any]:
    return table(table(table(project).get("tool")).get("poetry"))


def _named(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yields the package and the extras of each line that names one."""
    for found in filter(None, map(_NAME.match, lines)):
        if not _ARCHIVE.search(found[1]):
            yield normalised(found[1]), found[2] or ""


def _lines(data: bytes | None) -> list[str]:
    lines = (data or b"").decode("utf-8-sig", errors="replace").splitlines()
    spend(len(lines))
    return lines


def _requirements(code: Project) -> Iterator[str | None]:
    """Yields each line of requirements.txt and of the files that it includes, or None for an unread file."""
    paths = [REQUIREMENTS]
    for path in paths:
        data = code.data(path)
        if data is None or b"\0" in data or len(paths) > _MAX_INCLUDES:
            yield None
            return
        for line in _lines(data):
            if (include := _INCLUDE.match(line)) and (other := join(parent(path), include[1])) not in paths:
                spend(len(paths) // 16)
                paths.append(other)
            yield line


def _dependencies(project: dict[str, Any] | None) -> Iterator[str | None]:
    """Yields each main dependency of a pyproject.toml, or None if they cannot all be known."""
    about = table(table(project).get("project"))
    if project is None or "dependencies" in texts(about.get("dynamic")):
        yield None
    yield from texts(about.get("dependencies"))
    for name, wanted in table(poetry_of(project).get("dependencies")).items():
        choices = wanted if isinstance(wanted, list) else [wanted]
        extras = ",".join(extra for choice in choices for extra in texts(table(choice).get("extras")))
        if name != "python":
            yield f"{name}[{extras}] {''.join(texts(wanted))}"


def _development(code: Project, project: dict[str, Any] | None) -> Iterator[str]:
    """Yields the lines of every list of packages that the App has beside its main one."""
    values, poetry = table(project), poetry_of(project)
    for group in (
        *table(values.get("dependency-groups")).values(),
        *table(table(values.get("project")).get("optional-dependencies")).values(),
        table(table(values.get("tool")).get("uv")).get("dev-dependencies"),
    ):
        yield from texts(group)
    yield from table(poetry.get("dev-dependencies"))
    for group in table(poetry.get("group")).values():
        yield from table(table(group).get("dependencies"))
    for path in code.files:
        if "requirements" in path and _OTHER_LIST.fullmatch(path):
            yield from _lines(code.data(path))
