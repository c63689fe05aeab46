"""Frozen dataclasses that are quicker to define, since a command defines a hundred before it does any work.

`dataclass` writes and compiles the source of each method for each class. Here, `repr`, `==` and `hash` are
ordinary functions that give the same results.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(*, kw_only: bool = False, slots: bool = False) -> Callable[[type[T]], type[T]]:
    """Stands for `dataclass(frozen=True)`, on a class that defines none of those three itself."""
    define = dataclass(frozen=True, repr=False, eq=False, kw_only=kw_only, slots=slots)
    return lambda cls: _with_methods(define(cls))


def _with_methods(cls: Any) -> Any:
    compared = attrgetter(*(each.name for each in fields(cls) if each.compare))
    hashed = attrgetter(*(each.name for each in fields(cls) if each.compare and each.hash is not False))

    def equals(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    cls.__repr__, cls.__eq__, cls.__hash__ = _describe, equals, lambda self: hash(hashed(self))
    return cls


def _describe(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
