"""What the nodes of a JavaScript or TypeScript tree mean for names: which bind one, and which surely run."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..grammar import text
from ..work import spend

if TYPE_CHECKING:
    from tree_sitter import Node


def _kinds(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTIONS = _kinds(
    """function_declaration generator_function_declaration function_expression generator_function
    arrow_function method_definition"""
)
SCOPES = frozenset(("statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"))
# No name in these is evaluated.
TYPES = _kinds(
    """type_annotation type_arguments type_parameters implements_clause index_signature method_signature
    abstract_method_signature export_clause namespace_export jsx_closing_element jsx_namespace_name
    string regex"""
)
_TARGETS = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
_LISTS = ("formal_parameters", "object_pattern", "array_pattern", "rest_pattern")
# Only the first part of these surely runs, and no part of the others.
_BRANCHES = ("if_statement", "ternary_expression", "switch_statement", "while_statement", "for_statement")
_UNSURE = _kinds(
    """try_statement do_statement labeled_statement field_definition public_field_definition decorator
    assignment_pattern object_assignment_pattern"""
)
_SHORT_CIRCUITS = ("&&", "||", "??", "&&=", "||=", "??=")
_MAX_CHAIN = 50


def sure_parts(node: "Node") -> tuple[Sequence["Node"], Sequence["Node"]]:
    """The children that run whenever the node does, and those that may not, or whose failure is caught."""
    kind, parts = node.type, node.named_children
    if kind in ("as_expression", "satisfies_expression"):
        return parts[:1], ()
    if kind == "with_statement":
        return (), ()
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
        if node.type not in (
            "call_expression",
            "member_expression",
            "subscript_expression",
            "non_null_expression",
        ):
            return False
        spend(1)
        children = node.children
        if children[1].type in ("optional_chain", "?."):
            return True
        node = children[0]
    return True


def pattern_parts(pattern: "Node | None") -> tuple[list["Node"], list["Node"]]:
    """The names that a pattern or a list of parameters binds, and the expressions in it."""
    targets, values, waiting = [], [], [pattern]
    for node in waiting:
        if node is None:
            continue
        part = node.child_by_field_name
        if node.type in _TARGETS:
            targets.append(node)
        elif node.type in _LISTS:
            waiting += node.named_children
        elif node.type == "pair_pattern":
            waiting.append(part("value"))
            values.append(part("key"))
        elif node.type.endswith(("_pattern", "_parameter")):
            waiting.append(part("left") or part("pattern"))
            values.append(part("right") or part("value"))
    return targets, [value for value in values if value]


def imported(data: bytes, statement: "Node") -> Iterator[tuple[str, str]]:
    """Yields each name that an import binds, with the name under which it is exported."""
    waiting = [(node, "default") for node in statement.named_children]
    for node, exported in waiting:
        if node.type == "identifier":
            yield text(data, node), exported
        elif node.type == "import_specifier":
            name = node.child_by_field_name("name")
            yield text(data, node.child_by_field_name("alias") or name), text(data, name)
        else:
            waiting += [
                (each, exported if node.type == "import_clause" else "") for each in node.named_children
            ]
