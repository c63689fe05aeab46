"""Judges the names in JavaScript and TypeScript files by the runtime that loads each."""

import re
from collections.abc import Collection, Iterator, Mapping

from ...imports.graph import Graph
from ...model.lazy import lazy
from ...project.package_json import is_es_module
from ...syntax.javascript.binder import Reach
from ...syntax.javascript.names import Names, names_in
from ...syntax.javascript.scopes import Reference
from ...syntax.names import MAX_FAULTS, NameFault, Reason
from ...syntax.table import is_declaration, language_of
from ...syntax.work import WALK, spend
from ...tools import node, tsx
from ...tools.astro import TEMPLATE_SUFFIX
from ...tools.globals import MAY_DEFINE_GLOBALS, known_globals, may_be_supplied
from ...tools.table import TYPE_CHECKER
from ..deploy.load import Load
from ..deploy.loading import loading_of
from .rendering import Rendered

_HANDLER = re.compile(rb"uncaughtException|unhandledRejection")
_STORAGE = re.compile(rb"localStorage\.(?:get|set|remove)Item\(")
_TAG = re.compile(rb"<[A-Z]\w*+[\s/>]")
_FOR_BROWSER = re.compile(rb"client:only|<script")


def _is_script(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.script) and not is_declaration(path)


class Scripts:
    """The faults in the scripts that the Deploy runs, and anywhere in those that are `touched`."""

    def __init__(self, code: Graph, touched: Collection[str]) -> None:
        self._code, self._touched = code, touched
        self._mentioned: dict[re.Pattern[bytes], bool] = {}

    def faults(self, with_loaded: bool) -> Iterator[NameFault]:
        running = loading_of(self._code).running if with_loaded else ()
        for path in filter(_is_script, sorted({*running, *self._touched})):
            if (names := self._names(path)).free or names.early:
                yield from list(self._in_file(path, names))[:MAX_FAULTS]
        if with_loaded:
            for path, load in loading_of(self._code).entries:
                if load.loader.keeps_module_order and self._code.cycles:
                    yield from self._in_cycles(path, load)

    def _names(self, path: str) -> Names:
        reach = Reach.ALL if path in self._touched else Reach.LOAD
        names = self._code.analysis(path, names_in, reach) or Names()
        if path.endswith(TEMPLATE_SUFFIX) and names.declared:
            shown = [use for use in self._rendered.get(path, ()) if use.name not in names.declared]
            return names._replace(free=(*names.free, *shown))
        return names

    def _in_file(self, path: str, names: Names) -> Iterator[NameFault]:
        loads = [load for load in loading_of(self._code).of(path) if load.runs]
        # Plain scripts in a page share their names with one another.
        is_alone = loads or names.is_module or any(use.name == "require" for use in names.free)
        faults: list[tuple[Reference, Reason]] = [(use, "early") for use in names.early]
        if is_alone:
            faults += (
                (use, why) for use in names.free if (why := self._why_missing(path, names, use, loads))
            )
        for use, reason in faults:
            errors = [load.error for load in loads if self._fails(path, names, use, reason, load)]
            if errors or (path in self._touched and reason != "browser"):
                fails = min(errors, default="")
                yield NameFault(path, use.name, use.offset, reason, fails, is_tag=self._is_tag(path, use))

    def _why_missing(self, path: str, names: Names, use: Reference, loads: list[Load]) -> Reason | None:
        """Why a name that the file does not declare is not there. None if it may be."""
        if use.name in node.COMMONJS_NAMES:
            return "commonjs" if any(self._is_es_module(path, names, load) for load in loads) else None
        # A global such as `Image` or `Lock` is no component, so a tag of that name lacks its import.
        is_tag = self._is_tag(path, use)
        if (use.name in known_globals().browser and not is_tag) or self._is_storage(path, use):
            return "browser" if use.name[0].islower() else None
        # A name with an escape in it may be another spelling of a declared one.
        if (use.name in known_globals().server and not is_tag) or "\\" in use.name:
            return None
        return None if may_be_supplied(self._code, path, use.name) else "undefined"

    def _is_tag(self, path: str, use: Reference) -> bool:
        return path.endswith("x") and bool(_TAG.match(self._code.data(path) or b"", max(use.offset - 1, 0)))

    def _is_storage(self, path: str, use: Reference) -> bool:
        is_called = use.name == "localStorage" and _STORAGE.match(self._code.data(path) or b"", use.offset)
        return bool(is_called) and node.STORAGE_FLAG not in b"".join(
            self._code.data(each) or b"" for each in ("package.json", "basemodo.toml")
        )

    def _fails(self, path: str, names: Names, use: Reference, reason: Reason, load: Load) -> bool:
        if not use.at_load or (load.error == "web_exited" and self._mentions(_HANDLER)):
            return False
        if load.loader.prerenders:
            return self._is_rendered(path, reason)
        if reason == "commonjs":
            return self._is_es_module(path, names, load)
        if reason == "early":
            # A bundler turns `const` into `var`.
            return self._is_as_written(load) or (load.loader.hoists_classes and use.name not in names.classes)
        data = self._code.data(path) or b""
        return not self._mentions(MAY_DEFINE_GLOBALS) or (reason == "undefined" and _is_middleware(data, use))

    def _is_rendered(self, path: str, reason: Reason) -> bool:
        """Whether Astro's build surely runs the file. It may never render a page with `[id]`."""
        if path.endswith(TEMPLATE_SUFFIX):
            return path in self._rendered
        return reason == "undefined" and path.endswith((".js", ".ts")) and not self._mentions(_FOR_BROWSER)

    def _is_as_written(self, load: Load) -> bool:
        """Whether Node runs the file with no more than its types taken out."""
        loading = loading_of(self._code)
        is_plain = all(step.program == TYPE_CHECKER.name for step in loading.build) and all(
            step.program in (node.LOADER.name, tsx.LOADER.name)
            and not any(word.startswith("-") for word in step.words)
            for step in loading.start
        )
        return load.loader.runs_as_written or (
            load.loader.stands_for_compiler and load.error == "web_exited" and is_plain
        )

    def _is_es_module(self, path: str, names: Names, load: Load) -> bool:
        is_detected = names.is_module and load.loader.runs_as_written and path.endswith(".js")
        return self._is_as_written(load) and (is_detected or is_es_module(self._code, path))

    def _in_cycles(self, entry: str, load: Load) -> Iterator[NameFault]:
        """An ES module runs after its imports, save those that are themselves waiting for it."""
        seen, waiting = {entry}, {entry: iter(self._imports(entry, load))}
        while waiting:
            path = next(reversed(waiting))
            if (file := next((f for _, f in waiting[path] if f not in seen), None)) is not None:
                seen.add(file)
                waiting[file] = iter(self._imports(file, load))
                continue
            del waiting[path]
            unready = {specifier: file for specifier, file in self._imports(path, load) if file in waiting}
            if unready:
                yield from self._taken_early(path, unready, load)

    def _taken_early(self, path: str, unready: Mapping[str, str], load: Load) -> Iterator[NameFault]:
        """The names that a file reads from modules that have not run. `unready` has those by specifier."""
        for use, specifier, exported in self._names(path).taken:
            source = self._names(unready[specifier]) if specifier in unready else Names()
            if exported in source.late and not (load.loader.hoists_classes and exported in source.classes):
                yield NameFault(path, use.name, use.offset, "cycle", load.error, unready[specifier])

    def _imports(self, path: str, load: Load) -> list[tuple[str, str]]:
        spend(WALK, len(self._code.edges(path)))
        if not _is_script(path):
            return []
        return [
            (edge.statement.specifier, edge.target.files[0])
            for edge in self._code.edges(path)
            if edge.statement.form in ("import", "reexport") and len(edge.target.files) == 1
            if any(
                each.loader is load.loader for each in loading_of(self._code).of_import(path, edge.statement)
            )
        ]

    def _mentions(self, pattern: re.Pattern[bytes]) -> bool:
        if pattern not in self._mentioned:
            bodies = (self._code.data(path) or b"" for path in loading_of(self._code).files)
            self._mentioned[pattern] = any(map(pattern.search, bodies))
        return self._mentioned[pattern]

    @lazy
    def _rendered(self) -> Mapping[str, list[Reference]]:
        return Rendered(self._code).files


def _is_middleware(data: bytes, use: Reference) -> bool:
    """Whether it is used as in `app.use(cors())` or `app.use("/", routes)`, which no polyfill serves."""
    return b".use(" in data[max(use.offset - 80, 0) : use.offset].rpartition(b"\n")[2]
