"""Reduces a Python file to what it does with names as it runs: it binds, imports, uses and calls them."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from .tree import python_tree

# The App's Python may be newer than this one, and `site` and Windows add a few names.
BUILTINS = frozenset(dir(builtins)) - {"_"} | {
    *("PythonFinalizationError", "ImportCycleError", "WindowsError", "frozendict", "sentinel"),
    *("copyright", "credits", "exit", "help", "license", "quit"),
}
# With any of these, a module may gain names that no statement shows.
_MAGIC = re.compile(
    rb"globals\(\)|locals\(\)|vars\(\)|exec\(|sys\.modules|_convert_\(|global_enum|f_globals|split_settings"
)
_GLOBAL = re.compile(rb"global[ \t]++((?:[\w\x80-\xff, \t]|\\\r?\n)++)")
# A call with such a name may never return, as when it starts a server.
_BLOCKS = re.compile(
    r"run|run_(?!migr)\w+|serve\w*|start|start_server|main|\w*loop|launch|wait|cli|\w*polling"
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Step(NamedTuple):
    """One thing that code does. Unless it is `sure`, it may be skipped, or its failure may be caught.

    `import` binds `alias` to the module `name`, or to its `member`. `use` reads `name`, then any `member`.
    `def` binds a function whose body runs when it is called. After `block`, nothing is sure to run.
    """

    kind: Literal["bind", "def", "typing", "import", "use", "call", "block"]
    name: str = ""
    member: str = ""
    alias: str = ""
    line: int = 0
    sure: bool = True
    # It is under `if __name__ == "__main__":`.
    in_main: bool = False


def has_magic(data: bytes) -> bool:
    return _MAGIC.search(data) is not None


def module_steps(data: bytes, _: object, is_lazy: bool) -> Sequence[Step] | Literal[False]:
    """The top level's steps, or False if unknown. With `is_lazy`, Python does not evaluate annotations."""
    if (tree := python_tree(data)) is None:
        return False
    walk = _Walk(is_lazy or _postpones(tree))
    for names in _GLOBAL.findall(data):
        walk.bind(re.findall(r"\w+", names.decode(errors="replace")))
    return walk.steps_of(tree.body)


def function_steps(data: bytes, _: object, is_lazy: bool) -> Mapping[str, Sequence[Step]]:
    """The steps of each top-level function whose body runs as soon as it is called."""
    tree, found = python_tree(data), {}
    for node in tree.body if tree else ():
        if tree and isinstance(node, ast.FunctionDef):
            inner = list(ast.walk(node))
            if not any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inner):
                own = {name for each in inner[1:] for name in _bound_by(each)}
                own.update(each.name for each in getattr(node, "type_params", ()))
                found[node.name] = _Walk(is_lazy or _postpones(tree), own).steps_of(node.body) or ()
    return found


def _postpones(tree: ast.Module) -> bool:
    futures = (n for n in tree.body[:20] if isinstance(n, ast.ImportFrom) and n.module == "__future__")
    return any(alias.name == "annotations" for node in futures for alias in node.names)


def _bound_by(node: ast.AST) -> Sequence[str]:
    """The name that a node binds, unless it is an import."""
    if isinstance(node, ast.Name):
        return () if isinstance(node.ctx, ast.Load) else (node.id,)
    if isinstance(node, ast.arg):
        return (node.arg,)
    name = None if isinstance(node, ast.alias) else getattr(node, "name", None) or getattr(node, "rest", None)
    return (name,) if isinstance(name, str) else ()


