"""The programs that only run other commands: shells, and runners of package.json's scripts."""

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise

from ..project.shell import first_operand, flag_value, flags_in
from .framework import FOLDER_FLAGS, UNKNOWN, Launch, Program, Starts
from .managers import NODE_MANAGERS
from .runtimes import ELSEWHERE, RUNTIMES

# This runs package.json's `start` script, with the scripts around it.
RUN_START_SCRIPT = "npm start"
# With one of these in a Dockerfile, a command may find files in the image that are not so in the App.
MOVES_FILES = rb"PYTHONPATH|\b(?:mv|cp|ln|curl|wget|tsc|esbuild) "

_FOLDER_FLAGS = FOLDER_FLAGS | {"-C"}
# npm and Bun have records of their own as programs.
_OTHER_MANAGERS = tuple(each.name for each in NODE_MANAGERS if each.name not in ("npm", "bun"))


def _of_shell(_: str, arguments: Sequence[str]) -> list[Launch]:
    start = first_operand(arguments, ("-o", "-eo", "-euo"))
    is_inline = any(re.fullmatch(r"-[a-z]*c", flag) for flag in arguments[:start])
    return [
        Launch(Starts.COMMAND if is_inline else Starts.FILE, name) for name in arguments[start : start + 1]
    ]


def _of_manager(name: str, arguments: Sequence[str]) -> list[Launch]:
    """Says which script npm, pnpm or yarn runs. The last two also run an installed program by its name."""
    words = arguments[first_operand(arguments, _FOLDER_FLAGS) :]
    if words and words[0] in ("run", "run-script"):
        words = words[1 + first_operand(words[1:], FOLDER_FLAGS) :]
    if not words or (ELSEWHERE | {"-w", "-r"}) & flags_in(arguments):
        return [UNKNOWN]
    folder = flag_value(arguments, _FOLDER_FLAGS)
    if name != "npm" and any(words[0] in runtime.names for runtime in RUNTIMES):
        return [Launch(Starts.COMMAND, shlex.join(words), folder)]
    # The flag that names the folder is the manager's own, and is not handed on to the script.
    handed = [
        word
        for before, word in pairwise(words)
        if before not in _FOLDER_FLAGS and word.partition("=")[0] not in _FOLDER_FLAGS
    ]
    return [Launch(Starts.SCRIPT, words[0], folder, arguments=handed)]


def _side_by_side(name: str, arguments: Sequence[str]) -> list[Launch]:
    kind = Starts.COMMAND if name == "concurrently" else Starts.SCRIPT
    operands = (word for word in arguments if not word.startswith("-"))
    return [Launch(kind, re.sub("^npm:", "npm run ", word), sure=False) for word in operands]


RUNNERS = (
    Program(("sh", "bash", "dash", "zsh"), _of_shell),
    # https://docs.npmjs.com/cli/using-npm/scripts#pre--post-scripts
    Program(("npm",), _of_manager, runs_script_hooks=True),
    # Yarn's later versions run no hook: https://yarnpkg.com/advanced/lifecycle-scripts
    Program(_OTHER_MANAGERS, _of_manager),
    # https://github.com/open-cli-tools/concurrently#usage and https://github.com/mysticatea/npm-run-all
    Program(("concurrently", "npm-run-all", "run-p", "run-s"), _side_by_side),
)
