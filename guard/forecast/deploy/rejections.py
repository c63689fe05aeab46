"""Finds the imports that some tool would resolve, but not the one that loads them in the Deploy."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from ...imports.graph import Graph
from ...imports.javascript import ALIAS, RELATIVE, JavaScriptResolver
from ...imports.per_file import per_file
from ...imports.resolver import Edge
from ...imports.target import Kind
from ...model.lazy import lazy
from ...project.layout import join, parent, relative_to
from ...project.package_json import NO_PACKAGE, is_es_module, package_json
from ...syntax.javascript.language import COMPILED_SUFFIXES, TYPED_SUFFIXES
from ...syntax.table import is_source
from ...tools import node
from ...tools.loader import Loader
from ...tools.table import TYPE_CHECKER
from .load import DeployError, Load
from .loading import loading_of
from .recipe import recipe_of
from .strays import Stray, Strays

_COMPONENTS = (".vue", ".svelte")
_TO_STRICT, _TO_ANY = 1, 2


class Rejection(NamedTuple):
    """An import with which the Deploy ends in `error`. `why` completes the sentence "The import …".

    `instead` is the specifier that the tool would take, if the file is known.
    """

    edge: Edge
    error: DeployError
    why: str
    fix: str
    instead: str


class _Objection(NamedTuple):
    why: str
    fix: str
    instead: str


class Rejections:
    """Applies each tool's own rules to the files that it loads."""

    def __init__(self, code: Graph) -> None:
        self._code = code
        self._resolver = JavaScriptResolver(code.layout, code.reading)

    def find(self) -> dict[tuple[str, str], Rejection]:
        """Each import that fails the Deploy although it is not missing, at the first stage that it fails."""
        loading = loading_of(self._code)
        found: dict[tuple[str, str], Rejection] = {}
        for path, edge in self._suspects():
            for load in loading.of_import(path, edge.statement):
                if objection := self._objection(path, edge, load):
                    found.setdefault((path, edge.subject), Rejection(edge, load.error, *objection))
        for path, stray, load in self._strays():
            edge = stray.edge
            found.setdefault((path, edge.subject), Rejection(edge, load.error, *_of_stray(path, stray)))
        return found

    def _strays(self) -> Iterator[tuple[str, Stray, Load]]:
        """The imports that look outside the App for one of its files, with each load that stops at them."""
        loading, strays = loading_of(self._code), Strays(self._code)
        for path in filter(loading.of, self._code.unsound):
            for stray in strays.too_deep(path):
                for load in loading.of_import(path, stray.edge.statement):
                    # A compiler's output may lie deeper than its source.
                    if not (load.loader.stands_for_compiler and load.runs and self._builds):
                        yield path, stray, load
        for path in loading.by(lambda loader: loader.needs_extensions):
            for stray in strays.not_relative(path):
                for load in loading.of_import(path, stray.edge.statement):
                    if load.loader.needs_extensions and not self._is_hooked:
                        yield path, stray, load

    def _suspects(self) -> Iterator[tuple[str, Edge]]:
        """The aliases in files that load, and the other imports whose spelling is not their file's."""
        loading = loading_of(self._code)
        suspicions = _suspicions(self._code) if loading.files else {}
        strict = set(loading.by(lambda loader: loader.needs_extensions or loader.stands_for_compiler))
        typed = loading.by(lambda loader: loader.checks_types)
        strict.update(path for path in typed if suspicions[path] and self._needs_suffixes(path))
        for path in filter(suspicions.get, loading.files):
            if path in strict or suspicions[path] == _TO_ANY:
                edges = self._code.edges(path)
                yield from ((path, edge) for edge in edges if _is_suspect(edge, path in strict))

    def _objection(self, path: str, edge: Edge, load: Load) -> _Objection | None:
        loader = load.loader
        if loader.needs_own_aliases and edge.statement.form != "asset":
            return self._by_bundler(path, edge, loader)
        if loader.needs_extensions and not self._is_hooked:
            return self._by_node(path, edge, compiled=False)
        if (
            loader.stands_for_compiler
            and load.error is DeployError.WEB_EXITED
            and self._is_only_compiled(path)
        ):
            return self._by_node(path, edge, compiled=True)
        if loader.checks_types and edge.statement.form != "dynamic" and self._needs_suffixes(path):
            # The compiler does not check an import that takes no name.
            before = (self._code.data(path) or b"")[: edge.statement.offset][-40:]
            return self._of_suffix(path, edge, compiled=True) if re.search(rb"from\s*.?\Z", before) else None
        return None

    def _by_bundler(self, path: str, edge: Edge, loader: Loader) -> _Objection | None:
        specifier, files = edge.statement.specifier, edge.target.files
        if not self._is_plainly_bundled(path, specifier, loader):
            return None
        name = loader.name.capitalize()
        if _is_alias(edge):
            lead = f"Add the alias under `{loader.alias_setting}` in {name}'s configuration. Or"
            return _object(f"is an alias that {name} does not know", path, edge, lead=lead)
        if not RELATIVE.match(specifier) or any(suffix in specifier for suffix in _COMPONENTS):
            return None
        configs = (self._code.data(config) or b"" for config in self._resolver.bundlers.of("").configs)
        is_component = files and all(file.endswith(_COMPONENTS) for file in files)
        if is_component and not any(b"extensions" in config for config in configs):
            why = f"lacks a component's extension, which {name} does not add"
            return _object(why, path, edge)
        return None

    def _by_node(self, path: str, edge: Edge, compiled: bool) -> _Objection | None:
        if _is_alias(edge):
            return _object("is an alias, and Node knows none", path, edge, compiled)
        if edge.statement.form == "require" or (compiled and not self._is_emitted_as_module(path)):
            return None
        return self._of_suffix(path, edge, compiled)

    def _of_suffix(self, path: str, edge: Edge, compiled: bool) -> _Objection | None:
        """In a module, Node adds no extension, looks for no index, and takes `.js` for no `.ts`."""
        specifier = edge.statement.specifier
        if not RELATIVE.match(specifier) or not edge.target.files:
            return None
        wanted = join(parent(path), unquote(re.split(r"[?#]", specifier)[0]))
        may_be_built = specifier.endswith((".js", ".mjs", ".cjs", ".jsx")) and (compiled or self._builds)
        if wanted in self._code.files or may_be_built:
            return None
        why = "does not name a file with its extension, as Node requires in a module"
        return _object(why, path, edge, compiled)

    def _is_plainly_bundled(self, path: str, specifier: str, loader: Loader) -> bool:
        """Whether the loader builds with well-known plugins alone, and with no alias for the specifier."""
        code, bundler = self._code, self._resolver.bundlers.of(parent(path))
        if (
            recipe_of(code).runtime != loader.name
            or bundler.has_framework
            or not bundler.whole
            or bundler.aliased(specifier)
        ):
            return False
        if bundler is not self._resolver.bundlers.of("") or any(
            step.folder for step in loading_of(code).build
        ):
            return False
        return all(
            loader.is_plain_config(
                code.data(config) or b"", [edge.statement.specifier for edge in code.edges(config)]
            )
            for config in bundler.configs
        )

    def _needs_suffixes(self, path: str) -> bool:
        """Whether the compiler holds the file to Node's rules for a module."""
        configs = self._resolver.tsconfigs.of(parent(path))
        is_strict = bool(configs) and all(each.resolves_as_node for each in configs)
        return is_strict and self._is_plainly_compiled and is_es_module(self._code, path)

    def _is_only_compiled(self, path: str) -> bool:
        """Whether `tsc` alone builds the file, and plain Node runs the output with its imports unchanged."""
        loading = loading_of(self._code)
        return (
            path.endswith(TYPED_SUFFIXES)
            and [step.program for step in loading.build] == [TYPE_CHECKER.name]
            and self._is_plainly_compiled
            and all(step.program == node.LOADER.name and len(step.words) == 2 for step in loading.start)
            and not any(step.words[1].endswith(TYPED_SUFFIXES) for step in loading.start)
            and not self._is_hooked
        )

    def _is_emitted_as_module(self, path: str) -> bool:
        configs = self._resolver.tsconfigs.of(parent(path))
        return (
            bool(configs)
            and all(each.emits_es_modules for each in configs)
            and is_es_module(self._code, path)
        )

    @lazy
    def _is_plainly_compiled(self) -> bool:
        return TYPE_CHECKER.is_run_plainly(loading_of(self._code).build, recipe_of(self._code).packages)

    @lazy
    def _is_hooked(self) -> bool:
        """Whether the App may change how Node finds files."""
        code = self._code
        steps = (*loading_of(code).build, *loading_of(code).start)
        return any("NODE_" in word.replace("NODE_ENV", "") for step in steps for word in step.setup) or any(
            node.HOOK_CODE.search(code.data(path) or b"")
            or any(
                each.target.is_external and node.HOOK_PACKAGE.match(each.subject) for each in code.edges(path)
            )
            for path in filter(is_source, loading_of(code).running)
        )

    @lazy
    def _builds(self) -> bool:
        """Whether a step, or a hook of the install, may write files that the App does not have."""
        loading, scripts = loading_of(self._code), (package_json(self._code) or NO_PACKAGE).scripts
        return bool(loading.build or loading.start[1:]) or any(
            name.endswith("install") or name == "prepare" for name in scripts
        )


