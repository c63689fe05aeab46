"""Knows which names Python's statements bind, and in which scope. Whatever reads a Python tree asks here."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...model.lazy import lazy_regex
from ..language import Language
from ..names import OPEN, Exports
from .tree import python_tree

# The App's Python may be newer than this one, and `site` and Windows add a few names.
BUILTINS = frozenset(dir(builtins)) - {"_"} | {
    *("PythonFinalizationError", "ImportCycleError", "WindowsError", "frozendict", "sentinel"),
    *("copyright", "credits", "exit", "help", "license", "quit"),
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda)
_BLOCKS = ("body", "orelse", "handlers", "finalbody", "cases")

# With any of these, a module may gain names that no statement shows. A search is quickest when each starts
# with a letter, so the start of a word is checked afterwards.
_MAKES_NAMES = lazy_regex(
    rb"globals(?<!\wglobals)\s*\(|locals(?<!\wlocals)\s*\(\s*\)"
    rb"|exec(?<!\wexec)\s*\(|vars(?<!\wvars)\s*\(\s*\)"
    rb"|sys\.modules|f_globals|f_locals|global_enum|_convert_\(|split_settings|ynaconf\(\s*__name__"
    rb"|\.load_settings\("
)
# With any of these, its importers may find names that the module itself does not see.
_SHOWS_OTHER_NAMES = lazy_regex(rb"__path__|import_module\(\s*__name__|modules(?<!\wmodules)\[")


class ImportedName(NamedTuple):
    """A `name` that an import binds to a `module`, or to that module's `member`.

    `import a.b` loads `a.b` but binds the package `a`, so that name `is_package`.
    """

    name: str
    module: str
    member: str
    line: int
    is_package: bool


def bound_by(node: ast.AST) -> str:
    """The name that this very node binds or deletes. It is empty if there is none."""
    if isinstance(node, ast.Name):
        return "" if isinstance(node.ctx, ast.Load) else node.id
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    # Definitions, handlers and the patterns of a `match` hold the names that they bind as text.
    name = getattr(node, "name", None) or getattr(node, "rest", None)
    return name if isinstance(name, str) else ""


def module_of(node: ast.ImportFrom) -> str:
    """The module as the statement writes it, with its leading dots."""
    return "." * node.level + (node.module or "")


def imports_of(node: ast.Import | ast.ImportFrom) -> Iterator[ImportedName]:
    for each in node.names:
        if isinstance(node, ast.ImportFrom):
            module, member = module_of(node), each.name
        else:
            module, member = each.name, ""
        yield ImportedName(bound_by(each), module, member, each.lineno, "." in each.name and not each.asname)


def scope_nodes(body: Sequence[ast.stmt], *, with_main: bool = True) -> Iterator[ast.AST]:
    """Yields the nodes of one scope in the order of the text, without entering the scopes inside it.

    `with_main` is whether to enter `if __name__ == "__main__":`.
    """
    waiting: list[ast.AST] = [*reversed(body)]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, COMPREHENSIONS):
            # Only `:=` binds a name outside the comprehension.
            waiting += (each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr))
        elif isinstance(node, ast.If) and not with_main and is_main_test(node.test):
            waiting += reversed(node.orelse)
        elif not isinstance(node, (ast.Name, ast.Constant, *_SCOPES)):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def all_statements(tree: ast.Module) -> list[ast.AST]:
    """The statements and clauses at every depth. This is far quicker than a walk through all the nodes."""
    found: list[ast.AST] = [*tree.body]
    for node in found:
        if hasattr(node, "body") or isinstance(node, ast.Match):
            found += (inner for block in _BLOCKS for inner in getattr(node, block, ()))
    return found


def declared(tree: ast.Module, data: bytes, kind: type[ast.Global | ast.Nonlocal]) -> list[str]:
    """The names that are declared `global`, or `nonlocal`. A call may bind one of those at any time."""
    if kind.__name__.lower().encode() not in data:
        return []
    return [name for node in all_statements(tree) if isinstance(node, kind) for name in node.names]


def is_main_test(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
        case ast.Compare(ast.Constant("__main__"), [ast.Eq()], [ast.Name("__name__")]):
            return True
    return False


def makes_names(data: bytes) -> bool:
    """Whether a module may gain names that no statement shows, as through `globals()`."""
    return _MAKES_NAMES.search(data) is not None


def python_exports(data: bytes, _: Language) -> Exports:
    """The names that a module may have once it is imported. One that is bound in any branch counts."""
    if makes_names(data) or _SHOWS_OTHER_NAMES.search(data):
        return OPEN
    if (tree := python_tree(data)) is None:
        # The App's Python may be newer than this one. A name that is nowhere in the text is still missing.
        words = frozenset(re.findall(r"\w+", data.decode(errors="replace")))
        return Exports(words, is_open="__getattr__" in words)
    bound = map(bound_by, scope_nodes(tree.body, with_main=False))
    names = {*bound, *declared(tree, data, ast.Global)} - {"", "*"}
    return Exports(frozenset(names), is_open="__getattr__" in names, listed=_listed(tree, data))


def _listed(tree: ast.Module, data: bytes) -> frozenset[str] | None:
    """The module's `__all__`, if that is one plain list which nothing else touches."""
    if data.count(b"__all__") != 1:
        return None
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name("__all__")], ast.List(items) | ast.Tuple(items)):
                names = [item.value for item in items if isinstance(item, ast.Constant)]
                return frozenset(map(str, names)) if len(names) == len(items) else None
    return None
