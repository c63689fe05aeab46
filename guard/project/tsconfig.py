"""Reads tsconfig.json and jsconfig.json, as https://www.typescriptlang.org/tsconfig/ describes them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ..syntax.work import RESOLUTION, WALK, spend, spend_on_setup
from .layout import Layout, join, parent, upwards
from .values import items, table, texts

TSCONFIG = "tsconfig.json"
# The options that say where imports lead.
IMPORT_OPTIONS = ("baseUrl", "paths", "rootDirs", "outDir", "moduleSuffixes", "module", "moduleResolution")

_OPTIONS = (*IMPORT_OPTIONS, "verbatimModuleSyntax", "noCheck")
_FILE_LISTS = ("include", "exclude", "files")
_NEVER_INCLUDED = ("!**/node_modules/**", "!**/.*/**")
_MAX_PARENTS = 32
_MAX_PATTERNS = 100


class _Setting(NamedTuple):
    """A value, with the folder of the file that sets it."""

    folder: str = ""
    value: Any = None


_UNSET = _Setting()
# The settings by their names, and whether every file could be read.
_Merged = tuple[dict[str, _Setting], bool]


class TsConfig(NamedTuple):
    """One tsconfig.json on top of those that it extends, with every path made relative to the App's root.

    Unless it `is_whole`, it or a file that it extends could not be read, so there may be more options.
    """

    path: str
    is_whole: bool
    base_url: list[str]
    paths: dict[str, list[str]]
    root_dirs: list[str]
    out_dir: list[str]
    suffixes: list[str]
    # The options `module` and `moduleResolution`, in lower case.
    module: str
    resolution: str
    # `verbatimModuleSyntax` is on.
    is_verbatim: bool
    no_check: bool
    # Those of `include`, `exclude` and `files` that are set.
    file_lists: dict[str, list[str]]

    @property
    def emits_es_modules(self) -> bool:
        """Whether an ES module is compiled to one: https://www.typescriptlang.org/tsconfig/#module."""
        return bool(re.fullmatch(r"es.*|node.+|preserve", self.module))

    @property
    def resolves_as_node(self) -> bool:
        """Whether the imports of an ES module are held to Node's rules."""
        return bool(re.fullmatch(r"node(?:next|1[68]|20)", self.resolution or self.module))

    def patterns(self) -> list[str]:
        """The files that it surely takes in, as gitignore-style patterns from the App's root."""
        # Brackets are plain characters to the compiler.
        include, exclude, files = (
            [f"/{glob or '**'}".replace("[", r"\[") for glob in self.file_lists.get(name, ())]
            for name in _FILE_LISTS
        )
        if self.is_whole and self.file_lists.keys().isdisjoint(("include", "files")):
            include = [f"/{join(parent(self.path), '**')}"]
        # A last `*` takes in the files of one folder, and nothing below them.
        shallow = [f"!{glob}/**" for glob in include if glob.endswith("/*") and "**" not in glob]
        left_out = [f"!{glob}{below}" for glob in exclude for below in ("", "/**")]
        patterns = [*include, *shallow, *left_out, *_NEVER_INCLUDED, *files]
        spend(WALK, sum(map(len, patterns)))
        return patterns


def config_at(path: str) -> str:
    """The file that a reference or a command means by a path, which may be that of its folder."""
    return path if path.endswith(".json") else join(path, TSCONFIG)


