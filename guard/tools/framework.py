"""The record that describes a framework, and the parts of that record. `table.py` lists the frameworks."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..project.project import Project
from ..project.shell import Step
from ..syntax.javascript.language import TYPED_SUFFIXES
from . import tsx
from .calls import KnownCall
from .loader import Loader
from .recipe import Recipe

# The endings of a script, and of a script or a component, as regexes.
SCRIPT = r"\.(?:[cm]?[jt]s|[jt]sx)"
CODE = r"\.(?:[cm]?[jt]sx?|vue|svelte|astro)"
# The flags with which the usual programs are told to run in another folder.
FOLDER_FLAGS = frozenset(
    ["--prefix", "--cwd", "--dir", "--directory", "--chdir", "--app-dir", "--workdir", "--pythonpath"]
)
# With one of these settings, a build may start from other files than the usual ones.
_OWN_INPUT = re.compile(rb"\b(?:input|lib|pageExtensions|srcDir|appDir|routes)\s*+:|tanstackStart|laravel")


class Starts(Enum):
    """The kind of thing that a command starts."""

    FILE = auto()  # A path, exactly as it is written.
    JAVASCRIPT = auto()  # A path that Node completes with a suffix or an index file.
    MODULE = auto()  # A Python module that a server imports.
    MAIN = auto()  # A Python module that `python -m` runs.
    SCRIPT = auto()  # A script in package.json.
    SCRIPT_OR_JAVASCRIPT = auto()  # A script in package.json, or else a path.
    COMMAND = auto()  # Another shell command.
    FRAMEWORK = auto()  # The files that match a regex, which a framework finds by their names.
    UNKNOWN = auto()  # Anything that is not understood.


class Launch(NamedTuple):
    """Something that a command starts, named as the command names it, and the `folder` in which it does so.

    Unless it is `sure`, the word may be something else, such as a flag's value. A script or a module is
    handed the `arguments`.
    """

    kind: Starts
    name: str = ""
    folder: str = ""
    sure: bool = True
    arguments: Sequence[str] = ()


UNKNOWN = Launch(Starts.UNKNOWN)


class Program(NamedTuple):
    """A program that a command may name."""

    names: tuple[str, ...]
    # Says what it starts, given its name and arguments. With nothing, it starts its framework's files.
    launches: Callable[[str, Sequence[str]], list[Launch]] = lambda name, arguments: []
    # The loader with which it runs what it starts, if the guard follows that.
    loader: Loader | None = None
    # Whether, in a step, it may resolve and read files in ways that its loader does not know.
    is_lenient: Callable[[Step], bool] = lambda step: False
    # The loader to which it hands TypeScript, if that is another.
    typescript_loader: Loader | None = None
    # Notes what a step builds, and says whether the step was understood.
    builds: "Callable[[Build], bool] | None" = None
    # It runs a Python file as `__main__`, where a server imports it.
    runs_as_main: bool = False
    # It surely runs the `pre` and `post` scripts around a script of package.json.
    runs_script_hooks: bool = False

    def loader_for(self, step: Step, path: str, is_compiled: bool) -> Loader | None:
        """The loader that stands for this program on one file, which the build may compile first."""
        if self.typescript_loader and path.endswith(TYPED_SUFFIXES):
            return self.typescript_loader
        if self.loader and self.loader.runs_as_written and (is_compiled or self.is_lenient(step)):
            return tsx.LOADER
        return self.loader


class Convention(NamedTuple):
    """Files that a framework loads although nothing imports them, as a regex for a path from its folder."""

    pattern: str
    # The build surely takes them in, so that a fault in one fails the Deploy.
    is_built: bool = False
    # Much of the App runs through them, where a page or a route serves only itself.
    is_central: bool = False


class Row(NamedTuple):
    """A framework's row of Basemodo's table, which applies if the App lists one of its packages."""

    runtime: str
    # Completes the recipe of a plain Node or Python App, or gives None if the row does not match after all.
    complete: Callable[[Project, Recipe], Recipe | None] = lambda project, recipe: recipe
    # What an App must keep for the row to match, in the words of a fix.
    keep: str = ""
    # The servers that Basemodo installs if the App does not list them.
    servers: tuple[str, ...] = ()


class Listens(NamedTuple):
    """The flags with which the command in `words` takes its host and port, and what it uses without them.

    If a file that matches `config` exists, or a variable with that `prefix` is set, the defaults are unknown.
    """

    words: tuple[str, ...]
    host_flags: tuple[str, ...] = ("--host",)
    port_flags: tuple[str, ...] = ("--port",)
    host: str | None = None
    port: int | None = None
    prefix: str = ""
    config: str = ""
    # Each use of one of these flags gives an address, as `host:port`.
    address_flags: tuple[str, ...] = ()
    # The command is a word after any program, and its operand is a port or `host:port`.
    address_follows: bool = False


class Resolves(NamedTuple):
    """How imports resolve in Vite or in a framework on top of it, whose configuration may add aliases."""

    # The folder whose files are served from the root, unless `publicDir` names another.
    public: str = "public"
    # These prefixes lead to `srcDir`, or without that setting to the first of these folders that fits.
    source_aliases: tuple[str, ...] = ()
    source_folders: tuple[str, ...] = ()
    # In its configuration, an alias for a plain string leads from the file's folder.
    anchors_aliases: bool = False


class Framework(NamedTuple):
    """All that the guard knows of one framework or server. Only the name is needed."""

    name: str
    # An App has the framework if it lists one of these.
    packages: tuple[str, ...] = ()
    # A script of the framework's that lies in the App, and marks the folder of its files.
    script: str = ""
    # Gives the dotted name of the settings that it imports when a step starts a file, or else nothing.
    settings: Callable[[Project, Step, str], str] | None = None
    # The name of its configuration file, without the suffix. To make that file central, list it in `files`.
    config: str = ""
    files: tuple[Convention, ...] = ()
    # The files that it imports from each installed app. One group is imported from them all before the next.
    app_files: tuple[tuple[str, ...], ...] = ()
    # The name of a Python package that extends it may start with this, where that of its module does not.
    plugin_prefix: str = ""
    # A regex for the files that its command looks for if it is given none, besides `files`.
    default_entries: str = ""
    # Each prefix of an import that it gives without being told, with the folder to which that leads.
    aliases: tuple[tuple[str, str], ...] = ()
    resolves: Resolves | None = None
    programs: tuple[Program, ...] = ()
    # The package of the bundler whose command builds it, if it is a plugin of one.
    plugin_of: str = ""
    row: Row | None = None
    listens: tuple[Listens, ...] = ()
    # What its functions do while the App starts, such as the one that starts its server.
    calls: tuple[KnownCall, ...] = ()
    # The build writes each variable whose name starts with this into the browser's code.
    public_prefix: str = ""
    # The command that builds the same bundles again, with source maps, into the folder that follows it.
    builds_maps: str = ""

    def is_among(self, packages: Container[str]) -> bool:
        return any(package in packages for package in self.packages)

    @property
    def entries(self) -> str:
        """A regex for all the files from which its command may start."""
        return "|".join([*(each.pattern for each in self.files), self.default_entries])


class Build:
    """One step of a build, in which a program's `builds` hook notes what the step loads.

    `frameworks` are those that the App lists. `loads` gathers each path with its loader and whether it is
    run, and `missing` the files that the step needs and lacks.
    """

    def __init__(self, project: Project, step: Step, frameworks: Sequence[Framework]) -> None:
        self.project, self.step, self.frameworks = project, step, frameworks
        self.loads: list[tuple[str, Loader, bool]] = []
        self.missing: list[str] = []
        # The settings that it runs once it meets a style sheet, each with its loader.
        self.for_styles: list[tuple[str, Loader]] = []
        # Each bundle that it writes, with the file from which that starts.
        self.outputs: dict[str, str] = {}
        # The files that it may load by their names, and sentences on what else the guard leaves out.
        self.by_convention: list[str] = []
        self.unchecked: list[str] = []
        # The words of the `tsc` command that the step amounts to, if it checks types.
        self.type_check: Sequence[str] = ()

    def add(self, paths: Iterable[str], loader: Loader, runs: bool = False) -> None:
        self.loads += [(path, loader, runs) for path in paths]

    def matching(self, pattern: str) -> list[str]:
        """The sources whose path from the step's folder matches a regex."""
        start = re.escape(f"{self.step.folder}/") if self.step.folder else ""
        return list(filter(re.compile(f"{start}(?:{pattern})").fullmatch, self.project.sources))

    def config_text(self, framework: Framework) -> bytes:
        """A framework's configuration. One without a body reads as one that cannot be followed."""
        bodies = map(self.project.data, self._configs(framework))
        return b"\n".join(b"input:" if body is None else body for body in bodies)

    def run_config(self, framework: Framework, loader: Loader = tsx.LOADER) -> bytes:
        """Notes that the step runs the configuration, with `loader` if it is JavaScript. Gives its text."""
        if len(paths := self._configs(framework)) == 1:
            self.add(paths, tsx.LOADER if paths[0].endswith(TYPED_SUFFIXES) else loader, runs=True)
        return self.config_text(framework)

    def add_built(self, framework: Framework, loader: Loader, config: bytes, runs: bool = False) -> bool:
        """Notes the files that the framework surely builds. False if its configuration may move them."""
        if has_own_input(config):
            return False
        self.by_convention += self.matching("|".join(each.pattern for each in framework.files))
        self.add(
            self.matching("|".join(each.pattern for each in framework.files if each.is_built)), loader, runs
        )
        return True

    def _configs(self, framework: Framework) -> list[str]:
        return self.matching(re.escape(framework.config) + SCRIPT) if framework.config else []


def has_own_input(config: bytes) -> bool:
    """Whether a configuration may make the build start from other files than the usual ones."""
    return bool(_OWN_INPUT.search(config))
