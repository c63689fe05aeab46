"""Judges the names in JavaScript and TypeScript files by the runtime that loads each."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib.resources import files

from ...imports.graph import Graph
from ...model.lazy import lazy
from ...project.layout import Layout, parent, table
from ...syntax.javascript.binder import Reach
from ...syntax.javascript.names import Names, names_in
from ...syntax.javascript.scopes import Reference
from ...syntax.names import MAX_FAULTS, NameFault, Reason
from ...syntax.table import is_declaration, language_of
from ...syntax.work import spend
from ..deploy.load import Load
from ..deploy.loading import loading_of
from .astro import Rendered

_COMMONJS = ("require", "module", "exports", "__dirname", "__filename")
_AUTO_IMPORTS = re.compile(r"nuxt.*|nitro.*|.*auto-import.*|unimport|wxt|vinxi")
_HANDLER = re.compile(rb"uncaughtException|unhandledRejection")
# Node has this name only behind a flag, or without its methods.
_STORAGE = re.compile(rb"localStorage\.(?:get|set|remove)Item\(")
_FOR_BROWSER = re.compile(rb"client:only|<script")
# Importing a package for its effect alone may define globals.
_EFFECT = re.compile(
    rb"""^(?:import[ \t]*+|require\()["'](?!\.|dotenv|express-async|[^"'\n]{0,200}\.css)""", re.M
)


@cache
def globals_of() -> Mapping[str, frozenset[str]]:
    """The global names of each kind of runtime."""
    sections = re.split(r"^\[(\w+)\]$", (files(__package__) / "globals.txt").read_text(), flags=re.MULTILINE)
    return {
        name: frozenset(words.split()) for name, words in zip(sections[1::2], sections[2::2], strict=True)
    }


def is_script(path: str) -> bool:
    language = language_of(path)
    return bool(language and language.script) and not is_declaration(path)


class Scripts:
    """The faults in the scripts that the Deploy runs, and anywhere in those that are `touched`."""

    def __init__(self, code: Graph, touched: Collection[str]) -> None:
        self._code, self._touched = code, touched

    def faults(self, with_loaded: bool) -> Iterator[NameFault]:
        loaded = loading_of(self._code).files if with_loaded else {}
        running = (path for path, loads in loaded.items() if any(load.runs for load in loads))
        for path in filter(is_script, sorted({*running, *self._touched})):
            if (names := self._names(path)).free or names.early:
                yield from list(self._in_file(path, names))[:MAX_FAULTS]
        for path, load in loading_of(self._code).entries if with_loaded else ():
            if load.tool in ("node", "bun") and self._code.cycles:
                yield from self._in_cycles(path, load)

    def _names(self, path: str) -> Names:
        names = (
            self._code.analysis(path, names_in, Reach.ALL if path in self._touched else Reach.LOAD) or Names()
        )
        if path.endswith(".astro") and names.declared:
            shown = [use for use in self._rendered.get(path, ()) if use.name not in names.declared]
            return names._replace(free=(*names.free, *shown))
        return names

    def _in_file(self, path: str, names: Names) -> Iterator[NameFault]:
        loads, known = [load for load in loading_of(self._code).of(path) if load.runs], globals_of()
        # Plain scripts in a page share their names with one another.
        is_alone = loads or names.is_module or any(use.name == "require" for use in names.free)
        spend(10 * (len(names.free) + len(names.early)))
        faults: list[tuple[Reference, Reason]] = [(use, "early") for use in names.early]
        for use in names.free if is_alone else ():
            if use.name in _COMMONJS:
                faults += [(use, "commonjs")] * any(self._is_es_module(path, names, load) for load in loads)
            elif use.name in known["browser"] or self._is_storage(path, use):
                faults += [(use, "browser")] * use.name[0].islower()
            elif use.name not in known["server"] and not self._is_provided(path, use.name):
                faults.append((use, "undefined"))
        for use, reason in faults:
            errors = [load.error for load in loads if self._fails(path, names, use, reason, load)]
            if errors or (path in self._touched and reason != "browser"):
                yield NameFault(path, use.name, use.offset, reason, min(errors, default=""))

    def _is_storage(self, path: str, use: Reference) -> bool:
        is_called = use.name == "localStorage" and _STORAGE.match(self._code.data(path) or b"", use.offset)
        return bool(is_called) and b"localstorage-file" not in b"".join(
            self._code.data(each) or b"" for each in ("package.json", "basemodo.toml")
        )

    def _is_provided(self, path: str, name: str) -> bool:
        """Whether a compiler, a test runner or a framework may supply the name."""
        is_svelte = ".svelte" in path and name.startswith("$")
        if path.endswith(".svelte") and self._code.parsed(path, _has_reactive_label):
            return True
        return is_svelte or name in globals_of()["tools"] or "\\" in name or self._auto_imports

    def _fails(self, path: str, names: Names, use: Reference, reason: Reason, load: Load) -> bool:
        if not use.at_load or (load.error == "web_exited" and self._mentions(_HANDLER)):
            return False
        if load.tool == "vite":
            return self._is_rendered(path, reason)
        if reason == "commonjs":
            return self._is_es_module(path, names, load)
        if reason == "early":
            # A bundler turns `const` into `var`, and Bun moves classes up.
            return self._is_as_written(load) or (load.tool == "bun" and use.name not in names.classes)
        data = self._code.data(path) or b""
        return not self._mentions(_EFFECT) or (reason == "undefined" and _is_middleware(data, use))

    def _is_rendered(self, path: str, reason: Reason) -> bool:
        """Whether Astro's build surely runs the file. It may never render a page with `[id]`."""
        if path.endswith(".astro"):
            return path in self._rendered
        return reason == "undefined" and path.endswith((".js", ".ts")) and not self._mentions(_FOR_BROWSER)

    def _is_as_written(self, load: Load) -> bool:
        """Whether Node runs the file with no more than its types taken out."""
        loading = loading_of(self._code)
        is_plain = all(step.program == "tsc" for step in loading.build) and all(
            step.program in ("node", "tsx") and not any(word.startswith("-") for word in step.words)
            for step in loading.start
        )
        return load.tool == "node" or (load.tool == "tsx" and load.error == "web_exited" and is_plain)

    def _is_es_module(self, path: str, names: Names, load: Load) -> bool:
        if not self._is_as_written(load) or path.endswith((".cjs", ".cts")):
            return False
        if path.endswith((".mjs", ".mts")) or (
            names.is_module and load.tool == "node" and path.endswith(".js")
        ):
            return True
        package = self._layout.nearest(parent(path), "package.json")
        return package is not None and table(self._layout.settings(package)).get("type") == "module"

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
            for use, specifier, exported in self._names(path).taken if unready else ():
                source = self._names(unready[specifier]) if specifier in unready else Names()
                if exported in source.late and (load.tool == "node" or exported not in source.classes):
                    yield NameFault(path, use.name, use.offset, "cycle", load.error, unready[specifier])

    def _imports(self, path: str, load: Load) -> list[tuple[str, str]]:
        spend(2 + 2 * len(self._code.edges(path)))
        return [
            (edge.statement.specifier, edge.target.files[0])
            for edge in (self._code.edges(path) if is_script(path) else ())
            if edge.statement.form in ("import", "reexport") and len(edge.target.files) == 1
            if any(each.tool == load.tool for each in loading_of(self._code).of_import(path, edge.statement))
        ]

    def _mentions(self, pattern: re.Pattern[bytes]) -> bool:
        if pattern not in self._mentioned:
            bodies = (self._code.data(path) or b"" for path in loading_of(self._code).files)
            self._mentioned[pattern] = any(map(pattern.search, bodies))
        return self._mentioned[pattern]

    @lazy
    def _mentioned(self) -> dict[re.Pattern[bytes], bool]:
        return {}

    @lazy
    def _rendered(self) -> Mapping[str, list[Reference]]:
        return Rendered(self._code).files

    @lazy
    def _layout(self) -> Layout:
        return Layout(self._code.files)

    @lazy
    def _auto_imports(self) -> bool:
        lists = (table(self._layout.settings(p)) for p in self._code.files if p.endswith("package.json"))
        names = (
            name
            for each in lists
            for key in ("dependencies", "devDependencies")
            for name in table(each.get(key))
        )
        return any(map(_AUTO_IMPORTS.fullmatch, names))


def _has_reactive_label(data: bytes) -> bool:
    return b"$:" in data


def _is_middleware(data: bytes, use: Reference) -> bool:
    """Whether it is used as in `app.use(cors())` or `app.use("/", routes)`, which no polyfill serves."""
    return b".use(" in data[max(use.offset - 80, 0) : use.offset].rpartition(b"\n")[2]
