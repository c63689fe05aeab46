"""Reads what tsconfig.json and jsconfig.json say about imports."""

from typing import Any, NamedTuple

from ..project.layout import Layout, join, parent, table, texts, upwards
from ..syntax.work import spend_on_setup
from .packages import Packages

OPTIONS = ("baseUrl", "paths", "rootDirs", "outDir", "moduleSuffixes", "module", "moduleResolution")
_MAX_PARENTS = 32
# Each option with the folder of the file that set it, and whether every file could be read.
_Merged = tuple[dict[str, tuple[str, Any]], bool]


class Project(NamedTuple):
    """The options of one tsconfig.json, with every path made relative to the App's root.

    Unless it is `whole`, a file that it extends could not be read, so there may be more options.
    """

    base_url: list[str]
    paths: dict[str, list[str]]
    root_dirs: list[str]
    out_dir: list[str]
    whole: bool
    suffixes: list[str]
    # The options `module` and `moduleResolution`, in lower case.
    module: str
    resolution: str


class Projects:
    """Finds the projects that govern each folder. `faults` says what is wrong with the files read so far."""

    def __init__(self, layout: Layout, packages: Packages) -> None:
        self._packages = packages
        self._layout = layout
        self._by_folder: dict[str, list[Project]] = {}
        self._by_config: dict[str | None, list[Project]] = {None: []}
        self._merged: dict[str, _Merged] = {}
        self.faults: dict[str, str] = {}

    def of(self, folder: str) -> list[Project]:
        """The nearest project, and those that it refers to, because Vite keeps its options in one of them."""
        if folder not in self._by_folder:
            config = self._layout.nearest(folder, "tsconfig.json", "jsconfig.json")
            if config and config not in self._by_config:
                self._by_config[config] = [self._project(each) for each in (config, *self._referred(config))]
            self._by_folder[folder] = self._by_config[config]
        return self._by_folder[folder]

    def _referred(self, config: str) -> list[str]:
        """The files in the same folder that this one lists under `references`."""
        references = table(self._layout.settings(config)).get("references")
        entries = references if isinstance(references, list) else []
        spend_on_setup(3 * len(entries))
        paths = (join(parent(config), path) for entry in entries for path in texts(table(entry).get("path")))
        # One in another folder is another project, with aliases of its own.
        return [
            path
            for path in dict.fromkeys(paths)
            if parent(path) == parent(config) and self._layout.find(path)
        ]

    def _project(self, config: str) -> Project:
        options, whole = self._merge(config, ())
        spend_on_setup(sum(len(repr(value)) for _, value in options.values()) // 2)

        def located(folder: str, value: object) -> list[str]:
            return [
                join(parent(config) if "${configDir}" in path else folder, path.replace("${configDir}", "."))
                for path in texts(value)
            ]

        base_url, root_dirs, out_dir = (
            located(*options.get(name, ("", None))) for name in ("baseUrl", "rootDirs", "outDir")
        )
        folder, patterns = options.get("paths", ("", None))
        paths = {key: located([*base_url, folder][0], value) for key, value in table(patterns).items()}
        suffixes, module, resolution = (
            texts(options.get(name, ("", None))[1])
            for name in ("moduleSuffixes", "module", "moduleResolution")
        )
        kinds = "".join(module).lower(), "".join(resolution).lower()
        return Project(base_url, paths, root_dirs, out_dir, whole, suffixes, *kinds)

    def _merge(self, config: str, children: tuple[str, ...]) -> _Merged:
        """The file's options on top of those that it inherits. `children` are the files that extend it."""
        if config in children or len(children) > _MAX_PARENTS:
            self.faults[config] = "It extends itself." if config in children else "It has too many parents."
            return {}, False
        if config not in self._merged:
            self._merged[config] = self._read(config, children)
        return self._merged[config]

    def _read(self, config: str, children: tuple[str, ...]) -> _Merged:
        settings = self._layout.settings(config)
        if settings is None:
            self.faults[config] = (
                "It has no body." if config in self._layout.lacking else "It does not parse."
            )
            return {}, False
        options, whole = {}, True
        parents = texts(settings.get("extends"))
        spend_on_setup(len(parents) * 20 * (2 + config.count("/")))
        for name in parents:
            if path := self._parent(parent(config), name):
                inherited, read = self._merge(path, (*children, config))
                options.update(inherited)
                whole &= read
            elif name.startswith((".", "/")):
                self.faults[config] = f'It extends "{name}", which is not there.'
                whole = False
        given = table(settings.get("compilerOptions"))
        return options | {name: (parent(config), given[name]) for name in OPTIONS if name in given}, whole

    def _parent(self, folder: str, name: str) -> str | None:
        """The file that `extends` names. A package's is seldom in the App, and then does not matter."""
        packages = [join(above, "node_modules") for above in upwards(folder)]
        places = [join(place, name) for place in ([folder] if name.startswith(".") else packages)]
        places += filter(None, [self._packages.file_in(folder, name)])
        paths = (join("", place + end) for place in places for end in ("", ".json", "/tsconfig.json"))
        return next(filter(None, map(self._layout.find, paths)), None)
