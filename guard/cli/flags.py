"""The flags that several commands share, and the options that they become."""

from argparse import ArgumentParser, HelpFormatter, Namespace
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import partial
from typing import Any

from ..model.request import REHEARSE_SECONDS, App, Billing, Plan, Role
from ..model.verdict import Strictness
from ..session.options import Options

GIT_HELP = "what HEAD changed since its merge base with REF"
TREE_HELP = "the App's folder, which is only read (default: .)"


class ExactParser(ArgumentParser):
    """A parser that takes no flag by its first letters."""

    def __init__(self, **settings: Any) -> None:
        # argparse makes a formatter to check each flag. Without a width, that imports shutil to ask for one.
        super().__init__(allow_abbrev=False, formatter_class=partial(HelpFormatter, width=80), **settings)


def options_of(arguments: Namespace) -> Options:
    """Turns flags into options. A flag that the command lacks, or that was left out, leaves the default."""
    names = {field.name for field in fields(Options)}
    given = {name: value for name, value in vars(arguments).items() if name in names and value is not None}
    if "role" in given:
        given["role"] = Role(given["role"].upper())
    if "strictness" in given:
        given["strictness"] = Strictness(given["strictness"])
    return Options(**given)


def one_of(kind: Iterable[str]) -> dict[str, Any]:
    """The settings of a flag that names one of these, in any letter case."""
    return {"type": str.lower, "choices": [each.lower() for each in kind]}


def named_in(words: list[str], *flags: str) -> Namespace:
    """Finds the values of some flags in a command line, even if the rest of it is wrong."""
    parser = ExactParser(add_help=False)
    for flag in flags:
        parser.add_argument(f"--{flag}", nargs="?")
    return parser.parse_known_args(words)[0]


def add_limit(add: Callable[..., object]) -> None:
    add("--limit", type=int, default=20, metavar="N", help="items of each list (default: 20)")


def add_worktree_argument(add: Callable[..., object]) -> None:
    about = "the files on disk, against HEAD or its merge base with REF"
    add("--worktree", nargs="?", const="HEAD", metavar="REF", help=about)


def add_server_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("on a server").add_argument
    add("--server", metavar="HOST:PORT", help="ask a running `guard serve`; also unix:PATH")
    add(
        "--timeout",
        metavar="SECONDS",
        type=float,
        help="the call's deadline (default: 30, plus a rehearsal's)",
    )
    add("--retries", metavar="N", type=int, help="while it is unavailable, 0 to 4 (default: 0)")
    add("--tls", action="store_true", help="use TLS, and trust the system's roots")
    add("--tls-ca", metavar="FILE", help="use TLS, and trust this CA alone")
    add("--tls-cert", metavar="FILE", help="use TLS, with this client certificate")
    add("--tls-key", metavar="FILE", help="the client certificate's key")
    add("--tls-name", metavar="NAME", help="use TLS, and expect this name in the server's certificate")
    add("--token-file", metavar="FILE", help="holds the bearer token")
    add("--insecure", action="store_true", help="let the token leave this machine without TLS")


def add_judge_arguments(parser: ArgumentParser) -> None:
    """Adds the flags that say who judges: a server, or this process under a policy."""
    add_server_arguments(parser)
    add_policy_argument(parser)


def add_policy_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--policy", metavar="PATH", help="a policy in TOML, or a folder of its layers")


def add_layer_arguments(parser: ArgumentParser) -> None:
    """For a command that has no request to choose the layers of a policy's folder."""
    add = parser.add_argument_group("whose layers, in a policy's folder").add_argument
    add("--app", default="", metavar="ID", help="an App's id")
    add("--workspace", default="", metavar="ID", help="a Workspace's id")
    add("--plan", **one_of(Plan), help="a Plan")


def app_of_layers(arguments: Namespace) -> App:
    plan = Plan(arguments.plan.upper()) if arguments.plan else None
    return App(id=arguments.app, workspace=arguments.workspace, billing=Billing(plan))


def add_control_arguments(parser: ArgumentParser) -> None:
    add_judge_arguments(parser)
    add_json_argument(parser)


def add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_const", dest="format", const="json", help="print JSON")


def add_store_arguments(parser: ArgumentParser, app_and_tree: bool = True) -> None:
    """Without `app_and_tree`, for a command that has those two flags already."""
    parser.set_defaults(uses_store=True)
    add = parser.add_argument_group("whose records, and where").add_argument
    if app_and_tree:
        add("--app", metavar="ID", help="the App's id (default: GUARD_APP, else the main worktree's name)")
        add("--tree", metavar="DIR", help="the App's folder, which has a default store (default: .)")
    add("--actor", metavar="ID", help="who asks (default: GUARD_ACTOR, else git's user or the login name)")
    add("--role", **one_of(Role), help="their role; a server needs it")
    add("--store", metavar="URL", help="a SQLite file, or postgresql://… (also GUARD_STORE)")


def add_intent_arguments(parser: ArgumentParser) -> None:
    """For a command that has --app and --tree, and uses a store if there is one."""
    add_store_arguments(parser, app_and_tree=False)
    parser.add_argument(
        "--intent", default="", metavar="ID", help="the actor's intent (default: their one active one)"
    )


def add_strictness_argument(parser: ArgumentParser) -> None:
    summary = "how much the contract refuses (default: ci)"
    parser.add_argument("--strictness", **one_of(Strictness), default="ci", help=summary)


def add_rehearsal_arguments(parser: ArgumentParser) -> Callable[..., object]:
    """Gives the function that adds a further flag to their group."""
    add = parser.add_argument_group("a rehearsal").add_argument
    add("--rehearse", action="store_true", help="install, build and start the result, and load its pages")
    add("--relock", action="store_true", help="only run the package manager, to mend the lock file")
    about = f"the time for the whole call (default: {REHEARSE_SECONDS})"
    add("--rehearse-seconds", type=float, metavar="N", help=about)
    add("--sandbox", **one_of(("bubblewrap", "none")), help="none is only for an App that you trust")
    return add


def add_agent_arguments(parser: ArgumentParser) -> None:
    """Adds the flags that say where an agent works and as whom, which no model chooses."""
    add_store_arguments(parser)
    add_strictness_argument(parser)
    about = "the Owner agrees to the paths that the files on disk open"
    parser.add_argument("--allow-public", action="store_true", help=about)
    add_judge_arguments(parser)
