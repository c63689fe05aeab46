"""What the walker can know of a value."""

from collections import ChainMap
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...model.frozen import frozen
from ...syntax.program import Term
from ...tools.table import ENVIRONMENTS


class Known(NamedTuple):
    """A constant. It has this value only because the variables in `unset` are not set."""

    value: object
    unset: frozenset[str] = frozenset()


@frozen()
class Variable:
    """The value of a variable that is set, such as `PORT`."""

    name: str


class Imported(NamedTuple):
    """A name that the file at `path` imports. It is looked up only once its value matters."""

    path: str
    specifier: str
    name: str


class Function(NamedTuple):
    """A function of the App, with the `names` that it closes over. It `listens` if it may start a server."""

    parameters: tuple[tuple[str, Term], ...]
    body: Term
    listens: bool
    names: "ChainMap[str, Value]"
    path: str


@dataclass(eq=False)
class Items:
    """A list. `values` is None once it may have changed unseen."""

    values: "list[Value] | None"
    unset: frozenset[str] = frozenset()


@dataclass(eq=False)
class Object:
    """An object, a class or a module. If it `is_whole`, it has no other fields than these.

    One that a library made has an `origin`, such as `flask.Flask().config`, and the `arguments` of the last
    call in that. A class of settings has the fields that it `requires`, each with its file and offset.
    """

    fields: "dict[str, Value]" = field(default_factory=dict)
    is_whole: bool = False
    origin: str = ""
    arguments: "tuple[Value, ...]" = ()
    requires: tuple[tuple[str, str, int], ...] = ()

    def forget(self) -> None:
        self.fields.clear()
        self.is_whole = False


# None stands for a value that is not known.
Value = Known | Variable | Imported | Function | Items | Object | None


def truth(value: Value) -> bool | None:
    """Whether a value counts as true. None if that is not known."""
    if isinstance(value, Known):
        return bool(value.value)
    # An empty list is false in Python and true in JavaScript, and a Secret may be empty.
    return True if isinstance(value, Items) and value.values else None


def unset_behind(*values: Value) -> frozenset[str]:
    """The variables whose absence made these values what they are."""
    return frozenset().union(*(value.unset for value in values if isinstance(value, Known | Items)))


def constant_of(value: Value) -> Any:
    return value.value if isinstance(value, Known) else None


def may_change(value: Value) -> None:
    """Forgets what an object or a list holds, since code that is not followed may change it."""
    if isinstance(value, Object):
        value.forget()
    elif isinstance(value, Items):
        value.values = None


def is_environment(value: Value) -> bool:
    return isinstance(value, Object) and value.origin in ENVIRONMENTS


def port_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 6 else None
