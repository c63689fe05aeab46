"""Finds each place where an App needs a package that it lacks, and says what comes of that."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...imports.graph import Graph
from ...imports.per_file import per_file
from ...imports.resolver import Edge
from ...model.lazy import lazy
from ...project.roles import is_test
from ...syntax.reading import Import
from ...syntax.work import LOAD, RESOLUTION, spend
from ...tools.libraries import FEATURES
from ...tools.managers import FETCHERS, MANAGERS
from ..deploy.load import DeployError
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from .image import as_installed, image_entries
from .installed import Absence, InstalledPackages
from .node import NodePackages
from .python import PythonPackages

_ONLY_FOR_EFFECT = re.compile(rb"""import\s*["']""")


class UnmetNeed(NamedTuple):
    """`what` needs a package at an offset of a file. `fails` is the error with which that ends the Deploy."""

    path: str
    offset: int
    what: str
    absence: Absence
    certain: bool
    fails: str
    # The lock file that the install reads, if there is one.
    lock_file: str = ""


def installed_packages(code: Graph, base: InstalledPackages | None = None) -> InstalledPackages | None:
    """What a tree installs. None if that is in doubt. `base` is the same for the tree before the Change."""
    plain = as_installed(code) if recipe_of(code).runtime == "dockerfile" else code
    if plain is None or not (recipe := recipe_of(plain)).manager or recipe.doubt:
        return None
    kind = PythonPackages if MANAGERS[recipe.manager].is_python else NodePackages
    installed = kind(plain, base if isinstance(base, kind) else None)
    if plain is not code:
        installed.image_entries = image_entries(code, plain)
    return installed


def unmet_needs(installed: InstalledPackages | None, paths: Iterable[str]) -> list[UnmetNeed]:
    """What the commands and these files lack. Of a file's needs for one package, the gravest is kept."""
    if installed is None:
        return []
    search, is_python = _Search(installed), isinstance(installed, PythonPackages)
    found = list(search.of_commands()) if installed.image_entries is None else []
    external = _external(installed.code)
    for path in filter(external.get, paths):
        if path.endswith((".py", ".pyi")) != is_python:
            continue
        if any(not specifier or installed.of_import(path, specifier) for specifier in external[path]):
            found += search.of_file(path)
    gravest: dict[tuple[str, str], UnmetNeed] = {}
    for need in sorted(found, key=lambda need: (not need.fails, need.fails, not need.certain)):
        gravest.setdefault((need.path, need.absence.package), need)
    lock_file = recipe_of(installed.code).lock_file
    return [need._replace(lock_file=lock_file) for need in sorted(gravest.values())]


def _needed_imports(code: Graph, path: str) -> list[Edge]:
    """The file's imports that need a package, or a module of the runtime."""
    edges = (edge for edge in code.edges(path) if edge.target.is_external)
    return [edge for edge in edges if not (edge.statement.optional or edge.statement.erased == "type")]


@per_file
def _external(code: Graph, path: str) -> list[str]:
    """The specifiers of those imports, or just an empty one if a feature or a style may need a package."""
    edges, reading = _needed_imports(code, path), code.reading(path)
    if any(edge.name in FEATURES for edge in edges) or (reading and reading.preprocessors):
        return [""]
    return list({edge.statement.specifier: None for edge in edges})


