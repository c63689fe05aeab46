"""Tells whether TypeScript uses an imported name as a value. If it does not, a compiler drops the import."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.lazy import lazy
from ..work import PARSE, WALK, blocks, spend
from .binder import Reach, bind
from .declarations import VALUES, Kind

if TYPE_CHECKING:
    from tree_sitter import Node

WORD = re.compile(rb"[\w$\x80-\xff]+")
_PATHS = ("member_expression", "nested_identifier", "instantiation_expression", "subscript_expression")
_IN_TYPES = ("type_query", "nested_type_identifier")
_EVALUATING = re.compile(
    r"jsx_.*|\w+_(?:expression|statement|element)|arguments|array|object|pair|extends_clause"
)


def mentions(data: bytes, root: "Node", name: str, at: int = 0) -> Iterator["Node"]:
    """Yields each identifier of this name after an offset. It searches the text, and walks no tree."""
    word = name.encode()
    while word and (start := data.find(word, at)) >= 0:
        spend(PARSE, 1 + blocks(start - at))
        at = start + len(word)
        node = root.descendant_for_byte_range(start, at)
        if node and node.byte_range == (start, at) and node.type.startswith(("identifier", "shorthand_")):
            yield node
    spend(WALK, blocks(len(data) - at))


class ValueUses:
    """Says which of a script's imports are used as values. In doubt, a name is unused.

    Every word in `elsewhere`, such as a component's template, counts as used. Each TypeScript file is asked
    about, and binding them all would be slow, so the binder runs only where the first mention is unclear.
    """

    def __init__(self, data: bytes, root: "Node", elsewhere: bytes = b"") -> None:
        self._data, self._root = data, root
        self._elsewhere = frozenset(WORD.findall(elsewhere))

    def has(self, name: str, imported_at: int) -> bool:
        if name.encode() in self._elsewhere:
            return True
        for node in mentions(self._data, self._root, name, imported_at):
            holder = node.parent
            while holder and holder.type in _PATHS:
                spend(PARSE)
                node, holder = holder, holder.parent
            if holder and holder.type not in _IN_TYPES:
                return _is_evaluated(node, holder) or name in self._used
        return False

    @lazy
    def _used(self) -> set[str]:
        spend(PARSE, self._root.descendant_count)
        found = bind(self._data, self._root, Reach.ALL)
        used = {use.name for use, scope in found.references if scope.owner(use.name) is found.top}
        used.update(each.local for each in found.exports if each.kind is not Kind.TYPE)
        # An import that has a value of its name beside it is that of a type.
        return used - {each.name for each in found.top.declarations if each.kind in VALUES}


def _is_evaluated(node: "Node", holder: "Node") -> bool:
    """Whether the place of a name plainly makes it an expression, rather than a declaration or a type."""
    part = holder.child_by_field_name
    if holder.type in ("function_expression", "for_in_statement"):
        return node == part("right")
    return bool(_EVALUATING.fullmatch(holder.type)) or node in (part("value"), part("right"), part("body"))
