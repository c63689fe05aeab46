"""The command lines of Node, and of the programs that stand in for it and take flags as it does."""

import re
from collections.abc import Collection, Sequence
from functools import partial

from ..project.shell import Step, first_operand, flag_value, flags_in
from ..syntax.javascript.language import NODE_SUFFIXES
from . import bun, node, tsx
from .bun_tests import build_with_tests
from .framework import FOLDER_FLAGS, UNKNOWN, Launch, Program, Starts

# A word with one of these endings is surely a file to start.
STARTABLE = (*NODE_SUFFIXES, ".py", ".sh")
# With one of these flags, the command runs in a package of the workspace.
ELSEWHERE = {"--workspace", "--workspaces", "--filter", "-F", "--recursive", "--project", "--package"}

_INLINE = {"-e", "--eval", "-p", "--print", "--test", "-x", "--exec"}
_PRELOAD = {"-r", "--require", "--import", "--preload", "--loader", "--experimental-loader"}
_SETTINGS = {
    "--env-file",
    "--tsconfig",
    "-P",
    "--config",
    "--conditions",
    "--title",
    "--ext",
    "--with",
    "--port",
}
# The flags that surely take a value, and those that surely take none.
VALUED = _PRELOAD | FOLDER_FLAGS | _SETTINGS
_SWITCHES = {"-s", "--silent", "--watch", "--hot", "-A", "--enable-source-maps", "--no-warnings", "--inspect"}
_HOOKS = r"-r|--(?:require|import|loader|experimental-(?:loader|specifier|default|transform)).*"


def _launches(
    _: str,
    arguments: Sequence[str],
    kind: Starts = Starts.JAVASCRIPT,
    verbs: Collection[str] = (),
    valued: Collection[str] = ("-C", "-c"),
    has_subcommands: bool = False,
) -> list[Launch]:
    """Says what the program preloads and starts. It may have one of the `verbs` before the file."""
    words = [word for word in arguments if word not in verbs]
    start = first_operand(words, {*VALUED, *valued})
    options = words[:start]
    if start == len(words) or flags_in(options) & (_INLINE | ELSEWHERE):
        return [UNKNOWN]
    name, folder, preload = words[start], flag_value(options, FOLDER_FLAGS), flag_value(options, _PRELOAD)
    last = options[-1] if options else ""
    may_be_value = last.startswith("-") and "=" not in last and last not in _SWITCHES
    sure = name.endswith(STARTABLE) or not (may_be_value or has_subcommands)
    main = Launch(Starts.SCRIPT if "--run" in options else kind, name, folder, sure, words[start + 1 :])
    return [Launch(Starts.JAVASCRIPT, preload, folder), main] if preload.startswith("./") else [main]


def _of_bun(name: str, arguments: Sequence[str]) -> list[Launch]:
    """Without `run`, a command of Bun's own comes before a script of the same name."""
    words = arguments[first_operand(arguments, VALUED) :]
    if words and words[0] in bun.COMMANDS:
        return [UNKNOWN]
    return _launches(name, arguments, Starts.SCRIPT_OR_JAVASCRIPT, verbs=("run",), has_subcommands=True)


def _is_hooked(step: Step) -> bool:
    """With a hook, Node may resolve and read files in ways of its own."""
    return any(re.fullmatch(_HOOKS, word) for word in step.words) or "NODE_OPTIONS" in " ".join(step.setup)


RUNTIMES = (
    # https://nodejs.org/api/cli.html
    Program(("node", "nodejs"), _launches, node.LOADER, _is_hooked),
    # It hands TypeScript to ts-node: https://github.com/remy/nodemon#default-executables
    Program(
        ("nodemon",),
        partial(_launches, valued=("--watch", "-w", "--ignore", "-i")),
        node.LOADER,
        _is_hooked,
        typescript_loader=tsx.LOADER,
    ),
    # https://tsx.is/watch-mode
    Program(("tsx",), partial(_launches, verbs=("watch",)), tsx.LOADER),
    # https://typestrong.org/ts-node/docs/usage
    Program(("ts-node",), _launches, tsx.LOADER),
    Program(("ts-node-esm", "vite-node"), _launches),
    # https://bun.com/docs/runtime
    Program(("bun",), _of_bun, bun.LOADER, builds=build_with_tests),
    # https://docs.deno.com/runtime/reference/cli/
    Program(("deno",), partial(_launches, verbs=("run", "serve"), has_subcommands=True)),
)
