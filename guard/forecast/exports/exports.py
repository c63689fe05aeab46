"""Matches the names that one tree's files take from one another with those that they offer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from ...imports.graph import Graph
from ...imports.resolver import Edge
from ...imports.target import Kind
from ...model.lazy import lazy
from ...model.weak import weakly
from ...project.layout import Layout, parent
from ...project.project import once
from ...syntax.exports import OPEN, Glance, Lack, Offer, Use
from ...syntax.javascript.exports import script_offer
from ...syntax.javascript.glance import glance
from ...syntax.python.exports import python_offer
from ...syntax.work import spend
from ..deploy.typescript import keeps_unused_imports
from .python import python_lack, served_lacks, source_of
from .scripts import script_lack

_NOTHING = Glance(frozenset(), frozenset(), {})
_SCRIPT = re.compile(r"(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)\Z")
# The names that a component's compiler adds to those of its script.
_OF_COMPONENTS = {"vue": {"default"}, "svelte": {"default"}, "astro": {"default", "file", "url"}}
# The build may write such a file anew, with other names.
_BUILT = re.compile(r"(?:^|/)(?:dist|build|_*generated_*)/|[._](?:gen|generated|pb2|pb2_grpc)\.")
_SAYS_BUILT = re.compile(rb"@generated|auto-?generated|automatically generated|do not edit", re.IGNORECASE)
_STAR = re.compile(rb"(?:export|import)[\s\\]*+(?:type\s*+)?\*(?!\s*+as\b)")
_ASSIGNED = re.compile(rb"(?<!self)(?<!this)\.(\w++)\s*+=(?!=)")
_FILLED = re.compile(rb"(?<![\w.])(?:(?:setattr|vars|Object\.assign)\(\s*+(\w++)|(\w++)\.__dict__)")


class Exports:
    """Says which names the App's own modules offer and take. What is made at run time is never missing."""

    def __init__(self, code: Graph) -> None:
        self.code = code
        self.of = cache(weakly(self._gather))
        self.names = cache(weakly(self._all_names))
        self.uses: dict[str, dict[int, Use | None]] = defaultdict(dict)
        self.is_verbatim = keeps_unused_imports(code)
        self._glance = cache(lambda path: code.analysis(path, glance, walks=False) or _NOTHING)
        self._own = cache(weakly(self._read))
        self._stars = cache(weakly(self._find_stars))
        self._assigned = cache(weakly(self._assigned_by_importers))

    def taken(self, importer: str, module: str) -> frozenset[str]:
        """The names that one file takes from another. `*` stands for the whole module, or for any name."""
        names: set[str] = set()
        spend(len(self.code.edges(importer)) // 4)
        for edge in self.code.edges(importer):
            if module not in edge.target.files:
                continue
            if importer.endswith((".py", ".pyi")):
                names.add(edge.name if edge.name and source_of(importer, edge) == module else "*")
            else:
                listed = self._glance(importer).taken.get(edge.statement.offset)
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

    def lacks(self, path: str) -> Iterator[Lack]:
        """Yields each name that the file takes and does not get, and each that a server misses in it."""
        is_python = path.endswith(".py")
        for edge in self.code.edges(path):
            if edge.target.files and not edge.statement.optional:
                yield from filter(None, (self._in_python if is_python else self._in_script)(path, edge))
        if is_python:
            yield from served_lacks(self, path)

    def is_given(self, module: str, name: str) -> bool:
        """Whether an importer may put the name into the module."""
        return not self._assigned(module).isdisjoint((name, "*"))

    def beside(self, path: str) -> set[str]:
        """The names, without suffixes, of the files and folders in this file's folder."""
        names = self.layout.names(parent(path)) or ()
        spend(len(names) // 4)
        return {name.partition(".")[0] for name in names}

    def namesakes(self, module: str, dotted: str) -> list[str]:
        """The other Python files that an absolute import might mean."""
        others = self._by_module_name.get(dotted.rpartition(".")[2], ())
        spend(len(others) // 2)
        endings = tuple(f"/{dotted.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))
        return [path for path in others if path != module and f"/{path}".endswith(endings)]

    def _all_names(self, module: str) -> frozenset[str]:
        return self.of(module).values | self.of(module).types

    def _in_python(self, path: str, edge: Edge) -> Iterator[Lack | None]:
        if edge.name in ("", "*") or edge.name in self._glance(edge.target.files[0]).values:
            return
        if module := source_of(path, edge):
            yield python_lack(self, path, edge, module)

    def _in_script(self, path: str, edge: Edge) -> Iterator[Lack | None]:
        names = self._glance(path).taken.get(edge.statement.offset)
        if names and (module := _script_of(edge)):
            plain = self._glance(module)
            spend(len(names))
            for each in names:
                if each.name in plain.values or each.name == "*":
                    continue
                if not (each.is_type and each.name in plain.types):
                    yield script_lack(self, path, edge, each)

    def _gather(self, module: str) -> Offer:
        """What a module offers, with all that it passes on by `*`."""
        own = self._own(module)
        values, types, seen = set(own.values), set(own.types), {module}
        waiting = [module]
        for path in waiting:
            for source in self._stars(path):
                offer = self._own(source) if source else OPEN
                if source is None or offer.is_open or offer.system == "commonjs":
                    return own._replace(is_open=True)
                spend(1)
                if source in seen:
                    continue
                seen.add(source)
                # Each name stays in memory for each module that passes it on.
                spend(3 * (len(offer.values) + len(offer.types) + len(offer.listed or ())))
                if offer.listed is not None:
                    values |= offer.listed
                    continue
                waiting.append(source)
                types |= offer.types
                values |= offer.values if source.endswith(".py") else offer.values - {"default"}
                if source.endswith("__init__.py"):
                    values |= self.beside(source)
        return own._replace(values=frozenset(values), types=frozenset(types))

    def _find_stars(self, path: str) -> list[str | None]:
        """The files whose names this one passes on, with None for each that is not known."""
        if path.endswith(".py"):
            return [source_of(path, edge) for edge in self.code.edges(path) if edge.name == "*"]
        sources = {edge.statement.offset: _script_of(edge) for edge in self.code.edges(path)}
        return [sources.get(offset) for offset in self._own(path).stars]

    def _read(self, path: str) -> Offer:
        reading, data = self.code.reading(path), self.code.data(path) or b""
        if reading is None or (reading.fault and reading.fault.sure):
            return OPEN
        if _BUILT.search(path) or _SAYS_BUILT.search(data, 0, 500):
            return OPEN
        offer = self.code.analysis(path, python_offer if path.endswith(".py") else script_offer) or OPEN
        if added := _OF_COMPONENTS.get(path.rpartition(".")[2]):
            is_elsewhere = re.search(rb"<script\b[^<>]*\bsrc=", data)
            return OPEN if is_elsewhere else offer._replace(values=offer.values | added, system="module")
        return offer

    def _assigned_by_importers(self, module: str) -> set[str]:
        """The attributes that the module's importers assign. It has `*` if they may assign it any."""
        names: set[str] = set()
        holders = {b"require", *module.lower().encode(errors="replace").replace(b".", b"/").split(b"/")}
        for path in self.code.importers(module):
            if "*" in self.taken(path, module):
                data = self.code.data(path) or b""
                spend(len(data) // 16)
                names.update(name.decode() for name in _ASSIGNED.findall(data))
                if any(b"".join(each).lower() in holders for each in _FILLED.findall(data)):
                    names.add("*")
        return names

    @lazy
    def layout(self) -> Layout:
        return self.code.layout

    @lazy
    def _by_module_name(self) -> Mapping[str, list[str]]:
        paths = defaultdict(list)
        for path in self.code.sources:
            paths[path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]].append(path)
        return paths


def _script_of(edge: Edge) -> str | None:
    """The one script that an import surely leads to. With a query, a bundler makes another module of it."""
    files = edge.target.files
    if edge.target.kind is not Kind.OWN or len(files) != 1 or "?" in edge.statement.specifier:
        return None
    return files[0] if _SCRIPT.search(files[0]) or files[0].rpartition(".")[2] in _OF_COMPONENTS else None


@once
def exports_of(code: Graph) -> Exports:
    return Exports(code)
