"""Finds the aliases and the root that Vite, or a framework on top of it, gives to each folder."""

import re
from posixpath import basename, splitext
from typing import NamedTuple

from ..project.layout import Layout, join, parent
from ..project.package_json import PACKAGE_JSON
from ..syntax.javascript.bundler_config import BundlerConfig, Place, read_config
from ..syntax.read import analyse
from ..syntax.table import language_of
from ..tools.framework import Framework, Resolves
from ..tools.table import BASE_BUNDLER, NODE_FRAMEWORKS
from .packages import package_in

# The table has Vite after the frameworks on top of it, whose configurations count for more than its own.
_TOOLS = {tool.config: (tool, tool.resolves) for tool in reversed(NODE_FRAMEWORKS) if tool.resolves}
_SUFFIXES = ("js", "mjs", "ts", "cjs", "mts", "cts")
CONFIG = re.compile(rf"(?:^|/)(?:{'|'.join(map(re.escape, _TOOLS))})\.[cm]?[jt]s$")
_MOVES_FILES = re.compile(rb"\b(?:files|extends|rootDir)\s*+[:,]")


class Bundler(NamedTuple):
    """What a bundler knows in one package. Every path is from the App's root, and None if it is computed.

    `configs` are its configuration files. Unless it is `whole`, there may be more `aliases`.
    """

    configs: tuple[str, ...] = ()
    aliases: tuple[tuple[str, str | None], ...] = ()
    root: str | None = ""
    public: str | None = "public"
    whole: bool = True
    has_framework: bool = False

    def aliased(self, specifier: str) -> list[str | None]:
        """The paths to which the aliases send a specifier."""
        return [
            None if path is None else join(path, specifier[len(name) :])
            for name, path in self.aliases
            if specifier == name or specifier.startswith(f"{name}/")
        ]


class Bundlers:
    """Reads each package's configuration once."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._by_folder: dict[str, Bundler] = {}

    def of(self, folder: str) -> Bundler:
        """The bundler of the nearest folder that has a configuration or a package.json."""
        below = []
        while folder not in self._by_folder:
            paths = (join(folder, f"{name}.{suffix}") for name in _TOOLS for suffix in _SUFFIXES)
            has_any = any(".config." in name for name in self._layout.names(folder) or ())
            configs = tuple(filter(None, map(self._layout.find, paths))) if has_any else ()
            if configs or not folder or self._layout.find(join(folder, PACKAGE_JSON)):
                self._by_folder[folder] = self._read(folder, configs)
            else:
                below.append(folder)
                folder = parent(folder)
        self._by_folder.update(dict.fromkeys(below, self._by_folder[folder]))
        return self._by_folder[folder]

    def config(self, path: str) -> BundlerConfig:
        data = self._layout.data(path) if path in self._layout.files else None
        return (data is not None and analyse(read_config, data, language_of(path))) or BundlerConfig()

    def _read(self, folder: str, paths: tuple[str, ...]) -> Bundler:
        package = package_in(self._layout, folder)
        # A configuration that is named for a framework's package is as good a sign as that package.
        signs = {basename(path).partition(".")[0] for path in paths}.union(
            package.all_packages if package else ()
        )
        framework, resolves = next(
            (
                (tool, how)
                for tool, how in _TOOLS.values()
                if tool is not BASE_BUNDLER and signs & set(tool.packages)
            ),
            (BASE_BUNDLER, Resolves()),
        )
        configs = {path: self.config(path) for path in paths}
        places = dict(place for config in configs.values() for place in config.places)
        root = _located(folder, places.get("root", Place(".", anchored=True)))
        public = places.get("publicDir", Place(resolves.public, anchored=False))
        aliases = [
            (name.removesuffix("*").rstrip("/"), _replacement(folder, root, place, path))
            for path, config in configs.items()
            for name, place in config.aliases
            if name.strip("/*")
        ]
        whole = all(config.whole for config in configs.values())
        if framework is not BASE_BUNDLER:
            whole &= not any(_MOVES_FILES.search(self._layout.data(path) or b"") for path in paths)
            # A layer of Nuxt, which has no package of its own, may use the aliases of the App around it.
            whole &= package is not None
        return Bundler(
            paths,
            (*aliases, *_conventions(framework, resolves, folder, places)),
            root,
            _located(folder if public and public.anchored else root, public),
            whole,
            has_framework=framework is not BASE_BUNDLER,
        )


def _conventions(
    framework: Framework, resolves: Resolves, folder: str, places: dict[str, Place | None]
) -> list[tuple[str, str | None]]:
    """The aliases that a framework gives without being told."""
    usual = [join(folder, source) for source in resolves.source_folders]
    sources = [_located(folder, places["srcDir"])] if "srcDir" in places else usual
    return [
        *((name, source) for name in resolves.source_aliases for source in sources),
        *((name, join(folder, path)) for name, path in framework.aliases),
    ]


def _located(folder: str | None, place: Place | None) -> str | None:
    is_known = folder is not None and place is not None and not place.path.startswith("/")
    return join(folder or "", place.path) if place and is_known else None


def _replacement(folder: str, root: str | None, place: Place | None, config: str) -> str | None:
    """Where an alias in the file `config` leads."""
    _, resolves = _TOOLS[splitext(basename(config))[0].lower()]
    if place and (place.anchored or resolves.anchors_aliases):
        return _located(folder, place._replace(path=place.path.removesuffix("*")))
    return join(root, place.path) if place and root is not None and place.path.startswith("/") else None
