"""Checks the types in a request, which a caller of the library can get wrong.

To Python the text "false" is true, so a flag of the wrong type would count as consent.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from operator import attrgetter
from types import NoneType
from typing import Any

from ..model.change import Change, Operation
from ..model.errors import RequestError
from ..model.request import (
    Actor,
    App,
    ApprovalState,
    Billing,
    ChargeApproval,
    Deploy,
    DeployState,
    History,
    LatestChanges,
    Plan,
    Request,
    Role,
    Secrets,
)
from ..model.tree import File, Tree

_FLAG = (bool, NoneType)
_TEXT = (str, NoneType)
_COUNT = (int, NoneType)
# The concrete types come first, since `isinstance` is slow to ask an abstract one.
_SEQUENCE = (tuple, list, Sequence)


class _Fields:
    """The types that each field of one class may have. An error asks for the first."""

    def __init__(self, owner: type, **types: tuple[type, ...]) -> None:
        self._owner = owner
        self._names, self._types = tuple(types), tuple(types.values())
        self._values = attrgetter(*types)

    def require(self, value: object, where: str, index: int | None = None) -> None:
        if isinstance(value, self._owner) and all(map(isinstance, self._values(value), self._types)):
            return
        where = where if index is None else f"{where} {index}"
        if not isinstance(value, self._owner):
            raise _wrong_type(f"The value for {where}", value, self._owner)
        for name, field, types in zip(self._names, self._values(value), self._types, strict=True):
            if not isinstance(field, types):
                raise _wrong_type(f"The `{name}` of {where}", field, types[0])


_REQUEST = _Fields(
    Request,
    change=(Change, str),
    base_tree=(dict, Tree, Mapping),
    live_manifest=(str,),
    now=(datetime, NoneType),
    preflight=_FLAG,
    push=_FLAG,
    audit=_FLAG,
    return_content=_FLAG,
    latest_changes=(LatestChanges, NoneType),
    history=(History, NoneType),
)
_HISTORY = _Fields(
    History, messages=(dict, Mapping), files=(dict, Mapping), replaced=(dict, Mapping), merged=_SEQUENCE
)
_LATEST = _Fields(LatestChanges, files=(dict, Mapping), deleted=_SEQUENCE)
_CHANGE = _Fields(
    Change, operations=_SEQUENCE, description=(str,), base=_TEXT, approval=_TEXT, allow_public=_FLAG
)
_OPERATION = _Fields(
    Operation,
    op=_TEXT,
    path=(str,),
    content=_TEXT,
    base64=_TEXT,
    executable=_FLAG,
    passage=_TEXT,
    replacement=_TEXT,
)
_FILE = _Fields(File, data=(bytes, bytearray, NoneType), executable=_FLAG, symlink=_FLAG)
_ACTOR = _Fields(Actor, id=_TEXT, role=_TEXT, agent=_FLAG)
_APP = _Fields(
    App,
    id=_TEXT,
    name=_TEXT,
    github_repository=_TEXT,
    deploys=_SEQUENCE,
    recent_changes=(tuple, list, Collection),
    secrets=(Secrets, NoneType),
    workspace=_TEXT,
)
_DEPLOY = _Fields(Deploy, id=(str,), state=(str,))
_BILLING = _Fields(Billing, plan=_TEXT, other_always_on_apps=_COUNT, paid_always_on_apps=_COUNT)
_APPROVAL = _Fields(ChargeApproval, id=(str,), app_id=(str,), state=(str,), expires_at=(datetime,), url=_TEXT)
_MEMBERS: dict[type[StrEnum], set[Any]] = {
    kind: {None, *kind} for kind in (Role, Plan, DeployState, ApprovalState)
}


def validate(request: Request) -> None:
    """Raises a RequestError that names the first field of a wrong type. A member's name may stand for it."""
    _REQUEST.require(request, "the request")
    _ACTOR.require(request.actor, "actor")
    _require_member(request.actor.role, Role, "actor.role")
    _validate_app(request.app)
    if request.latest_changes is not None:
        _validate_latest(request.latest_changes)
    if request.history is not None:
        _validate_history(request.history)
    if not isinstance(request.change, str):
        _CHANGE.require(request.change, "change")
        for index, operation in enumerate(request.change.operations):
            _OPERATION.require(operation, "operation", index)


def validate_files(base: Mapping[str, File], change: Change) -> None:
    """Checks only the files that the Change names, since a base may have very many."""
    for operation in change.operations:
        if operation.path in base:
            _FILE.require(base[operation.path], "a file of base_tree")


def _validate_history(history: History) -> None:
    _HISTORY.require(history, "history")
    texts = [
        *history.messages,
        *history.messages.values(),
        *history.files,
        *history.replaced,
        *history.merged,
    ]
    _require_texts(texts, "history")
    # A Tree makes its own files, and may have to read them first.
    for files in (history.files, history.replaced):
        for file in () if isinstance(files, Tree) else files.values():
            _FILE.require(file, "a file of history")


def _validate_latest(latest: LatestChanges) -> None:
    _LATEST.require(latest, "latest_changes")
    _require_texts(latest.deleted, "latest_changes.deleted")
    _require_texts(latest.files, "latest_changes.files")
    for file in latest.files.values():
        _FILE.require(file, "a file of latest_changes")


def _validate_app(app: App) -> None:
    _APP.require(app, "app")
    for index, deploy in enumerate(app.deploys):
        _DEPLOY.require(deploy, "Deploy", index)
        _require_member(deploy.state, DeployState, "A state in app.deploys")
    for moment in app.recent_changes:
        if not isinstance(moment, datetime):
            raise _wrong_type("An entry of app.recent_changes", moment, datetime)
    if app.secrets is not None:
        _require_texts(app.secrets.names, "app.secrets.names")
    billing = app.billing
    _BILLING.require(billing, "app.billing")
    _require_member(billing.plan, Plan, "app.billing.plan")
    for count in (billing.other_always_on_apps, billing.paid_always_on_apps):
        if isinstance(count, bool) or (count or 0) < 0:
            raise RequestError(
                f"app.billing counts {count} Always On Apps.", "Give a whole number, 0 or more."
            )
    if billing.approval is not None:
        _APPROVAL.require(billing.approval, "app.billing.approval")
        _require_member(billing.approval.state, ApprovalState, "app.billing.approval.state")


def _require_texts(values: object, where: str) -> None:
    if isinstance(values, str) or not isinstance(values, Collection):
        raise _wrong_type(f"The value for {where}", values, tuple)
    for value in values:
        if not isinstance(value, str):
            raise _wrong_type(f"An entry of {where}", value, str)


def _require_member(value: str | None, kind: type[StrEnum], where: str) -> None:
    if value not in _MEMBERS[kind]:
        raise RequestError(f"{where} is no {kind.__name__}.", f"Give one of {', '.join(kind)}.")


def _wrong_type(what: str, value: Any, wanted: type) -> RequestError:
    fix = "Give True or False." if wanted is bool else f"Give a value of type {wanted.__name__}."
    if isinstance(value, bytes):
        fix += " A file's bytes go in an operation's `base64`, or in a guard.File."
    return RequestError(f"{what} is of type {type(value).__name__}.", fix)


def require_types(base: Tree) -> None:
    """Checks the type of every file of the base. That is slow, so it is done only after a crash."""
    for file in base.values():
        if not isinstance(file, File) or isinstance(file.data, str):
            raise RequestError("A value of base_tree is not a File of bytes.", "Give guard.File(data=BYTES).")
