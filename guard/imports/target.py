"""Describes where one import leads."""

from enum import Enum, auto
from typing import NamedTuple

from ..syntax.table import is_declaration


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
    `by_tsconfig` says that only an alias in tsconfig.json leads there, which Node and Vite do not read.
    """

    kind: Kind
    files: tuple[str, ...] = ()
    runs: bool = True
    by_name: bool = False
    reason: str = ""
    deleted: str = ""
    other_case: str = ""
    by_tsconfig: bool = False
    # The path that it asks for, and the part of that which an ignore file surely leaves out.
    ignored: tuple[str, str] | None = None

    @property
    def is_external(self) -> bool:
        """Whether it is left to an installed package or to the runtime."""
        return self.kind is Kind.EXTERNAL

    @property
    def is_only_declared(self) -> bool:
        """Whether it leads to declarations of types, with no file beside them that could run."""
        return self.kind is Kind.OWN and bool(self.files) and all(map(is_declaration, self.files))


EXTERNAL = Target(Kind.EXTERNAL)
MISSING = Target(Kind.MISSING)


def own(*files: str) -> Target:
    return Target(Kind.OWN, files)


def unknown(reason: str) -> Target:
    return Target(Kind.UNKNOWN, reason=reason)


IN_SUBMODULE = unknown("leads into a git submodule")
SHADOWED = unknown("may mean a module beside the file, or one further up")
OUTSIDE = unknown("leads out of the App")
