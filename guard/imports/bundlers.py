"""Finds the aliases and the root that Vite, SvelteKit, Nuxt or Astro give to each folder."""

import re
from typing import NamedTuple

from ..project.layout import Layout, join, parent
from ..syntax.javascript.bundler_config import BundlerConfig, Place, read_config
from ..syntax.read import analyse
from ..syntax.table import language_of
from .packages import dependencies

CONFIG = re.compile(r"(?:^|/)(?:vite|svelte|nuxt|astro)\.config\.[cm]?[jt]s$")

_SUFFIXES = ("js", "mjs", "ts", "cjs", "mts", "cts")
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
    framework: str = ""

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
            paths = (
                join(folder, f"{tool}.config.{suffix}")
                for tool in ("vite", "svelte", "nuxt", "astro")
                for suffix in _SUFFIXES
            )
            has_any = any(".config." in name for name in self._layout.names(folder) or ())
            configs = tuple(filter(None, map(self._layout.find, paths))) if has_any else ()
            if configs or not folder or self._layout.find(join(folder, "package.json")):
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
        manifest = self._layout.find(join(folder, "package.json"))
        needs = dependencies(self._layout.settings(manifest) if manifest else None)
        named = {path.rpartition("/")[2].partition(".")[0] for path in paths}
        framework = next(
            (each for each in ("@sveltejs/kit", "nuxt", "astro") if each in {*needs, *named}), ""
        )
        configs = {path: self.config(path) for path in paths}
        places = dict(place for config in configs.values() for place in config.places)
        root = _located(folder, places.get("root", Place(".", anchored=True)))
        public = places.get(
            "publicDir", Place("static" if "svelte" in framework else "public", anchored=False)
        )
        aliases = [
            # SvelteKit takes a plain string from the project's folder, and Vite leaves it as it is.
            (name.removesuffix("*").rstrip("/"), _replacement(folder, root, place, "svelte.config" in path))
            for path, config in configs.items()
            for name, place in config.aliases
            if name.strip("/*")
        ]
        whole = all(config.whole for config in configs.values())
        if framework:
            whole &= not any(_MOVES_FILES.search(self._layout.data(path) or b"") for path in paths)
            # A layer of Nuxt, which has no package of its own, may use the aliases of the App around it.
            whole &= manifest is not None
        return Bundler(
            paths,
            (*aliases, *_conventions(framework, folder, places)),
            root,
            _located(folder if public and public.anchored else root, public),
            whole,
            framework,
        )


def _conventions(
    framework: str, folder: str, places: dict[str, Place | None]
) -> list[tuple[str, str | None]]:
    """The aliases that a framework gives without being told."""
    if framework == "@sveltejs/kit":
        return [("$lib", join(folder, "src/lib"))]
    if framework != "nuxt":
        return []
    sources = [_located(folder, places["srcDir"])] if "srcDir" in places else [join(folder, "app"), folder]
    return [*((name, source) for name in "~@" for source in sources), ("~~", folder), ("@@", folder)]


def _located(folder: str | None, place: Place | None) -> str | None:
    is_known = folder is not None and place is not None and not place.path.startswith("/")
    return join(folder or "", place.path) if place and is_known else None


def _replacement(folder: str, root: str | None, place: Place | None, from_folder: bool) -> str | None:
    if place and (place.anchored or from_folder):
        return _located(folder, place._replace(path=place.path.removesuffix("*")))
    return join(root, place.path) if place and root is not None and place.path.startswith("/") else None
