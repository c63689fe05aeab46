"""Reads plain CommonJS: what a module assigns to its exports, and how an importer uses what it requires."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.lazy import lazy_regex
from ..grammar import text
from ..names import Exports, Usage
from .uses import mentions

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_DEPTH = 30
_FUNCTIONS = ("function_expression", "arrow_function", "function_declaration")
_OF_OBJECTS = ("constructor", "hasOwnProperty", "toString", "valueOf")
_OF_FUNCTIONS = ("name", "length", "call", "apply", "bind", "prototype")
_PASSES_ON = lazy_regex(
    rb"(?:exports\s*+=|\.\.\.)\s*+require\b|__export|Object\.keys\(|defineProperty|exports\["
)
_MEMBER = lazy_regex(rb"exports\s*+\.\s*+([\w$\x80-\xff]++)")
_ROUTE = lazy_regex(rb"(?:app|\w*[rR]outer)\.(?:use\(|(?:get|post|put|patch|delete|all)\(\s*+['\"]/)")
_ALWAYS_RUN = (
    *("expression_statement", "lexical_declaration", "variable_declaration", "variable_declarator"),
    *("call_expression", "new_expression", "member_expression", "arguments", "await_expression"),
    *("assignment_expression", "parenthesized_expression", "object", "pair", "array"),
)


def commonjs_exports(data: bytes, root: "Node") -> Exports:
    """It is open unless every mention of `exports` and `module` has a plain form."""
    names = {name.decode(errors="replace") for name in _MEMBER.findall(data)}
    lexed, is_open = set(names), bool(re.search(rb"\bthis\.[\w$]++\s*+=[^=]|\beval\(", data))
    for node in _mentions_of_exports(data, root):
        outer = node.parent
        if outer and outer.type == "member_expression":
            continue
        value = (
            outer.child_by_field_name("right") if outer and outer.type == "assignment_expression" else None
        )
        is_plain = outer and outer.parent and outer.parent.type == "expression_statement"
        keys = _keys(data, root, value) if value and value != node and is_plain else None
        is_open |= keys is None
        names.update(keys or ())
        if value and value.type == "object":
            lexed.update(_lexed(data, value))
    known = None if _PASSES_ON.search(data) else frozenset(lexed)
    return Exports(frozenset(names), is_open=is_open, system="commonjs", lexed=known)


def is_inherited(name: str) -> bool:
    """Whether an object or a function may have this member without being given it."""
    return name in _OF_OBJECTS or name in _OF_FUNCTIONS or name.startswith("__")


def use_of_required(data: bytes, root: "Node", local: str, offset: int) -> Usage:
    """How much a file needs a name that it requires. `local` is `db.open` for a member of a module."""
    holder, _, member = local.partition(".")
    found = list(mentions(data, root, holder))
    if member:
        members = [node.parent for node in found if node.parent and node.parent.type == "member_expression"]
        # Beside its declaration, any other mention may hide the module or add to it.
        if len(members) != len(found) - 1:
            return "loose"
        found = [node for node in members if text(data, node) == local]
    else:
        found = [node for node in found if node.start_byte > offset and not _is_own_alias(node, offset)]
    throwing = [node for node in found if _throws(data, node)]
    # Any other mention may be a test of whether it is there, or a local name that hides it.
    if not throwing or any(
        node.parent and node.parent.type != "arguments" for node in {*found} - {*throwing}
    ):
        return "loose"
    return "needed_at_load" if any(_runs_at_load(data, node) for node in throwing) else "needed"


def _mentions_of_exports(data: bytes, root: "Node") -> Iterator["Node"]:
    """Yields each `exports` and `module.exports`, and each `module` that is handed to other code."""
    yield from mentions(data, root, "exports")
    for node in mentions(data, root, "module"):
        outer = node.parent
        if outer and outer.type == "member_expression":
            if text(data, outer.child_by_field_name("property")) == "exports":
                yield outer
        elif outer and outer.type != "binary_expression":
            yield node


def _keys(data: bytes, root: "Node", value: "Node") -> list[str] | None:
    """The members of a value that is exported whole. None if they cannot be told."""
    if value.type == "identifier":
        return _keys_of_variable(data, root, value)
    if value.type != "object":
        return [] if value.type in _FUNCTIONS else None
    keys = [_key(member) for member in value.named_children if not member.is_extra]
    if any(key.type in ("spread_element", "computed_property_name") for key in keys):
        return None
    names = [text(data, key).strip("'\"") for key in keys]
    return None if "__proto__" in names else names


def _keys_of_variable(data: bytes, root: "Node", name: "Node") -> list[str] | None:
    """The members of a variable that is declared once, and otherwise only called."""
    holders = [node.parent for node in mentions(data, root, text(data, name)) if node != name]
    others = [holder for holder in holders if holder and holder.type != "call_expression"]
    if len(others) != 1 or text(data, others[0].child_by_field_name("name")) != text(data, name):
        return None
    value = others[0].child_by_field_name("value") or others[0]
    return None if value.type == "identifier" else _keys(data, root, value)


def _key(member: "Node") -> "Node":
    return member.child_by_field_name("key") or member.child_by_field_name("name") or member


def _lexed(data: bytes, literal: "Node") -> Iterator[str]:
    """Yields the keys that Node finds without running the module: it stops at a value that is no name."""
    for member in literal.named_children:
        if not member.is_extra and member.type != "spread_element":
            yield text(data, _key(member)).strip("'\"")
            value = member.child_by_field_name("value")
            is_word = value is not None and text(data, value).replace("$", "_").isidentifier()
            if not is_word and member.type != "shorthand_property_identifier":
                return


def _is_own_alias(node: "Node", offset: int) -> bool:
    return node.parent is not None and node.parent.type == "pair_pattern" and node.parent.start_byte == offset


def _throws(data: bytes, node: "Node") -> bool:
    """Whether the code around a value throws if that is `undefined`."""
    outer = node.parent
    if outer and outer.type == "arguments":
        # Express and its like reject a handler that is no function.
        return outer.parent is not None and bool(_ROUTE.match(data, outer.parent.start_byte))
    if outer is None or data.startswith(b"?.", node.end_byte):
        return False
    return outer.type in ("call_expression", "new_expression", "member_expression")


def _runs_at_load(data: bytes, node: "Node") -> bool:
    for _ in range(_MAX_DEPTH):
        if (outer := node.parent) is None or outer.type == "program":
            return b"?." not in data[node.start_byte : node.end_byte]
        if outer.type not in _ALWAYS_RUN:
            break
        node = outer
    return False
