"""Describes a script's scopes and the references in them, and says which parts of a node surely run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ..work import WALK, spend
from .declarations import Kind

if TYPE_CHECKING:
    from tree_sitter import Node

# Only the first part of these surely runs, and no part of the others.
_BRANCHES = ("if_statement", "ternary_expression", "switch_statement", "while_statement", "for_statement")
_UNSURE = {
    *("try_statement", "do_statement", "labeled_statement", "field_definition", "public_field_definition"),
    *("decorator", "assignment_pattern", "object_assignment_pattern"),
}
_SHORT_CIRCUITS = ("&&", "||", "??", "&&=", "||=", "??=")
_CHAINS = ("call_expression", "member_expression", "subscript_expression", "non_null_expression")
_MAX_CHAIN = 50


class Declaration(NamedTuple):
    name: str
    offset: int
    kind: Kind


class Reference(NamedTuple):
    """A use of a name. It is `at_load` if loading surely evaluates it, and nothing catches a failure."""

    name: str
    offset: int
    at_load: bool


@dataclass(slots=True)
class Scope:
    """A function or a block, with the names that it declares."""

    outer: "Scope | None" = None
    is_function: bool = True
    depth: int = 0
    # Where the top level stands while this scope's function runs. It is None at the top level itself.
    called_at: float | None = None
    # It may have names that the file does not show, as the body of a `with`, an enum or a namespace may.
    is_open: bool = False
    # The end of a function's first `return`.
    left_at: float = math.inf
    # Each name that lives here has the offset from which it exists.
    names: dict[str, int] = field(default_factory=dict)
    # What is written here, although a `var` or a function lives in the function around it.
    declarations: list[Declaration] = field(default_factory=list)

    def inner(self, is_function: bool = False) -> "Scope":
        # Each name that is used in it is looked for in every scope around it.
        spend(WALK, self.depth)
        return Scope(self, is_function, self.depth + 1, self.called_at, self.is_open)

    def owner(self, name: str) -> "Scope | None":
        """The nearest scope, from this one outwards, that declares the name."""
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.outer
        return scope

    def function(self) -> "Scope":
        scope = self
        while not scope.is_function and scope.outer:
            scope = scope.outer
        return scope


def sure_parts(node: "Node") -> tuple[Sequence["Node"], Sequence["Node"]]:
    """The children that run whenever the node does, and those that may not, or whose failure is caught."""
    kind, parts = node.type, node.named_children
    if kind in ("as_expression", "satisfies_expression"):
        return parts[:1], ()
    if kind in _UNSURE:
        return (), parts
    if kind in ("binary_expression", "augmented_assignment_expression"):
        operator = node.child_by_field_name("operator")
        is_branch = operator is not None and operator.type in _SHORT_CIRCUITS
    else:
        is_branch = kind in _BRANCHES or (
            kind in ("call_expression", "subscript_expression") and is_optional(node)
        )
    return (parts[:1], parts[1:]) if is_branch else (parts, ())


def is_optional(node: "Node") -> bool:
    """Whether a `?.` may cut short the chain of calls and members that ends in this node."""
    for _ in range(_MAX_CHAIN):
        if node.type not in _CHAINS:
            return False
        children = node.children
        if children[1].type in ("optional_chain", "?."):
            return True
        node = children[0]
    return True
