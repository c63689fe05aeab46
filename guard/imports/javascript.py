"""Resolves imports in TypeScript and JavaScript, as the compiler, Node and the bundlers do between them."""

import re
from collections.abc import Callable, Iterable, Mapping
from posixpath import splitext
from urllib.parse import unquote

from ..model.lazy import lazy
from ..project.layout import Layout, join, parent
from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.tsconfig import IMPORT_OPTIONS, TsConfig, TsConfigs
from ..project.values import table, texts
from ..project.workspace import WORKSPACE_FILES, workspace
from ..syntax.javascript.language import DECLARATIONS
from ..syntax.reading import Reading
from ..syntax.work import LOAD, RESOLUTION, WALK, blocks, spend, spend_on_setup
from .absent import BUILT, Absences
from .bundlers import CONFIG, Bundlers
from .packages import PACKAGE, Packages, exported, leaves, match, package_around, package_in
from .protocol import Lookup, Resolver
from .target import EXTERNAL, MISSING, Kind, Target, own, unknown

_ENTRY_KEYS = ("typings", "types", "main", "module")
_OMITTED = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_OMITTED_BY_BUNDLERS = (".mjs", ".mts", ".cjs", ".cts", ".json", ".node", ".vue", ".svelte")
_STANDS_FOR = {
    ".js": _OMITTED,
    ".jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    ".mjs": (".mts", ".d.mts", ".mjs"),
    ".cjs": (".cts", ".d.cts", ".cjs"),
}
_PLATFORMS = (".ios", ".android", ".native", ".web", ".browser", ".node", ".macos", ".windows")
RELATIVE = re.compile(r"\.\.?(?:/|$)")
_SCHEME = re.compile(r"[a-z][\w+.-]*:|//")
_QUERY = re.compile(r"\?.*", re.DOTALL)
_SETTINGS = re.compile(r"(?:^|/)(?:package|[jt]sconfig[^/]*)\.json$")
_ASSET = re.compile(
    r"\.(?:json|s?css|sass|less|styl|vue|svelte|astro|mdx|wasm|node|svg|png|jpe?g|gif|webp|avif|woff2?|g(?:raph)?ql)$"
)
_BUILDS = frozenset(("build", "prepare", "postinstall", "compile", "generate"))
_NOT_EXPORTED = unknown("is not among the exports of its package")
ALIAS = unknown("is an alias that none of the App's settings surely resolves")


