"""Expands a command, through package.json's scripts and shell scripts, into simple steps."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ...project.layout import join
from ...project.package_json import NO_PACKAGE, PACKAGE_JSON, PackageJson, package_json
from ...project.project import Project
from ...project.shell import Step, simple_commands
from ...text.encoding import decoded
from ...tools.commands import launches, program_named, unwrap
from ...tools.framework import UNKNOWN, Launch, Starts

# A path that stays in the App, and has nothing in it that a shell would replace.
PLAIN_PATH = re.compile(r"(?!/|\.\.(?:/|\Z))[\w@+./ -]*")

# The words of a step that stands for commands which were not read.
UNREAD = ("sh",)

_MAX_COMMANDS = 50
_MAX_STEPS = 50
# With any of these, a step may not run at all, or its failure may be passed over.
_BRANCHES = re.compile(r"\||[()`]|\b(?:if|case|for|while|until)\b")
# With any of these, a step may do without a file that it names, or may find it somewhere else.
_DETOURS = re.compile(r"\|\||\(.*cd |\b(?:if|case|for|while|pushd|PYTHONPATH)\b")
_SEQUENCE = re.compile(r";|\n|(?<![&>])&(?![&>])")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"|(?m:^[ \t]*+#.*)|\\\r?\n")


class Context(NamedTuple):
    """Where and how a command runs. `folder`, `sure` and `setup` become those of its steps."""

    folder: str = ""
    sure: bool = True
    setup: tuple[str, ...] = ()
    # The command surely looks for the files that it names, where it names them.
    is_direct: bool = True
    is_in_shell_script: bool = False
    # It is one of several commands that a single step runs side by side.
    is_side_by_side: bool = False
    # Each command that led here, with its folder, so that a script which runs itself is not followed again.
    callers: tuple[tuple[str, str], ...] = ()


class Visit(NamedTuple):
    """A simple command that the expansion met, with what it starts other than further commands.

    It `is_expanded` if the visits that follow stand in its place.
    """

    step: Step
    launches: Sequence[Launch]
    context: Context
    is_expanded: bool = False


def steps_of(project: Project, command: str) -> list[Step]:
    """The steps of a command that runs at the App's root, in order."""
    visits = (each for each in expand(project, command) if not each.is_expanded)
    steps = (each.step for each in visits if not each.context.is_side_by_side)
    first = list(islice(steps, _MAX_STEPS))
    return [*first, Step(UNREAD, "", sure=False)] if next(steps, None) else first


def expand(project: Project, command: str, folder: str = "") -> Iterator[Visit]:
    """Yields each simple command that a command leads to, in order."""
    return _Expansion(project).of(command, Context(folder))


def package_in(project: Project, folder: str) -> PackageJson:
    """The folder's package.json, or an empty one. One that came without its body is noted as `unsent`."""
    has_body = project.script(inside(folder, PACKAGE_JSON))
    return (package_json(project, folder) if has_body else None) or NO_PACKAGE


def text_of(project: Project, path: str) -> str:
    return decoded(project.script(path))


def inside(folder: str, path: str) -> str:
    """Joins a path to a folder as a shell does, so that an absolute path stays one."""
    return path if posixpath.isabs(path) else join(folder, path)


def _is_shell_script(launch: Launch) -> bool:
    return launch.kind is not Starts.COMMAND and launch.name.endswith(".sh")


class _Expansion:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._left = _MAX_COMMANDS

    def of(self, command: str, context: Context) -> Iterator[Visit]:
        self._left -= 1
        is_followed = self._left >= 0 and (command, context.folder) not in context.callers
        parts = simple_commands(command) if is_followed else None
        if parts is None:
            yield Visit(Step(UNREAD, context.folder, sure=False), [UNKNOWN], context)
            return
        bare = _QUOTED.sub("", command).strip()
        sure = context.sure and not _BRANCHES.search(bare)
        context = context._replace(
            is_direct=context.is_direct and not _DETOURS.search(command),
            callers=(*context.callers, (command, context.folder)),
        )
        # Without `&&` or `set -e`, only the last step decides how the command ends.
        stops_at_failure = not _SEQUENCE.search(bare) or bool(re.search(r"\bset -\w*e", bare))
        for number, words in enumerate(parts, 1):
            if words[0] == "cd":
                context = context._replace(folder=inside(context.folder, words[-1] if words[1:] else "/"))
            elif words[0] == "export":
                context = context._replace(setup=(*context.setup, *words[1:]))
            else:
                decides = stops_at_failure or number == len(parts)
                yield from self._simple(words, context._replace(sure=sure and decides))

    def _simple(self, words: Sequence[str], context: Context) -> Iterator[Visit]:
        own, moved = unwrap(words)
        if not own or not (found := launches(own)):
            return
        folder, setup = inside(context.folder, moved or ""), (*context.setup, *words[: len(words) - len(own)])
        if moved is None or not PLAIN_PATH.fullmatch(folder):
            yield Visit(Step(tuple(own), folder, False, setup), [UNKNOWN], context)
            return
        step = Step(tuple(own), folder, context.sure, setup)
        context = context._replace(folder=folder, setup=setup)
        inner = context._replace(is_side_by_side=context.is_side_by_side or len(found) > 1)
        nested = [(launch, self._nested(step, launch, inner)) for launch in found]
        # A shell script is a file that is started, as well as a command.
        left = [launch for launch, commands in nested if not commands or _is_shell_script(launch)]
        further = [command for _, commands in nested for command in commands]
        yield Visit(step, left, context, is_expanded=len(found) == 1 and bool(further))
        for command, how in further:
            yield from self.of(command, how)

    def _nested(self, step: Step, launch: Launch, context: Context) -> list[tuple[str, Context]]:
        """The commands that a launch stands for."""
        folder = inside(context.folder, launch.folder)
        context = context._replace(folder=folder, is_direct=context.is_direct and launch.sure)
        if launch.kind is Starts.COMMAND:
            return [(launch.name, context._replace(sure=context.sure and launch.sure))]
        if launch.kind in (Starts.SCRIPT, Starts.SCRIPT_OR_JAVASCRIPT):
            scripts = package_in(self._project, folder).scripts
            if launch.name in scripts:
                program = program_named(step.program)
                hook = context._replace(sure=context.sure and bool(program and program.runs_script_hooks))
                main = " ".join([scripts[launch.name], *(word for word in launch.arguments if word != "--")])
                commands = (
                    (scripts.get(f"pre{launch.name}", ""), hook),
                    (main, context),
                    # This runs only after the script has ended, and a server's never does.
                    (scripts.get(f"post{launch.name}", ""), hook._replace(is_direct=False)),
                )
                return [(command, how) for command, how in commands if command]
        if _is_shell_script(launch) and (script := text_of(self._project, inside(folder, launch.name))):
            return [(script, context._replace(is_in_shell_script=True))]
        return []
