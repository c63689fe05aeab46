"""Resolves the addresses in pages, templates and style sheets."""

import re
from collections.abc import Callable, Iterator
from posixpath import split
from urllib.parse import unquote

from ..project.layout import Layout, join, upwards
from ..project.package_json import PACKAGE_JSON
from ..project.pyproject import PYPROJECT
from ..project.requirements import REQUIREMENTS
from ..syntax.reading import Reading
from ..tools.table import BASE_BUNDLER
from .absent import Absences
from .javascript import JavaScriptResolver
from .packages import package_around
from .protocol import Lookup, Resolver
from .target import EXTERNAL, Kind, Target, own

_AFTER_PATH = re.compile(r"[?#].*", re.DOTALL)
_CODE = re.compile(r"\.(?:[cm]?[jt]sx?|css)\Z")
_SERVED_FOLDERS = ("", "public", "static")
_NO_SITE_ROOT = re.compile(
    r"(?:^|/)(?:public|static|templates|views|docs?|examples?|tests?|dist|build)(?:/|$)"
)
_OF_A_SERVER = (PACKAGE_JSON, REQUIREMENTS, PYPROJECT, "Dockerfile")
_SHEETS = (".scss", ".sass", ".css", ".less")


class LinkResolver(Resolver):
    """Finds the file that a browser would be sent.

    A server may answer any address, so one without a file is missing only in a site that is served as files.
    """

    def __init__(self, layout: Layout, reading: Callable[[str], Reading | None]) -> None:
        super().__init__(layout, reading)
        self._absences = Absences(layout)
        self._modules = JavaScriptResolver(layout, reading)

    def resolve(self, lookup: Lookup) -> Target:
        folder, address = lookup.folder, _path_of(lookup.specifier)
        if found := next(filter(None, map(self._layout.find, self._places(folder, address))), None):
            return own(found)._replace(runs=False)
        if address.startswith(("@/", "~/", "$")) and (aliased := self._module(lookup, address)).files:
            return aliased._replace(runs=False)
        if _CODE.search(address) and self._is_served_as_files(folder):
            return self._absences.explain(folder, join("" if address[0] == "/" else folder, address))
        return EXTERNAL

    def _places(self, folder: str, address: str) -> Iterator[str]:
        if not address.startswith("/"):
            yield join(folder, address)
        elif (public := self._modules.bundlers.of(folder).public) is not None:
            yield join(public, address)
        if not address.startswith("../"):
            for above in upwards(folder):
                for served in _SERVED_FOLDERS if address.startswith("/") else _SERVED_FOLDERS[1:]:
                    yield join(join(above, served), address.lstrip("/"))

    def _is_served_as_files(self, folder: str) -> bool:
        has_server = any(self._layout.nearest(folder, name) for name in _OF_A_SERVER)
        return bool(self._layout.find("index.html")) and not has_server and not _NO_SITE_ROOT.search(folder)

    def _module(self, lookup: Lookup, specifier: str) -> Target:
        return self._modules.resolve(lookup._replace(specifier=specifier))


class PageResolver(LinkResolver):
    """Resolves a page's module scripts. Vite bundles those of its own page, and must find each."""

    def resolve(self, lookup: Lookup) -> Target:
        address = _path_of(lookup.specifier)
        linked = super().resolve(lookup)
        if linked.files:
            return own(*linked.files)
        if not self._is_bundler_root(lookup.folder) or address.startswith("/@") or ":" in address:
            return linked if address.startswith((".", "/")) or _CODE.search(address) else EXTERNAL
        beside = self._module(lookup, f"./{address.lstrip('/')}")
        if beside.files or address.startswith("."):
            return beside
        other = self._module(lookup, address)
        is_own = address.startswith(("/", "src/"))
        return beside if is_own and _CODE.search(address) and not other.files else other

    @staticmethod
    def is_asset(path: str) -> bool:
        return _CODE.search(path) is not None

    def _is_bundler_root(self, folder: str) -> bool:
        package = package_around(self._layout, folder)
        if not package or package.packages.keys().isdisjoint(BASE_BUNDLER.packages):
            return False
        root = self._modules.bundlers.of(folder).root or package.folder
        page = self._layout.find(join(root, "index.html")) or self._layout.find(join(folder, "index.html"))
        return page == join(folder, "index.html") and not _NO_SITE_ROOT.search(folder[len(root) :])


class AssetResolver(LinkResolver):
    """Resolves what a bundler must find for styles or a template: first beside the file, then as a module."""

    def resolve(self, lookup: Lookup) -> Target:
        address = _path_of(lookup.specifier)
        if address.startswith("/"):
            return super().resolve(lookup)
        names = list(_sheet_names(address))
        if found := next(filter(None, (self._layout.find(join(lookup.folder, n)) for n in names)), None):
            return own(found)
        if address.startswith(("./", "../")):
            return self._absences.explain(lookup.folder, join(lookup.folder, address), *_SHEETS)
        targets = [self._module(lookup, name) for name in names]
        found_target = next((target for target in targets if target.files), targets[0])
        # A preprocessor has folders of its own to search, and `~` marks a package for some bundlers.
        return found_target if found_target.kind in (Kind.OWN, Kind.MISSING) else EXTERNAL


def _path_of(address: str) -> str:
    return unquote(_AFTER_PATH.sub("", address)) if not address.startswith("#") else address


def _sheet_names(address: str) -> Iterator[str]:
    """Yields the files that an address may mean. Sass may leave out a suffix, a `_` and `index`."""
    folder, name = split(address)
    partial = f"{folder}/_{name}" if folder else f"_{name}"
    yield from (address, partial)
    if not address.endswith(_SHEETS):
        for stem in (address, partial, f"{address}/index", f"{address}/_index"):
            yield from (stem + suffix for suffix in _SHEETS)
