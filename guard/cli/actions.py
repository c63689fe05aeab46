"""Builds the actions of a command. An action is one method of change control, and its flags are arguments."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any, Literal

from ..session.store import names_store
from . import control, identity

Add = Callable[..., None]
# When an action reads the App's folder: always, where the folder is known to be the App's, or with --tree.
TreeUse = Literal["needed", "optional", "if named"]


class Actions:
    """The actions of one command, such as `guard intent`. Each one's help ends with the command's epilog."""

    def __init__(self, parser: ArgumentParser) -> None:
        self._epilog = parser.epilog
        self._actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(self, name: str, summary: str, *, tree: TreeUse | None = None) -> Add:
        """Adds an action, and gives its `add_argument`. Unless `passed=False`, a `dest` names an argument."""
        parser = self._actions.add_parser(
            name, help=summary, description=summary, epilog=self._epilog, allow_abbrev=False
        )
        passed_on: list[str] = []
        parser.set_defaults(method=name.replace("-", "_"), passed_on=passed_on, tree_use=tree)
        control.add_store_arguments(parser)
        control.add_arguments(parser)

        def add(*names: str, passed: bool = True, **settings: Any) -> None:
            argument = parser.add_argument(*names, **settings)
            if passed:
                passed_on.append(argument.dest)

        return add


def call_action(part: str, arguments: Namespace, **extra: object) -> Any:
    """Calls the action's method on a Control's `part`. A flag that was left out leaves the default."""
    given = {name: value for name in arguments.passed_on if (value := getattr(arguments, name)) is not None}
    folder = control.read_tree(arguments) if _reads_tree(arguments) else None
    if folder:
        given["tree"] = folder.base
    with control.opened(arguments, folder.policy if folder else None, create_store=True) as opened:
        method = getattr(getattr(opened, part), arguments.method)
        return method(identity.app_of(arguments), control.actor_of(arguments), **given, **extra)


def _reads_tree(arguments: Namespace) -> bool:
    if arguments.tree is not None:
        return arguments.tree_use is not None
    if arguments.tree_use == "optional":
        # Beside the default store, the current folder is the App's. With another store it may be any.
        return arguments.server is None and not names_store(arguments)
    return bool(arguments.tree_use == "needed")
