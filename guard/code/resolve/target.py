"""Describes where one import leads."""

from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    """Whether an import leads to the App's own files, to a package, to nothing, or to somewhere unknown."""

    OWN = auto()
    EXTERNAL = auto()
    MISSING = auto()
    UNKNOWN = auto()


class Target(NamedTuple):
    """Where an import leads. `files` are the App's own, with the compiler's choice first.

    An import that does not run them (`runs`) makes no cycle. For an unknown import, `reason` completes the
    sentence "The import …". A missing one may name a file that the Change `deleted`, or one that differs only
    in letter case (`other_case`). `by_name` says that the package was found, but not the name taken from it.
    """

    kind: Kind
    files: tuple[str, ...] = ()
    runs: bool = True
    by_name: bool = False
    reason: str = ""
    deleted: str = ""
    other_case: str = ""

    @property
    def is_external(self) -> bool:
        """Whether it is left to an installed package or to the runtime."""
        return self.kind is Kind.EXTERNAL


EXTERNAL = Target(Kind.EXTERNAL)
MISSING = Target(Kind.MISSING)


def own(*files: str) -> Target:
    return Target(Kind.OWN, files)


def unknown(reason: str) -> Target:
    return Target(Kind.UNKNOWN, reason=reason)


OUTSIDE = unknown("leads out of the App")
