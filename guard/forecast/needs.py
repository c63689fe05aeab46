"""Finds the files that Verify must read, but which came without a body."""

import re
import sys
from collections.abc import Iterator, Mapping

from ..imports.cycles import reach
from ..imports.graph import Graph
from ..imports.packages import PACKAGE
from ..imports.protocol import Resolver
from ..imports.resolver import TreeResolver
from ..imports.table import all_resolvers, resolver_of
from ..model.tree import File
from ..project.layout import Layout, parent
from ..project.requirements import normalised
from ..syntax.python.language import MODULE_SUFFIX
from ..syntax.table import is_source
from ..tools import cpython, node
from ..tools.runtimes import STARTABLE
from .deploy.recipe import recipe_of
from .processes import processes

_MIGRATION = re.compile(r"(?i)(?:^|/)v?\d[^/]*\.sql$")


def bodies_needed(before: Graph, after: Graph, changed: Mapping[str, File | None]) -> Iterator[str]:
    """Yields the path of each such file, perhaps more than once.

    They are the files that the Change edits, those whose imports it may break, those that it newly loads,
    and the settings, lock files and migrations against which it is judged.
    """
    resolvers = all_resolvers()
    edited = [
        path for path in changed if is_source(path) or any(each.is_settings(path) for each in resolvers)
    ]
    yield from (path for path in edited if _lacks_body(before, path))

    deleted = [path for path, file in changed.items() if file is None]
    if any(path.endswith(STARTABLE) for path in deleted):
        processes(after)  # Following their commands adds each body that is lacking to `unsent`.
        yield from sorted(after.unsent)
    affected = {
        resolver
        for resolver in resolvers
        if any(resolver_of(path) is resolver or resolver.is_asset(path) for path in deleted)
        or any(_redirects(resolver, before, after, path) for path in filter(resolver.is_settings, edited))
    }
    at_risk = [path for path in after.sources if resolver_of(path) in affected] if affected else []

    written = [path for path in edited if is_source(path) and path in after.files]
    loaded = [file for path in written for file in after.loads(path).keys() - before.loads(path).keys()]
    reached = [path for path in reach(loaded, after.loads) if is_source(path)]
    resolved = [*written, *at_risk, *reached]
    yield from (path for path in resolved if _lacks_body(after, path))
    if after.lacks_settings(resolved):
        yield from _settings_lacking(after, resolved)
    yield from (path for path in _of_deploy(before, after, changed, written) if _lacks_body(after, path))


def _of_deploy(
    before: Graph, after: Graph, changed: Mapping[str, File | None], written: list[str]
) -> Iterator[str]:
    """Yields the files that say whether what the Change writes will work in a Deploy. Some may not exist."""
    # A migration applies on top of those beside it.
    if folders := {parent(path) for path in changed if _MIGRATION.search(path)}:
        yield from (path for path in after.files if _MIGRATION.search(path) and parent(path) in folders)
    for path in written:
        is_python = path.endswith(MODULE_SUFFIX)
        yield from (cpython.VERSION_FILE,) if is_python else node.VERSION_FILES
        if _lacks_body(after, recipe_of(after).lock_file) and _packages(after, path) - _packages(
            before, path
        ):
            yield recipe_of(after).lock_file


def _packages(code: Graph, path: str) -> set[str]:
    """The packages that a file imports and the App does not list. A lock file shows if they are there."""
    specifiers = {edge.statement.specifier for edge in code.edges(path) if edge.target.is_external}
    if path.endswith(MODULE_SUFFIX):
        names = {each.partition(".")[0] for each in specifiers} - sys.stdlib_module_names
        return set(map(normalised, names)) - recipe_of(code).packages
    found = (PACKAGE.match(each) for each in specifiers if not node.is_built_in(each))
    return {name[0] for name in found if name} - recipe_of(code).packages


def _lacks_body(code: Graph, path: str) -> bool:
    file = code.files.get(path)
    return file is not None and file.data is None and not file.symlink


def _redirects(resolver: type[Resolver], before: Graph, after: Graph, path: str) -> bool:
    """Whether the Change alters what a settings file says about where imports lead."""
    if _lacks_body(before, path):
        return False  # There is no telling yet, and that body is asked for first.
    old, new = (resolver(Layout(code.files), code.reading).import_settings(path) for code in (before, after))
    return old != new


def _settings_lacking(code: Graph, paths: list[str]) -> set[str]:
    """The files without a body that these files' imports depend on.

    A fresh resolver is used, because the Graph's own also remembers what other files needed.
    """
    resolver = TreeResolver(Layout(code.files), code.reading)
    for path in dict.fromkeys(paths):
        if reading := code.reading(path):
            resolver.edges(path, reading.imports, code.data(path) or b"")
    return resolver.layout.lacking
