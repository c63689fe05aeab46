"""Reads Python, of this interpreter's version or a later one."""

import re
from bisect import bisect
from typing import TYPE_CHECKING

from ...text.encoding import blank_bom
from ..grammar import Grammar, Parsed, parse, text
from ..outline import Outline
from ..reading import Reading
from ..work import PARSE, spend
from .django import named_modules
from .faults import depth_fault, parser_fault
from .text import require_safe_for_grammar, string_spans

if TYPE_CHECKING:
    from tree_sitter import Node

_GRAMMAR = Grammar(
    "tree_sitter_python",
    "language",
    """
    [(import_statement) (import_from_statement)] @import
    [(function_definition) (lambda)] @function
    (class_definition) @class
    [(assignment) (type_alias_statement)] @assignment
    [(if_statement) (elif_clause)] @if
    [(try_statement) (with_statement)] @guard
    [(module) (block) (print_statement)] @block
    [(for_statement) (while_statement) (except_clause) (case_clause) (conditional_expression)
     (boolean_operator) (for_in_clause) (if_clause)] @branch
    """,
)
_NOT_ON_IMPORT = re.compile(
    rb"(?:el)?if[ (]+(?:(?P<types>(?:\w+\.)?TYPE_CHECKING)|False|(?P<main>__name__ *== *.__main__.))"
    rb"[ )]*(?::|and\b)"
)
# A block that goes on after an error, or a test's block that expects one.
_SUPPRESSED = re.compile(rb"with +(?:\w+\.)?(?:suppress|raises|assertRaises(?:Regex)?)\(")
_IMPORT_LINE = re.compile(rb"^[ \t]*+((?:from [\w. ]{1,300}?)?import (?:\([^()]*+\)|[^\n]*+))", re.MULTILINE)
_MAX_NAME = 200


def read(data: bytes) -> Reading:
    """Reads a file with the grammar, and asks ruff about anything doubtful."""
    if too_deep := depth_fault(data):
        return Reading(fault=too_deep)
    # A BOM would indent the first line.
    source = blank_bom(data, b"\n")
    require_safe_for_grammar(source)
    parsed = parse(_GRAMMAR, source)
    # The interpreter's own tree, which every closer look builds, takes far more time and memory.
    spend(PARSE, parsed.root.descendant_count)
    outline = _outline(data, parsed)
    outline.imports += named_modules(data)
    if parsed.error:
        _add_lost_imports(data, outline, string_spans(data))
    blocks = (node for node, role in parsed.nodes if role in ("block", "guard"))
    return outline.reading(parser_fault(data) if parsed.error or any(map(_is_doubtful, blocks)) else None)


def _outline(data: bytes, parsed: Parsed) -> Outline:
    outline = Outline(data, lambda node, _: _name(data, node))
    # This holds blocks and not whole statements, because the `else` of `if TYPE_CHECKING` does run.
    skipped: dict[tuple[int, int], str | None] = {}
    for node, role in parsed.nodes:
        outline.move_to(node)
        if role in ("branch", "if"):
            test = _NOT_ON_IMPORT.match(data, node.start_byte)
            if test and (body := node.child_by_field_name("consequence")):
                skipped[body.byte_range] = test.lastgroup
            outline.branch(0 if test and _is_plain_main(node, test) else node.end_byte)
        elif role == "block":
            if node.byte_range in skipped:
                _enter_skipped(outline, node, skipped[node.byte_range])
        elif role == "guard":
            outline.enter(
                node, optional=node.type == "try_statement" or bool(_SUPPRESSED.match(data, node.start_byte))
            )
        elif role == "import":
            _import(data, outline, node)
        else:
            _definition(data, outline, node, role)
    return outline


def _is_plain_main(node: "Node", test: re.Match[bytes]) -> bool:
    """Whether the node is `if __name__ == "__main__":`, with no other condition and no `else`."""
    return bool(test["main"]) and test[0].endswith(b":") and not node.child_by_field_name("alternative")


def _enter_skipped(outline: Outline, block: "Node", test: str | None) -> None:
    if test == "types":
        outline.enter_types(block)
    elif test == "main":
        outline.enter_main(block)
    else:
        outline.enter(block, later=True)


def _definition(data: bytes, outline: Outline, node: "Node", role: str) -> None:
    """Records the names that a function, a class or an assignment defines, and enters it."""
    if not outline.region.function and node.type != "lambda":
        target = node.child_by_field_name("left")
        if target and target.type in ("pattern_list", "tuple_pattern", "list_pattern"):
            outline.symbols.update(text(data, part) for part in target.children if part.type == "identifier")
        elif (
            name := _name(data, node).partition("[" if node.type != "assignment" else " ")[0]
        ).isidentifier():
            outline.define(name)
    if role == "function":
        outline.enter_function(node)
    else:
        outline.enter(node, named=True)


def _name(data: bytes, node: "Node") -> str:
    name = node.child_by_field_name("name") or node.child_by_field_name("left")
    return text(data, name) if name and name.end_byte - name.start_byte <= _MAX_NAME else "lambda"


def _import(data: bytes, outline: Outline, node: "Node") -> None:
    names = [name.child_by_field_name("name") or name for name in node.children_by_field_name("name")]
    if module := node.child_by_field_name("module_name"):
        listed = tuple(_dotted(data, name) for name in names)
        outline.add_import(_dotted(data, module), module.start_byte, listed or ("*",))
    else:
        for name in names:
            outline.add_import(_dotted(data, name), name.start_byte)


def _dotted(data: bytes, node: "Node") -> str:
    return "".join(text(data, node).replace("\\", "").split())


def _add_lost_imports(data: bytes, outline: Outline, strings: list[tuple[int, int]]) -> None:
    """Corrects the imports of a file with an error, where the parser may lose one or find one in a string."""
    edges = [edge for span in strings for edge in span]
    lines = [line for line in _IMPORT_LINE.finditer(data) if bisect(edges, line.start(1)) % 2 == 0]
    # Parse a copy that is blank but for the imports, each on a line of its own and at its old offset.
    alone, indented = bytearray(b" " * len(data)), set[int]()
    for line in lines:
        start, end = line.span(1)
        alone[start:end] = line[1]
        alone[end : end + 1] = b";" if b"#" not in line[1] else b"\n"
        if start:
            alone[start - 1] = ord("\n")
        if start != line.start():
            indented.update(range(start, end))
    found = {
        each.offset: each._replace(conditional=True) if each.offset in indented else each
        for each in outline.imports
        if bisect(edges, each.offset) % 2 == 0
    }
    require_safe_for_grammar(bytes(alone))
    for each in _outline(bytes(alone), parse(_GRAMMAR, bytes(alone))).imports:
        # What an indented one is inside of is not known.
        inside = each.offset in indented
        found.setdefault(each.offset, each._replace(at_start=not inside, optional=inside, conditional=True))
    outline.imports = list(found.values())


def _is_doubtful(node: "Node") -> bool:
    """Whether the node may hold a mistake that the grammar accepts.

    Those are an empty block, ragged indents, a `try` with no handler and Python 2's `print`.
    """
    if node.type in ("module", "block"):
        columns = {child.start_point[1] for child in node.named_children if not child.is_extra}
        return len(columns) != 1 or (node.type == "module" and columns != {0})
    if node.type == "try_statement":
        return not any(child.type.startswith(("except", "finally")) for child in node.children)
    return node.type == "print_statement"
