"""Says which names one statement declares, imports or exports. The binder puts them into scopes."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from ..grammar import text

if TYPE_CHECKING:
    from tree_sitter import Node


class Kind(Enum):
    """How a name is declared. That decides when it starts to exist, and what it clashes with."""

    LEXICAL = auto()  # By `let` or `const`.
    CLASS = auto()
    VAR = auto()
    FUNCTION = auto()
    PARAMETER = auto()
    IMPORT = auto()
    TYPE = auto()  # It has no value.
    ALIAS = auto()  # An export that passes on a name which is declared elsewhere.
    OTHER = auto()  # It clashes with nothing. TypeScript merges enums, namespaces and overloads, for example.


BLOCK_SCOPED = (Kind.LEXICAL, Kind.CLASS)
VALUES = (*BLOCK_SCOPED, Kind.VAR, Kind.FUNCTION)
KINDS = {
    "lexical_declaration": Kind.LEXICAL,
    "using_declaration": Kind.LEXICAL,
    "class_declaration": Kind.CLASS,
    "abstract_class_declaration": Kind.CLASS,
    "variable_declaration": Kind.VAR,
    "function_declaration": Kind.FUNCTION,
    "generator_function_declaration": Kind.FUNCTION,
    "interface_declaration": Kind.TYPE,
    "type_alias_declaration": Kind.TYPE,
}
MODULE_STATEMENTS = ("import_statement", "export_statement")
_TARGETS = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
_LISTS = ("formal_parameters", "object_pattern", "array_pattern", "rest_pattern")


class Imported(NamedTuple):
    """A `local` name that an import binds to the `exported` one. That is empty for a whole module."""

    local: str
    offset: int
    kind: Kind
    exported: str


class Exported(NamedTuple):
    """A `name` that a module exports. If that is done by a bare name, as in `export { a }`, it is `local`."""

    name: str
    offset: int
    kind: Kind
    local: str = ""


def pattern_parts(pattern: "Node | None") -> tuple[list["Node"], list["Node"]]:
    """The names that a pattern or a list of parameters binds, and the expressions in it."""
    targets, values, waiting = [], [], [pattern]
    for node in waiting:
        if node is None:
            continue
        kind, part = node.type, node.child_by_field_name
        if kind in _TARGETS:
            targets.append(node)
        elif kind in _LISTS:
            waiting += node.named_children
        elif kind == "nested_identifier":
            waiting.append(node.named_child(0))
        elif kind == "pair_pattern":
            waiting.append(part("value"))
            values.append(part("key"))
        elif kind.endswith(("_pattern", "_parameter")):
            waiting.append(part("left") or part("pattern"))
            values += (part("right") or part("value"), *node.children_by_field_name("decorator"))
    return targets, [value for value in values if value]


def is_marked_type(node: "Node") -> bool:
    """Whether an import, an export or one name in its braces has the keyword `type`."""
    return any(child.type in ("type", "typeof") for child in node.children)


def imported(data: bytes, statement: "Node") -> Iterator[Imported]:
    """Yields each name that an import statement binds."""
    kind = Kind.TYPE if is_marked_type(statement) else Kind.IMPORT
    waiting = [(statement, node) for node in statement.named_children]
    for holder, node in waiting:
        if node.type == "import_specifier":
            name, local = node.children[0], node.children[-1]
            is_type = local != name and is_marked_type(node)
            exported = text(data, node.child_by_field_name("name"))
            yield Imported(text(data, local), local.start_byte, Kind.TYPE if is_type else kind, exported)
        elif node.type != "identifier":
            waiting += ((node, each) for each in node.named_children)
        elif holder.type == "import_require_clause":
            yield Imported(text(data, node), node.start_byte, Kind.OTHER, "")
        else:
            exported = "default" if holder.type == "import_clause" else ""
            yield Imported(text(data, node), node.start_byte, kind, exported)


def exported(data: bytes, statement: "Node") -> Iterator[Exported]:
    """Yields each name that an export statement spells out."""
    part, start = statement.child_by_field_name, statement.start_byte
    declaration, value = part("declaration"), part("value")
    if value:
        yield Exported(
            "default", start, Kind.LEXICAL, text(data, value) if value.type == "identifier" else ""
        )
    elif declaration is None:
        yield from _listed(data, statement)
    elif any(child.type == "default" for child in statement.children):
        kind = KINDS.get(declaration.type, Kind.OTHER)
        yield Exported("default", start, Kind.OTHER if kind is Kind.TYPE else kind)
    else:
        kind = KINDS.get(declaration.type, Kind.OTHER)
        yield from (Exported(text(data, name), name.start_byte, kind) for name in _declared(declaration))


def _listed(data: bytes, statement: "Node") -> Iterator[Exported]:
    """Yields the names in `export { a, b as c }`, or the one in `export * as all`."""
    is_type, source = is_marked_type(statement), statement.child_by_field_name("source")
    for clause in statement.named_children:
        for item in clause.named_children if clause.type == "export_clause" else [clause]:
            if item.type in ("export_specifier", "namespace_export"):
                name = text(data, item.children[-1]).strip("'\"")
                kind = Kind.TYPE if is_type or is_marked_type(item) else Kind.ALIAS
                local = "" if source else text(data, item.child_by_field_name("name"))
                yield Exported(name, item.start_byte, kind, local)


def _declared(declaration: "Node") -> Iterator["Node"]:
    if declaration.type == "import_alias":
        yield declaration.named_children[0]
    elif name := declaration.child_by_field_name("name"):
        yield from pattern_parts(name)[0]
    elif declaration.type.endswith("_declaration"):
        # It is a list of variables, or `declare` before another declaration.
        for each in declaration.named_children:
            yield from _declared(each)
