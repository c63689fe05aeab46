"""Resolves imports in TypeScript and JavaScript, as the compiler, Node and the bundlers do between them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from posixpath import splitext

from ..languages.javascript import DECLARATIONS
from ..reading import Reading
from .absent import BUILT, Absences
from .layout import Layout, join, parent, table, texts, upwards
from .protocol import Lookup, Resolver
from .target import EXTERNAL, MISSING, Kind, Target, own, unknown
from .tsconfig import OPTIONS, Project, Projects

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
_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_CONDITIONS = ("types", "import", "require", "node", "default")
_RELATIVE = re.compile(r"\.\.?(?:/|$)")
_SCHEME = re.compile(r"[a-z][\w+.-]*:|//")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*(?=/|$)")
_QUERY = re.compile(r"\?.*", re.DOTALL)
_SETTINGS = re.compile(r"(?:^|/)(?:package|[jt]sconfig[^/]*)\.json$")
_ASSET = re.compile(
    r"\.(?:json|s?css|sass|less|styl|vue|svelte|astro|mdx|wasm|node|svg|png|jpe?g|gif|webp|avif|woff2?|g(?:raph)?ql)$"
)
_ALIAS = unknown("is an alias that no tsconfig.json or package.json resolves")


class JavaScriptResolver(Resolver):
    """Accepts an import if any of the usual tools would find its file."""

    def __init__(self, layout: Layout, reading: Callable[[str], Reading | None]) -> None:
        super().__init__(layout, reading)
        self._absences = Absences(layout, compiled_from={".js": ".ts"})
        self._at: dict[str, Target | None] = {}
        self._projects = Projects(layout)

    def resolve(self, lookup: Lookup) -> Target:
        return self._resolve(lookup.folder, lookup.specifier)

    def is_installed(self, lookup: Lookup) -> bool:
        return self._is_dependency(lookup.folder, lookup.specifier)

    def faults(self, folders: Iterable[str]) -> Mapping[str, str]:
        for folder in folders:
            self._projects.of(folder)
        return self._projects.faults

    @staticmethod
    def is_asset(path: str) -> bool:
        return _ASSET.search(path) is not None

    @staticmethod
    def is_settings(path: str) -> bool:
        return _SETTINGS.search(path) is not None

    def import_settings(self, path: str) -> object:
        settings = table(self._layout.settings(path) if path in self._layout.files else None)
        options = table(settings.get("compilerOptions"))
        keys = ("extends", "references", "imports", *_ENTRY_KEYS)
        return [*map(settings.get, keys), *map(options.get, OPTIONS)]

    def _resolve(self, folder: str, specifier: str) -> Target:
        if "!" in specifier and not specifier.startswith("."):
            return unknown("goes through a bundler's loader")
        if "?" in specifier:
            # With ?raw, ?url or ?worker, the importer does not run the file.
            return self._resolve(folder, _QUERY.sub("", specifier))._replace(runs=False)
        target = (
            self._relative(folder, specifier) if _RELATIVE.match(specifier) else self._bare(folder, specifier)
        )
        if target.kind is Kind.MISSING and (fragment := specifier.find("#", 1)) > 0:
            return self._resolve(folder, specifier[:fragment])
        return target

    def _is_dependency(self, folder: str, specifier: str) -> bool:
        """Whether a package.json at or above the folder depends on the package that it names."""
        if not (package := _PACKAGE.match(specifier)):
            return False
        paths = filter(None, (self._layout.find(join(above, "package.json")) for above in upwards(folder)))
        manifests = (table(self._layout.settings(path)) for path in paths)
        return any(package[0] in table(manifest.get(key)) for manifest in manifests for key in _DEPENDENCIES)

    def _relative(self, folder: str, specifier: str) -> Target:
        wanted = join(folder, specifier)
        is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
        if found := self._folder(wanted) if is_folder else self._path(wanted):
            return found
        for project in self._projects.of(folder):
            for root in project.root_dirs:
                if not root or wanted.startswith(f"{root}/"):
                    others = (self._path(join(other, wanted[len(root) :])) for other in project.root_dirs)
                    if found := next(filter(None, others), None):
                        return found
        return self._absent(folder, wanted)

    def _bare(self, folder: str, specifier: str) -> Target:
        """Resolves a specifier that is not relative: an alias, a path from the root, a URL or a package."""
        projects = self._projects.of(folder)
        aliased = [path for project in projects for path in _aliased(project, specifier)]
        based = [join(base, specifier) for project in projects for base in project.base_url]
        if specifier.startswith("/"):
            root = parent(self._layout.nearest(folder, "package.json") or "")
            based = [join(root, specifier), join(root, f"public{specifier}")]
        if found := next(filter(None, map(self._path, (*aliased, *based))), None):
            return found
        if mapped := self._subpath(folder, specifier):
            return mapped
        if _SCHEME.match(specifier):
            return EXTERNAL
        # A pattern that starts with its star takes in every package too.
        claimed = any(
            _match([key for key in project.paths if key[:1] != "*"], specifier) for project in projects
        )
        if claimed and aliased and not self._is_dependency(folder, specifier):
            whole = all(project.whole for project in projects)
            return _most_hopeful([self._absent(folder, path) for path in aliased]) if whole else _ALIAS
        return EXTERNAL if _PACKAGE.match(specifier) else _ALIAS

    def _subpath(self, folder: str, specifier: str) -> Target | None:
        """Resolves through package.json's `imports`, or its `exports` under its own name."""
        manifest = self._layout.nearest(folder, "package.json")
        settings = table(manifest and self._layout.settings(manifest))
        name, exports = settings.get("name"), settings.get("exports")
        mapped = table(settings.get("imports")) if specifier.startswith("#") else {}
        if exports and f"{specifier}/".startswith(f"{name}/"):
            mapped = exports if any(key.startswith(".") for key in table(exports)) else {".": exports}
            specifier = f".{specifier.removeprefix(str(name))}"
        if not manifest or not (match := _match(mapped, specifier)):
            return None
        targets = []
        for leaf in _leaves(mapped[match[0]]):
            wanted = join(parent(manifest), leaf.replace("*", match[1]))
            targets.append(
                self._path(wanted) or self._absent(folder, wanted) if leaf[:1] == "." else EXTERNAL
            )
        files = dict.fromkeys(file for target in targets for file in target.files)
        return own(*files) if files else _most_hopeful(targets) if targets else None

    def _path(self, path: str) -> Target | None:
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
        manifest = self._layout.find(join(folder, "package.json"))
        settings = table(manifest and self._layout.settings(manifest))
        entries = [join(folder, entry) for key in _ENTRY_KEYS for entry in texts(settings.get(key))]
        found = [self._file(entry) or self._file(join(entry, "index")) for entry in entries]
        if files := dict.fromkeys(file for target in found if target for file in target.files):
            return own(*files)
        return self._file(join(folder, "index")) or (
            BUILT if entries or manifest in self._layout.lacking else None
        )

    def _absent(self, folder: str, wanted: str) -> Target:
        """Decides whether an import that finds no file is missing, or only unknown."""
        stems = (wanted, splitext(wanted)[0], join(wanted, "index"))
        if any(self._file(stem + platform) for stem in stems for platform in _PLATFORMS):
            return unknown("has a file for each platform")
        outputs = (f"{out}/" for project in self._projects.of(folder) for out in project.out_dir)
        if any(f"{wanted}/".startswith(out) and not f"{folder}/".startswith(out) for out in outputs):
            return BUILT
        return self._absences.explain(folder, wanted, ".ts", ".tsx", ".js", ".json")


def _match(patterns: Collection[str], specifier: str) -> tuple[str, str] | None:
    """Finds the exact pattern, or else the one with the longest start, and what its star stands for."""
    if specifier in patterns:
        return specifier, ""
    matches = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            matches.append((len(start), len(end), pattern, specifier[len(start) : len(specifier) - len(end)]))
    return max(matches)[2:] if matches else None


def _aliased(project: Project, specifier: str) -> list[str]:
    """The paths to which the project's `paths` option sends a specifier."""
    match = _match(project.paths, specifier)
    return [join("", path.replace("*", match[1], 1)) for path in project.paths[match[0]]] if match else []


def _leaves(conditions: object) -> Iterator[str]:
    """Yields every path in a package.json's nested conditions, the likeliest first."""
    waiting = [conditions]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            # A condition of the package's own invention is the least likely to hold.
            keys = sorted(value, key=lambda key: key not in _CONDITIONS)
            waiting += [value[key] for key in reversed(keys)]
        elif isinstance(value, list):
            waiting += reversed(value)


def _most_hopeful(targets: list[Target]) -> Target:
    """The first target that is not missing, since an import is broken only if every way fails."""
    return next((target for target in targets if target.kind is not Kind.MISSING), MISSING)
