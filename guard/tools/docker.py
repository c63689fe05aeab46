"""Reads from a Dockerfile what its image starts, and whether it holds just the App's files and packages.

See https://docs.docker.com/reference/dockerfile/.
"""

import json
import re
import shlex
from typing import NamedTuple

from ..model.lazy import lazy_regex
from ..project.project import Project, once
from ..project.shell import simple_commands
from ..text.encoding import OPTIONAL_BOM, decoded
from .manager import Manager
from .managers import MANAGERS
from .runners import MOVES_FILES

# A backslash joins a line to the next one that is no comment.
_JOINT = r"\\[ \t]*+\r?\n(?:[ \t]*+#.*+\n)*+"
_WORDS = "FROM|RUN|COPY|ADD|CMD|ENTRYPOINT|WORKDIR|HEALTHCHECK|ENV|ARG|LABEL|ONBUILD|SHELL"
_INSTRUCTION = lazy_regex(
    rf"(?im)^{OPTIONAL_BOM.decode()}[ \t]*+({_WORDS})(?=[\s\\])((?:{_JOINT}|.)*+)".encode()
)
_FLAGS = lazy_regex(r"\A(?:--\S++\s++)*+")
# These images bring no package that an App could import.
_BARE_IMAGE = lazy_regex(
    r"(?:docker\.io/)?(?:library/)?(?:node|python|oven/bun|nginx|caddy|alpine)(?:[:@].*)?"
)
# Each matches a command, less its flags, that installs from the list at the root.
_FROM_LIST = lazy_regex(
    r"(npm|pnpm|yarn|bun) (?:ci|i|install)|(yarn)|(uv) sync"
    r"|(?:python3? )?(pip)3? install (?:\./)?requirements\.txt"
)
# These install only tools, which an App does not import.
_ONLY_TOOLS = lazy_regex(
    r"(?:python3? )?pip3? install(?: (?:pip|setuptools|wheel|uv|gunicorn))++"
    r"|npm (?:i|install)(?: (?:npm|pnpm|yarn|bun|serve|pm2)(?:@\S++)?)++"
    r"|(?:apt|apt-get|apk) (?!.*\b(?:python3?|py3|node)-).*|(?:corepack|npx playwright) .*"
)
_MAY_INSTALL = lazy_regex(r"\b(?:install|add|i|link|sync|make|ln|mv|cp|tar|unzip|clone)\b|\.sh\b")
_LOOKS_ELSEWHERE = lazy_regex(r"PYTHONPATH|NODE_PATH|<<|^ADD |^(?:CMD|ENTRYPOINT).*install")
_RUNS_BUILD = lazy_regex(r"\b(?:npm|pnpm|yarn|bun)(?: run)? build(?![\w:-])")


class Instruction(NamedTuple):
    """One instruction: its `word` in capitals, and the `rest` of it on one line."""

    word: str
    rest: str
    offset: int


def start_command(project: Project) -> Instruction | None:
    """The last stage's ENTRYPOINT and CMD as one instruction, whose `rest` is a shell command."""
    last: dict[str, Instruction] = {}
    for instruction in _instructions(project):
        if instruction.word == "FROM":
            last.clear()
        elif instruction.rest:
            last[instruction.word] = instruction
    if not (parts := [last[word] for word in ("ENTRYPOINT", "CMD") if word in last]):
        return None
    commands = [_as_shell(part.rest) for part in parts]
    # An entry script ends by running the CMD that it is given.
    joint = " && " if commands[0].endswith(".sh") else " "
    return parts[-1]._replace(rest=joint.join(commands))


def copies_tree(project: Project) -> bool:
    """Whether paths in the image are those of the App: one stage, one folder, and all of it copied there."""
    found = [(each.word, each.rest.split()) for each in _instructions(project)]
    words = [word for word, _ in found]
    here = [".", *("".join(rest).rstrip("/") for word, rest in found if word == "WORKDIR")]
    copies = [[part.rstrip("/") for part in rest[-2:]] for word, rest in found if word == "COPY"]
    whole = any(copy == [".", folder] for copy in copies for folder in here[:2])
    rearranged = re.search(MOVES_FILES, project.script("Dockerfile"))
    return whole and not rearranged and words.count("FROM") == 1 and words.count("WORKDIR") <= 1


def plain_installer(project: Project) -> Manager | None:
    """The manager with which the Dockerfile installs the App's list. None if it may install anything else."""
    instructions = _instructions(project)
    if any(_LOOKS_ELSEWHERE.search(f"{each.word} {each.rest}") for each in instructions):
        return None
    stages: set[str] = set()
    sources: set[str] = set()
    commands: list[str] = []
    for word, written, _ in instructions:
        rest = _FLAGS.sub("", written)
        words = rest.split() or [""]
        if word == "FROM":
            if words[0] not in stages and not _BARE_IMAGE.fullmatch(words[0]):
                return None
            stages.add(words[-1])
        elif word == "COPY":
            sources.update(words[:-1])
        elif word == "RUN":
            if (found := simple_commands(rest)) is None:
                return None
            commands += (" ".join(each for each in command if not each.startswith("-")) for command in found)
    return _only_manager(commands) if sources & {".", "./"} else None


def _only_manager(commands: list[str]) -> Manager | None:
    """The one manager that installs from the list, unless a command may install anything else."""
    managers: set[str] = set()
    for command in commands:
        if install := _FROM_LIST.fullmatch(command):
            managers.update(filter(None, install.groups()))
        elif _MAY_INSTALL.search(command) and not _ONLY_TOOLS.fullmatch(command):
            return None
    return MANAGERS[managers.pop()] if len(managers) == 1 else None


def runs_build_script(project: Project) -> bool:
    return any(_RUNS_BUILD.search(each.rest) for each in _instructions(project))


@once
def _instructions(project: Project) -> list[Instruction]:
    return [
        Instruction(found[1].decode().upper(), re.sub(_JOINT, " ", decoded(found[2])).strip(), found.start(1))
        for found in _INSTRUCTION.finditer(project.script("Dockerfile"))
    ]


def _as_shell(arguments: str) -> str:
    """Turns the arguments of a CMD or an ENTRYPOINT, in either form, into a shell command."""
    try:
        words = json.loads(arguments)
    except (ValueError, RecursionError):
        return arguments
    return shlex.join(map(str, words)) if isinstance(words, list) else arguments
