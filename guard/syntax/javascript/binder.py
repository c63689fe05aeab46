"""Binds a script's names: it finds each scope, what that declares, and the scope of each reference."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from ..grammar import text
from .declarations import KINDS, Exported, Imported, Kind, exported, imported, pattern_parts
from .scopes import Declaration, Reference, Scope, is_optional, sure_parts

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
_FUNCTIONS = {
    *("function_declaration", "generator_function_declaration", "function_expression", "generator_function"),
    *("arrow_function", "method_definition"),
}
_BLOCKS = {"statement_block", "for_statement", "for_in_statement", "catch_clause", "switch_body"}
# No name in these is evaluated.
_INERT = {
    *("type_annotation", "type_arguments", "type_parameters", "implements_clause", "index_signature"),
    *("method_signature", "abstract_method_signature", "export_clause", "namespace_export"),
    *("nested_type_identifier", "type_query", "function_type", "constructor_type", "object_type"),
    *("tuple_type", "type_predicate_annotation", "asserts_annotation"),
    *("jsx_closing_element", "jsx_namespace_name", "string", "regex"),
}
_DECLARING = re.compile(rb"const|let|var|using|function|class|import|export")


class Reach(Enum):
    """How much of a script is bound. Leaving out what is not asked for saves most of the time."""

    DECLARATIONS = auto()  # All that may clash with another declaration, and only some references.
    LOAD = auto()  # The top level, and the functions that loading surely calls.
    ALL = auto()


@dataclass
class Bindings:
    """What the binder finds in one script. The first of the `scopes` is `top`."""

    top: Scope
    scopes: list[Scope]
    references: list[tuple[Reference, Scope]] = field(default_factory=list)
    # Each imported name, with the specifier of its module.
    imports: dict[str, tuple[str, Imported]] = field(default_factory=dict)
    exports: list[Exported] = field(default_factory=list)
    # The offset of each `import` and `export` statement.
    module_statements: list[int] = field(default_factory=list)
    # The names that are assigned somewhere, and those that `typeof` or `delete` is applied to.
    assigned: set[str] = field(default_factory=set)
    tested: set[str] = field(default_factory=set)


def bind(data: bytes, root: "Node", reach: Reach) -> Bindings:
    return _Binder(data, reach).bind(root)


class _Binder:
    """Walks a tree without recursion. A node is `sure` if loading the file surely runs it."""

    def __init__(self, data: bytes, reach: Reach) -> None:
        self._data, self._reach = data, reach
        # The grammar may take `await (a)(b)` for a call of a function of that name.
        self._top = Scope(names={"await": 0})
        self._found = Bindings(self._top, [self._top])
        self._waiting: list[tuple[Node, Scope, bool]] = []
        # The functions that are not read yet, the top-level ones by name, and the calls that surely happen.
        self._bodies: dict[Node, Scope] = {}
        self._functions: dict[str, Node] = {}
        self._calls: list[tuple[Node, Scope, bool]] = []
        # The offsets that the latest `declare` spans.
        self._ambient = range(0)
        # Where only declarations are wanted, a node that holds none of these offsets is passed over.
        self._keywords: list[int] = []
        if reach is Reach.DECLARATIONS:
            self._keywords = [*(word.start() for word in _DECLARING.finditer(data)), len(data)]

    def bind(self, root: "Node") -> Bindings:
        self._push(root.named_children, self._top, self._reach is not Reach.DECLARATIONS)
        self._drain()
        while self._calls:
            self._enter_call(*self._calls.pop())
        while self._bodies and self._reach is not Reach.LOAD:
            self._enter(*self._bodies.popitem(), None)
        return self._found

    def _push(self, nodes: Iterable["Node | None"], scope: Scope, sure: bool) -> None:
        if self._keywords:
            nodes = filter(self._may_declare, nodes)
        self._waiting += [(node, scope, sure) for node in nodes if node][::-1]

    def _may_declare(self, node: "Node | None") -> bool:
        keywords = self._keywords
        return node is not None and keywords[bisect_left(keywords, node.start_byte)] < node.end_byte

    def _drain(self) -> None:
        """Visits the waiting nodes in the order of the text."""
        while self._waiting:
            node, scope, sure = self._waiting.pop()
            kind = node.type
            if kind in _NAMES:
                at_load = sure and node.start_byte < scope.function().left_at
                reference = Reference(text(self._data, node), node.start_byte, at_load)
                self._found.references.append((reference, scope))
            elif kind in _FUNCTIONS:
                self._function(node, scope, sure)
            elif kind not in _INERT and (node.named_child_count or kind == "return_statement"):
                scope = self._inner(scope) if kind in _BLOCKS else scope
                visit = _VISITORS.get(kind)
                if not (visit and visit(self, node, scope, sure)):
                    self._descend(node, scope, sure)

    def _descend(self, node: "Node", scope: Scope, sure: bool) -> None:
        surely, maybe = sure_parts(node)
        if maybe:
            self._push(maybe, scope, False)
        self._push(surely, scope, sure)

    def _inner(self, scope: Scope, is_function: bool = False) -> Scope:
        self._found.scopes.append(inner := scope.inner(is_function))
        return inner

    def _declare(self, pattern: "Node | None", scope: Scope, kind: Kind, ready: int = 0) -> list[str]:
        """Declares the names in a pattern, which exist from the offset `ready`, and returns them."""
        targets, values = pattern_parts(pattern)
        # Outside strict mode, a function that is declared in a block is seen after the block too.
        home = scope.function() if kind in (Kind.VAR, Kind.FUNCTION) else scope
        if pattern and pattern.start_byte in self._ambient:
            kind, ready = Kind.OTHER, 0
        names = [text(self._data, target) for target in targets]
        for name, target in zip(names, targets, strict=True):
            home.names.setdefault(name, ready)
            scope.declarations.append(Declaration(name, target.start_byte, kind))
        if values:
            self._push(values, scope, False)
        return names

    def _function(self, node: "Node", scope: Scope, sure: bool) -> None:
        name = node.child_by_field_name("name")
        if name and node.type in KINDS:
            self._declare(name, scope, Kind.FUNCTION)
            if scope is self._top:
                self._functions[text(self._data, name)] = node
        elif name and name.type == "computed_property_name":
            self._push([name], scope, sure)
        self._bodies[node] = scope

    def _enter_call(self, call: "Node", scope: Scope, is_unhandled: bool) -> None:
        called = _unwrapped(call.child_by_field_name("function"))
        if called and called.type == "identifier":
            name = text(self._data, called)
            is_own = scope.owner(name) is self._top and name not in self._found.assigned
            called = self._functions.get(name) if is_own else None
        if called is None or called not in self._bodies or "generator" in called.type:
            return
        is_async = called.children[0].type == "async"
        if is_unhandled or not is_async:
            # An async function may go on at any later time.
            at = math.inf if is_async else scope.called_at or call.end_byte - 1
            outer = self._bodies.pop(called)
            self._enter(called, outer, at if outer.called_at is None else math.inf)

    def _enter(self, function: "Node", outer: Scope, called_at: float | None) -> None:
        scope, part = self._inner(outer, is_function=True), function.child_by_field_name
        scope.called_at = called_at or math.inf
        scope.names["arguments"] = 0
        self._push([part("body")], scope, called_at is not None)
        self._declare(part("parameters") or part("parameter"), scope, Kind.PARAMETER)
        if function.type in ("function_expression", "generator_function"):
            self._declare(part("name"), scope, Kind.OTHER)
        self._drain()

    # Each of the visitors below says whether it has dealt with the node's children too.

    def _variables(self, node: "Node", scope: Scope, sure: bool) -> bool:
        kind = KINDS[node.type]
        for each in reversed(node.named_children):
            pattern, value = each.child_by_field_name("name"), each.child_by_field_name("value")
            names = self._declare(pattern, scope, kind, 0 if kind is Kind.VAR else each.end_byte)
            if names and value and value.type in _FUNCTIONS and scope is self._top:
                self._functions[names[0]] = value
            self._push([value], scope, sure)
        return True

    def _class(self, node: "Node", scope: Scope, sure: bool) -> bool:
        name, inner = node.child_by_field_name("name"), self._inner(scope)
        if node.type in KINDS:
            self._declare(name, scope, Kind.CLASS, node.start_byte)
        self._declare(name, inner, Kind.OTHER)
        self._push((each for each in node.named_children if each != name), inner, sure)
        return True

    def _loop_or_catch(self, node: "Node", scope: Scope, sure: bool) -> bool:
        part = node.child_by_field_name
        keyword = part("kind")
        if keyword or node.type == "catch_clause":
            kind = Kind.VAR if keyword and keyword.type == "var" else Kind.OTHER
            self._declare(part("left") or part("parameter"), scope, kind)
        else:
            self._assignment(node)
        self._push([part("body")], scope, False)
        self._push([part("right")], scope, sure)
        return True

    def _assignment(self, node: "Node", *_: object) -> bool:
        targets = pattern_parts(node.child_by_field_name("left"))[0]
        self._found.assigned.update(text(self._data, target) for target in targets)
        return False

    def _typed(self, node: "Node", scope: Scope, _: bool) -> bool:
        """One of TypeScript's own declarations."""
        name = node.child_by_field_name("name") or node.named_children[0]
        scope.function().names[text(self._data, name).partition(".")[0]] = 0
        if node.type not in KINDS and node.start_byte not in self._ambient:
            self._open_body(node, scope)
        return True

    def _open_body(self, node: "Node", scope: Scope, *_: object) -> bool:
        """A `with`, an enum or a namespace, in which a bare name may be a member of the object."""
        inner = self._inner(scope, is_function=node.type != "with_statement")
        inner.is_open = True
        self._push([node.child_by_field_name("body")], inner, False)
        return True

    def _declare_statement(self, node: "Node", scope: Scope, _: bool) -> bool:
        """What `declare` holds is taken on trust."""
        self._ambient = range(*node.byte_range)
        self._push(node.named_children, scope, False)
        return True

    def _import(self, node: "Node", scope: Scope, _: bool) -> bool:
        self._found.module_statements.append(node.start_byte)
        specifier = text(self._data, node.child_by_field_name("source"))[1:-1]
        for each in imported(self._data, node):
            self._top.names[each.local] = 0
            self._found.imports[each.local] = specifier, each
            scope.declarations.append(Declaration(each.local, each.offset, each.kind))
        return True

    def _export(self, node: "Node", scope: Scope, _: bool) -> bool:
        if scope is self._top:
            self._found.module_statements.append(node.start_byte)
            self._found.exports += exported(self._data, node)
        # The name in `export as namespace Shop` is no reference.
        return any(each.type == "namespace" for each in node.children)

    def _unary(self, node: "Node", scope: Scope, _: bool) -> bool:
        operand = _unwrapped(node.named_children[-1])
        if not (operand and operand.type == "identifier" and node.children[0].type in ("typeof", "delete")):
            return False
        self._found.tested.add(text(self._data, operand))
        self._push([operand], scope, False)
        return True

    def _statement(self, node: "Node", scope: Scope, sure: bool) -> bool:
        """A statement or an `await`. Nothing handles the failure of a call that stands right in it."""
        return sure and self._call(node.named_children[0], scope, sure, is_unhandled=True)

    def _call(self, node: "Node", scope: Scope, sure: bool, is_unhandled: bool = False) -> bool:
        is_reached = sure and node.start_byte < scope.function().left_at
        if is_reached and node.type == "call_expression" and not is_optional(node):
            self._calls.append((node, scope, is_unhandled))
        return False

    def _return(self, node: "Node", scope: Scope, _: bool) -> bool:
        function = scope.function()
        function.left_at = min(function.left_at, node.end_byte)
        return False

    def _element(self, node: "Node", scope: Scope, sure: bool) -> bool:
        """A tag in JSX. One in lower case is HTML's, and no name."""
        name = node.child_by_field_name("name")
        is_html = name and name.type != "member_expression" and not text(self._data, name)[:1].isupper()
        self._push((each for each in node.named_children if not (is_html and each == name)), scope, sure)
        return True


_VISITORS: dict[str, Callable[[_Binder, "Node", Scope, bool], bool]] = {
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "using_declaration"), _Binder._variables),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _Binder._class),
    **dict.fromkeys(("for_in_statement", "catch_clause"), _Binder._loop_or_catch),
    **dict.fromkeys(("enum_declaration", "internal_module", "module", "import_alias"), _Binder._typed),
    **dict.fromkeys(
        ("interface_declaration", "type_alias_declaration", "function_signature"), _Binder._typed
    ),
    **dict.fromkeys(("expression_statement", "await_expression"), _Binder._statement),
    **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), _Binder._element),
    "ambient_declaration": _Binder._declare_statement,
    "with_statement": _Binder._open_body,
    "assignment_expression": _Binder._assignment,
    "import_statement": _Binder._import,
    "export_statement": _Binder._export,
    "unary_expression": _Binder._unary,
    "call_expression": _Binder._call,
    "return_statement": _Binder._return,
}


def _unwrapped(node: "Node | None") -> "Node | None":
    while node and node.type == "parenthesized_expression":
        node = node.named_children[-1]
    return node
