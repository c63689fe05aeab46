"""Puts a policy's own kinds of key in force where a command has not loaded that policy to judge by."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from ..sources.case import POLICY
from ..sources.layout import app_folder


def hide_own_keys(arguments: Namespace) -> None:
    """Masks the kinds of --policy, or else of the App's guard.toml, for the rest of the command.

    It loads no plugin, and reads no pipe, which gives its policy only once.
    """
    # This also runs on the way to showing an error, which a policy that does not load must not replace.
    with suppress(Exception):
        folder = Path(arguments.tree) if arguments.tree else app_folder(Path.cwd())
        path = Path(arguments.policy or folder / POLICY)
        if (path.is_file() or path.is_dir()) and (arguments.policy or not path.is_symlink()):
            from ..control.own_keys import PolicyKeys
            from ..engine.policy import Policy, load_around_mistakes
            from ..keys.mask import put_in_force

            put_in_force(PolicyKeys(load_around_mistakes(path, Policy())).of_every_app())
