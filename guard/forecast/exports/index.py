"""Knows which names each of the App's own modules exports, and which its importers take."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial

from ...imports.graph import Graph
from ...imports.resolver import Edge
from ...imports.target import Kind
from ...model.lazy import lazy
from ...model.weak import weakly
from ...project.layout import join, parent
from ...syntax.javascript.exports import script_exports
from ...syntax.javascript.plain_names import plain_names
from ...syntax.names import OPEN, Exports, PlainNames, Usage
from ...syntax.python.binder import python_exports
from ...syntax.python.language import module_stem
from ...syntax.read import analyse
from ...syntax.table import language_of
from ...syntax.web.language import COMPONENTS
from ...syntax.work import LOAD, PARSE, WALK, spend
from ..deploy.typescript import keeps_unused_imports

_NOTHING = PlainNames(frozenset(), frozenset(), {})
_SCRIPT = re.compile(r"(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)\Z")
# The names that a component's compiler adds to those of its script.
_OF_COMPONENTS = {each.name: frozenset(each.added_exports) for each in COMPONENTS}
# The build may write such a file anew, with other names.
_BUILT = re.compile(r"(?:^|/)(?:dist|build|_*generated_*)/|[._](?:gen|generated|pb2|pb2_grpc)\.")
_SAYS_BUILT = re.compile(rb"@generated|auto-?generated|automatically generated|do not edit", re.IGNORECASE)
_STAR = re.compile(rb"(?:export|import)[\s\\]*+(?:type\s*+)?\*(?!\s*+as\b)")
_ASSIGNED = re.compile(rb"(?<!self)(?<!this)\.(\w++)\s*+=(?!=)")
_FILLED = re.compile(rb"(?<![\w.])(?:(?:setattr|vars|Object\.assign)\(\s*+(\w++)|(\w++)\.__dict__)")


class ExportIndex:
    """Says which names the modules of one tree export and take. Each is read when it is first asked for."""

    def __init__(self, code: Graph) -> None:
        self.code = code
        self.of = cache(weakly(self._gather))
        self.names = cache(weakly(self._all_names))
        self.uses: dict[str, dict[int, Usage | None]] = defaultdict(dict)
        self.is_verbatim = keeps_unused_imports(code)
        self.plain = cache(partial(plain_names_in, code))
        self._own = cache(weakly(self._read))
        self.stars = cache(weakly(self._find_stars))
        self._assigned = cache(weakly(self._assigned_by_importers))

    def taken(self, importer: str, module: str) -> frozenset[str]:
        """The names that one file takes from another. `*` stands for the whole module, or for any name."""
        names: set[str] = set()
        spend(LOAD, len(self.code.edges(importer)))
        for edge in self.code.edges(importer):
            if module not in edge.target.files:
                continue
            if importer.endswith((".py", ".pyi")):
                names.add(edge.name if edge.name and source_of(importer, edge) == module else "*")
            else:
                listed = self.plain(importer).taken.get(edge.statement.offset)
                names.update([each.name for each in listed] if listed else ["*"])
        return frozenset(names)

    def takers(self, modules: Iterable[str]) -> set[str]:
        """The files that may take a name from one of these modules, directly or through a `*`."""
        found: set[str] = set()
        waiting = list(modules)
        for module in waiting:
            fresh = [path for path in self.code.importers(module) if path not in found]
            found.update(fresh)
            waiting += (path for path in fresh if _STAR.search(self.code.data(path) or b""))
        return found

    def is_given(self, module: str, name: str) -> bool:
        """Whether an importer may put the name into the module."""
        return not self._assigned(module).isdisjoint((name, "*"))

    def beside(self, path: str) -> set[str]:
        """The names, without suffixes, of the files and folders in this file's folder."""
        names = self.code.layout.names(parent(path)) or ()
        spend(LOAD, len(names))
        return {name.partition(".")[0] for name in names}

    def namesakes(self, module: str, dotted: str) -> list[str]:
        """The other Python files that an absolute import might mean."""
        others = self._by_module_name.get(dotted.rpartition(".")[2], ())
        spend(WALK, len(others))
        endings = tuple(f"/{dotted.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))
        return [path for path in others if path != module and f"/{path}".endswith(endings)]

    def _all_names(self, module: str) -> frozenset[str]:
        return self.of(module).values | self.of(module).types

    def _gather(self, module: str) -> Exports:
        """What a module offers, with all that it passes on by `*`."""
        own = self._own(module)
        values, types, seen = set(own.values), set(own.types), {module}
        waiting = [module]
        for path in waiting:
            for source in self.stars(path):
                exported = self._own(source) if source else OPEN
                if source is None or exported.is_open or exported.system == "commonjs":
                    return own._replace(is_open=True)
                spend(WALK)
                if source in seen:
                    continue
                seen.add(source)
                # Each name stays in memory for each module that passes it on.
                spend(PARSE, len(exported.values) + len(exported.types) + len(exported.listed or ()))
                if exported.listed is not None:
                    values |= exported.listed
                    continue
                waiting.append(source)
                types |= exported.types
                values |= exported.values if source.endswith(".py") else exported.values - {"default"}
                if source.endswith("__init__.py"):
                    values |= self.beside(source)
        return own._replace(values=frozenset(values), types=frozenset(types))

    def _find_stars(self, path: str) -> list[str | None]:
        """The files whose names this one passes on, with None for each that is not known."""
        if path.endswith(".py"):
            return [source_of(path, edge) for edge in self.code.edges(path) if edge.name == "*"]
        sources = {edge.statement.offset: script_of(edge) for edge in self.code.edges(path)}
        return [sources.get(offset) for offset in self._own(path).stars]

    def _read(self, path: str) -> Exports:
        reading, data = self.code.reading(path), self.code.data(path) or b""
        if reading is None or (reading.fault and reading.fault.sure):
            return OPEN
        if _BUILT.search(path) or _SAYS_BUILT.search(data, 0, 500):
            return OPEN
        exported = (
            self.code.analysis(path, python_exports if path.endswith(".py") else script_exports) or OPEN
        )
        if added := _OF_COMPONENTS.get(path.rpartition(".")[2]):
            is_elsewhere = re.search(rb"<script\b[^<>]*\bsrc=", data)
            return (
                OPEN if is_elsewhere else exported._replace(values=exported.values | added, system="module")
            )
        return exported

    def _assigned_by_importers(self, module: str) -> set[str]:
        """The attributes that the module's importers assign. It has `*` if they may assign it any."""
        names: set[str] = set()
        holders = {b"require", *module.lower().encode(errors="replace").replace(b".", b"/").split(b"/")}
        for path in self.code.importers(module):
            if "*" in self.taken(path, module):
                data = self.code.data(path) or b""
                spend(LOAD, len(data))
                names.update(name.decode() for name in _ASSIGNED.findall(data))
                if any(b"".join(each).lower() in holders for each in _FILLED.findall(data)):
                    names.add("*")
        return names

    @lazy
    def _by_module_name(self) -> Mapping[str, list[str]]:
        paths = defaultdict(list)
        for path in self.code.sources:
            paths[module_stem(path).rpartition("/")[2]].append(path)
        return paths


def plain_names_in(code: Graph, path: str) -> PlainNames:
    """What a search of the file's text finds. That takes so little that the file's reading pays for it."""
    reading, data = code.reading(path), code.data(path)
    if reading is None or reading.unread or data is None:
        return _NOTHING
    with code.work:
        return analyse(plain_names, data, language_of(path)) or _NOTHING


def script_of(edge: Edge) -> str | None:
    """The one script that an import surely leads to. With a query, a bundler makes another module of it."""
    files = edge.target.files
    if edge.target.kind is not Kind.OWN or len(files) != 1 or "?" in edge.statement.specifier:
        return None
    return files[0] if _SCRIPT.search(files[0]) or files[0].rpartition(".")[2] in _OF_COMPONENTS else None


def source_of(path: str, edge: Edge) -> str | None:
    """The file in which `from … import name` looks for the name. None if the name is itself a module."""
    specifier, target = edge.statement.specifier, edge.target
    # A name that is plainly not in a package is a broken import, since it might be a module.
    if (
        not target.files
        or target.kind is Kind.MISSING
        or target.reason
        or not target.files[0].endswith(".py")
    ):
        return None
    file, dotted = target.files[0], specifier.lstrip(".")
    stem, named = _stem(file), dotted.replace(".", "/")
    if dots := len(specifier) - len(dotted):
        return file if stem == join(parent(path), "../" * (dots - 1) + (named or ".")) else None
    is_named = f"/{stem}".endswith(f"/{named}") and not f"/{stem}".endswith(f"/{named}/{edge.name}")
    return file if is_named and dotted.partition(".")[0] not in sys.stdlib_module_names else None


def _stem(file: str) -> str:
    return parent(file) if file.rpartition("/")[2] == "__init__.py" else file.removesuffix(".py")
