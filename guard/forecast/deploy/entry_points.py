"""Finds the files from which each step of a build or a start sets out, and the tool that loads them."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...imports.graph import Graph
from ...project.layout import join
from ...project.shell import Step
from ...syntax.javascript.language import TYPED_SUFFIXES
from ...tools.commands import launches, program_named
from ...tools.framework import Build, Program
from ...tools.loader import Loader
from ...tools.table import NODE_FRAMEWORKS, PYTHON_FRAMEWORKS, TYPE_CHECKER
from ..entries import StartedFiles
from .load import DeployError, Load
from .recipe import recipe_of
from .steps import UNREAD
from .typescript import checked_files

# A word such as `main:app` or `app:create_app()`.
_APPLICATION = re.compile(r"(?!\d|unix:)[\w.]+:(?!\d)(\w+)(\(.*\))?")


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
    # These three gather what each `Build` has under the same names.
    for_styles: list[tuple[str, Load]] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    by_convention: list[str] = field(default_factory=list)


def entries_of(code: Graph, steps: Sequence[Step], error: DeployError, entries: Entries) -> None:
    """Adds to `entries` what each of the steps loads. `error` is how the Deploy ends if one fails."""
    for number, step in enumerate(steps):
        if step.words == UNREAD:
            entries.unchecked.append("Steps that are too many, too long, badly quoted or run themselves.")
        elif not (step.sure and _StepReader(code, step, error, entries, is_first=number == 0).read()):
            entries.unchecked.append(f"`{shlex.join(step.words)}` was not followed.")


class _StepReader:
    """Reads one step by its program's record. Each way of reading says whether it understood the step."""

    def __init__(self, code: Graph, step: Step, error: DeployError, entries: Entries, is_first: bool) -> None:
        self._code, self._step, self._error, self._entries = code, step, error, entries
        # An earlier step may write the file that this one starts.
        self._is_first = is_first

    def read(self) -> bool:
        program = program_named(self._step.program)
        if program and program.builds:
            packages = recipe_of(self._code).packages
            build = Build(
                self._code, self._step, [each for each in NODE_FRAMEWORKS if each.is_among(packages)]
            )
            if self._add_build(build, program.builds(build)):
                return True
        if not program or not program.loader:
            return False
        if program.loader.is_python:
            return self._python(program, program.loader)
        return self._javascript(program, program.loader)

    def _add_build(self, build: Build, is_understood: bool) -> bool:
        """Adds the files that a build step loads or checks, and says whether the step was understood."""
        for path, loader, runs in build.loads:
            self._add([path], loader, runs)
        self._entries.missing.update(dict.fromkeys(build.missing, self._error))
        self._entries.for_styles += [
            (path, Load(self._error, by, runs=True)) for path, by in build.for_styles
        ]
        self._entries.outputs.update(build.outputs)
        self._entries.by_convention += build.by_convention
        self._entries.unchecked += build.unchecked
        if not build.type_check:
            return is_understood
        paths = checked_files(self._code, build.type_check, self._step.folder)
        self._add(paths or (), TYPE_CHECKER)
        self._entries.unchecked.append("The build checks types, and the guard checks only names and imports.")
        return is_understood or paths is not None

    def _javascript(self, program: Program, loader: Loader) -> bool:
        if self._step.subcommand in ("build", "install"):
            return False
        written = {
            join(join(self._step.folder, each.folder), each.name) for each in launches(self._step.words)
        }
        if bundles := sorted(written & self._entries.outputs.keys()):
            for path in map(self._entries.outputs.__getitem__, bundles):
                self._add([path], program.loader_for(self._step, path, is_compiled=True) or loader, runs=True)
            return True
        started = self._started()
        needs_compiling = loader.runs_as_written and not program.typescript_loader
        for path in sorted(started.entries):
            # A file that the command does not name is the source that the build compiles.
            is_compiled = path not in started.named.values() or (
                needs_compiling and path.endswith(TYPED_SUFFIXES) and path not in written
            )
            if not is_compiled or recipe_of(self._code).build:
                self._add([path], program.loader_for(self._step, path, is_compiled) or loader, runs=True)
        return bool(started.entries or started.missing)

    def _python(self, program: Program, loader: Loader) -> bool:
        words, started = self._step.words, self._started()
        scripts = tuple(each.script for each in PYTHON_FRAMEWORKS if each.script)
        if script := next((word for word in words if word.endswith(scripts)), None):
            path = join(self._step.folder, script)
            self._add([path], loader, runs=True, calls=("__main__",))
            return self._add_settings(path, loader)
        application = next(filter(None, map(_APPLICATION.fullmatch, words)), None)
        paths = [path for path in started.named.values() if path]
        for path in paths:
            calls = ("__main__",) if program.runs_as_main and not application else ()
            if application and len(paths) == 1:
                name, call = application.groups()
                self._entries.served.append(Served(path, name))
                calls = (name,) if call or "--factory" in words else ()
            self._add([path], loader, runs=True, calls=calls)
            self._add_settings(path, loader)
        return bool(paths or started.missing)

    def _add_settings(self, path: str, loader: Loader) -> bool:
        """Adds the settings that a framework imports when this file starts, and says if there are any."""
        names = (each.settings(self._code, self._step, path) for each in PYTHON_FRAMEWORKS if each.settings)
        files = list(filter(None, map(self._code.module_file, filter(None, names))))
        self._add(files, loader, runs=True)
        return bool(files)

    def _started(self) -> StartedFiles:
        started = StartedFiles(self._code)
        started.follow(shlex.join(self._step.words), self._step.folder, self._is_first)
        self._entries.missing.update(dict.fromkeys(started.missing, self._error))
        return started

    def _add(
        self, paths: Iterable[str], loader: Loader, runs: bool = False, calls: tuple[str, ...] = ()
    ) -> None:
        self._entries.loads += [(path, Load(self._error, loader, runs, calls)) for path in paths]
