"""Finds what the grammars of JavaScript and TypeScript accept, and the tools that load a script reject."""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..grammar import captures, first_error, parse, parse_tree, text
from ..reading import Cause, SyntaxFault, Trait
from .declarations import MODULE_STATEMENTS
from .duplicates import duplicates
from .trees import TSX, TYPESCRIPT, Script

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = """
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration)
 (arrow_function) (method_definition)] @function
[(import_statement) (export_statement)] @statement
"await" @await
(meta_property) @meta
"""
_JSX = "(jsx_element) @element (jsx_self_closing_element) @element"
_TYPED = """
(ambient_declaration) @ambient
(enum_declaration) @enum
"""
_TYPES = TSX._replace(
    query="""[(type_annotation) (interface_declaration) (type_alias_declaration) (enum_declaration)
    (as_expression) (satisfies_expression) (non_null_expression) (type_arguments)] @type"""
)
_LISTS = ("object", "array", "arguments", "named_imports", "export_clause", "object_pattern")
_INDENT = re.compile(rb"\n[ \t]++(?=[\w\"'{])")
# Outside a module, `await` may be the name of a variable or a function.
_OPERAND = re.compile(rb"[ \t]++(?!in\b|of\b|instanceof\b)[\w$]")
_DEFAULT_VARIABLE = re.compile(rb"export\s++default\s++(?:const|let|var)\s")
_END_OF_SCRIPT = re.compile(rb"</script|\n---", re.IGNORECASE)


def script_faults(data: bytes, script: Script, root: "Node") -> Iterator[SyntaxFault]:
    """The faults in the script of a file. `data` is the whole file, which may hold several scripts."""
    if root.has_error:
        yield from _types_in_javascript(script)
        yield from _missing_comma(script, first_error(root))
        return
    query = _QUERY
    if script.grammar != TYPESCRIPT:
        query += _JSX
    if script.is_typed:
        query += _TYPED
    script_ends = [] if script.data == data else [end.start() for end in _END_OF_SCRIPT.finditer(data)]
    yield from duplicates(script, root, script_ends)
    if statement := next((each for each in root.named_children if each.type in MODULE_STATEMENTS), None):
        yield _not_commonjs(statement, "`import` or `export`")
    yield from _Walk(script, root).faults(captures(script.grammar._replace(query=query), root))


def _types_in_javascript(script: Script) -> Iterator[SyntaxFault]:
    """Finds the first type in JavaScript that would parse if it were TypeScript."""
    if not script.is_typed and not (parsed := parse(_TYPES, script.data)).error:
        for node, _ in parsed.nodes[:1]:
            what = "it has TypeScript's syntax, and its name says that it is JavaScript"
            yield SyntaxFault(node.start_byte, what, False, Trait.TYPES_IN_JAVASCRIPT)


def _missing_comma(script: Script, error: int) -> Iterator[SyntaxFault]:
    """Finds the line of a list before which one comma would make the whole script parse."""
    data = script.data
    starts = [found.end() for found in _INDENT.finditer(data)]
    near = bisect(starts, error)
    for start in starts[max(0, near - 1) : near + 2]:
        before = data[max(0, start - 200) : start].rstrip()
        # Each try is a whole parse, and no comma is missing after one of these.
        if before.endswith((b",", b";", b"{", b"(", b"[")) and b"//" not in before.rpartition(b"\n")[2]:
            continue
        root = parse_tree(script.grammar, b"%b,%b" % (data[: start - 1], data[start:]))
        comma = None if root.has_error else root.descendant_for_byte_range(start - 1, start)
        if comma and comma.type == "," and comma.parent and comma.parent.type in _LISTS:
            yield SyntaxFault(start, "a comma is missing before this line", sure=True)
            return


def _not_commonjs(node: "Node", what: str) -> SyntaxFault:
    return SyntaxFault(
        node.start_byte, f"it has {what}, and Node takes it as CommonJS", False, Trait.MODULE_SYNTAX
    )


def _is_in_block(statement: "Node") -> bool:
    """Whether a statement stands in a block or a `switch`. A namespace's body does not count."""
    holder = statement.parent
    if holder is None or holder.type not in ("statement_block", "switch_case", "switch_default"):
        return False
    return holder.parent is None or holder.parent.type not in ("internal_module", "module")


class _Walk:
    """Goes through the captured nodes in the order of the text, and knows which function each is in."""

    def __init__(self, script: Script, root: "Node") -> None:
        self._script = script
        self._has_await = b"await" in script.data
        self._top_level = set(root.named_children)
        # The end of each function's body around the current node, and whether the function is `async`.
        self._bodies: list[tuple[int, bool]] = []

    def faults(self, nodes: list[tuple["Node", str]]) -> Iterator[SyntaxFault]:
        declared_until = 0
        for node, role in nodes:
            if node.start_byte < declared_until:
                continue
            while self._bodies and self._bodies[-1][0] <= node.start_byte:
                self._bodies.pop()
            if role == "ambient":
                declared_until = node.end_byte
            elif role == "function":
                self._enter_function(node)
            else:
                yield from self._check(node, role)

    def _check(self, node: "Node", role: str) -> Iterator[SyntaxFault]:
        if role == "statement":
            if node not in self._top_level and _is_in_block(node):
                yield SyntaxFault(node.start_byte, "`import` or `export` is inside a block", sure=True)
            elif _DEFAULT_VARIABLE.match(self._script.data, node.start_byte):
                yield SyntaxFault(node.start_byte, "`export default` declares no variable", sure=True)
        elif role == "await":
            yield from self._await(node)
        elif role == "element":
            yield from self._element(node)
        elif role == "enum":
            yield SyntaxFault(node.start_byte, "Node runs TypeScript without `enum`", False, Trait.ENUM)
        elif self._script.data.startswith(b"import", node.start_byte):
            yield _not_commonjs(node, "`import.meta`")

    def _enter_function(self, node: "Node") -> None:
        """Notes where the function's body ends, and whether `await` may stand in it."""
        # Only an `await` needs to know which function it is in.
        if not self._has_await or (body := node.child_by_field_name("body")) is None:
            return
        name = node.child_by_field_name("name")
        # A method's computed name belongs to the code around it.
        is_computed = name is not None and name.type == "computed_property_name"
        self._bodies.append((body.end_byte, is_computed or any(c.type == "async" for c in node.children)))

    def _await(self, keyword: "Node") -> Iterator[SyntaxFault]:
        data, start = self._script.data, keyword.start_byte
        is_loop = data[max(0, start - 20) : start].rstrip().endswith(b"for")
        if not (is_loop or _OPERAND.match(data, keyword.end_byte)):
            return
        if not self._bodies:
            yield _not_commonjs(keyword, "`await` outside a function")
        elif not self._bodies[-1][1]:
            yield SyntaxFault(
                start, "`await` is in a function that is not `async`", sure=True, cause=Cause.NOT_ASYNC
            )

    def _element(self, element: "Node") -> Iterator[SyntaxFault]:
        if not self._script.is_typed:
            what = "it has JSX, and its name does not end in `.jsx`"
            yield SyntaxFault(element.start_byte, what, False, Trait.JSX_IN_JAVASCRIPT)
        opening, closing = map(element.child_by_field_name, ("open_tag", "close_tag"))
        if opening and closing and (opened := self._tag(opening)) != (closed := self._tag(closing)):
            yield SyntaxFault(closing.start_byte, f"`</{closed}>` does not match the open `<{opened}>`", True)

    def _tag(self, tag: "Node") -> str:
        return "".join(text(self._script.data, tag.child_by_field_name("name")).split())
