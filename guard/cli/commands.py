"""Picks the command, and turns every failure into exit 2 with a masked message.

Start-up is most of a check's time, so a command is imported only once it is named, and imports
pydantic, protobuf and gRPC only where it uses them.
"""

import atexit
import gc
import os
import sys
from argparse import SUPPRESS, Action, ArgumentParser, HelpFormatter
from collections.abc import Collection, Sequence
from contextlib import nullcontext, suppress
from contextvars import copy_context
from importlib import import_module
from itertools import takewhile
from typing import Any, NoReturn

from ..model.errors import GuardError, InputError
from ..model.version import VERSION
from ..session.failures import explain, hide_own_keys
from ..sources.progress import running_clock
from ..text.words import closest
from .flags import ExactParser, named_in, options_of
from .output import asked_in, print_error, withdraw_earlier_report, write

# Each command has its module, which defines `add_<command>` and `run_<command>`, and a summary.
COMMANDS = {
    "check": ("preflight", "judge a Change, here or on a server"),
    "verify": ("preflight", "check, and hold the Change to the patch contract"),
    "init": ("editors", "add the guard's tools and hooks to an editor's settings"),
    "mcp": ("task", "serve change control to an agent, as MCP tools over stdio"),
    "hook": ("hook", "answer an editor's event, read from standard input"),
    "start": ("task", "declare a change, and learn what depends on its files"),
    "finish": ("task", "verify the files on disk, check a summary, and clear the intent"),
    "blast": ("planning", "say what a change to some files would reach"),
    "budget": ("planning", "say how much room the next Change has"),
    "intent": ("intent", "declare what you are about to change, and see who else is"),
    "receipt": ("receipts", "show what one verdict was"),
    "claims": ("receipts", "hold a summary against a receipt"),
    "memory": ("memory", "keep and find notes on an App's files, and learn from past verdicts"),
    "baseline": ("repository", "print waivers for the keys that are in the App already"),
    "operations": ("repository", "print a branch as the operations of one Change"),
    "serve": ("serving", "answer Check calls over gRPC"),
    "health": ("serving", "ask a server whether it is serving"),
    "rules": ("rules", "list the rules in force, or explain one code"),
    "policy": ("policy", "test a policy against cases, or show what is in force for an App"),
    "schema": ("schema", "print the JSON Schema of basemodo.toml or guard.toml"),
    "completion": ("completion", "print the script that completes commands in bash, zsh or fish"),
}
COULD_NOT_JUDGE = 2
INTERRUPTED = 130
# The hook does so too, but only its event says where the App is.
_SEARCH_FOR_KEYS = ("check", "verify", "blast", "budget", "baseline", "start", "finish")
# These run until they are stopped, or answer a program, so they show no progress.
_UNWATCHED = ("serve", "mcp", "hook")
_M_ARENA_MAX = -8
# These run all day, and taking the interpreter apart would add 10 to 20 ms to each.
_END_AT_ONCE = ("check", "hook", "verify", "start", "finish")
# The exit status, once the command has one.
_ending: list[int] = []


class _AnsweredError(Exception):
    """--help or --version was answered. Not SystemExit, which a plugin could raise to pass for a yes."""


