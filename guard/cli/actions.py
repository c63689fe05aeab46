"""Builds the actions of a command. An action is one method of change control, and its flags are arguments."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, Literal

from ..session.session import Session
from ..session.sharing import Asker
from . import flags
from .flags import options_of

Add = Callable[..., None]
# When an action reads the App's folder: always, where the folder is known to be the App's, or with --tree.
TreeUse = Literal["needed", "optional", "if named"]
# `clear` is not among these, so that a person can end an intent whose worktree is gone.
_OF_ONE_WORKTREE = ("widen", "renew", "promote", "recover", "reset")


class Actions:
    """The actions of one command, such as `guard intent`. Each one's help ends with the command's epilog."""

    def __init__(self, parser: ArgumentParser) -> None:
        self._epilog = parser.epilog
        self._actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(self, name: str, summary: str, *, tree: TreeUse | None = None) -> Add:
        """Adds an action, and gives its `add_argument`. Unless `passed=False`, a `dest` names an argument."""
        parser = self._actions.add_parser(name, help=summary, description=summary, epilog=self._epilog)
        passed_on: list[str] = []
        parser.set_defaults(method=name.replace("-", "_"), passed_on=passed_on, tree_use=tree)
        flags.add_store_arguments(parser)
        flags.add_control_arguments(parser)

        def add(*names: str, passed: bool = True, **settings: Any) -> None:
            argument = parser.add_argument(*names, **settings)
            if passed:
                passed_on.append(argument.dest)

        return add


def call_action(part: str, arguments: Namespace, **extra: object) -> Any:
    """Calls the action's method on a Control's `part`. A flag that was left out leaves the default."""
    session = Session(options_of(arguments))
    given = {name: value for name in arguments.passed_on if (value := getattr(arguments, name)) is not None}
    folder = session.read_tree() if _reads_tree(arguments.tree_use, session) else None
    if folder:
        given["tree"] = folder.base
    with session.control(folder.policy if folder else None, create_store=True) as opened:
        if part == "intents" and arguments.method in _OF_ONE_WORKTREE:
            asker = Asker(opened, session.app_id, session.actor())
            return asker.manage(session.tree, arguments.method, given.pop("intent_id"), given)
        method = getattr(getattr(opened, part), arguments.method)
        return method(session.app_id, session.actor(), **given, **extra)


def _reads_tree(use: TreeUse | None, session: Session) -> bool:
    if session.options.tree is not None:
        return use is not None
    if use == "optional":
        # Beside the default store, the current folder is the App's. With another store it may be any.
        return session.has_default_store
    return use == "needed"
