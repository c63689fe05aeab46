"""What one file says, whatever its language. It depends on the file's bytes and suffix alone."""

from typing import NamedTuple


class TooHardError(Exception):
    """A reader raises this when a file takes far more work than real source of its size does."""


class Import(NamedTuple):
    """`specifier` is as written: `./a.js`, or in Python `..a.b`, with the `names` after `import`.

    `at_start` says that it runs when the file is loaded: it is not for types only, dynamic or in a function.
    An `optional` one is in a `try`, so the file may do without it.
    """

    specifier: str
    offset: int
    names: tuple[str, ...] = ()
    at_start: bool = True
    optional: bool = False


class Function(NamedTuple):
    """`name` includes the classes and functions around it, and does not change when the function moves."""

    name: str
    offset: int
    branches: int


class SyntaxFault(NamedTuple):
    """The first thing that does not parse. Unless it is `sure`, the grammar may be the one at fault."""

    offset: int
    what: str
    sure: bool


class Reading(NamedTuple):
    """`symbols` are the names that the file defines. `unread` says why nothing is known, if that is so."""

    imports: tuple[Import, ...] = ()
    functions: tuple[Function, ...] = ()
    symbols: frozenset[str] = frozenset()
    fault: SyntaxFault | None = None
    unread: str = ""