class _Parser(ExactParser):
    _words: Sequence[str] = ()

    def error(self, message: str, meant: str | None = None) -> NoReturn:
        meant = meant or self._flag_meant()
        hint = f"Did you mean `{meant}`? " if meant else ""
        raise InputError(f"{self.prog}: {message}.", f"{hint}See `{self.prog} --help`.")

    def _flag_meant(self) -> str | None:
        """The flag that is most like the first unknown one, since that may be the cause of any error."""
        # The flags after a command's name are that command's.
        own = takewhile(lambda word: word.startswith("-"), self._words) if self._subparsers else self._words
        known = {flag.lstrip("-"): flag for flag in self._option_string_actions}
        typed = (word.partition("=")[0] for word in own if word.startswith("-"))
        unknown = next((flag for flag in typed if flag not in known.values() and flag.strip("-")), "")
        return known.get(closest(unknown.lstrip("-"), known, likeness=0.7) or "")

    def _check_value(self, action: Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            name = action.option_strings[0] if action.option_strings else action.metavar or action.dest
            meant = closest(str(value), action.choices)
            choices = "" if meant else f": choose from {', '.join(action.choices)}"
            self.error(f"{name} cannot be {value!r}{choices}", meant)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """The innermost command refuses a stray word, so that the fix names the help that lists its flags."""
        self._words = args
        parsed, stray = super().parse_known_args(args, namespace)
        if stray:
            self.error(f"unrecognized arguments: {' '.join(stray)}")
        return parsed, stray

    def print_help(self, file: object = None) -> None:
        self.formatter_class = HelpFormatter  # It fits the terminal.
        # The groups below list every flag, so the usage line names only what must be given.
        needed = [action for action in self._actions if action.required or not action.option_strings]
        usage = self._get_formatter()
        usage.add_usage(None, needed, [], prefix="")
        self.usage = (
            usage.format_help().strip().replace(self.prog, f"{self.prog} [options]", 1).replace("%", "%%")
        )
        write(sys.stdout, self.format_help())
        raise _AnsweredError


class _Version(Action):
    def __call__(self, *_: object, **__: object) -> None:
        write(sys.stdout, f"guard {VERSION}\n")
        raise _AnsweredError


def run_command(argv: Sequence[str] | None) -> int:
    # In a context of its own, since a policy's kinds of key stay in force until that ends.
    status = copy_context().run(_main, argv)
    _ending[:] = [status]
    return status


def _main(argv: Sequence[str] | None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # An editor reads a hook's exit 2 as "block", so a wrong flag would keep its agent from ever stopping.
    status = 1 if words[:1] == ["hook"] else COULD_NOT_JUDGE
    try:
        if argv is None:
            _tune_process(words)
        return _run(words)
    except KeyboardInterrupt:
        status, failure = INTERRUPTED, GuardError("Interrupted.", "Nothing was judged. Run it again.")
    except (Exception, SystemExit) as error:
        hide_own_keys(options_of(named_in(words, "policy", "tree")))
        failure = explain(error)
    with suppress(OSError):
        # From the words, since a usage error leaves no parsed arguments.
        print_error(failure, asked_in(words))
    return status


def _run(words: list[str]) -> int:
    try:
        arguments = new_parser(words[:1]).parse_args(words)
    except _AnsweredError:
        return 0
    withdraw_earlier_report(words, arguments)
    with nullcontext() if words[0] in _UNWATCHED else running_clock():
        status: int = arguments.run(arguments)
    return status


def new_parser(named: Collection[str]) -> ArgumentParser:
    """A parser of the `named` commands and their flags. If none is a command, it lists them all."""
    parser = _Parser(
        prog="guard",
        description="Judges a Basemodo Change before it lands, and says how to mend a refusal.",
        epilog="Exit status: 0 allowed, 1 refused, 2 could not judge.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, default=SUPPRESS, help="show the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in [name for name in COMMANDS if name in named] or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name][1])
        if name in named:
            add_command(name, command)
    return parser


def add_command(name: str, parser: ArgumentParser) -> None:
    """Gives a parser the flags of one command, and the function that runs it."""
    module = import_module(f".{COMMANDS[name][0]}", __package__)
    run = getattr(module, f"run_{name}")
    parser.description = run.__doc__
    parser.set_defaults(run=run)
    getattr(module, f"add_{name}")(parser)


def _tune_process(words: list[str]) -> None:
    """Tunes the process to its command, since a check spends most of its life starting and ending."""
    # Or pydantic reads the metadata of every installed package, in search of plugins that we do not want.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    command = words[0] if words else ""
    if command == "serve":
        _share_freed_memory()
        return
    if command == "mcp":
        return
    # What is left at the end needs no collecting.
    atexit.register(_end_at_once if command in _END_AT_ONCE else gc.freeze)
    if command in _SEARCH_FOR_KEYS:
        from .patterns import prepare_patterns

        prepare_patterns(named_in(words, "tree").tree or ".")


def _end_at_once() -> None:
    """Runs once the threads have ended, and after the exit handlers that the command has added."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    if _ending:
        os._exit(_ending[0])


def _share_freed_memory() -> None:
    """Makes threads share one heap, or each would keep as much as its largest request took."""
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