class TsConfigs:
    """Reads each config of a tree once. `faults` says what is wrong with the files read so far.

    `file_in_package` gives, for a folder, the path that a name means in a package of the App's workspace.
    """

    def __init__(self, layout: Layout, file_in_package: Callable[[str, str], str | None]) -> None:
        self._layout = layout
        self._file_in_package = file_in_package
        self._by_folder: dict[str, list[TsConfig]] = {}
        self._by_nearest: dict[str | None, list[TsConfig]] = {None: []}
        self._by_path: dict[str, TsConfig] = {}
        self._merged: dict[str, _Merged] = {}
        self.faults: dict[str, str] = {}

    def at(self, path: str) -> TsConfig:
        """The config in one of the App's files."""
        if path not in self._by_path:
            self._by_path[path] = _config(path, *self._merge(path, ()))
        return self._by_path[path]

    def of(self, folder: str) -> list[TsConfig]:
        """The nearest config, and those beside it that it refers to, where templates keep their options."""
        if folder not in self._by_folder:
            path = self._layout.nearest(folder, TSCONFIG, "jsconfig.json")
            if path and path not in self._by_nearest:
                # One in another folder is another project, with aliases of its own.
                beside = (other for other in self.references(path) if parent(other) == parent(path))
                self._by_nearest[path] = list(map(self.at, [path, *filter(self._layout.find, beside)]))
            self._by_folder[folder] = self._by_nearest[path]
        return self._by_folder[folder]

    def references(self, path: str) -> list[str]:
        """The configs that a file lists under `references`. They may be absent."""
        entries = items(self._layout.settings(path), "references")
        listed = (join(parent(path), other) for entry in entries for other in texts(entry, "path"))
        return list(dict.fromkeys(map(config_at, listed)))

    def _merge(self, path: str, children: tuple[str, ...]) -> _Merged:
        """The file's settings on top of those that it inherits. `children` are the files that extend it."""
        if path in children or len(children) > _MAX_PARENTS:
            self.faults[path] = "It extends itself." if path in children else "It has too many parents."
            return {}, False
        if path not in self._merged:
            self._merged[path] = self._read(path, children)
        return self._merged[path]

    def _read(self, path: str, children: tuple[str, ...]) -> _Merged:
        values = self._layout.settings(path)
        if values is None:
            self.faults[path] = "It has no body." if path in self._layout.lacking else "It does not parse."
            return {}, False
        settings, is_whole = {}, True
        parents = texts(values, "extends")
        spend_on_setup(RESOLUTION, len(parents) * (1 + path.count("/")))
        for name in parents:
            if extended := self._extended(parent(path), name):
                inherited, is_read = self._merge(extended, (*children, path))
                settings.update(inherited)
                is_whole &= is_read
            elif name.startswith((".", "/")):
                self.faults[path] = f'It extends "{name}", which is not there.'
                is_whole = False
        for given, names in ((table(values, "compilerOptions"), _OPTIONS), (values, _FILE_LISTS)):
            settings |= {name: _Setting(parent(path), given[name]) for name in names if name in given}
        return settings, is_whole

    def _extended(self, folder: str, name: str) -> str | None:
        """The file that `extends` names. A package's is seldom in the App, and then does not matter."""
        packages = [join(above, "node_modules") for above in upwards(folder)]
        places = [join(place, name) for place in ([folder] if name.startswith(".") else packages)]
        places += filter(None, [self._file_in_package(folder, name)])
        paths = (join("", place + end) for place in places for end in ("", ".json", f"/{TSCONFIG}"))
        return next(filter(None, map(self._layout.find, paths)), None)


def _config(path: str, settings: dict[str, _Setting], is_whole: bool) -> TsConfig:
    spend_on_setup(WALK, sum(len(repr(settings[name].value)) for name in _OPTIONS if name in settings))

    def value(name: str) -> Any:
        return settings.get(name, _UNSET).value

    def from_root(folder: str, paths: object) -> list[str]:
        return [
            join(parent(path) if "${configDir}" in each else folder, each.replace("${configDir}", "."))
            for each in texts(paths)
        ]

    def located(name: str, most: int | None = None) -> list[str]:
        return from_root(settings.get(name, _UNSET).folder, texts(value(name))[:most])

    base_url = located("baseUrl")
    start = base_url[0] if base_url else settings.get("paths", _UNSET).folder
    return TsConfig(
        path,
        is_whole,
        base_url,
        paths={alias: from_root(start, targets) for alias, targets in table(value("paths")).items()},
        root_dirs=located("rootDirs"),
        out_dir=located("outDir"),
        suffixes=texts(value("moduleSuffixes")),
        module="".join(texts(value("module"))).lower(),
        resolution="".join(texts(value("moduleResolution"))).lower(),
        is_verbatim=value("verbatimModuleSyntax") is True,
        no_check=bool(value("noCheck")),
        file_lists={name: located(name, _MAX_PATTERNS) for name in _FILE_LISTS if value(name) is not None},
    )
