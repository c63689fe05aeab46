"""Finds the names that a JavaScript or TypeScript module offers, from its tree."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..grammar import text
from ..language import Language
from ..names import OPEN, Exports
from .commonjs import commonjs_exports
from .trees import script_tree
from .uses import is_marked_type

if TYPE_CHECKING:
    from tree_sitter import Node

_WORD = re.compile(r"[\w$]+")
_UNLISTED = re.compile(rb"export\s*+(?:type\s*+)?[*=]|\bexports\b")
_COMMONJS = re.compile(rb"\b(?:exports|module)\b")
_ASSIGNS_EXPORTS = re.compile(rb"\bmodule\.exports\b|\bexports\.[\w$]++\s*+=")
_TYPES = ("interface_declaration", "type_alias_declaration")
_BINDINGS = ("identifier", "type_identifier", "shorthand_property_identifier_pattern")
_BOUND_IN = ("name", "left")


def script_exports(data: bytes, language: Language) -> Exports:
    if (parsed := script_tree(data, language)) is None:
        return OPEN
    data, root = parsed[0].data, parsed[1]
    if root.has_error:
        # The grammar may be at fault. A name that is nowhere in the text is missing all the same.
        words = frozenset(_WORD.findall(data.decode(errors="replace")))
        return Exports(words, is_open=bool(_UNLISTED.search(data)))
    statements = [node for node in root.children if node.type in ("import_statement", "export_statement")]
    if not statements:
        return commonjs_exports(data, root) if _COMMONJS.search(data) else Exports(system="script")
    if _ASSIGNS_EXPORTS.search(data):
        return OPEN
    values: set[str] = set()
    types: set[str] = set()
    stars = []
    for statement in (each for each in statements if each.type == "export_statement"):
        kinds = {child.type for child in statement.children}
        if "=" in kinds:
            return OPEN
        if "default" in kinds:
            values.add("default")
        elif "*" in kinds and (source := statement.child_by_field_name("source")):
            stars.append(source.start_byte)
        else:
            for name, is_type in _exported(statement):
                (types if is_type or "type" in kinds else values).add(text(data, name).strip("'\""))
    return Exports(frozenset(values), frozenset(types), stars=tuple(stars))


def _exported(statement: "Node") -> Iterator[tuple["Node", bool]]:
    """Yields each name that a statement exports, and whether that is only a type."""
    for part in statement.named_children:
        if part.type == "export_clause":
            specifiers = (each for each in part.named_children if each.type == "export_specifier")
            yield from ((each.children[-1], is_marked_type(each)) for each in specifiers)
        elif part.type == "namespace_export":
            yield part.children[-1], False
        elif part.type not in ("decorator", "string"):
            yield from ((name, part.type in _TYPES) for name in _declared(part))


def _declared(declaration: "Node") -> Iterator["Node"]:
    waiting = [declaration]
    while waiting:
        node = waiting.pop()
        if node.type in _BINDINGS:
            yield node
        elif node.type == "pair_pattern":
            waiting.append(node.children[-1])
        else:
            inner = next(filter(None, map(node.child_by_field_name, _BOUND_IN)), None)
            waiting += [inner] if inner else node.named_children
