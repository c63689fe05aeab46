"""Finds the names that Python code, or a server's command, takes from a module that lacks them."""

from collections.abc import Iterator

from ...imports.resolver import Edge
from ...syntax.names import Lack
from ...syntax.work import WALK, blocks, spend
from ..deploy.loading import loading_of
from .index import ExportIndex


def python_lack(exports: ExportIndex, path: str, edge: Edge, module: str) -> Lack | None:
    code, statement = exports.code, edge.statement
    is_in_stub = statement.erased and edge.target.files[1:]
    if module == path or is_in_stub or not _lacks(exports, module, edge.name):
        return None
    spend(WALK, blocks(len(code.script(path))))
    loads = loading_of(code).of_import(path, statement)
    # Which of two modules with one name is meant depends on how the file is run.
    may_differ = not statement.specifier.startswith(".") and (not loads or b"sys.path" in code.script(path))
    if may_differ and any(
        not _lacks(exports, other, edge.name) for other in exports.namesakes(module, statement.specifier)
    ):
        return None
    return Lack(
        edge.name,
        statement.offset,
        statement.specifier,
        module,
        exports.of(module).values,
        certain=not statement.erased,
        fails=min((load.error for load in loads), default=None),
    )


def served_lacks(exports: ExportIndex, path: str) -> Iterator[Lack]:
    for served in loading_of(exports.code).served:
        if served.path == path and _lacks(exports, path, served.name):
            yield Lack(served.name, 0, "", path, exports.of(path).values, fails="web_exited")


def _lacks(exports: ExportIndex, module: str, name: str) -> bool:
    exported = exports.of(module)
    if exported.is_open or name in exported.values or name.startswith("__") or not name.isascii():
        return False
    # A package's module may be one that the build writes, such as `_version`.
    if module.endswith("__init__.py") and (name.startswith("_") or name in exports.beside(module)):
        return False
    return not exports.is_given(module, name)
