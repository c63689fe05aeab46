"""Works out from the table of programs what a simple command starts. It reads none of the App's files."""

import posixpath
import re
from collections.abc import Sequence

from ..project.shell import first_operand, flag_value, flags_in
from ..syntax.work import RESOLUTION, blocks, spend
from .framework import FOLDER_FLAGS, UNKNOWN, Launch, Program, Starts
from .managers import NODE_MANAGERS, PYTHON_MANAGERS
from .runtimes import ELSEWHERE, STARTABLE, VALUED
from .table import FRAMEWORKS, PROGRAMS, PYTHON_FRAMEWORKS

_ASSIGNMENT = re.compile(r"\w+=")
# These start nothing, and write no file.
_IDLE = {"echo", "sleep", "set", "export", "true", "wait", "exit", "trap", "printf"}
# Each of these runs the rest of its words as a command.
_WRAPPERS = {
    *("exec", "env", "time", "nohup", "tini", "dumb-init"),
    *("cross-env", "dotenv", "npx", "bunx", "pnpx", "ddtrace-run"),
}
# So do these, after the word `run` or `exec`.
_ENVIRONMENTS = {"pipenv", "pdm", *(each.name for each in PYTHON_MANAGERS if each.lock_files)}
_MANAGERS = {each.name for each in NODE_MANAGERS} - {"bun"}  # `bun exec` runs a shell script.

_PROGRAMS = {name: program for program in PROGRAMS for name in program.names}
_FRAMEWORK_OF = {name: each for each in FRAMEWORKS for program in each.programs for name in program.names}


def program_named(name: str) -> Program | None:
    """The program that a command's first word names, perhaps with a version as in `python3.13`."""
    return _PROGRAMS.get("python" if re.fullmatch(r"python[\d.]*", name) else name)


def unwrap(words: Sequence[str]) -> tuple[Sequence[str], str | None]:
    """Takes the assignments and wrappers off a simple command, and gives the folder that they change to.

    The folder is None if a wrapper runs the command in a workspace package.
    """
    folder = ""
    while words:
        spend(RESOLUTION, 1 + blocks(len(words)))
        name, rest = posixpath.basename(words[0]), words[1:]
        if _ASSIGNMENT.match(words[0]):
            words = rest
        elif name in _WRAPPERS or name in _ENVIRONMENTS or (name in _MANAGERS and "exec" in rest[:1]):
            if name not in _WRAPPERS and rest and rest[0] in ("run", "exec"):
                rest = rest[1:]
            start = first_operand(rest, VALUED | {"-e"})
            if ELSEWHERE & flags_in(rest[:start]):
                return words, None
            folder, words = flag_value(rest[:start], FOLDER_FLAGS) or folder, rest[start:]
        else:
            break
    return words, folder


def launches(words: Sequence[str]) -> list[Launch]:
    """Says what a simple command without wrappers starts."""
    name, arguments = posixpath.basename(words[0]), words[1:]
    if name in _IDLE:
        return []
    program = program_named(name)
    found = program.launches(name, arguments) if program else []
    if program and program.runs_as_main:
        return _with_framework(found[0])
    if found:
        return found
    if name in _FRAMEWORK_OF:
        return [Launch(Starts.FRAMEWORK, _FRAMEWORK_OF[name].entries)]
    return [Launch(Starts.FILE, words[0], sure=words[0].endswith(STARTABLE)) if "/" in words[0] else UNKNOWN]


def _with_framework(launch: Launch) -> list[Launch]:
    """What Python runs may be a framework's program, as in `python -m flask`, or a framework's script."""
    if launch.kind is Starts.MAIN and _FRAMEWORK_OF.get(launch.name) in PYTHON_FRAMEWORKS:
        return launches([launch.name, *launch.arguments])
    owners = (each for each in PYTHON_FRAMEWORKS if each.script and launch.name.endswith(each.script))
    return [
        launch,
        *(Launch(Starts.FRAMEWORK, each.entries, posixpath.dirname(launch.name)) for each in owners),
    ]