def _last_name(node: ast.AST) -> str:
    """The last word of a dotted name, or of the one that is called."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", "") or getattr(node, "id", "")


def _is_main_test(test: ast.expr) -> bool:
    if not (isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], ast.Eq)):
        return False
    sides = (test.left, *test.comparators)
    return {side.value if isinstance(side, ast.Constant) else _last_name(side) for side in sides} == {
        "__name__",
        "__main__",
    }


def _split(node: ast.AST) -> tuple[Sequence[ast.AST], Sequence[ast.AST]]:
    """The parts of an expression that are surely evaluated, and those that may be."""
    if isinstance(node, ast.BoolOp):
        return node.values[:1], node.values[1:]
    if isinstance(node, ast.IfExp):
        return [node.test], [node.body, node.orelse]
    if isinstance(node, ast.Compare):
        return [node.left, node.comparators[0]], node.comparators[1:]
    if isinstance(node, ast.Lambda):
        return node.args.defaults, ()
    parts = list(ast.iter_child_nodes(node))
    return ([node.generators[0].iter], parts) if isinstance(node, _COMPREHENSIONS) else (parts, ())


class _Walk:
    """Lists the steps of a module, or of a function with its `own` names."""

    def __init__(self, is_lazy: bool, own: set[str] | None = None) -> None:
        self._is_lazy, self._in_function = is_lazy, own is not None
        self._steps: list[Step] = []
        # The names of the function or the class that is being read. They hide the module's.
        self._own = own
        # Using one of these cannot fail, so it needs no step.
        self._plain = set(BUILTINS)
        self._in_main = self._may_have_left = False

    def steps_of(self, body: Sequence[ast.stmt]) -> Sequence[Step] | Literal[False]:
        try:
            self._block(body, True)
        except RecursionError:
            return False
        return tuple(self._steps)

    def bind(self, names: Iterable[str]) -> None:
        for name in names:
            if self._own is not None:
                self._own.add(name)
            else:
                self._plain.add(name)
                self._steps.append(Step("bind", name))

    def _add(self, step: Step) -> None:
        self._steps.append(step._replace(sure=step.sure and not self._may_have_left, in_main=self._in_main))

    def _block(self, body: Iterable[ast.AST], sure: bool) -> None:
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node, sure)
            elif isinstance(node, _FUNCTIONS):
                self._function(node, sure)
            elif isinstance(node, ast.ClassDef):
                self._class(node, sure)
            elif isinstance(node, ast.If):
                self._branch(node, sure)
            elif isinstance(node, ast.AnnAssign):
                self._evaluate([node.value, node.target] if node.value else [], sure)
                self._evaluate([] if self._is_lazy or self._in_function else [node.annotation], sure)
            elif isinstance(node, ast.Assign):
                # In `a = a.b = c`, the second target already sees the first.
                for part in (node.value, *node.targets):
                    self._evaluate([part], sure)
            elif hasattr(node, "body") or isinstance(node, ast.Match):
                self._compound(node, sure)
            else:
                self._simple(node, sure)

    def _simple(self, node: ast.AST, sure: bool) -> None:
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            self._use(node.target, "", sure)
        is_evaluated = type(node).__name__ not in ("TypeAlias", "Assert")
        self._evaluate([node], sure and is_evaluated)
        self._may_have_left |= isinstance(node, ast.Return)
        if isinstance(node, ast.Expr) and _BLOCKS.fullmatch(_last_name(node.value)):
            self._add(Step("block"))

    def _compound(self, node: ast.AST, sure: bool) -> None:
        """A loop, a `with`, a `try`, a `match`, or one of their clauses."""
        parts = list(ast.iter_child_nodes(node))
        clauses = [part for part in parts if isinstance(part, ast.stmt | ast.ExceptHandler | ast.match_case)]
        self.bind(_bound_by(node))
        if isinstance(node, ast.With):
            for item in node.items:
                self._evaluate([item], sure)
                # Any other context manager may swallow the error.
                sure &= bool(
                    re.search("context|open|connect|begin|[Ss]ession", _last_name(item.context_expr))
                )
        else:
            inner = set(clauses)
            self._evaluate([part for part in parts if part not in inner], sure)
            sure = sure and isinstance(node, ast.Try) and not node.handlers
        self._block(clauses, sure)
        if isinstance(node, ast.While) and isinstance(node.test, ast.Constant):
            self._add(Step("block"))

    def _branch(self, node: ast.If, sure: bool) -> None:
        self._evaluate([node.test], sure)
        if _last_name(node.test) == "TYPE_CHECKING":
            aliases = (each for part in node.body for each in ast.walk(part) if isinstance(each, ast.alias))
            self._steps += [Step("typing", each.asname or each.name) for each in aliases]
        elif _is_main_test(node.test) and not self._in_main:
            self._in_main = True
            self._block(node.body, sure)
            self._in_main = False
        else:
            self._block(node.body, False)
        self._block(node.orelse, False)

    def _import(self, node: ast.Import | ast.ImportFrom, sure: bool) -> None:
        for each in node.names:
            if isinstance(node, ast.ImportFrom):
                module, member = "." * node.level + (node.module or ""), each.name
            else:
                module, member = each.name, ""
            # `import a.b` binds `a`, which is not the module that it names.
            self._add(Step("import", module, member, each.asname or each.name, each.lineno, sure))

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, sure: bool) -> None:
        given = node.args
        parts = [*node.decorator_list, *given.defaults, *given.kw_defaults]
        if not self._is_lazy and not getattr(node, "type_params", ()):
            named = (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg)
            parts += [*(each.annotation for each in named if each), node.returns]
        self._evaluate(filter(None, parts), sure)
        if self._own is None and sure and not node.decorator_list and not self._in_main:
            self._steps.append(Step("def", node.name))
        else:
            self.bind([node.name])

    def _class(self, node: ast.ClassDef, sure: bool) -> None:
        outer = self._own
        self._own = {*(outer or ()), *(each.name for each in getattr(node, "type_params", ()))}
        self._evaluate([*node.decorator_list, *node.bases, *node.keywords], sure)
        # A metaclass may give the body names of its own.
        self._block(node.body, sure and all(each.arg != "metaclass" for each in node.keywords))
        self._own = outer
        self.bind([node.name])

    def _evaluate(self, parts: Iterable[ast.AST], sure: bool) -> None:
        bound: list[str] = []
        calls = []
        for node, is_sure in self._nodes(parts, sure):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self._use(node, "", is_sure)
            elif isinstance(node, ast.Attribute):
                if isinstance(node.value, ast.Name) and isinstance(node.ctx, ast.Load):
                    self._use(node.value, node.attr, is_sure)
            elif isinstance(node, ast.NamedExpr):
                self.bind([node.target.id])
            elif isinstance(node, ast.Call):
                called = node.func.value if isinstance(node.func, ast.Attribute) else node.func
                if isinstance(called, ast.Name) and self._is_open(called.id):
                    calls.append(Step("call", called.id, getattr(node.func, "attr", ""), sure=is_sure))
            else:
                bound += _bound_by(node)
        for call in reversed(calls):
            self._add(call)
        self.bind(bound)

    def _nodes(self, parts: Iterable[ast.AST], sure: bool) -> Iterator[tuple[ast.AST, bool]]:
        waiting = [(part, sure) for part in parts][::-1]
        while waiting:
            node, sure = waiting.pop()
            if isinstance(node, ast.Constant | ast.expr_context):
                continue
            yield node, sure
            if not isinstance(node, ast.Name):
                surely, maybe = _split(node)
                waiting += [(part, False) for part in maybe if not isinstance(part, ast.comprehension)]
                waiting += [(test, False) for part in maybe for test in getattr(part, "ifs", ())]
                waiting += [(part, sure) for part in reversed(surely)]

    def _is_open(self, name: str) -> bool:
        """Whether only running the module tells what the name stands for."""
        return name not in self._plain and name not in (self._own or ()) and not name.startswith("__")

    def _use(self, node: ast.Name, member: str, sure: bool) -> None:
        if sure and self._is_open(node.id):
            self._add(Step("use", node.id, member, line=node.lineno))
