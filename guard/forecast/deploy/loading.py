"""Follows what the build and the start really load, under the rules of the tool that loads it."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby, repeat
from typing import Any

from ...imports.graph import Graph
from ...imports.per_file import per_file
from ...imports.resolver import Edge
from ...model.lazy import lazy
from ...project.layout import join, parent
from ...project.project import once
from ...project.shell import Step
from ...syntax.python.language import PYTHON
from ...syntax.reading import Import
from ...syntax.table import is_declaration, language_of
from ...tools.loader import Drops, Loader
from ...tools.table import APP_FILES
from .entry_points import Entries, Served, entries_of
from .load import DeployError, Load
from .recipe import recipe_of
from .steps import steps_of
from .typescript import by_nearest_config, keeps_unused_imports, verbatim_among

_SUPPRESSION = re.compile(rb"@ts-(?:nocheck|ignore|expect-error)")
# The fields of an import from here on say in what manner it is made, and not what it names.
_MANNER = Import._fields.index("at_start")


class Loading:
    """The files that a Deploy surely loads. A fault in any other file is no cause of a failed Deploy.

    `build` and `start` are the steps of those commands. `entries` are the files that they start from, and
    `missing` those that the App lacks. `served` is each name that a server takes from a module, and
    `unchecked` what is left. `passed_over` are the files that a framework may load by their names.
    """

    def __init__(self, code: Graph) -> None:
        self._code = code
        recipe = recipe_of(code)
        is_followed = not recipe.doubt and recipe.runtime != "dockerfile"
        self.build: Sequence[Step] = steps_of(code, recipe.build) if is_followed else ()
        self.start: Sequence[Step] = steps_of(code, recipe.start) if is_followed else ()
        entries = Entries()
        entries_of(code, self.build, DeployError.BUILD_FAILED, entries)
        entries_of(code, self.start, DeployError.WEB_EXITED, entries)
        self.missing: Mapping[str, str] = entries.missing
        self.served: Sequence[Served] = entries.served
        self.entries: Sequence[tuple[str, Load]] = entries.loads
        self.unchecked: Sequence[str] = entries.unchecked
        self._loaders = {load.loader for _, load in (*entries.loads, *entries.for_styles)}
        self._loads = self._followed(entries.loads)
        # A sheet with `@config` names settings of its own.
        if entries.for_styles and any(b"@config" not in code.script(path) for path in self._bundled_sheets()):
            self._loads = self._followed([*entries.loads, *entries.for_styles])
        self.passed_over: Sequence[str] = [path for path in entries.by_convention if not self.of(path)]

    @property
    def files(self) -> Mapping[str, Sequence[Load]]:
        """Each file that is loaded, with each way in which it is. The build's ways come first."""
        return self._loads

    @lazy
    def running(self) -> Sequence[str]:
        """Those of the files that some loader runs."""
        return self._chosen(lambda load: load.runs)

    def by(self, is_wanted: Callable[[Loader], bool]) -> Sequence[str]:
        """Those of the files that such a loader loads."""
        wanted = set(filter(is_wanted, self._loaders))
        return self._chosen(lambda load: load.loader in wanted) if wanted else ()

    def of(self, path: str) -> Sequence[Load]:
        """The ways in which a file is loaded, the build's first. None, if nothing surely loads it."""
        return self._loads.get(path, ())

    def of_import(self, path: str, statement: Import) -> Sequence[Load]:
        """Those of a file's loads that surely resolve one of its imports, and fail if they cannot."""
        loads = self.of(path)
        is_verbatim = bool(loads) and statement.erased == "unused" and keeps_unused_imports(self._code)(path)
        return [
            load
            for load in loads
            if _resolves(load, statement, is_verbatim)
            and (not load.loader.leaves_packages or self._is_own(path, statement))
        ]

    def _chosen(self, is_wanted: Callable[[Load], bool]) -> list[str]:
        return list({path: None for path, loads in self._loads.items() for load in loads if is_wanted(load)})

    def _is_own(self, path: str, statement: Import) -> bool:
        return statement.specifier.startswith(".") or any(
            edge.target.files for edge in self._code.edges(path) if edge.statement.offset == statement.offset
        )

    def _bundled_sheets(self) -> Iterator[str]:
        """The style sheets that a bundler takes in. So it does those of a page, unless they are public."""
        for path, loads in self._loads.items():
            if path.endswith((".html", ".css", ".scss")) and any(load.loader.bundles for load in loads):
                edges = self._code.edges(path) if path.endswith(".html") else ()
                linked = (file for edge in edges for file in edge.target.files if "public/" not in file)
                yield from (file for file in (path, *linked) if file.endswith((".css", ".scss")))

    def _followed(self, entries: Sequence[tuple[str, Load]]) -> Mapping[str, Sequence[Load]]:
        if not entries:
            return {}
        routes = _routes(self._code)
        # Reading tsconfig.json takes work and may fail, so that is done outside the view, for its key.
        groups = routes.view(by_nearest_config, lambda: by_nearest_config(self._code, _with_unused(routes)))
        verbatim = verbatim_among(self._code, groups)
        walk = _Walk(self._code.files, routes, verbatim)
        return routes.view((verbatim, tuple(entries)), lambda: walk.follow(entries))


