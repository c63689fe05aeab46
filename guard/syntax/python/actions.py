"""Reduces a Python file to what it does with names as it runs: it binds, imports, uses and calls them."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Literal, NamedTuple

from .binder import BUILTINS, COMPREHENSIONS, FUNCTIONS, bound_by, declared, imports_of, is_main_test
from .tree import python_tree

# A call with such a name may never return, as when it starts a server.
_BLOCKS = re.compile(
    r"run|run_(?!migr)\w+|serve\w*|start|start_server|main|\w*loop|launch|wait|cli|\w*polling"
)


class Verb(Enum):
    """What an `Action` does with its `name`."""

    BIND = auto()
    DEFINE = auto()  # It binds the name to a function whose body runs when it is called.
    IMPORT = auto()  # It binds the name to a `module`, or to that module's `member`.
    IMPORT_TYPE = auto()  # It binds the name for a type checker only.
    USE = auto()  # It reads the name, and then any `member`.
    CALL = auto()  # It calls the name, or its `member`.
    BLOCK = auto()  # It may never end, so nothing after it is sure to run.


class Action(NamedTuple):
    """One thing that code does. Unless it is `sure`, it may be skipped, or its failure may be caught."""

    verb: Verb
    name: str = ""
    member: str = ""
    module: str = ""
    line: int = 0
    sure: bool = True
    # It is under `if __name__ == "__main__":`.
    in_main: bool = False

    def binds(self, name: str) -> bool:
        return self.name == name and self.verb not in (Verb.USE, Verb.CALL)


def module_actions(data: bytes, _: object, is_lazy: bool) -> Sequence[Action] | Literal[False]:
    """The top level's actions, or False if unknown. With `is_lazy`, Python does not evaluate annotations."""
    if (tree := python_tree(data)) is None:
        return False
    walk = _Walk(is_lazy or _postpones(tree))
    walk.bind(declared(tree, data, ast.Global))
    return walk.actions_of(tree.body)


def function_actions(data: bytes, _: object, is_lazy: bool) -> Mapping[str, Sequence[Action]]:
    """The actions of each top-level function whose body runs as soon as it is called."""
    if (tree := python_tree(data)) is None:
        return {}
    found, is_lazy = {}, is_lazy or _postpones(tree)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        inner = list(ast.walk(function))[1:]
        if not any(isinstance(node, ast.Yield | ast.YieldFrom) for node in inner):
            # What the function imports is followed, and so is not among its own names.
            own = {name for node in inner if not isinstance(node, ast.alias) and (name := bound_by(node))}
            found[function.name] = _Walk(is_lazy, own | _type_names(function)).actions_of(function.body) or ()
    return found


def _type_names(node: ast.AST) -> set[str]:
    return {each.name for each in getattr(node, "type_params", ())}


def _postpones(tree: ast.Module) -> bool:
    futures = (n for n in tree.body[:20] if isinstance(n, ast.ImportFrom) and n.module == "__future__")
    return any(alias.name == "annotations" for node in futures for alias in node.names)


def _last_name(node: ast.AST) -> str:
    """The last word of a dotted name, or of the one that is called."""
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "attr", "") or getattr(node, "id", "")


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
    return ([node.generators[0].iter], parts) if isinstance(node, COMPREHENSIONS) else (parts, ())


class _Walk:
    """Lists the actions of a module, or of a function with its `own` names."""

    def __init__(self, is_lazy: bool, own: set[str] | None = None) -> None:
        self._is_lazy, self._in_function = is_lazy, own is not None
        self._actions: list[Action] = []
        # The names of the function or the class that is being read. They hide the module's.
        self._own = own
        # Using one of these cannot fail, so it needs no action.
        self._plain = set(BUILTINS)
        self._in_main = self._may_have_left = False

    def actions_of(self, body: Sequence[ast.stmt]) -> Sequence[Action] | Literal[False]:
        try:
            self._block(body, True)
        except RecursionError:
            return False
        return tuple(self._actions)

    def bind(self, names: Iterable[str]) -> None:
        for name in filter(None, names):
            if self._own is not None:
                self._own.add(name)
            else:
                self._plain.add(name)
                self._actions.append(Action(Verb.BIND, name))

    def _add(self, action: Action) -> None:
        self._actions.append(
            action._replace(sure=action.sure and not self._may_have_left, in_main=self._in_main)
        )

    def _block(self, body: Iterable[ast.AST], sure: bool) -> None:
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node, sure)
            elif isinstance(node, FUNCTIONS):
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
            self._add(Action(Verb.BLOCK))

    def _compound(self, node: ast.AST, sure: bool) -> None:
        """A loop, a `with`, a `try`, a `match`, or one of their clauses."""
        parts = list(ast.iter_child_nodes(node))
        clauses = [part for part in parts if isinstance(part, ast.stmt | ast.ExceptHandler | ast.match_case)]
        self.bind([bound_by(node)])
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
            self._add(Action(Verb.BLOCK))

    def _branch(self, node: ast.If, sure: bool) -> None:
        self._evaluate([node.test], sure)
        if _last_name(node.test) == "TYPE_CHECKING":
            aliases = (each for part in node.body for each in ast.walk(part) if isinstance(each, ast.alias))
            self._actions += [Action(Verb.IMPORT_TYPE, bound_by(each)) for each in aliases]
        elif is_main_test(node.test) and not self._in_main:
            self._in_main = True
            self._block(node.body, sure)
            self._in_main = False
        else:
            self._block(node.body, False)
        self._block(node.orelse, False)

    def _import(self, node: ast.Import | ast.ImportFrom, sure: bool) -> None:
        for each in imports_of(node):
            self._add(Action(Verb.IMPORT, each.name, each.member, each.module, each.line, sure))

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef, sure: bool) -> None:
        given = node.args
        parts = [*node.decorator_list, *given.defaults, *given.kw_defaults]
        if not self._is_lazy and not _type_names(node):
            named = (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg)
            parts += [*(each.annotation for each in named if each), node.returns]
        self._evaluate(filter(None, parts), sure)
        if self._own is None and sure and not node.decorator_list and not self._in_main:
            self._actions.append(Action(Verb.DEFINE, node.name))
        else:
            self.bind([node.name])

    def _class(self, node: ast.ClassDef, sure: bool) -> None:
        outer = self._own
        self._own = _type_names(node).union(outer or ())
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
                    calls.append(Action(Verb.CALL, called.id, getattr(node.func, "attr", ""), sure=is_sure))
            else:
                bound.append(bound_by(node))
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
            self._add(Action(Verb.USE, node.id, member, line=node.lineno))
