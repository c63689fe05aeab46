"""The records with which a tool's file says what its functions do while an App starts.

A function is known by its origin, which is the way to it from an import or a global name. After
`app = Flask(__name__)`, the origin of `app.run` is `flask.Flask().run`.
"""

from enum import Enum, auto
from typing import NamedTuple


class Effect(Enum):
    """What a function does that bears on a start."""

    READS_VARIABLE = auto()  # It gives the variable that it is asked for, or else a default.
    REQUIRES_VARIABLE = auto()  # It raises if that variable is not set and has no default.
    KEEPS_DEFAULTS = auto()  # It makes a reader of variables, and its keywords are their defaults.
    CHECKS_SCHEMA = auto()  # It throws if its argument lacks a field that the schema requires.
    TRIES_SCHEMA = auto()  # So too, but it says so in the `success` of its result.
    MAKES_NUMBER = auto()
    MAKES_NUMBER_OR_RAISES = auto()  # It raises if it is given nothing.
    NEEDS_ARGUMENT = auto()  # It raises if it is given nothing, and its result is unknown.
    RETURNS_ARGUMENT = auto()
    CHANGES_ARGUMENT = auto()
    COPIES_FIELDS = auto()  # It copies the fields of its argument to its own object.
    EXITS = auto()
    RAISES_EXIT = auto()  # It exits unless that is caught.


class ServesByOptions(NamedTuple):
    """A function that starts a server, given an object with a `port` and a host under `host_key`.

    `host` is what it uses if the object has none. If it `takes_positions`, it also takes `(port, host)`.
    """

    host_key: str
    host: str | None = None
    takes_positions: bool = False


class ServesByKeywords(NamedTuple):
    """A function that starts a server, given the keywords `host` and `port`, which have these defaults.

    If it `takes_positions`, they are also its first two arguments.
    """

    host: str
    port: int
    takes_positions: bool = False


class KnownCall(NamedTuple):
    """What the functions do whose whole `origin` matches a regex. The regex has no capturing group."""

    origin: str
    does: Effect | ServesByOptions | ServesByKeywords