class JavaScriptResolver(Resolver):
    """Accepts an import if any of the usual tools would find its file."""

    def __init__(self, layout: Layout, reading: Callable[[str], Reading | None]) -> None:
        super().__init__(layout, reading)
        self._absences = Absences(layout, compiled_from={".js": ".ts"})
        self._at: dict[str, Target | None] = {}
        self._packages = Packages(layout)
        self.tsconfigs = TsConfigs(layout, self._packages.file_in)
        self.bundlers = Bundlers(layout)

    def resolve(self, lookup: Lookup) -> Target:
        return self._resolve(lookup.folder, lookup.specifier)

    def is_installed(self, lookup: Lookup) -> bool:
        folder, specifier = lookup.folder, lookup.specifier
        return (
            self._packages.is_provided(folder, specifier)
            and self._packages.file_in(folder, specifier) is None
            and not self._packages.is_meant_as_linked(folder, specifier)
        )

    def faults(self, folders: Iterable[str]) -> Mapping[str, str]:
        for folder in folders:
            self.tsconfigs.of(folder)
        return self.tsconfigs.faults

    @staticmethod
    def is_asset(path: str) -> bool:
        return _ASSET.search(path) is not None

    @staticmethod
    def is_settings(path: str) -> bool:
        return bool(_SETTINGS.search(path) or CONFIG.search(path)) or path.endswith(WORKSPACE_FILES)

    @staticmethod
    def decides_imports(path: str) -> bool:
        return ".config." in path and CONFIG.search(path) is not None

    def import_settings(self, path: str) -> object:
        if CONFIG.search(path):
            return self.bundlers.config(path)[:2]
        if path.endswith(WORKSPACE_FILES):
            return workspace(self._layout, parent(path)).patterns
        settings = table(self._layout.settings(path) if path in self._layout.files else None)
        options = table(settings.get("compilerOptions"))
        keys = ("extends", "references", "imports", "exports", "workspaces", *_ENTRY_KEYS)
        return [*map(settings.get, keys), *map(options.get, IMPORT_OPTIONS)]

    def _resolve(self, folder: str, specifier: str) -> Target:
        if "!" in specifier and not specifier.startswith("."):
            return unknown("goes through a bundler's loader")
        if "?" in specifier:
            # With ?raw, ?url or ?worker, the importer does not run the file.
            return self._resolve(folder, _QUERY.sub("", specifier))._replace(runs=False)
        target = (
            self._relative(folder, specifier) if RELATIVE.match(specifier) else self._bare(folder, specifier)
        )
        if target.kind is Kind.MISSING and (fragment := specifier.find("#", 1)) > 0:
            return self._resolve(folder, specifier[:fragment])
        if target.kind is Kind.MISSING and "%" in specifier and RELATIVE.match(specifier):
            # To Node and to a browser, the specifier is a URL.
            return self._relative(folder, unquote(specifier))
        return target

    def _relative(self, folder: str, specifier: str) -> Target:
        wanted = join(folder, specifier)
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        if found := self._folder(wanted) if is_folder else self._path(wanted):
            return found
        for tsconfig in self.tsconfigs.of(folder):
            spend(WALK, len(tsconfig.root_dirs))
            for root in tsconfig.root_dirs:
                if not root or wanted.startswith(f"{root}/"):
                    others = (self._path(join(other, wanted[len(root) :])) for other in tsconfig.root_dirs)
                    if found := next(filter(None, others), None):
                        return found
        return self._absent(folder, wanted)

    def _bare(self, folder: str, specifier: str) -> Target:
        """Resolves a specifier that is not relative: an alias, a path from the root, a URL or a package."""
        tsconfigs, bundler = self.tsconfigs.of(folder), self.bundlers.of(folder)
        bundled = bundler.aliased(specifier)
        spend(RESOLUTION)
        spend(WALK, len(bundler.aliases) + sum(len(each.base_url) for each in tsconfigs))
        if specifier.startswith("/"):
            roots = (bundler.root, bundler.public, parent(self._layout.nearest(folder, PACKAGE_JSON) or ""))
            served = [join(root, specifier) for root in roots if root is not None]
        else:
            served = []
        if found := self._first([*(path for path in bundled if path is not None), *served]):
            return found
        aliased = [path for tsconfig in tsconfigs for path in _aliased(tsconfig, specifier)]
        based = [join(base, specifier) for tsconfig in tsconfigs for base in tsconfig.base_url]
        if found := self._first([*aliased, *based]):
            is_known = specifier[0] == "#" or self._packages.is_provided(folder, specifier)
            return found._replace(
                by_tsconfig=not (is_known or bundled or self._in_package(folder, specifier))
            )
        if mapped := self._subpath(folder, specifier) or self._in_package(folder, specifier):
            return mapped
        if _SCHEME.match(specifier):
            return EXTERNAL
        # A pattern that starts with its star takes in every package too.
        claimed = any(match([key for key in each.paths if key[:1] != "*"], specifier) for each in tsconfigs)
        if (bundled or (claimed and aliased)) and not self._packages.is_provided(folder, specifier):
            whole = bundler.whole if bundled else all(tsconfig.is_whole for tsconfig in tsconfigs)
            paths = bundled or aliased
            absent = [ALIAS if path is None else self._absent(folder, path) for path in paths]
            return _most_hopeful(absent) if whole else ALIAS
        return EXTERNAL if PACKAGE.match(specifier) else ALIAS

    def _first(self, paths: Iterable[str]) -> Target | None:
        return next(filter(None, map(self._path, paths)), None)

    def _subpath(self, folder: str, specifier: str) -> Target | None:
        """Resolves through package.json's `imports`, or its `exports` under its own name."""
        if not (package := package_around(self._layout, folder)):
            return None
        if package.name and f"{specifier}/".startswith(f"{package.name}/"):
            return self._mapped(
                folder, package, exported(package), f".{specifier.removeprefix(package.name)}"
            )
        imports = table(package.values, "imports") if specifier.startswith("#") else {}
        return self._mapped(folder, package, imports, specifier)

    def _in_package(self, folder: str, specifier: str) -> Target | None:
        """Resolves into another package of the App's workspace."""
        name = PACKAGE.match(specifier)
        if not name or not (package := self._packages.linked(folder, name[0])):
            return None
        subpath = specifier[name.end() :]
        wanted = join(package.folder, subpath)
        if exports := exported(package):
            target = self._mapped(folder, package, exports, f".{subpath}") or _NOT_EXPORTED
        else:
            target = (self._path(wanted) if subpath else self._folder(wanted)) or self._absent(folder, wanted)
        is_built = not _BUILDS.isdisjoint(package.scripts) and "/src/" not in wanted
        return BUILT if target.kind is Kind.MISSING and is_built else target

    def _mapped(
        self, folder: str, package: PackageJson, mapping: Mapping[str, object], key: str
    ) -> Target | None:
        """Resolves a key of a package.json's `imports` or `exports`. None if it has no such key."""
        if not (matched := match(mapping, key)):
            return None
        targets = []
        for leaf in leaves(mapping[matched[0]]):
            spend(LOAD, leaf.count("*") * len(matched[1]))
            wanted = join(package.folder, leaf.replace("*", matched[1]))
            targets.append(
                self._path(wanted) or self._absent(folder, wanted) if leaf[:1] == "." else EXTERNAL
            )
        files = dict.fromkeys(file for target in targets for file in target.files)
        return own(*files) if files else _most_hopeful(targets) if targets else None

    def _path(self, path: str) -> Target | None:
        spend(RESOLUTION, 1 + blocks(len(path)))
        if path not in self._at:
            self._at[path] = self._file(path) or self._folder(path)
        return self._at[path]

    def _file(self, path: str) -> Target | None:
        """Finds the file for a path whose suffix may be left out, or may be that of the compiled file."""
        find, (stem, suffix) = self._layout.find, splitext(path)
        exact = find(path)
        if exact and suffix and suffix not in _STANDS_FOR:
            return own(exact)
        names = [stem + other for other in _STANDS_FOR.get(suffix, ())]
        found = filter(
            None, map(find, names + [path + other for other in (*_OMITTED, *_OMITTED_BY_BUNDLERS)])
        )
        first = next(found, None) or exact or find(f"{stem}.d{suffix}.ts")
        if first is None:
            return None
        # The compiler reads the declarations or the source, and Node the file beside them.
        beside = next(found, None) if first.endswith(DECLARATIONS) else exact
        return own(first, beside) if beside and beside != first else own(first)

    def _folder(self, folder: str) -> Target | None:
        """Finds the file that stands for a folder: the one that its package.json names, or else its index."""
        package = package_in(self._layout, folder)
        values = package.values if package else {}
        entries = [join(folder, entry) for key in _ENTRY_KEYS for entry in texts(values, key)]
        spend_on_setup(RESOLUTION, len(entries))
        found = [self._file(entry) or self._file(join(entry, "index")) for entry in entries]
        if files := dict.fromkeys(file for target in found if target for file in target.files):
            return own(*files)
        may_be_built = entries or (package and package.path in self._layout.lacking)
        return self._file(join(folder, "index")) or (BUILT if may_be_built else None)

    @lazy
    def _platforms(self) -> list[str]:
        """The platforms that some file is named for. Trying the others is most of a missing import's cost."""
        paths = "\n".join(self._layout.paths)
        return [platform for platform in _PLATFORMS if platform in paths]

    def _absent(self, folder: str, wanted: str) -> Target:
        """Decides whether an import that finds no file is missing, or only unknown."""
        stems = (wanted, splitext(wanted)[0], join(wanted, "index"))
        suffixes = [suffix for tsconfig in self.tsconfigs.of(folder) for suffix in tsconfig.suffixes]
        spend(RESOLUTION, len(stems) + len(suffixes) + len(self._platforms))
        spend(WALK, sum(len(each.out_dir) for each in self.tsconfigs.of(folder)))
        if found := next(
            filter(None, (self._file(stem + each) for each in suffixes for stem in stems)), None
        ):
            return found
        if any(self._file(stem + platform) for stem in stems for platform in self._platforms):
            return unknown("has a file for each platform")
        outputs = (f"{out}/" for tsconfig in self.tsconfigs.of(folder) for out in tsconfig.out_dir)
        if any(f"{wanted}/".startswith(out) and not f"{folder}/".startswith(out) for out in outputs):
            return BUILT
        return self._absences.explain(folder, wanted, ".ts", ".tsx", ".js", ".json")


def _aliased(tsconfig: TsConfig, specifier: str) -> list[str]:
    """The paths to which the tsconfig's `paths` option sends a specifier."""
    found = match(tsconfig.paths, specifier)
    spend(WALK, sum(map(len, tsconfig.paths[found[0]])) if found else 0)
    return [join("", path.replace("*", found[1], 1)) for path in tsconfig.paths[found[0]]] if found else []


def _most_hopeful(targets: list[Target]) -> Target:
    """The first target that is not missing, since an import is broken only if every way fails."""
    return next((target for target in targets if target.kind is not Kind.MISSING), MISSING)