class _Search:
    def __init__(self, installed: InstalledPackages) -> None:
        self._code, self._installed = installed.code, installed

    def of_file(self, path: str) -> Iterator[UnmetNeed]:
        code, installed = self._code, self._installed
        for statement, name, _ in _needed_imports(code, path):
            if absence := installed.of_import(path, statement.specifier):
                yield from self._of_import(path, statement, absence)
                continue
            feature = FEATURES.get(name)
            if (
                feature
                and statement.specifier in feature.modules
                and (absence := installed.of_packages(path, [feature.package]))
            ):
                spend(LOAD, len(code.data(path) or b""))
                is_used = bool(feature.use.search(code.data(path) or b""))
                errors = [load.error for load in loading_of(code).of_import(path, statement)]
                yield self._need(path, statement.offset, name, absence, is_used, errors)
        for compiler, offset in getattr(code.reading(path), "preprocessors", ()):
            if absence := installed.of_packages(path, installed.table.providers.get(compiler, [compiler])):
                errors = [load.error for load in loading_of(code).of(path) if load.loader.bundles]
                yield self._need(path, offset, "This style sheet", absence, bool(errors), errors)

    def _of_import(self, path: str, statement: Import, absence: Absence) -> Iterator[UnmetNeed]:
        spend(RESOLUTION)
        # An image chooses its own version of Python, and may hold the development dependencies.
        if self._installed.image_entries is not None and (absence.why or absence.meant):
            return
        # In markup and styles, a bare name is mostly a file's.
        if statement.form in ("link", "worker") or (
            statement.form == "asset" and not self._installed.table.knows(absence.package)
        ):
            return
        loads = loading_of(self._code).of_import(path, statement)
        # The compiler is content with declarations, and does not check an import that takes no name.
        around = (self._code.data(path) or b"")[max(statement.offset - 9, 0) : statement.offset + 9]
        has_types = self._installed.has_types(absence.package)
        if has_types or _ONLY_FOR_EFFECT.search(around):
            loads = [load for load in loads if not load.loader.checks_types]
        # Tests and tools run where the development dependencies are installed.
        is_for_tools = (
            is_test(path) or absence.package in recipe_of(self._code).development
        ) and path not in self._reached
        if not loads and (is_for_tools or (has_types and statement.erased)):
            return
        is_needed = bool(loads) or not (
            statement.conditional or statement.erased or statement.within == "__main__"
        )
        what = f'The import "{statement.specifier}"'
        yield self._need(path, statement.offset, what, absence, is_needed, [load.error for load in loads])

    def of_commands(self) -> Iterator[UnmetNeed]:
        code, installed, path = self._code, self._installed, recipe_of(self._code).start_file
        for error, steps in (
            (DeployError.BUILD_FAILED, loading_of(code).build),
            (DeployError.WEB_EXITED, loading_of(code).start),
        ):
            for step in steps:
                packages = installed.table.programs.get(step.words[0])
                if not packages or not step.sure or step.folder or FETCHERS.intersection(step.setup):
                    continue
                if absence := installed.of_packages(path, packages):
                    named_in = path if error is DeployError.WEB_EXITED else absence.listed_in
                    offset = max((code.data(named_in) or b"").find(step.program.encode()), 0)
                    what = f"The command `{step.program}`"
                    fails = error if absence.sure else ""
                    yield UnmetNeed(named_in, offset, what, absence, absence.sure, fails)

    def _need(
        self, path: str, offset: int, what: str, absence: Absence, is_needed: bool, errors: Sequence[str]
    ) -> UnmetNeed:
        if self._installed.image_entries is not None:
            # How a Dockerfile's build or start ends is not forecast.
            errors = ()
        certain = absence.sure and is_needed and (bool(errors) or path in self._reached)
        return UnmetNeed(path, offset, what, absence, certain, min(errors, default="") if certain else "")

    @lazy
    def _reached(self) -> set[str]:
        """The files that the Deploy loads, and those that they go on to load as the App is used."""
        code = self._code
        loaded = loading_of(code).files.items()
        queue = [path for path, loads in loaded if not all(load.loader.checks_types for load in loads)]
        if self._installed.image_entries is not None:
            queue = list(self._installed.image_entries)
        reached = set(queue)
        for path in queue:
            for statement, _, target in code.edges(path):
                if target.runs and not (statement.optional or statement.erased or statement.conditional):
                    queue += [file for file in target.files if file not in reached and not is_test(file)]
                    reached.update(target.files)
        return set(queue)
