"""Which packages a Node App can import once it is installed. Development dependencies are installed too."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ...imports.graph import Graph
from ...tools.libraries import known
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from ..locks import locked_names
from .supply import Lack, Supply

PACKAGE = "package.json"

_LISTS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_NAME = re.compile(r"(?:@[a-z0-9][\w.-]{0,99}+/)?[a-zA-Z0-9][\w.-]{0,213}+(?=[/?]|$)")
# The files in which a name can be made an alias, left out of a bundle or declared as a module.
_SETTINGS = re.compile(
    r"(?:\.config\.\w+|config[^/]*\.json|\.babelrc|\.html|\.d\.ts|deno\.jsonc?|bunfig\.toml)$"
)
_IMPORT = re.compile(rb"""\b(?:from|import|require)[ (]{0,3}["'][^"'\n]{0,300}+["']""")
_KEY = re.compile(rb"""["'^]([@\w][\w.@/\\-]*+)[*"'$]|(?<![\w-])(\w++) ?:""")
# Such a package may serve modules of its own invention to a bundler.
_PLUGIN = re.compile(
    r"plugin|preset|vite.|nuxt|unocss|docusaurus|qwik|gatsby|ember|payload|module-alias|/vite"
)
_INSTALLS = re.compile(r"\b(?:npm|pnpm|yarn|bun) (?:i|install|add|link)(?: -[\w=-]++){0,9} [\w@]")
_BUNS_OWN = ("ws", "undici", "node-fetch", "isomorphic-fetch", "abort-controller")


class NodeSupply(Supply):
    def __init__(self, code: Graph, base: Supply | None = None) -> None:
        paths = [
            path for path in code.files if path.endswith(PACKAGE) and posixpath.basename(path) == PACKAGE
        ]
        self._manifests = {posixpath.dirname(path): code.parsed(path, json_object) for path in paths}
        root = self._manifests.get("") or {}
        self._has_workspaces = "workspaces" in root or "pnpm-workspace.yaml" in code.files
        # What a workspace lists is mostly hoisted to the root, where every file finds it.
        self._lists = {folder: _listed(manifest) for folder, manifest in self._manifests.items()}
        hoisted = set().union(*self._lists.values()) if self._has_workspaces else _listed(root)
        super().__init__(code, known("node"), hoisted, base)
        self._members = {str(_table(manifest).get("name")) for manifest in self._manifests.values()}
        self._names: dict[str, str] = {}

    def of_import(self, path: str, specifier: str) -> Lack | None:
        if specifier not in self._names:
            self._names[specifier] = self._unlisted_name(specifier)
        name = self._names[specifier]
        lack = self.of_packages(path, [name]) if name else None
        if lack and not self.table.knows(name) and self._has_plugins:
            return lack._replace(sure=False)
        return None if lack is None or name in self._aliases else lack

    def of_packages(self, path: str, packages: Sequence[str]) -> Lack | None:
        folders = [folder for folder in _upwards(path) if folder in self._manifests]
        if not folders or any(self._manifests[folder] is None for folder in folders):
            return None
        if any(self._lists[folder].intersection(packages) for folder in folders):
            return None
        locked = self._locked
        if not self.listed.isdisjoint(packages) or not (
            self.installed if locked is None else locked
        ).isdisjoint(packages):
            return None
        sure = locked is not None or self.is_surely_absent(packages[0])
        if recipe_of(self.code).manager == "pnpm":
            # Some tools still find a package that pnpm installs only for another's sake.
            lock = self.code.data(recipe_of(self.code).lock_file) or b""
            self.code.spend(100 + len(lock) // 100)
            sure = sure and not re.search(rb"[ '/]%b[@/]\d" % re.escape(packages[0]).encode(), lock)
        # Nothing says how a folder with a package.json of its own is installed, unless it is a workspace.
        is_installed = self._has_workspaces or not any(self._lists[folder] for folder in folders if folder)
        listed_in = posixpath.join(folders[0], PACKAGE)
        return Lack(packages[0], listed_in, sure and is_installed and not self._installs_more)

    def has_types(self, package: str) -> bool:
        """Whether the compiler finds declarations for a package that is itself absent."""
        name = f"@types/{package.removeprefix('@').replace('/', '__')}"
        return name in self.listed or (name in self._locked if self._locked else bool(self.strangers))

    def _unlisted_name(self, specifier: str) -> str:
        """The package that a specifier names. It is empty if that is listed, built in or the App's own."""
        name = found[0] if (found := _NAME.match(specifier)) else ""
        if not name or name in self.listed or name in self.table.builtin or name in self.table.common:
            return ""
        if name in _BUNS_OWN and any(step.program == "bun" for step in loading_of(self.code).start):
            return ""
        if name in self._members:
            return ""
        is_alias = not self.table.knows(name) and name.partition("/")[0].removeprefix("@") in self._own_names
        return "" if is_alias or f"node_modules/{name}/{PACKAGE}" in self.code.files else name

    @cached_property
    def _locked(self) -> frozenset[str] | None:
        names, recipe = locked_names(self.code), recipe_of(self.code)
        if names is None or recipe.manager != "npm":
            return names
        # npm leaves out a locked package that nothing asks for any more.
        wanted = self.code.parsed(recipe.lock_file, _wanted_by_packages)
        return names if wanted is None else names & (wanted | self.listed)

    @cached_property
    def _own_names(self) -> set[str]:
        """The App's folders and files. An alias or a base folder can make a module of any of them."""
        parts = {part for path in self.code.files for part in path.split("/")}
        return parts | {part.partition(".")[0] for part in parts}

    @cached_property
    def _aliases(self) -> set[str]:
        """Each name that the App's settings mention other than by importing it."""
        words = set()
        for path in filter(_SETTINGS.search, self.code.files):
            for quoted, key in _KEY.findall(_IMPORT.sub(b"", self.code.data(path) or b"")):
                words.add((quoted or key).decode().replace("\\", ""))
        for manifest in filter(None, self._manifests.values()):
            words.update(*(_table(manifest.get(key)) for key in ("alias", "browser", "_moduleAliases")))
        return {found[0] for found in map(_NAME.match, words) if found}

    @cached_property
    def _has_plugins(self) -> bool:
        return any(
            _PLUGIN.search(name) and not re.search("lint|prettier|vitest", name) for name in self.strangers
        )

    @cached_property
    def _installs_more(self) -> bool:
        """Whether packages may come from somewhere that package.json and the lock file do not show."""
        code, recipe = self.code, recipe_of(self.code)
        scripts = _table((self._manifests.get("") or {}).get("scripts"))
        run = (str(text) for name, text in scripts.items() if re.search("install|prepare|build|start", name))
        if any(map(_INSTALLS.search, [*run, recipe.start])) or (recipe.lock_file and self._locked is None):
            return True
        if any(file.data is None and _SETTINGS.search(path) for path, file in code.files.items()):
            return True
        # Where there is no node_modules, Bun fetches what a file imports.
        return not self.listed and any(step.program == "bun" for step in loading_of(code).start)


def json_object(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _wanted_by_packages(data: bytes) -> frozenset[str] | None:
    """What the packages in npm's lock file depend on. None for the oldest format."""
    entries = _table(_table(json_object(data)).get("packages"))
    wanted = (name for place, entry in entries.items() if place for name in _listed(_table(entry)))
    return frozenset(wanted) if entries else None


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(manifest: dict[str, Any] | None) -> set[str]:
    return {name for key in _LISTS for name in _table((manifest or {}).get(key))}


def _upwards(path: str) -> Iterator[str]:
    while path:
        path = path.rpartition("/")[0]
        yield path
