"""Describes the names that a module exports and imports, and those that are missing, in any language."""

from typing import Literal, NamedTuple

Usage = Literal[
    "value",  # The importer uses it as a value.
    "unused",  # It is used as a type or not at all, and is not marked as a type.
    "type",  # It is marked as a type.
    "reexport",
    "loose",  # It is taken from a `require`, and the importer may cope with `undefined`.
    "needed",  # It is taken from a `require`, and code that is given `undefined` throws.
    "needed_at_load",
]


class Exports(NamedTuple):
    """The names that one module exports by itself. If it `is_open`, it may export any other too.

    `stars` are the offsets of the imports whose names it passes on. `listed` is Python's `__all__`. For
    CommonJS, `lexed` has the names that Node lets an ES module import, or is None if those are not known.
    """

    values: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()
    is_open: bool = False
    stars: tuple[int, ...] = ()
    system: Literal["module", "commonjs", "script"] = "module"
    listed: frozenset[str] | None = None
    lexed: frozenset[str] | None = None


OPEN = Exports(is_open=True)


class Taken(NamedTuple):
    """A `name` that an import takes. `local` is the text by which the importer knows it."""

    name: str
    offset: int
    local: str = ""
    is_type: bool = False


class PlainNames(NamedTuple):
    """What a search of a file's text finds: names that it plainly exports, and those that it takes.

    `taken` is keyed by the offset of the import. The name `*` stands for the whole module.
    """

    values: frozenset[str]
    types: frozenset[str]
    taken: dict[int, tuple[Taken, ...]]


class Lack(NamedTuple):
    """A `name` that an import of `specifier` takes from `module`, which lacks it or has it only as a type.

    A name that the start command takes has no specifier. `fails` is how the Deploy ends for it, if it surely
    does. Unless it is `certain`, the App may work all the same.
    """

    name: str
    offset: int
    specifier: str
    module: str
    offered: frozenset[str]
    certain: bool = True
    fails: str | None = None
    why: Literal["absent", "type", "commonjs"] = "absent"


# At most this many are looked into for one file, or for one run of the App.
MAX_FAULTS = 20

Reason = Literal[
    "undefined",  # Nothing defines it.
    "early",  # The file defines it further down.
    "typing",  # It is imported only under `if TYPE_CHECKING:`.
    "cycle",  # It comes from a module that is still waiting for this one.
    "commonjs",  # Only a CommonJS module has it.
    "browser",  # Only a browser has it.
]


class NameFault(NamedTuple):
    """A use of a missing name. `fails` is how it surely ends the Deploy, if it does.

    A `clue` says where an undefined name may come from, and `statement` is then an import of it. `origin` is
    the other file, of a clue or of a cycle.
    """

    path: str
    name: str
    offset: int
    reason: Reason = "undefined"
    fails: str = ""
    origin: str = ""
    clue: Literal["", "lost_import", "lost_definition", "defined_elsewhere", "imported_elsewhere"] = ""
    statement: str = ""
    # It is the name of a tag in JSX.
    is_tag: bool = False
    # A page uses it and nothing could supply it, so the page breaks even if the Deploy succeeds.
    breaks_page: bool = False
