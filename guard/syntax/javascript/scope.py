"""Holds the names that one part of a script declares."""

from dataclasses import dataclass, field

from ..work import spend


@dataclass
class Scope:
    """A function or a block, with the names that it declares."""

    outer: "Scope | None" = None
    is_function: bool = True
    depth: int = 0
    # Where the top level stands while this scope's function runs. It is None at the top level itself.
    called_at: float | None = None
    # Each name has the offset from which it exists.
    names: dict[str, int] = field(default_factory=dict)

    def inner(self, is_function: bool = False) -> "Scope":
        # Each name that is used in it is looked for in every scope around it.
        spend(2 + self.depth)
        return Scope(self, is_function, self.depth + 1, self.called_at)

    def owner(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def function(self) -> "Scope":
        scope = self
        while not scope.is_function and scope.outer:
            scope = scope.outer
        return scope
