"""Describes one use of a name that does not exist at that moment."""

from typing import Literal, NamedTuple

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
    """`fails` is the error with which it surely ends the Deploy, if any. A cycle's name has an `origin`."""

    path: str
    name: str
    offset: int
    reason: Reason = "undefined"
    fails: str = ""
    origin: str = ""
