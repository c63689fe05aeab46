"""What uv and Poetry share when a lock file is renewed.

A manager is given a manifest that is written anew from what bears on the lock file, and a lock file whose
packages come from the gateway. What it writes is then put back into the App's terms.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from ..project.pyproject import PYPROJECT, PyProject
from ..project.requirements import normalised
from ..project.values import items, table, text, texts
from .stand_ins import StandIn
from .wanted import NotFromIndexError, plain

_SECTION = re.compile(r"(?m)^(?=\[\[package\]\]$|\[extras\]$|\[metadata\]$)")
_RELEASE = re.compile(r'\[\[package\]\]\nname = "(.*)"\nversion = "(.*)"\n')
_BUILT = {"version", "requires-python", "dependencies", "optional-dependencies"}


class Lock(NamedTuple):
    """A lock file's text, with plain newlines, and its values."""

    text: str
    values: dict[str, Any]

    def versions(self, name: str) -> list[str]:
        found = (each for each in items(self.values, "package") if text(each, "name") == normalised(name))
        return [text(each, "version") for each in found]


class Locker(Protocol):
    """One renewal of a lock file. Any step may raise a `NotFromIndexError`. `index` is the gateway's."""

    # The manager's program, if it is not the one that installs for a rehearsal.
    program: str
    # A file whose settings would change the lock file, if there can be one.
    settings_file: str

    def choose(self, indexes: Sequence[str]) -> int:
        """Which of the operator's indexes stands for the one that the App is locked to."""

    def manifest(self, root: PyProject, index: str) -> dict[str, Any]:
        """All that the manager is shown of pyproject.toml."""

    def given(self, index: str) -> str:
        """The lock file that the manager starts from."""

    def stand_ins(self) -> Iterator[StandIn]:
        """One for each locked release that has only its source."""

    def command(self, root: PyProject, python: str, program: str) -> str: ...

    def doubt_of(self, log: str) -> str:
        """Why a failure may not be the App's, as a clause. It is empty if the log tells of a conflict."""

    def restored(self, new: Lock, root: PyProject, index: str, address_of: Callable[[str], str]) -> str:
        """The App's lock file. `address_of` gives the index's own address for a file of the gateway's."""

    def asked(self, root: PyProject) -> list[str]:
        """Every requirement and bound of the App's, as the standard's lines."""

    def check(self, root: PyProject, python: str, program: str) -> tuple[dict[str, Any], str]:
        """A manifest, and the command that tries a frozen install of the App's lock file with no download."""


def standard_lines(root: PyProject) -> list[str]:
    return [
        line
        for each in (root.dependencies, *root.extras.values(), *root.groups.values())
        for line in texts(each)
    ]


def standard_tables(root: PyProject) -> dict[str, Any]:
    """`[project]` and `[dependency-groups]`, with nothing that could name a file, an address or a program."""
    if built := sorted(_BUILT.intersection(root.dynamic)):
        raise NotFromIndexError(f"{PYPROJECT} leaves `{built[0]}` to a build, which would run the App's code")
    about = {
        "name": root.name,
        "version": root.version,
        "requires-python": root.requires_python,
        "dependencies": plain_lines(root.dependencies),
        "optional-dependencies": {name: plain_lines(lines) for name, lines in root.extras.items()},
    }
    groups = {name: [*plain_lines(texts(each)), *_included(each)] for name, each in root.groups.items()}
    return filled({"project": filled(about), "dependency-groups": groups})


def _included(group: object) -> list[dict[str, str]]:
    return [{"include-group": text(each, "include-group")} for each in items(group) if table(each)]


def plain_lines(lines: Sequence[str]) -> list[str]:
    return list(plain(PYPROJECT, lines))


def filled(values: Mapping[str, Any]) -> dict[str, Any]:
    """A table without its empty values."""
    return {key: value for key, value in values.items() if value}


def sections(lock: str) -> list[str]:
    """A lock file's start, each package with its tables, and what follows them. Together they are all."""
    return _SECTION.split(lock)


def release_in(section: str) -> tuple[str, str] | None:
    """The name and the version of a section's package."""
    found = _RELEASE.match(section)
    return (found[1], found[2]) if found else None


def by_release(lock: str) -> dict[tuple[str, str], str]:
    return {release: section for section in sections(lock) if (release := release_in(section))}


def with_keys(section: str, lines: str) -> str:
    """A section with more lines at the end of its first table."""
    first, gap, rest = section.partition("\n\n")
    return first.rstrip("\n") + "\n" + lines + ("\n" + rest if gap else "")