@per_file
def _suspicions(code: Graph, path: str) -> int:
    """To which loaders some import of the file is a suspect. It is 0 if there are none."""
    if any(_is_suspect(edge, is_strict=False) for edge in code.edges(path)):
        return _TO_ANY
    return _TO_STRICT if any(_is_suspect(edge, is_strict=True) for edge in code.edges(path)) else 0


def _is_suspect(edge: Edge, is_strict: bool) -> bool:
    return (_is_loose(edge, is_strict) or _is_alias(edge)) and not edge.target.is_only_declared


def _is_loose(edge: Edge, is_strict: bool) -> bool:
    """Whether its spelling is not its file's. Unless the loader `is_strict`, only a component's counts."""
    files, name = edge.target.files, edge.statement.specifier.rpartition("/")[2]
    if edge.target.kind is not Kind.OWN or not files:
        return False
    return (is_strict or files[-1].endswith(_COMPONENTS)) and not files[-1].endswith(f"/{name}")


def _is_alias(edge: Edge) -> bool:
    """Whether it can be no package, and at most a tsconfig.json says where it leads."""
    specifier = edge.statement.specifier
    if edge.target.by_tsconfig:
        return specifier.startswith(("@", "~", "$", "src/")) and not specifier.startswith("@types/")
    return edge.target == ALIAS and specifier.startswith(("@/", "~/"))


def _of_stray(path: str, stray: Stray) -> _Objection:
    if len(stray.fits) > 1:
        return _Objection(stray.why, "Instead, import the App's own file by its relative path.", "")
    if not stray.edge.statement.specifier.startswith("."):
        return _object(stray.why, path, stray.fits[0])
    instead = stray.fits[0].statement.specifier.partition("?")[0]
    return _Objection(stray.why, f'Instead, import "{instead}".', instead)


def _object(why: str, path: str, edge: Edge, compiled: bool = False, lead: str = "Instead,") -> _Objection:
    """An objection whose fix says how to import the file by its relative path."""
    if not edge.target.files:
        return _Objection(why, f"{lead} import the file by its relative path.", "")
    stem, suffix = posixpath.splitext(edge.target.files[-1])
    suffix = COMPILED_SUFFIXES.get(suffix, suffix) if compiled else suffix
    instead = relative_to(path, stem + suffix)
    return _Objection(why, f'{lead} import "{instead}".', instead)
