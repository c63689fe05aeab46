"""Whose records a command reads and writes, when the command line does not say."""

import getpass
import os
import re
import shlex
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from ..model.errors import InputError
from ..session.cases import tree_of
from ..sources.layout import place_of
from ..sources.repository import Repository

_HINT = re.compile(r"`(guard (?:intent|memory|start|finish) [^`]*)`")
_WHOSE = (
    "app",
    "actor",
    "role",
    "tree",
    "store",
    "server",
    "tls_ca",
    "tls_cert",
    "tls_key",
    "tls_name",
    "token_file",
)


def app_of(arguments: Namespace) -> str:
    """The store's App: --app, else GUARD_APP, else the name of the main worktree's folder.

    A folder's name is too weak for a server, which many teams may share. Only --app fills a request's
    `app.id`.
    """
    if (named := arguments.app or os.environ.get("GUARD_APP")) or arguments.server is not None:
        return named or ""
    folder = Path(tree_of(arguments)).resolve()
    place = place_of(folder)
    return place.name if place else folder.name


def actor_id_of(arguments: Namespace) -> str:
    """Who asks: --actor, else GUARD_ACTOR, else git's user, else the login name."""
    if named := arguments.actor or os.environ.get("GUARD_ACTOR"):
        return str(named)
    with suppress(InputError):
        if user := Repository(Path(tree_of(arguments)), os.environ).ask("config", "user.name"):
            return user
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""


def runnable(text: str, arguments: Namespace) -> str:
    """Gives each command that a text suggests the flags that said whose records these are, and where."""
    given = {name: value for name in _WHOSE if (value := getattr(arguments, name, None))}
    # A store's URL may hold a password.
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in given.items() if "://" not in value]
    flags += ["--tls"] * bool(getattr(arguments, "tls", None))
    return _HINT.sub(lambda hint: f"`{hint[1]} {shlex.join(flags)}`", text) if flags else text
