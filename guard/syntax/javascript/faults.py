"""Finds what the grammars of JavaScript and TypeScript accept, and the tools that load a script reject."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..grammar import captures, first_error, parse, parse_tree, text
from ..reading import SyntaxFault, Trait
from .duplicates import declared_twice, exported_twice
from .trees import TSX, Script

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = """
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration)
 (arrow_function) (method_definition)] @function
[(statement_block) (switch_body)] @block
"await" @await
(meta_property) @meta
"""
_JSX = "(jsx_element) @element (jsx_self_closing_element) @element"
_TYPED = """
(ambient_declaration) @ambient
[(internal_module) (module)] @namespace
(enum_declaration) @enum
"""
_TYPES = TSX._replace(
    query="""[(type_annotation) (interface_declaration) (type_alias_declaration) (enum_declaration)
    (as_expression) (satisfies_expression) (non_null_expression) (type_arguments)] @type"""
)
_OF_MODULE = ("import_statement", "export_statement")
_LISTS = ("object", "array", "arguments", "named_imports", "export_clause", "object_pattern")
_INDENT = re.compile(rb"\n[ \t]++(?=[\w\"'{])")
# Outside a module, `await` may be the name of a variable or a function.
_OPERAND = re.compile(rb"[ \t]++(?!in\b|of\b|instanceof\b)[\w$]")
_END_OF_SCRIPT = re.compile(rb"</script|\n---", re.IGNORECASE)


def script_faults(data: bytes, script: Script, root: "Node") -> Iterator[SyntaxFault]:
    """The faults in the script of a file. `data` is the whole file, which may hold several scripts."""
    if root.has_error:
        yield from _types_in_javascript(script)
        yield from _missing_comma(script, first_error(root))
        return
    has_jsx = script.grammar.function != "language_typescript"
    query = _QUERY + _JSX * has_jsx + _TYPED * script.is_typed
    for statements in _scripts(data, script, root):
        in_module = [each for each in statements if each.type in _OF_MODULE]
        yield from declared_twice(script, statements, is_module=bool(in_module))
        yield from exported_twice(script, statements)
        for statement in in_module[:1]:
            yield _not_commonjs(statement, "`import` or `export`")
    yield from _Walk(script).faults(captures(script.grammar._replace(query=query), root))


def _scripts(data: bytes, script: Script, root: "Node") -> list[list["Node"]]:
    """The top-level statements of each script in the file. Those of a component have a scope each."""
    ends = [] if script.data == data else [end.start() for end in _END_OF_SCRIPT.finditer(data)]
    scripts = defaultdict(list)
    for statement in root.named_children:
        scripts[bisect(ends, statement.start_byte)].append(statement)
    return list(scripts.values())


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


class _Walk:
    """Goes through the captured nodes in the order of the text, and knows which function each is in."""

    def __init__(self, script: Script) -> None:
        self._script = script
        # The end of each function's body around the current node, and whether the function is `async`.
        self._bodies: list[tuple[int, bool]] = []
        self._functions: dict[int, Node] = {}
        self._namespaces: set[int] = set()

    def faults(self, nodes: list[tuple["Node", str]]) -> Iterator[SyntaxFault]:
        declared_until = 0
        for node, role in nodes:
            if node.start_byte < declared_until:
                continue
            while self._bodies and self._bodies[-1][0] <= node.start_byte:
                self._bodies.pop()
            if role == "ambient":
                declared_until = node.end_byte
            elif role in ("function", "namespace"):
                self._enter(node, role)
            else:
                yield from self._check(node, role)

    def _check(self, node: "Node", role: str) -> Iterator[SyntaxFault]:
        if role == "block":
            yield from self._block(node)
        elif role == "await":
            yield from self._await(node)
        elif role == "element":
            yield from self._element(node)
        elif role == "enum":
            yield SyntaxFault(node.start_byte, "Node runs TypeScript without `enum`", False, Trait.ENUM)
        elif self._script.data.startswith(b"import", node.start_byte):
            yield _not_commonjs(node, "`import.meta`")

    def _enter(self, node: "Node", role: str) -> None:
        if (body := node.child_by_field_name("body")) is None:
            return
        if role == "namespace":
            self._namespaces.add(body.start_byte)
            return
        self._functions[body.start_byte] = node
        name = node.child_by_field_name("name")
        # A method's computed name belongs to the code around it.
        is_computed = name is not None and name.type == "computed_property_name"
        self._bodies.append((body.end_byte, is_computed or any(c.type == "async" for c in node.children)))

    def _block(self, block: "Node") -> Iterator[SyntaxFault]:
        statements = block.named_children
        if block.type == "switch_body":
            statements = [each for case in statements for each in case.children_by_field_name("body")]
        function = self._functions.get(block.start_byte)
        parameters = function and (
            function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
        )
        yield from declared_twice(self._script, statements, parameters)
        for statement in statements if block.start_byte not in self._namespaces else ():
            if statement.type in _OF_MODULE:
                yield SyntaxFault(statement.start_byte, "`import` or `export` is inside a block", sure=True)

    def _await(self, keyword: "Node") -> Iterator[SyntaxFault]:
        data, start = self._script.data, keyword.start_byte
        is_loop = data[max(0, start - 20) : start].rstrip().endswith(b"for")
        if not (is_loop or _OPERAND.match(data, keyword.end_byte)):
            return
        if not self._bodies:
            yield _not_commonjs(keyword, "`await` outside a function")
        elif not self._bodies[-1][1]:
            yield SyntaxFault(start, "`await` is in a function that is not `async`", sure=True)

    def _element(self, element: "Node") -> Iterator[SyntaxFault]:
        if not self._script.is_typed:
            what = "it has JSX, and its name does not end in `.jsx`"
            yield SyntaxFault(element.start_byte, what, False, Trait.JSX_IN_JAVASCRIPT)
        opening, closing = map(element.child_by_field_name, ("open_tag", "close_tag"))
        if opening and closing and (opened := self._tag(opening)) != (closed := self._tag(closing)):
            yield SyntaxFault(closing.start_byte, f"`</{closed}>` does not match the open `<{opened}>`", True)

    def _tag(self, tag: "Node") -> str:
        return "".join(text(self._script.data, tag.child_by_field_name("name")).split())
