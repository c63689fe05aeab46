"""Finds the files from which each step of a build or a start sets out, and the tool that loads them."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...imports.graph import Graph
from ...project.layout import join
from ...syntax.javascript.language import TYPED_SUFFIXES
from ...tools import bun, cpython, nextjs, node, tsc, tsx, vite
from ...tools.loader import Loader
from ..commands import launches
from ..entries import Trail
from .load import DeployError, Load
from .python import settings_module
from .recipe import recipe_of
from .steps import Step
from .typescript import checked_files

_SCRIPT = r"\.(?:[cm]?[jt]s|[jt]sx)"
_TOOLS = {
    **dict.fromkeys(("node", "nodejs", "nodemon"), node.LOADER),
    "bun": bun.LOADER,
    **dict.fromkeys(("tsx", "ts-node"), tsx.LOADER),
}
_PYTHON = re.compile(r"python[\d.]*|uvicorn|gunicorn|hypercorn|daphne|granian|waitress-serve|flask|fastapi")
# With one of these, Node may resolve and read files in ways of its own.
_HOOKS = re.compile(r"-r|--(?:require|import|loader|experimental-(?:loader|specifier|default|transform)).*")
_APPLICATION = re.compile(r"(?!\d|unix:)[\w.]+:(?!\d)(\w+)(\(.*\))?")
# Pages that a framework builds although nothing imports them. A name that starts with `_` is private.
_PAGES = {
    "astro": rf"src/pages/(?:[^_/][^/]*/)*[^_/][^/]*\.(?:astro|[jt]s)|src/middleware{_SCRIPT}",
    "next": r"(?:src/)?(?:app/(?:[^_/][^/]*/)*(?:page|route)|app/layout|pages/.+(?<!\.d))\.[jt]sx?",
    "@sveltejs/kit": r"src/routes/(?:.+/)?\+[^/]+\.(?:svelte|[jt]s)|src/hooks(?:\.server|\.client)?\.[jt]s",
    "nuxt": r"(?:app/)?(?:app|(?:pages|layouts)/(?:[^-/][^/]*/)*[^-/][^/]*)\.vue",
    "@react-router/dev": r"app/root\.[jt]sx",
    "@remix-run/dev": r"app/root\.[jt]sx",
}
# Next.js builds these for each page in their folder or below it.
_AROUND_A_PAGE = re.compile(r"((?:src/)?app/(?:.+/)?)(?:layout|template|loading|error)\.[jt]sx?")
_VITE_ROOT = re.compile(rb"""\broot\s*+:([^\n]*+)""")
_OWN_INPUT = re.compile(
    rb"\b(?:input|lib|ssr|pageExtensions|srcDir|appDir|routes)\s*+:|tanstackStart|laravel"
)


class Served(NamedTuple):
    """The `name` that a server such as gunicorn takes from the module in `path`."""

    path: str
    name: str


@dataclass
class Entries:
    """What the steps set out from. `missing` maps an absent file to the error that it brings about."""

    loads: list[tuple[str, Load]] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    served: list[Served] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


def entries_of(code: Graph, steps: Sequence[Step], error: DeployError, entries: Entries) -> None:
    """Adds to `entries` what each of the steps loads. `error` is how the Deploy ends if one fails."""
    is_alone = True
    for step in steps:
        reader = _StepReader(code, step, error, entries, is_alone)
        read = _READERS.get(step.program) or (_StepReader.python if _PYTHON.fullmatch(step.program) else None)
        if not (step.sure and read and read(reader)):
            entries.unchecked.append(f"`{shlex.join(step.words)}` was not followed.")
        is_alone = False


class _StepReader:
    """Reads one step. Each method stands for a program, and says whether it understood the step."""

    def __init__(self, code: Graph, step: Step, error: DeployError, entries: Entries, is_first: bool) -> None:
        self._code, self._step, self._error, self._entries = code, step, error, entries
        self._operands = [word for word in step.words[1:] if not word.startswith("-")]
        # An earlier step may write the file that this one starts.
        self._is_first = is_first

    def script(self) -> bool:
        step, tool = self._step, _TOOLS[self._step.program]
        if self._operands[:1] == ["build"] or self._operands[:1] == ["install"]:
            return False
        is_hooked = any(map(_HOOKS.fullmatch, step.words)) or "NODE_OPTIONS" in " ".join(step.setup)
        trail = self._trail()
        for path in sorted(trail.entries):
            # A file that the command does not name is the source that the build compiles.
            is_source = path not in trail.named.values() or not self._is_named(path)
            is_lenient = (
                is_source or is_hooked or (step.program == "nodemon" and path.endswith(TYPED_SUFFIXES))
            )
            if not is_source or recipe_of(self._code).build:
                self._add([path], tsx.LOADER if is_lenient and tool is node.LOADER else tool, runs=True)
        return bool(trail.entries or trail.missing)

    def python(self) -> bool:
        words, trail = self._step.words, self._trail()
        if any(word.endswith("manage.py") for word in words):
            return self._django(next(word for word in words if word.endswith("manage.py")))
        application = next(filter(None, map(_APPLICATION.fullmatch, words)), None)
        paths = [path for path in trail.named.values() if path]
        is_script = self._step.program.startswith("python") and not application
        for path in paths:
            calls = ("__main__",) if is_script else ()
            if application and len(paths) == 1:
                self._entries.served.append(Served(path, application[1]))
                calls = (application[1],) if application[2] or "--factory" in words else ()
            self._add([path], cpython.LOADER, runs=True, calls=calls)
            self._add_settings(path)
        return bool(paths or trail.missing)

    def vite(self) -> bool:
        if self._operands[:1] != ["build"] or any(
            word.startswith(("-c", "--config", "--ssr")) for word in self._step.words
        ):
            return False
        config = self._add_config("vite")
        for framework in _PAGES.keys() & recipe_of(self._code).packages - {"astro", "next"}:
            return self._add_pages(framework, vite.LOADER, config + self._config_text("svelte"))
        root = self._vite_root(config)
        if root is None or _OWN_INPUT.search(config):
            return False
        page = join(join(self._step.folder, root), "index.html")
        self._add([page], vite.LOADER)
        if page not in self._code.files and not re.search(rb"plugin-(?!react|vue)|solid|vinxi", config):
            self._entries.missing[page] = self._error
        return True

    def astro(self) -> bool:
        if self._operands[:1] != ["build"]:
            return False
        config = self._add_config("astro")
        # Only a static build renders its pages, and so runs their front matter.
        return self._add_pages(
            "astro", vite.LOADER, config, runs=not re.search(rb"\b(?:adapter|output)\s*:", config)
        )

    def nuxt(self) -> bool:
        is_build = self._operands[:1] in (["build"], ["generate"])
        return is_build and self._add_pages("nuxt", vite.LOADER, self._config_text("nuxt"))

    def next(self) -> bool:
        if self._operands[:1] != ["build"]:
            return self._operands[:1] == ["start"]
        config = self._add_config("next")
        if not self._add_pages("next", nextjs.LOADER, config):
            return False
        pages = [path for path, load in self._entries.loads if load.loader is nextjs.LOADER]
        around = ((path, _AROUND_A_PAGE.fullmatch(path)) for path in self._code.sources)
        self._add(
            (path for path, at in around if at and any(p.startswith(at[1]) for p in pages)), nextjs.LOADER
        )
        if (
            b"ignoreBuildErrors" not in config
            and join(self._step.folder, "tsconfig.json") in self._code.files
        ):
            self.tsc(("tsc",))
        return True

    def tsc(self, words: Sequence[str] = ()) -> bool:
        paths = checked_files(self._code, words or self._step.words, self._step.folder)
        self._add(paths or (), tsc.LOADER)
        self._entries.unchecked.append("The build checks types, and the guard checks only names and imports.")
        return paths is not None

    def _django(self, script: str) -> bool:
        path = join(self._step.folder, script)
        self._add([path], cpython.LOADER, runs=True, calls=("__main__",))
        return self._add_settings(path)

    def _add_settings(self, path: str) -> bool:
        """Django loads the settings that its script or its wsgi.py names, unless a variable names others."""
        dotted = settings_module(self._code, path)
        if "DJANGO_SETTINGS_MODULE" in " ".join(self._step.setup) or "--settings" in " ".join(
            self._step.words
        ):
            return False
        if found := dotted and self._code.module_file(dotted):
            self._add([found], cpython.LOADER, runs=True)
        return bool(found)

    def _trail(self) -> Trail:
        trail = Trail(self._code)
        trail.follow(shlex.join(self._step.words), self._step.folder or ".", self._is_first)
        self._entries.missing.update(dict.fromkeys(trail.missing, self._error))
        return trail

    def _is_named(self, path: str) -> bool:
        """Whether the command names this very file, and not the JavaScript that it is compiled to."""
        names = (join(join(self._step.folder, each.folder), each.name) for each in launches(self._step.words))
        return not path.endswith(TYPED_SUFFIXES) or self._step.program != "node" or path in names

    def _add(
        self, paths: Iterable[str], tool: Loader, runs: bool = False, calls: tuple[str, ...] = ()
    ) -> None:
        self._entries.loads += [(path, Load(self._error, tool, runs, calls)) for path in paths]

    def _matching(self, pattern: str) -> Iterator[str]:
        start = re.escape(f"{self._step.folder}/") if self._step.folder else ""
        return filter(re.compile(f"{start}(?:{pattern})").fullmatch, self._code.sources)

    def _config_text(self, tool: str) -> bytes:
        """A tool's configuration. One that came without its body reads as one that cannot be followed."""
        bodies = (self._code.data(path) for path in self._matching(rf"{tool}\.config{_SCRIPT}"))
        return b"\n".join(b"input:" if body is None else body for body in bodies)

    def _add_config(self, tool: str) -> bytes:
        """A tool runs its configuration before it builds. Gives its text."""
        paths = list(self._matching(rf"{tool}\.config{_SCRIPT}"))
        self._add(paths if len(paths) == 1 else (), tsx.LOADER, runs=True)
        return self._config_text(tool)

    def _add_pages(self, framework: str, tool: Loader, config: bytes, runs: bool = False) -> bool:
        if _OWN_INPUT.search(re.sub(rb"\bssr\s*+:", b"", config)):
            return False
        self._add(self._matching(_PAGES[framework]), tool, runs)
        return True

    def _vite_root(self, config: bytes) -> str | None:
        """The folder of Vite's index.html. None if the configuration computes it."""
        if self._operands[1:] and self._step.words[2:3] == (self._operands[1],):
            return self._operands[1]
        if not (setting := _VITE_ROOT.search(config)):
            return None if re.search(rb"\broot\s*+[,}]", config) else ""
        is_call = b"(" in setting[1].partition(b",")[0]
        call = setting[1].partition(b")" if is_call else b",")[0]
        parts = re.findall(rb"""["']([\w./-]*+)["']""", call)
        return b"/".join(parts).decode() if parts else None


_READERS: Mapping[str, Callable[[_StepReader], bool]] = {
    **dict.fromkeys(_TOOLS, _StepReader.script),
    **dict.fromkeys(("tsc", "vue-tsc"), _StepReader.tsc),
    **dict.fromkeys(("nuxt", "nuxi"), _StepReader.nuxt),
    **dict.fromkeys(("vite", "react-router"), _StepReader.vite),
    "astro": _StepReader.astro,
    "next": _StepReader.next,
}
