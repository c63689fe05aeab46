"""What the commands of change control share: where they run, the tree that they read, and how they print."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

from ..control.access import may_change
from ..model.errors import GuardError, InputError
from ..model.page import MAX_LIMIT
from ..model.plain import plain
from ..model.request import Actor, App, Role
from ..model.verdict import Strictness
from ..reports import json, outline
from ..session import cases as inputs
from ..session import judging
from ..session.store import store_of
from ..sources.case import OwnPolicy
from ..sources.difference import Difference
from . import identity, remote
from .flags import one_of
from .own_keys import hide_own_keys
from .streams import style_of, write

if TYPE_CHECKING:
    from ..control.protocol import ControlCalls


def add_arguments(parser: ArgumentParser) -> None:
    judging.add_arguments(parser)
    add_json_argument(parser)


def add_json_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_const", dest="format", const="json", help="print JSON")


def add_store_arguments(parser: ArgumentParser, app_and_tree: bool = True) -> None:
    """Without `app_and_tree`, for a command that has those two flags already."""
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


def actor_of(arguments: Namespace, known: Actor | None = None, *, is_needed: bool = True) -> Actor:
    """From the flags, and from what the facts or the request say. If it `is_needed`, the id has a default."""
    known, role = known or Actor(), Role(arguments.role.upper()) if arguments.role else None
    if (known.id and arguments.actor not in (None, known.id)) or (
        known.role and role not in (None, known.role)
    ):
        raise InputError("--actor or --role contradicts the facts' `actor`.", "Leave the flag out.")
    named = known.id or arguments.actor or (identity.actor_id_of(arguments) if is_needed else "")
    return Actor(named, known.role or role, known.agent)


def who_asks(
    control: "ControlCalls", arguments: Namespace, app: App, known: Actor | None = None
) -> tuple[Actor, str]:
    """The actor and their intent, for a call that uses a store only if there is one."""
    is_local = arguments.server is None
    has_store = store_of(arguments, create=False) is not None if is_local else bool(app.id)
    is_whole = getattr(arguments, "request", None) is not None
    actor = actor_of(arguments, known, is_needed=has_store and not is_whole)
    if arguments.intent or is_whole or not has_store or not may_change(actor):
        return actor, arguments.intent
    try:
        listed = control.intents.list(app.id or identity.app_of(arguments), actor, limit=MAX_LIMIT).items
    except GuardError:
        # A server may have no store, or may want a role. If that matters, the call itself says so.
        if is_local:
            raise
        return actor, ""
    own = [each.id for each in listed if each.edit_allowed]
    return actor, own[0] if len(own) == 1 else ""


def add_strictness_argument(parser: ArgumentParser) -> None:
    summary = "how much the contract refuses (default: ci)"
    parser.add_argument("--strictness", **one_of(Strictness), default="ci", help=summary)


def read_tree(arguments: Namespace) -> Difference:
    from ..sources.working import read_base

    return read_base(inputs.tree_of(arguments))


@contextmanager
def opened(
    arguments: Namespace, own_policy: OwnPolicy | None = None, create_store: bool = False
) -> Iterator["ControlCalls"]:
    """In this process, or on --server. Unless `create_store`, the default store must exist to be used."""
    from ..control.facade import Control

    judging.require_one_judge(arguments)
    model = _embedding_model(arguments)
    store = store_of(arguments, create_store)
    # A plugin's stray print must not end up in the answer.
    with redirect_stdout(sys.stderr), _with_runnable_hints(arguments):
        if arguments.server is None:
            guard = judging.local_guard(arguments, own_policy)
            if own_policy is None and arguments.policy is None:
                hide_own_keys(arguments)
            has_default = store and arguments.app is None and getattr(arguments, "request", None) is None
            store_app = identity.app_of(arguments) if has_default else ""
            with Control(guard, store=store, embedding_model=model, store_app=store_app) as control:
                yield control
        else:
            with remote.connect(arguments) as client:
                yield client.control


@contextmanager
def _with_runnable_hints(arguments: Namespace) -> Iterator[None]:
    try:
        yield
    except GuardError as error:
        error.fix = identity.runnable(error.fix, arguments)
        raise


def _embedding_model(arguments: Namespace) -> str | None:
    named: str | None = getattr(arguments, "embedding_model", None)
    if arguments.server is not None and named is not None:
        fix = "Leave one out, or give it to `guard serve`."
        raise InputError("--embedding-model cannot go with --server: the server has its own model.", fix)
    return named or os.environ.get("GUARD_EMBEDDING_MODEL")


def print_answer(answer: object, arguments: Namespace) -> None:
    document = _document(answer, arguments)
    as_json = arguments.format == "json"
    write(sys.stdout, json.dump(document) if as_json else outline.render(document, style_of(sys.stdout)))


def print_outcome(answer: Any, arguments: Namespace, messages: Mapping[str, str], docs: str) -> int:
    """Gives the exit status. An answer with a `code` is a refusal, which `docs` may name as `{code}`."""
    code = getattr(answer, "code", "")
    if code and arguments.format == "json":
        document, message = _document(answer, arguments), messages.get(code, "It was refused.")
        error = {"code": code, "message": message, "fix": document["next"], "docs": docs.format(code=code)}
        write(sys.stdout, json.dump({**document, "error": error}))
    else:
        print_answer(answer, arguments)
    return 1 if code else 0


def _document(answer: object, arguments: Namespace) -> Any:
    document = plain(answer)
    findings = document.get("findings")
    for finding in findings if isinstance(findings, list) else ():
        finding["fix"] = identity.runnable(finding["fix"], arguments)
    if "next" in document:
        document["next"] = identity.runnable(document["next"], arguments)
    return document
