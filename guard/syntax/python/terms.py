"""Translates a Python module into terms."""

import ast
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ...model.lazy import lazy_regex
from ..program import MAX_DEPTH, MAY_LEAVE, NOTHING, UNKNOWN, Term, constant, do
from .binder import declared, imports_of
from .tree import python_tree

_CACHES = lazy_regex(r"(?:functools\.)?(?:lru_)?cache\b.*")
# With one of these, a class of settings may take its fields from elsewhere than variables of their names.
_OTHER_SOURCES = lazy_regex(r"prefix|alias|secrets_dir|sources|validator|__init__|(?:toml|json|yaml)_file")
_PLAIN_TYPE = lazy_regex(r"str|int|float|bool|Path|\w+(?:Str|Dsn|Url)")


def translate(data: bytes) -> Term:
    tree = python_tree(data)
    return _Translator(data, tree).block(tree.body) if tree else UNKNOWN


class _Translator(ast.NodeVisitor):
    def __init__(self, data: bytes, tree: ast.Module) -> None:
        self._lines = data.splitlines(keepends=True)
        self._starts = [0, *accumulate(map(len, self._lines))]
        self._depth = 0
        self._shared = {*declared(tree, data, ast.Global), *declared(tree, data, ast.Nonlocal)}

    def block(self, nodes: Iterable[ast.AST]) -> Term:
        return do(map(self._term, nodes))

    def _term(self, node: ast.AST | None) -> Term:
        if node is None or self._depth > MAX_DEPTH:
            return NOTHING if node is None else MAY_LEAVE
        self._depth += 1
        term: Term = self.visit(node)
        self._depth -= 1
        return term

    def _at(self, node: ast.expr | ast.stmt) -> int:
        return self._starts[min(node.lineno, len(self._starts)) - 1] + node.col_offset

    def _text(self, node: ast.expr | ast.stmt) -> str:
        return b"".join(self._lines[node.lineno - 1 : node.end_lineno]).decode(errors="replace")

    def generic_visit(self, node: ast.AST) -> Term:
        parts = self.block(ast.iter_child_nodes(node))
        is_plain = isinstance(node, ast.BinOp | ast.JoinedStr | ast.FormattedValue | ast.Expr | ast.withitem)
        return parts if is_plain or parts == UNKNOWN else ("maybe", parts)

    def _bind(self, target: ast.expr | str, value: Term) -> Term:
        name = target.id if isinstance(target, ast.Name) else target
        if isinstance(name, str):
            return "bind", name, do([value]) if name in self._shared else value
        if isinstance(name, ast.Attribute | ast.Subscript):
            return "put", *self._term(name)[1:3], value
        return do([value, self._term(name)])

    def visit_Name(self, node: ast.Name) -> Term:
        return ("name", node.id) if isinstance(node.ctx, ast.Load) else ("bind", node.id, UNKNOWN)

    def visit_Constant(self, node: ast.Constant) -> Term:
        return constant(node.value) if isinstance(node.value, str | int | None) else UNKNOWN

    def visit_Attribute(self, node: ast.Attribute) -> Term:
        return "get", self._term(node.value), constant(node.attr), self._at(node), "attribute"

    def visit_Subscript(self, node: ast.Subscript) -> Term:
        how = "item" if isinstance(node.ctx, ast.Load) else "optional"
        return "get", self._term(node.value), self._term(node.slice), self._at(node), how

    def visit_Call(self, node: ast.Call) -> Term:
        named = tuple((each.arg, self._term(each.value)) for each in node.keywords)
        if any(isinstance(each, ast.Starred) for each in node.args):
            return "call", self._term(node.func), (), ((None, self.block(node.args)), *named), self._at(node)
        return "call", self._term(node.func), tuple(map(self._term, node.args)), named, self._at(node)

    def visit_Dict(self, node: ast.Dict) -> Term:
        keys = (key.value if isinstance(key, ast.Constant) else None for key in node.keys)
        values = (
            self._term(v) if k is None or isinstance(k, ast.Constant) else UNKNOWN
            for k, v in zip(node.keys, node.values, strict=True)
        )
        return "object", tuple(zip(keys, values, strict=True))

    def visit_List(self, node: ast.List | ast.Tuple) -> Term:
        if not isinstance(node.ctx, ast.Load) or any(isinstance(each, ast.Starred) for each in node.elts):
            return self.block(node.elts)
        return "items", *map(self._term, node.elts)

    def visit_Tuple(self, node: ast.Tuple) -> Term:
        return self.visit_List(node)

    def visit_ListComp(self, node: ast.ListComp) -> Term:
        loop = node.generators[0]
        if node.generators[1:] or len(loop.ifs) != 1 or not isinstance(loop.target, ast.Name):
            return UNKNOWN
        test = "function", ((loop.target.id, NOTHING),), ("give", self._term(loop.ifs[0])), False
        method = "get", self._term(loop.iter), constant("filter"), self._at(node), "optional"
        is_filter = isinstance(node.elt, ast.Name) and node.elt.id == loop.target.id
        return ("call", method, (test,), (), self._at(node)) if is_filter else UNKNOWN

    def visit_BoolOp(self, node: ast.BoolOp) -> Term:
        return "choose", "or" if isinstance(node.op, ast.Or) else "and", *map(self._term, node.values)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Term:
        return "negate" if isinstance(node.op, ast.Not) else "do", self._term(node.operand)

    def visit_Compare(self, node: ast.Compare) -> Term:
        operator, sides = node.ops[0], (self._term(node.left), self._term(node.comparators[0]))
        if node.ops[1:] or isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            return do(sides)
        term = "contained" if isinstance(operator, ast.In | ast.NotIn) else "equal", *sides
        return ("negate", term) if isinstance(operator, ast.NotEq | ast.IsNot | ast.NotIn) else term

    def visit_IfExp(self, node: ast.IfExp) -> Term:
        return "branch", self._term(node.test), self._term(node.body), self._term(node.orelse)

    def visit_If(self, node: ast.If) -> Term:
        return "branch", self._term(node.test), self.block(node.body), self.block(node.orelse)

    def visit_Assert(self, node: ast.Assert) -> Term:
        return "branch", self._term(node.test), UNKNOWN, ("fail", self._at(node))

    def visit_Raise(self, node: ast.Raise) -> Term:
        return "fail", self._at(node)

    def visit_Return(self, node: ast.Return) -> Term:
        return "give", self._term(node.value)

    def visit_Break(self, node: ast.Break) -> Term:
        return MAY_LEAVE

    def visit_Continue(self, node: ast.Continue) -> Term:
        return MAY_LEAVE

    def visit_For(self, node: ast.For) -> Term:
        if node.orelse or not isinstance(node.target, ast.Name):
            return self.generic_visit(node)
        return "loop", node.target.id, self._term(node.iter), self.block(node.body)

    def visit_Try(self, node: ast.Try) -> Term:
        rest = self.block([*node.handlers, *node.orelse, *node.finalbody])
        return "do", ("guarded", self.block(node.body)), ("maybe", rest)

    def visit_With(self, node: ast.With) -> Term:
        return "guarded", self.block([*node.items, *node.body])

    def visit_Assign(self, node: ast.Assign) -> Term:
        rest = (self._bind(target, UNKNOWN) for target in node.targets[1:])
        return do([self._bind(node.targets[0], self._term(node.value)), *rest])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Term:
        return self._bind(node.target, self._term(node.value)) if node.value else UNKNOWN

    def visit_AugAssign(self, node: ast.AugAssign) -> Term:
        return self._bind(node.target, self.block([node.value]))

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> Term:
        if node.names[0].name == "*":
            return ("forget",)
        return do(
            self._bind(each.name, ("imported", each.name if each.is_package else each.module, each.member))
            for each in imports_of(node)
        )

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Term:
        return self.visit_Import(node)

    def visit_Lambda(self, node: ast.Lambda) -> Term:
        return UNKNOWN

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> Term:
        return self._bind(node.name, UNKNOWN)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Term:
        is_wrapped = not all(_CACHES.match(self._text(each).strip()[1:]) for each in node.decorator_list)
        if is_wrapped or "yield" in self._text(node):
            return self._bind(node.name, UNKNOWN)
        return self._bind(
            node.name, ("function", tuple(self._parameters(node.args)), self.block(node.body), False)
        )

    def _parameters(self, arguments: ast.arguments) -> Iterator[tuple[str, Term]]:
        ordered = [*arguments.posonlyargs, *arguments.args]
        defaults = [*[None] * (len(ordered) - len(arguments.defaults)), *arguments.defaults]
        for each, default in zip(ordered, defaults, strict=True):
            yield each.arg, self._term(default) if default else UNKNOWN
        for other in filter(None, [arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]):
            yield f"*{other.arg}", UNKNOWN

    def visit_ClassDef(self, node: ast.ClassDef) -> Term:
        fields = [] if node.decorator_list or _OTHER_SOURCES.search(self._text(node)) else node.body
        required = tuple(
            (each.target.id, self._at(each))
            for each in fields
            if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name) and each.value is None
            if isinstance(each.annotation, ast.Name) and _PLAIN_TYPE.fullmatch(each.annotation.id)
            if not each.target.id.startswith("_")
        )
        term = "namespace", tuple(map(self._term, node.bases)), self.block(node.body), required
        return self._bind(node.name, do([term]) if node.decorator_list else term)
