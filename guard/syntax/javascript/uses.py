"""Tells whether TypeScript uses an imported name as a value. If it does not, a compiler drops the import."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.lazy import lazy
from ..work import spend

if TYPE_CHECKING:
    from tree_sitter import Node

# The units of work for one move in the tree.
_MOVE = 6
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_PATHS = ("member_expression", "nested_identifier", "instantiation_expression", "subscript_expression")
_NOT_VALUES = (
    *("type_query", "nested_type_identifier", "type_predicate", "asserts", "index_signature"),
    *("import_specifier", "import_clause", "namespace_import", "import_alias", "computed_property_name"),
)
_PATTERNS = ("array_pattern", "rest_pattern", "pair_pattern", "assignment_pattern")
_BINDING_FIELDS = ("name", "pattern", "parameter")
_SCOPES = ("statement_block", "program", "function_type", "constructor_type", "tuple_type")
_TYPE_EXPORT = re.compile(rb"export\s+type\b")


class ValueUses:
    """Looks for uses by the name's text, and asks the tree only about those. In doubt, a name is unused.

    Every word in `elsewhere`, such as a component's template, counts as used.
    """

    def __init__(self, data: bytes, root: "Node", elsewhere: bytes = b"") -> None:
        self._data = data
        self._root = root
        self._elsewhere = elsewhere

    def has(self, name: "Node") -> bool:
        """Whether the name that an import binds at this node is used as a value after it."""
        return self.has_after(self._data[name.start_byte : name.end_byte], name.end_byte)

    def has_after(self, word: bytes, at: int) -> bool:
        """Whether a name is used as a value after an offset."""
        if self._elsewhere and word in self._words_elsewhere:
            return True
        while (start := self._data.find(word, at)) >= 0:
            spend(_MOVE + (start - at) // 1000)
            at = start + len(word)
            node = self._root.descendant_for_byte_range(start, at)
            if node is None or node.byte_range != (start, at):
                continue
            if node.type == "shorthand_property_identifier":
                return True
            if node.type not in ("identifier", "shorthand_property_identifier_pattern"):
                continue
            if (holder := node.parent) is None or _binds(holder, node):
                at = self._end_of_scope(node)
            elif self._is_value(holder):
                return True
        spend(_MOVE + (len(self._data) - at) // 1000)
        return False

    def _is_value(self, holder: "Node") -> bool:
        outer: Node | None = holder
        while outer and outer.type in _PATHS:
            spend(_MOVE)
            outer = outer.parent
        if outer and outer.type == "export_specifier":
            statement = outer.parent and outer.parent.parent
            if statement is None or statement.child_by_field_name("source"):
                return False
            return not (is_marked_type(outer) or _TYPE_EXPORT.match(self._data, statement.start_byte))
        return outer is not None and outer.type not in _NOT_VALUES

    def _end_of_scope(self, binding: "Node") -> int:
        """Where a local name that hides the imported one stops doing so."""
        node = binding.parent
        while node:
            spend(_MOVE)
            if node.type in _SCOPES or node.type.endswith("signature") or node.child_by_field_name("body"):
                return node.end_byte
            node = node.parent
        return len(self._data)

    @lazy
    def _words_elsewhere(self) -> frozenset[bytes]:
        return frozenset(_WORD.findall(self._elsewhere))


def bound_names(clause: "Node") -> Iterator["Node"]:
    """Yields each local name that an import's clause binds, but for those that are marked `type`."""
    for part in clause.named_children:
        if part.type == "identifier":
            yield part
        elif part.type == "namespace_import":
            yield part.named_children[-1]
        elif part.type == "named_imports":
            specifiers = (each for each in part.named_children if each.type == "import_specifier")
            yield from (each.named_children[-1] for each in specifiers if not is_marked_type(each))


def is_marked_type(specifier: "Node") -> bool:
    first = specifier.child(0) if specifier.child_count else None
    return bool(first and first.type in ("type", "typeof"))


def _binds(holder: "Node", name: "Node") -> bool:
    """Whether the name is declared here, rather than used."""
    if name.type != "identifier" or holder.type in _PATTERNS:
        return True
    if holder.type.startswith(("jsx_", "export_", "import_")):
        return False
    fields = ("left",) if holder.type == "for_in_statement" else _BINDING_FIELDS
    return any(holder.child_by_field_name(field) == name for field in fields)
