"""Finds the modules that Django's settings and URL lists name in strings."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ...text.encoding import OPTIONAL_BOM
from ..reading import Form, Import
from .tree import python_tree

# Each setting's form, and whether its strings end in a name inside the module.
_SETTINGS: dict[str, tuple[Form, bool]] = {
    "INSTALLED_APPS": ("installed_app", False),
    "MIDDLEWARE": ("middleware", True),
    "ROOT_URLCONF": ("setting", False),
    "WSGI_APPLICATION": ("setting", True),
    "ASGI_APPLICATION": ("setting", True),
    "AUTHENTICATION_BACKENDS": ("setting", True),
    "DATABASE_ROUTERS": ("setting", True),
    "EMAIL_BACKEND": ("setting", True),
}
_WORDS = (b"INSTALLED_APPS", b"MIDDLEWARE", b"ROOT_URLCONF", b"SGI_APPLICATION", b"_BACKEND", b"_ROUTERS")
_ASSIGNS = re.compile(rb"(?m)^" + OPTIONAL_BOM + rb"[ \t]*+(?:%b)\b" % "|".join(_SETTINGS).encode())
_INCLUDES = re.compile(rb"""\binclude\([\s(]{0,200}+["']""")
_DOTTED = re.compile(r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+")


class _Value(NamedTuple):
    """An expression that a setting is given. Unless it is `sure`, the setting may end up without it."""

    node: ast.expr
    sure: bool


def named_modules(data: bytes) -> list[Import]:
    """The imports that Django makes on behalf of this file."""
    is_settings = any(word in data for word in _WORDS) and _ASSIGNS.search(data)
    is_urls = b"urlpatterns" in data and b"django" in data and _INCLUDES.search(data)
    if not (is_settings or is_urls) or (tree := python_tree(data)) is None:
        return []
    starts = [0, *accumulate(map(len, data.splitlines(keepends=True)))]
    found = [*(_of_settings(tree) if is_settings else ()), *(_included(tree) if is_urls else ())]
    imports = []
    for (node, sure), form, has_name in found:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
            continue
        module, _, last = node.value.rpartition(".")
        if not _DOTTED.fullmatch(node.value) or (has_name and not module):
            continue
        # An installed app is either a package or the class that configures it.
        takes_name = has_name or (form == "installed_app" and bool(module) and last[0].isupper())
        specifier, names = (module, (last,)) if takes_name else (node.value, ())
        offset = starts[min(node.lineno, len(starts)) - 1] + node.col_offset
        imports.append(Import(specifier, offset, names, at_start=False, form=form, conditional=not sure))
    return imports


def _of_settings(tree: ast.Module) -> Iterator[tuple[_Value, Form, bool]]:
    """Yields each item of each setting, through sums of lists and the names of other lists."""
    values = _assigned(tree)
    for setting, (form, has_name) in _SETTINGS.items():
        waiting, seen = list(values[setting]), {setting}
        for node, sure in waiting:
            if isinstance(node, ast.Name) and node.id not in seen:
                seen.add(node.id)
                waiting += [_Value(each.node, sure and each.sure) for each in values[node.id]]
            waiting += [_Value(part, sure) for part in _parts(node)]
            yield _Value(node, sure), form, has_name


def _parts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.List(parts) | ast.Tuple(parts) | ast.Call(ast.Name("list" | "tuple"), parts):
            return parts
        case ast.BinOp(left, ast.Add(), right):
            return [left, right]
        case ast.Starred(value):
            return [value]
    return []


def _assigned(tree: ast.Module) -> dict[str, list[_Value]]:
    """What the module's top level, and the branches in it, give to each name."""
    values: dict[str, list[_Value]] = defaultdict(list)
    # For each name, how many of its first values a later statement may have taken away.
    doubted: dict[str, int] = {}
    waiting = [(statement, True) for statement in reversed(tree.body)]
    while waiting:
        statement, sure = waiting.pop()
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                doubted[name] = len(values[name])
                values[name].append(_Value(value, sure))
            case ast.AugAssign(ast.Name(name), ast.Add(), value) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "insert"), [*_, value])
            ):
                values[name].append(_Value(value, sure))
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
                | ast.Assign([ast.Subscript(ast.Name(name))])
                | ast.Delete([ast.Subscript(ast.Name(name))])
            ):
                doubted[name] = len(values[name])
            case ast.If(_, body, others) | ast.For(_, _, body, others):
                waiting += [(each, False) for each in reversed(body + others)]
    for name, count in doubted.items():
        values[name][:count] = [_Value(each.node, False) for each in values[name][:count]]
    return values


def _included(tree: ast.Module) -> Iterator[tuple[_Value, Form, bool]]:
    """Yields what each `include(…)` names, but not one in a `try`, which the App may do without."""
    statements = (each for each in tree.body if not isinstance(each, ast.Try))
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Call(ast.Name("include"), [ast.Tuple([first, *_]) | first, *_]):
                yield _Value(first, True), "setting", False
