"""Translates a JavaScript or TypeScript module into terms. What it exports is put on `module.exports`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...model.lazy import lazy_regex
from ..grammar import text
from ..language import Language
from ..program import MAX_DEPTH, MAY_LEAVE, NOTHING, UNKNOWN, Term, constant, do
from .trees import script_tree

if TYPE_CHECKING:
    from tree_sitter import Node

STARTS_SERVER = lazy_regex(rb"\.listen\s*+\(|\bserve\s*+[(<]")

_EXPORTS: Term = ("get", ("name", "module"), constant("exports"), 0, "optional")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_WRAPPERS = {
    "parenthesized_expression",
    "await_expression",
    "as_expression",
    "satisfies_expression",
    "non_null_expression",
}
_IN_ORDER = {
    "program",
    "statement_block",
    "expression_statement",
    "else_clause",
    "lexical_declaration",
    "variable_declaration",
    "template_substitution",
}
_FUNCTIONS = {"arrow_function", "function_expression", "function_declaration", "method_definition"}
_SKIPPED = lazy_regex(r"comment|regex|type_.*|interface_.*|ambient_.*|jsx_.*|class|class_body|generator_.*")
_OPERATORS = {"||": "or", "&&": "and", "??": "otherwise"}
_NAME = lazy_regex(r"[A-Za-z_$][\w$]*+")
_ASSIGNED = lazy_regex(rb"(?<![\w$.])(?:(let|var|const)\s++)?([\w$]++)\s*+(?:[-+*|&?]{0,2}=(?![=>])|\+\+|--)")


def translate(data: bytes, language: Language) -> Term:
    parsed = script_tree(data, language)
    if parsed is None or parsed[1].has_error:
        return UNKNOWN
    return _Translator(parsed[0].data, parsed[1]).term(parsed[1])


def _assigned_names(data: bytes, root: "Node") -> set[str]:
    """The names that are given a value after their declaration. `b` in `const a = 1, b = 2` is not one."""
    statements = (each for each in root.named_children if each.type == "lexical_declaration")
    declared = {part.start_byte for statement in statements for part in statement.named_children}
    found = _ASSIGNED.finditer(data)
    return {each[2].decode() for each in found if not each[1] and each.start() not in declared}


class _Translator:
    """Each method whose name starts with `on_` translates the nodes of that type."""

    def __init__(self, data: bytes, root: "Node") -> None:
        self._data = data
        self._depth = 0
        # A callback may assign a variable at any time, so one that is assigned anywhere is unknown.
        self._assigned = _assigned_names(data, root)

    def term(self, node: "Node | None") -> Term:
        if node is None or self._depth > MAX_DEPTH:
            return UNKNOWN if node is None else MAY_LEAVE
        self._depth += 1
        term: Term = getattr(self, f"on_{node.type}", self._other)(node)
        self._depth -= 1
        return term

    def _field(self, node: "Node", name: str) -> Term:
        return self.term(node.child_by_field_name(name))

    def _text(self, node: "Node", field: str = "") -> str:
        return text(self._data, node.child_by_field_name(field) if field else node)

    def _other(self, node: "Node") -> Term:
        kind = node.type
        if kind in _CONSTANTS:
            return constant(_CONSTANTS[kind])
        if kind in _WRAPPERS:
            return self.term(_parts(node)[0])
        if kind in _FUNCTIONS:
            return self._function(node)
        if kind in ("break_statement", "continue_statement"):
            return MAY_LEAVE
        # Imports and declared functions exist before the first statement runs.
        parts = [] if _SKIPPED.fullmatch(kind) else sorted(_parts(node), key=_is_run_in_place)
        inner = do(map(self.term, parts))
        if kind == "statement_block":
            return "scoped", inner
        return inner if kind in _IN_ORDER or inner == UNKNOWN else ("maybe", inner)

    def on_identifier(self, node: "Node") -> Term:
        return "name", self._text(node)

    def on_number(self, node: "Node") -> Term:
        digits = self._text(node)
        return constant(int(digits)) if digits.isdecimal() and len(digits) < 10 else UNKNOWN

    def on_string(self, node: "Node") -> Term:
        is_plain = all(part.type == "string_fragment" for part in node.named_children)
        return constant(self._text(node)[1:-1]) if is_plain else do(map(self.term, node.named_children))

    on_template_string = on_string

    def on_member_expression(self, node: "Node") -> Term:
        index = node.child_by_field_name("index")
        key = self.term(index) if index else constant(self._text(node, "property"))
        how = "optional" if "?." in self._text(node) else "attribute"
        return "get", self._field(node, "object"), key, node.start_byte, how

    on_subscript_expression = on_member_expression

    def on_meta_property(self, node: "Node") -> Term:
        return "name", "import.meta"

    def on_call_expression(self, node: "Node") -> Term:
        callee = self._field(node, "constructor" if node.type == "new_expression" else "function")
        parts = _parts(node.child_by_field_name("arguments"))
        arguments = tuple(map(self.term, parts))
        if callee == ("name", "require") and len(arguments) == 1 and arguments[0][0] == "constant":
            return "imported", str(arguments[0][1]), "require"
        if any(part.type == "spread_element" for part in parts):
            return "call", callee, (), ((None, do(arguments)),), node.start_byte
        return "call", callee, arguments, (), node.start_byte

    on_new_expression = on_call_expression

    def on_object(self, node: "Node") -> Term:
        return "object", tuple(map(self._property, _parts(node)))

    def _property(self, node: "Node") -> tuple[str | None, Term]:
        if node.type == "shorthand_property_identifier":
            return self._text(node), self.on_identifier(node)
        if node.type == "spread_element":
            return None, self.term(_parts(node)[0])
        key = (self._text(node, "key") or self._text(node, "name")).strip("'\"")
        return (None, UNKNOWN) if key.startswith("[") else (key, self._field(node, "value"))

    def on_array(self, node: "Node") -> Term:
        is_whole = all(part.type != "spread_element" for part in _parts(node))
        return "items" if is_whole else "do", *map(self.term, _parts(node))

    def on_unary_expression(self, node: "Node") -> Term:
        operator, argument = self._text(node, "operator"), self._field(node, "argument")
        if operator == "+":
            return "call", ("name", "Number"), (argument,), (), node.start_byte
        return "negate" if operator == "!" else "do", argument

    def on_binary_expression(self, node: "Node") -> Term:
        operator, left, right = (
            self._text(node, "operator"),
            self._field(node, "left"),
            self._field(node, "right"),
        )
        if operator in _OPERATORS:
            return "choose", _OPERATORS[operator], left, right
        if operator == ">" and right == constant(0):
            return "negate", ("equal", left, right) if left[2:3] == (constant("length"),) else do([left])
        if operator in ("===", "==", "!==", "!="):
            return ("negate", ("equal", left, right)) if operator[0] == "!" else ("equal", left, right)
        return "contained" if operator == "in" else "do", left, right

    def on_if_statement(self, node: "Node") -> Term:
        return "branch", *(self._field(node, name) for name in ("condition", "consequence", "alternative"))

    on_ternary_expression = on_if_statement

    def on_for_in_statement(self, node: "Node") -> Term:
        name, body = self._text(node, "left"), self._field(node, "body")
        if self._text(node, "operator") == "of" and _NAME.fullmatch(name):
            return "scoped", ("loop", name, self._field(node, "right"), body)
        return "scoped", ("maybe", do([*_unknown_names(name), body]))

    def on_try_statement(self, node: "Node") -> Term:
        rest = do([self._field(node, "handler"), self._field(node, "finalizer")])
        return "do", ("guarded", self._field(node, "body")), ("maybe", rest)

    def on_throw_statement(self, node: "Node") -> Term:
        return "fail", node.start_byte

    def on_return_statement(self, node: "Node") -> Term:
        return "give", self.term(_parts(node)[0]) if _parts(node) else NOTHING

    def on_assignment_expression(self, node: "Node") -> Term:
        target, value = self._field(node, "left"), self._field(node, "right")
        value = value if node.type == "assignment_expression" else ("maybe", value)
        return ("put", *target[1:3], value) if target[0] == "get" else do([value])

    on_augmented_assignment_expression = on_assignment_expression

    def on_variable_declarator(self, node: "Node") -> Term:
        pattern, value = node.named_children[0], self._field(node, "value")
        if pattern.type != "object_pattern":
            return self._bind(pattern, value)
        return do([("bind", "{}", value), *(self._take(part) for part in _parts(pattern))])

    def _bind(self, pattern: "Node", value: Term) -> Term:
        name = self._text(pattern)
        if not _NAME.fullmatch(name) or name in self._assigned:
            return do([value, *_unknown_names(name)])
        return "bind", name, value

    def _take(self, part: "Node") -> Term:
        """Binds one name of `const { a, b: c, d = 1 } = …`."""
        inner = part.child_by_field_name("value") or part
        target, default = inner.child_by_field_name("left") or inner, inner.child_by_field_name("right")
        key = self._text(part, "key") or self._text(target)
        value: Term = "get", ("name", "{}"), constant(key), part.start_byte, "optional"
        value = value if _NAME.fullmatch(key) else UNKNOWN
        if default and target.type != "object_pattern":
            return "bind", self._text(target), ("choose", "otherwise", value, self.term(default))
        return self._bind(target, value)

    def on_function_declaration(self, node: "Node") -> Term:
        return "bind", self._text(node, "name"), self._function(node)

    def on_class_declaration(self, node: "Node") -> Term:
        return "bind", self._text(node, "name"), UNKNOWN

    def _function(self, node: "Node") -> Term:
        body = node.child_by_field_name("body")
        term = self.term(body) if body and body.type == "statement_block" else ("give", self.term(body))
        # What an asynchronous function throws may be caught later.
        term = ("guarded", term) if node.children[0].type == "async" else term
        listens = bool(STARTS_SERVER.search(self._data, node.start_byte, node.end_byte))
        return "function", tuple(self._parameters(node)), term, listens

    def _parameters(self, node: "Node") -> Iterator[tuple[str, Term]]:
        only = node.child_by_field_name("parameter")
        for each in [only] if only else _parts(node.child_by_field_name("parameters")):
            name = self._text(each, "pattern") or self._text(each, "left") or self._text(each)
            default = each.child_by_field_name("value") or each.child_by_field_name("right")
            if _NAME.fullmatch(name):
                yield name, self.term(default) if default else NOTHING
            else:
                yield from ((f"*{inner}", UNKNOWN) for inner in ["", *_NAME.findall(name)])

    def on_import_statement(self, node: "Node") -> Term:
        source, clause = self._text(node, "source")[1:-1], node.named_children[0]
        names: list[tuple[str, str]] = []
        if clause.type != "import_clause":
            return UNKNOWN
        for part in _parts(clause):
            if part.type == "named_imports":
                names += map(self._renamed, _parts(part))
            else:
                names.append(("default" if part.type == "identifier" else "", self._text(part).split()[-1]))
        return do(("bind", local, ("imported", source, name)) for name, local in names)

    def _renamed(self, specifier: "Node") -> tuple[str, str]:
        name = self._text(specifier, "name")
        return name, self._text(specifier, "alias") or name

    def on_export_statement(self, node: "Node") -> Term:
        source, declaration = self._text(node, "source")[1:-1], node.child_by_field_name("declaration")
        if value := node.child_by_field_name("value"):
            return "put", _EXPORTS, constant("default"), self.term(value)
        parts = [declaration, *_parts(declaration)] if declaration else []
        names = [(name, name) for part in parts if _NAME.fullmatch(name := self._text(part, "name"))]
        if any(child.type == "default" for child in node.children):
            names = [(name, "default") for name, _ in names[:1]]
        names += (
            self._renamed(each)
            for part in _parts(node)
            if part.type == "export_clause"
            for each in _parts(part)
        )
        values = (
            (public, ("imported", source, name) if source else ("name", name)) for name, public in names
        )
        return do([self.term(declaration), *(("put", _EXPORTS, constant(n), value) for n, value in values)])


def _parts(node: "Node | None") -> list["Node"]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _is_run_in_place(node: "Node") -> bool:
    inner = node.child_by_field_name("declaration") or node
    return inner.type not in ("import_statement", "function_declaration")


def _unknown_names(pattern: str) -> Iterator[Term]:
    return (("bind", name, UNKNOWN) for name in _NAME.findall(pattern))
