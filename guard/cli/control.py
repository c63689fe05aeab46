"""What the commands of change control share: where they run, the tree that they read, and how they print."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

from ..model.errors import InputError
from ..model.plain import plain
from ..model.request import Actor, Role
from ..model.verdict import Strictness
from ..reports import json, outline
from ..sources.case import OwnPolicy
from ..sources.difference import Difference
from . import inputs, judging, remote
from .flags import one_of
from .store import store_of
from .streams import style_of, write

if TYPE_CHECKING:
    from ..control.facade import Control


def add_arguments(parser: ArgumentParser) -> None:
    judging.add_arguments(parser)
    parser.add_argument("--json", action="store_const", dest="format", const="json", help="print JSON")


def add_store_arguments(parser: ArgumentParser, app_and_tree: bool = True) -> None:
    """Without `app_and_tree`, for a command that has those two flags already."""
    add = parser.add_argument_group("whose records, and where").add_argument
    if app_and_tree:
        add("--app", metavar="ID", help="the App's id")
        add(
            "--tree", metavar="DIR", help="the App's folder, whose .guard/ has the default store (default: .)"
        )
    add("--actor", metavar="ID", help="who asks")
    add("--role", **one_of(Role), help="their role; a server needs it")
    add("--store", metavar="URL", help="a SQLite file, or postgresql://… (also GUARD_STORE)")


def add_intent_arguments(parser: ArgumentParser) -> None:
    """For a command that has --app and --tree, and uses a store if there is one."""
    add_store_arguments(parser, app_and_tree=False)
    parser.add_argument("--intent", default="", metavar="ID", help="the actor's intent")


def actor_of(arguments: Namespace, known: Actor | None = None) -> Actor:
    """From the flags, and from what the facts or the request say."""
    known, role = known or Actor(), Role(arguments.role.upper()) if arguments.role else None
    if (known.id and arguments.actor not in (None, known.id)) or (
        known.role and role not in (None, known.role)
    ):
        raise InputError("--actor or --role contradicts the facts' `actor`.", "Leave the flag out.")
    return Actor(known.id or arguments.actor or "", known.role or role, known.agent)


def add_strictness_argument(parser: ArgumentParser) -> None:
    summary = "how much the contract refuses (default: ci)"
    parser.add_argument("--strictness", **one_of(Strictness), default="ci", help=summary)


def read_tree(arguments: Namespace) -> Difference:
    from ..sources.working import read_base

    return read_base(inputs.tree_of(arguments))


@contextmanager
def opened(
    arguments: Namespace, own_policy: OwnPolicy | None = None, create_store: bool = False
) -> Iterator["Control"]:
    """In this process, or on --server. Unless `create_store`, the default store must exist to be used."""
    from ..control.facade import Control

    judging.require_one_judge(arguments)
    model = _embedding_model(arguments)
    store = store_of(arguments, create_store)
    # A plugin's stray print must not end up in the answer.
    with redirect_stdout(sys.stderr):
        if arguments.server is None:
            guard = judging.local_guard(arguments, own_policy)
            with Control(guard, store=store, embedding_model=model) as control:
                yield control
        else:
            with remote.connect(arguments) as client:
                yield client.control


def _embedding_model(arguments: Namespace) -> str | None:
    named: str | None = getattr(arguments, "embedding_model", None)
    if arguments.server is not None and named is not None:
        fix = "Leave one out, or give it to `guard serve`."
        raise InputError("--embedding-model cannot go with --server: the server has its own model.", fix)
    return named or os.environ.get("GUARD_EMBEDDING_MODEL")


def print_answer(answer: object, arguments: Namespace) -> None:
    document = plain(answer)
    as_json = arguments.format == "json"
    write(sys.stdout, json.dump(document) if as_json else outline.render(document, style_of(sys.stdout)))


def print_outcome(answer: Any, arguments: Namespace, messages: Mapping[str, str], docs: str) -> int:
    """Gives the exit status. An answer with a `code` is a refusal, which `docs` may name as `{code}`."""
    code = getattr(answer, "code", "")
    if code and arguments.format == "json":
        message = messages.get(code, "It was refused.")
        error = {"code": code, "message": message, "fix": answer.next, "docs": docs.format(code=code)}
        write(sys.stdout, json.dump({**plain(answer), "error": error}))
    else:
        print_answer(answer, arguments)
    return 1 if code else 0
