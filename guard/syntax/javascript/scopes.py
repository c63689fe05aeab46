"""Finds which declaration each name in a JavaScript or TypeScript file means, and which have none."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..grammar import text
from ..language import Language
from ..work import spend
from .nodes import FUNCTIONS, SCOPES, TYPES, imported, is_optional, pattern_parts, sure_parts
from .scope import Scope
from .trees import script_tree

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")


class Use(NamedTuple):
    """`at_load` says that loading the file surely evaluates the name, and that nothing catches a failure."""

    name: str
    offset: int
    at_load: bool


class Names(NamedTuple):
    """A file's `free` names, which it does not declare, and those that it uses too `early`.

    `taken` has the imports that are read at load, each with its specifier and its exported name.
    `late` has the exports that do not exist until their line has run, and `classes` the names of classes.
    `declared` has the top level's names, and is empty if the file is not understood. `defaults` pairs each
    default import's name with its specifier.
    """

    free: Sequence[Use] = ()
    early: Sequence[Use] = ()
    taken: Sequence[tuple[Use, str, str]] = ()
    late: frozenset[str] = frozenset()
    classes: frozenset[str] = frozenset()
    is_module: bool = False
    declared: frozenset[str] = frozenset()
    defaults: Sequence[tuple[str, str]] = ()


def names_in(data: bytes, language: Language, is_deep: bool) -> Names:
    """Unless it `is_deep`, this looks only into the functions that loading surely calls."""
    found = script_tree(data, language)
    if found is None or found[1].has_error:
        return Names()
    return _Walk(found[0].data, is_deep).names(found[1])


class _Walk:
    def __init__(self, data: bytes, is_deep: bool) -> None:
        self._data, self._is_deep, self._top = data, is_deep, Scope()
        self._waiting: list[tuple[Node, Scope, bool]] = []
        self._uses: list[tuple[Use, Scope]] = []
        # The functions that are not read yet, the top-level ones by name, and the calls that surely happen.
        self._bodies: dict[Node, Scope] = {}
        self._functions: dict[str, Node] = {}
        self._calls: list[tuple[Node, Scope, bool]] = []
        # The offset of the first `return` in each function, by the identity of its scope.
        self._left_at: dict[int, int] = {}
        self._imports: dict[str, tuple[str, str]] = {}
        self._late: set[str] = set()
        self._classes: set[str] = set()
        self._assigned: set[str] = set()
        self._tested: set[str] = set()
        self._is_module = False

    def names(self, root: "Node") -> Names:
        # The grammar may take `await (a)(b)` for a call of a function of that name.
        self._top.names["await"] = 0
        self._push(root.named_children, self._top, True)
        self._drain()
        while self._calls:
            self._enter_call(*self._calls.pop())
        while self._is_deep and self._bodies:
            self._enter(*self._bodies.popitem(), None)
        free, early, taken = [], [], []
        spend(sum(16 + scope.depth for _, scope in self._uses) // 8)
        for use, scope in self._uses:
            owner = scope.owner(use.name)
            if owner is None:
                is_implicit = use.name in self._assigned and not self._is_module
                free += [] if is_implicit or use.name in self._tested else [use]
            elif use.at_load:
                is_outer = owner.called_at is None and scope.called_at is not None
                now = (scope.called_at or 0) if is_outer else use.offset
                early += [use] if now < owner.names[use.name] else []
                if owner is self._top and use.name in self._imports and now != math.inf:
                    taken.append((use, *self._imports[use.name]))
        late, classes = frozenset(self._late), frozenset(self._classes)
        defaults = tuple(
            (name, source) for name, (source, kind) in self._imports.items() if kind == "default"
        )
        declared = frozenset(self._top.names)
        return Names(
            _firsts(free), _firsts(early), tuple(taken), late, classes, self._is_module, declared, defaults
        )

    def _push(self, nodes: Iterable["Node | None"], scope: Scope, sure: bool) -> None:
        self._waiting += [(node, scope, sure) for node in nodes if node][::-1]

    def _drain(self) -> None:
        """Visits the waiting nodes in the order of the text."""
        while self._waiting:
            node, scope, sure = self._waiting.pop()
            kind = node.type
            if kind in _NAMES:
                sure = sure and node.start_byte < self._left_at.get(id(scope.function()), math.inf)
                self._uses.append((Use(text(self._data, node), node.start_byte, sure), scope))
            elif kind in FUNCTIONS:
                self._function(node, scope, sure)
            elif kind not in TYPES and node.named_child_count + (kind == "return_statement"):
                scope = scope.inner() if kind in SCOPES else scope
                visit = _VISITORS.get(kind)
                if not (visit and visit(self, node, scope, sure)):
                    self._descend(node, scope, sure)

    def _descend(self, node: "Node", scope: Scope, sure: bool) -> None:
        surely, maybe = sure_parts(node)
        self._push(maybe, scope, False)
        self._push(surely, scope, sure)

    def _declare(self, pattern: "Node | None", scope: Scope, home: Scope, ready: int = 0) -> list[str]:
        targets, values = pattern_parts(pattern)
        names = [text(self._data, target) for target in targets]
        for name in names:
            home.names.setdefault(name, ready)
        self._push(values, scope, False)
        return names

    def _function(self, node: "Node", scope: Scope, sure: bool) -> None:
        name = node.child_by_field_name("name")
        if name and node.type.endswith("_declaration"):
            # Outside strict mode, a function that is declared in a block is seen after the block too.
            self._declare(name, scope, scope.function())
            if scope is self._top:
                self._functions[text(self._data, name)] = node
        elif name and name.type == "computed_property_name":
            self._push([name], scope, sure)
        self._bodies[node] = scope

    def _enter_call(self, call: "Node", scope: Scope, is_unhandled: bool) -> None:
        called = call.child_by_field_name("function")
        while called and called.type == "parenthesized_expression":
            called = called.named_children[-1]
        if called and called.type == "identifier":
            name = text(self._data, called)
            is_own = scope.owner(name) is self._top and name not in self._assigned
            called = self._functions.get(name) if is_own else None
        if called is None or called not in self._bodies or "generator" in called.type:
            return
        is_async = called.children[0].type == "async"
        if is_unhandled or not is_async:
            # An async function may go on at any later time.
            at = math.inf if is_async else scope.called_at or call.end_byte - 1
            outer = self._bodies.pop(called)
            self._enter(called, outer, at if outer.called_at is None else math.inf)

    def _enter(self, node: "Node", outer: Scope, called_at: float | None) -> None:
        scope, part = outer.inner(True), node.child_by_field_name
        scope.called_at = called_at or math.inf
        scope.names["arguments"] = 0
        self._left_at.pop(id(scope), None)
        self._push([part("body")], scope, called_at is not None)
        self._declare(part("parameters") or part("parameter"), scope, scope)
        if node.type in ("function_expression", "generator_function"):
            self._declare(part("name"), scope, scope)
        self._drain()

    # Each of the visitors below says whether it has dealt with the node's children too.

    def _variables(self, node: "Node", scope: Scope, sure: bool) -> bool:
        is_var = node.type == "variable_declaration"
        for each in reversed(node.named_children):
            pattern, value = each.child_by_field_name("name"), each.child_by_field_name("value")
            home, ready = (scope.function(), 0) if is_var else (scope, each.end_byte)
            names = self._declare(pattern, scope, home, ready)
            if names and value and value.type in FUNCTIONS and scope is self._top:
                self._functions[names[0]] = value
            self._push([value], scope, sure)
        return True

    def _class(self, node: "Node", scope: Scope, sure: bool) -> bool:
        name, inner = node.child_by_field_name("name"), scope.inner()
        if node.type != "class":
            self._classes.update(self._declare(name, scope, scope, node.start_byte))
        self._declare(name, inner, inner)
        self._push((each for each in node.named_children if each != name), inner, sure)
        return True

    def _binding(self, node: "Node", scope: Scope, sure: bool) -> bool:
        """A loop over an object, or a `catch`."""
        part = node.child_by_field_name
        kind = part("kind")
        if kind or node.type == "catch_clause":
            home = scope.function() if kind and kind.type == "var" else scope
            self._declare(part("left") or part("parameter"), scope, home)
        else:
            self._assignment(node, scope, sure)
        self._push([part("body")], scope, False)
        self._push([part("right")], scope, sure)
        return True

    def _assignment(self, node: "Node", scope: Scope, _: bool) -> bool:
        self._assigned.update(text(self._data, n) for n in pattern_parts(node.child_by_field_name("left"))[0])
        return False

    def _typed(self, node: "Node", scope: Scope, sure: bool) -> bool:
        """One of TypeScript's declarations. What `declare` holds is taken on trust."""
        name = node.child_by_field_name("name") or node.named_children[0]
        if node.type == "ambient_declaration":
            self._push(node.named_children, scope, False)
        else:
            scope.function().names[text(self._data, name).partition(".")[0]] = 0
        return True

    def _import(self, node: "Node", *_: object) -> bool:
        self._is_module = True
        specifier = text(self._data, node.child_by_field_name("source"))[1:-1]
        for local, exported in imported(self._data, node):
            self._top.names[local], self._imports[local] = 0, (specifier, exported)
        return True

    def _export(self, node: "Node", *_: object) -> bool:
        self._is_module = True
        declared = node.child_by_field_name("declaration")
        if any(each.type == "default" for each in node.children):
            if not declared or declared.type == "class_declaration":
                self._late.add("default")
                self._classes.add("default")
        elif declared and declared.type in ("lexical_declaration", "class_declaration"):
            for each in [declared] if declared.type == "class_declaration" else declared.named_children:
                self._late.update(
                    text(self._data, n) for n in pattern_parts(each.child_by_field_name("name"))[0]
                )
        return any(each.type == "namespace" for each in node.children)

    def _unary(self, node: "Node", *_: object) -> bool:
        operand = node.named_children[-1]
        while operand.type == "parenthesized_expression":
            operand = operand.named_children[-1]
        if is_test := node.children[0].type in ("typeof", "delete") and operand.type == "identifier":
            self._tested.add(text(self._data, operand))
        return is_test

    def _statement(self, node: "Node", scope: Scope, sure: bool) -> bool:
        """A statement or an `await`. Nothing handles the failure of a call that stands right in it."""
        self._call(node.named_children[0], scope, sure, True)
        return False

    def _call(self, node: "Node", scope: Scope, sure: bool, is_unhandled: bool = False) -> bool:
        is_reached = sure and node.start_byte < self._left_at.get(id(scope.function()), math.inf)
        if is_reached and node.type == "call_expression" and not is_optional(node):
            self._calls.append((node, scope, is_unhandled))
        return False

    def _leave(self, node: "Node", scope: Scope, _: bool) -> bool:
        self._left_at.setdefault(id(scope.function()), node.end_byte)
        return False

    def _element(self, node: "Node", scope: Scope, sure: bool) -> bool:
        """A tag in JSX. One in lower case is HTML's, and no name."""
        name = node.child_by_field_name("name")
        is_html = name and name.type != "member_expression" and not text(self._data, name)[:1].isupper()
        self._push((each for each in node.named_children if not (is_html and each == name)), scope, sure)
        return True


_VISITORS: dict[str, Callable[[_Walk, "Node", Scope, bool], object]] = {
    **dict.fromkeys(("lexical_declaration", "variable_declaration", "using_declaration"), _Walk._variables),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _Walk._class),
    **dict.fromkeys(("for_in_statement", "catch_clause"), _Walk._binding),
    **dict.fromkeys(("enum_declaration", "internal_module", "module", "import_alias"), _Walk._typed),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), _Walk._typed),
    **dict.fromkeys(("ambient_declaration", "function_signature"), _Walk._typed),
    **dict.fromkeys(("expression_statement", "await_expression"), _Walk._statement),
    **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), _Walk._element),
    "assignment_expression": _Walk._assignment,
    "import_statement": _Walk._import,
    "export_statement": _Walk._export,
    "unary_expression": _Walk._unary,
    "call_expression": _Walk._call,
    "return_statement": _Walk._leave,
}


def _firsts(uses: Iterable[Use]) -> Sequence[Use]:
    """One use of each name: the first at load, or else the first."""
    first: dict[str, Use] = {}
    for use in sorted(uses, key=lambda use: (not use.at_load, use.offset)):
        first.setdefault(use.name, use)
    return tuple(first.values())