class _Walk:
    """Follows the routes of a tree from its entries. The `verbatim` files keep their unused imports."""

    def __init__(
        self, paths: Container[str], routes: Mapping[str, list[Any]], verbatim: Container[str]
    ) -> None:
        self._paths, self._routes, self._verbatim = paths, routes, verbatim
        self._loads: dict[str, list[Load]] = {}
        self._onward = cache(_onward)

    def follow(self, entries: Sequence[tuple[str, Load]]) -> dict[str, list[Load]]:
        waiting = list(reversed(entries))
        while waiting:
            path, load = waiting.pop()
            if load not in self._loads.get(path, ()) and self._is_loaded(path, load):
                self._loads.setdefault(path, []).append(load)
                waiting += self._loaded_by(path, load)
        # The settings of style sheets belong to the build, and are followed after the start.
        for loads in self._loads.values():
            if loads[1:]:
                loads.sort(key=lambda load: load.error is not DeployError.BUILD_FAILED)
        return self._loads

    def _is_loaded(self, path: str, load: Load) -> bool:
        if load.loader.checks_types:
            return path in self._routes and bool(self._routes[path][0])
        return path in self._paths and not is_declaration(path)

    def _loaded_by(self, path: str, load: Load) -> list[tuple[str, Load]]:
        """The files that one load of a file goes on to, each with the way in which it is then loaded."""
        found = []
        if load.loader.is_python:
            found = [(init, load._replace(calls=())) for init in self._packages_around(path)]
        for manner, files in self._routes[path][1] if path in self._routes else ():
            if onward := self._onward(load, path in self._verbatim, *manner):
                found += zip(files, repeat(onward))
        return found

    def _packages_around(self, path: str) -> Iterator[str]:
        """Python runs the `__init__.py` of a module's package before the module. A script has no package."""
        if not any(load.calls == ("__main__",) for load in self._loads[path]):
            folder = parent(parent(path)) if path.endswith("/__init__.py") else parent(path)
            # The App's root and `src/` are on Python's path, and so are no packages.
            if folder not in ("", "src"):
                yield join(folder, "__init__.py")


@per_file
def _routes(code: Graph, path: str) -> list[Any]:
    """Whether a compiler checks the file, and the files that it imports, in runs of the same manner."""
    # The compiler checks neither JavaScript nor declarations by default, and a comment can silence it.
    is_typed = path.endswith((".ts", ".tsx", ".mts", ".cts")) and not is_declaration(path)
    edges = [edge for edge in code.edges(path) if edge.target.files]
    routes = [
        [list(manner), [file for edge in alike for file in _files_of(edge, path)]]
        for manner, alike in groupby(edges, lambda edge: edge.statement[_MANNER:])
    ]
    return [is_typed and not _SUPPRESSION.search(code.data(path) or b""), routes]


def _with_unused(routes: Mapping[str, list[Any]]) -> list[str]:
    """The files that may import one of the App's own, and use no value of it."""
    return [path for path, (_, runs) in routes.items() if any("unused" in manner for manner, _ in runs)]


def _onward(load: Load, is_verbatim: bool, *manner: Any) -> Load | None:
    """How a file is loaded that is imported in this manner. None if the import is not surely followed."""
    statement = Import("", 0, (), *manner)
    if not _resolves(load, statement, is_verbatim):
        return None
    return Load(load.error, load.loader, load.runs and _is_run(load, statement))


def _files_of(edge: Edge, importer: str) -> Sequence[str]:
    files = [file for file in edge.target.files if not is_declaration(file)]
    if language_of(importer) is not PYTHON:
        # Of several files that an import may mean, none is sure. With `?raw`, a file is only text.
        return files if len(files) == 1 and edge.target.runs else ()
    if edge.statement.form == "installed_app":
        files += [join(parent(file), name) for file in files for names in APP_FILES for name in names]
    return files


def _resolves(load: Load, statement: Import, is_verbatim: bool) -> bool:
    loader = load.loader
    if statement.form not in loader.forms_followed:
        return False
    if loader.checks_types:
        return True
    drops = loader.drops_unused_imports
    drops_unused = drops is Drops.ALWAYS or (drops is Drops.UNLESS_VERBATIM and not is_verbatim)
    if statement.optional or statement.erased == "type" or (statement.erased == "unused" and drops_unused):
        return False
    if loader.bundles:
        # A bundler drops a branch whose condition it can work out, and with it the import.
        return not statement.conditional
    if statement.form == "middleware" and load.error is DeployError.BUILD_FAILED:
        return False
    return _is_run(load, statement)


def _is_run(load: Load, statement: Import) -> bool:
    at_start = statement.at_start or statement.form in ("installed_app", "middleware")
    return not statement.conditional and (at_start or statement.within in load.calls)


@once
def loading_of(code: Graph) -> Loading:
    return Loading(code)
