"""Finds the names that a Python module may have once it is loaded, erring towards too many."""

import ast
import re
from collections.abc import Iterator

from ..language import Language
from ..names import OPEN, Exports
from .tree import python_tree

_MAKES_NAMES = re.compile(
    rb"\b(?:globals|exec)\s*\(|\b(?:locals|vars)\s*\(\s*\)|sys\.modules|\bf_(?:globals|locals)\b"
    rb"|__path__|global_enum|_convert_|import_module\(\s*__name__|\bsplit_settings\b|[dD]ynaconf\(\s*__name__"
    rb"|\bmodules\[|\.load_settings\("
)
_GLOBAL = re.compile(rb"\bglobal[ \t]((?:[\w \t,\x80-\xff]|\\\r?\n)++)")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def python_exports(data: bytes, _: Language) -> Exports:
    """A name that is bound in any branch counts, but for the branch that only a script runs."""
    if _MAKES_NAMES.search(data):
        return OPEN
    if (tree := python_tree(data)) is None:
        # The App's Python may be newer than this one. A name that is nowhere in the text is still missing.
        words = frozenset(re.findall(r"\w+", data.decode(errors="replace")))
        return Exports(words, is_open="__getattr__" in words)
    names = set(_bound(tree)) - {"*"}
    for listed in _GLOBAL.findall(data):
        names.update(re.findall(r"\w+", listed.decode(errors="replace")))
    return Exports(frozenset(names), is_open="__getattr__" in names, listed=_listed(tree, data))


def _bound(tree: ast.Module) -> Iterator[str]:
    waiting: list[ast.AST] = [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, _SCOPES):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Store):
                yield node.id
        elif isinstance(node, ast.If) and _is_main_test(node.test):
            waiting += node.orelse
        else:
            # Handlers and the patterns of a `match` hold the names that they bind as text.
            held = getattr(node, "name", None) or getattr(node, "rest", None)
            if isinstance(held, str):
                yield held
            waiting += ast.iter_child_nodes(node)


def _is_main_test(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return True
    return False


def _listed(tree: ast.Module, data: bytes) -> frozenset[str] | None:
    """The module's `__all__`, if that is one plain list which nothing else touches."""
    for statement in tree.body if data.count(b"__all__") == 1 else ():
        match statement:
            case ast.Assign([ast.Name("__all__")], ast.List(items) | ast.Tuple(items)):
                names = [item.value for item in items if isinstance(item, ast.Constant)]
                return frozenset(map(str, names)) if len(names) == len(items) else None
    return None
