"""A CheckRequest, both ways. What the model cannot hold is refused here; the engine checks the rest."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import TypeVar

from google.protobuf.timestamp_pb2 import Timestamp

from ..model.change import Change, MalformedOperation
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
from ..v1 import guard_pb2 as pb
from .parts import BaseTree, add_files, files_to_proto, operation_from_proto

Member = TypeVar("Member", bound=StrEnum)

_ROLES = {pb.Actor.Role.Value(role): role for role in Role}
_PLANS = {pb.Billing.Plan.Value(plan): plan for plan in Plan}
_DEPLOY_STATES = {pb.Deploy.State.Value(state): state for state in DeployState}
_APPROVAL_STATES = {pb.ChargeApproval.State.Value(state): state for state in ApprovalState}

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# A year short of datetime's end, so that a rule can add an hour to any moment.
_LAST_SECOND = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


def request_from_proto(message: pb.CheckRequest) -> Request:
    """The request, or a RequestError that names the field. Its base tree reads from `message`."""
    return Request(
        change=_change(message),
        base_tree=BaseTree(message.base_tree),
        live_manifest=message.live_manifest,
        app=app_from_proto(message.app),
        actor=actor_from_proto(message.actor),
        now=moment_from_proto(message.now, "now") if message.HasField("now") else None,
        preflight=message.preflight,
        push=message.push,
        audit=message.audit,
        return_content=message.return_content,
        latest_changes=_latest(message.latest_changes) if message.HasField("latest_changes") else None,
        history=_history(message.history) if message.HasField("history") else None,
    )


def _history(message: pb.History) -> History:
    return History(
        messages={each.commit: each.text for each in message.messages},
        files=BaseTree(message.files, "history.files"),
        replaced=BaseTree(message.replaced, "history.replaced"),
        merged=tuple(message.merged),
    )


def _latest(message: pb.LatestChanges) -> LatestChanges:
    return LatestChanges(BaseTree(message.files, "latest_changes.files"), tuple(message.deleted))


def _change(message: pb.CheckRequest) -> Change | str:
    if message.HasField("change_json"):
        return message.change_json
    if not message.HasField("change"):
        raise RequestError("The request has no proposal.", "Send `change` or `change_json`.")
    change = message.change
    operations = tuple(map(operation_from_proto, change.operations))
    return Change(operations, change.description, change.base, change.approval, change.allow_public)


def app_from_proto(app: pb.App) -> App:
    return App(
        id=app.id,
        name=app.name,
        github_repository=app.github_repository if app.HasField("github_repository") else None,
        deploys=tuple(
            Deploy(deploy.id, _member(_DEPLOY_STATES, deploy.state, f"app.deploys[{index}].state"))
            for index, deploy in enumerate(app.deploys)
        ),
        recent_changes=tuple(
            moment_from_proto(time, f"app.recent_changes[{index}]")
            for index, time in enumerate(app.recent_changes)
        ),
        billing=_billing(app.billing),
        secrets=Secrets(tuple(app.secrets.names)) if app.HasField("secrets") else None,
        workspace=app.workspace if app.HasField("workspace") else None,
    )


def actor_from_proto(actor: pb.Actor) -> Actor:
    role = _member(_ROLES, actor.role, "actor.role") if actor.role else None
    return Actor(actor.id, role, actor.agent if actor.HasField("agent") else None)


def _billing(billing: pb.Billing) -> Billing:
    return Billing(
        _member(_PLANS, billing.plan, "app.billing.plan") if billing.plan else None,
        billing.other_always_on_apps if billing.HasField("other_always_on_apps") else None,
        billing.paid_always_on_apps if billing.HasField("paid_always_on_apps") else None,
        _approval(billing.approval) if billing.HasField("approval") else None,
    )


def _approval(approval: pb.ChargeApproval) -> ChargeApproval:
    state = _member(_APPROVAL_STATES, approval.state, "app.billing.approval.state")
    expires_at = moment_from_proto(approval.expires_at, "app.billing.approval.expires_at")
    return ChargeApproval(approval.id, approval.app_id, state, expires_at, approval.url)


def _member(members: Mapping[int, Member], number: int, field: str) -> Member:
    if number not in members:
        fault = f"has the unknown number {number}" if number else "is not set"
        raise RequestError(f"{field} {fault}.", f"Send one of {', '.join(members.values())}.")
    return members[number]


def moment_from_proto(time: Timestamp, field: str) -> datetime:
    seconds, nanos = time.seconds, time.nanos
    # What a failed conversion leaves: zero, Go's year 1, or milliseconds taken for seconds.
    if not (0 < seconds < _LAST_SECOND and 0 <= nanos < 10**9):
        raise RequestError(f"{field} is zero or out of range.", "Send the real time, in seconds since 1970.")
    return _EPOCH + timedelta(0, seconds, nanos // 1000)


def listed_app_from_proto(message: pb.ListRulesRequest) -> App:
    """The App whose rules are asked for, with only the facts that choose its layers."""
    plan = _member(_PLANS, message.plan, "plan") if message.plan else None
    return App(message.app, workspace=message.workspace, billing=Billing(plan))


def request_to_proto(request: Request, into: pb.CheckRequest | None = None) -> pb.CheckRequest:
    """The message, or a RequestError where sending the request would change its meaning."""
    change, latest = request.change, request.latest_changes
    try:
        rest = pb.CheckRequest(
            change=None if isinstance(change, str) else _change_to_proto(change),
            change_json=change if isinstance(change, str) else None,
            live_manifest=request.live_manifest,
            app=app_to_proto(request.app),
            actor=actor_to_proto(request.actor),
            now=moment_to_proto(request.now, "now") if request.now else None,
            preflight=request.preflight,
            push=request.push,
            audit=request.audit,
            return_content=request.return_content,
            latest_changes=_latest_to_proto(latest) if latest else None,
            history=_history_to_proto(request.history) if request.history else None,
        )
        message = pb.CheckRequest() if into is None else into
        message.CopyFrom(rest)
        add_files(request.base_tree, message.base_tree)
        return message
    # SystemError is what protobuf raises for a lone surrogate in the name of an enum's member.
    except (TypeError, ValueError, SystemError):
        # Not protobuf's own text, which quotes the value.
        raise RequestError(
            "The request holds text that is not Unicode, or a value of the wrong type or range.",
            "Look for a file name that is not UTF-8. Pass an agent's Change as its JSON text.",
        ) from None


def _latest_to_proto(latest: LatestChanges) -> pb.LatestChanges:
    return pb.LatestChanges(files=files_to_proto(latest.files), deleted=latest.deleted)


def _history_to_proto(history: History) -> pb.History:
    files, replaced = files_to_proto(history.files), files_to_proto(history.replaced)
    messages = (pb.History.Message(commit=commit, text=text) for commit, text in history.messages.items())
    return pb.History(messages=messages, files=files, replaced=replaced, merged=history.merged)


def _change_to_proto(change: Change) -> pb.Change:
    if any(isinstance(operation, MalformedOperation) for operation in change.operations):
        raise RequestError(
            "change.operations holds a malformed operation.", "Pass the Change as its JSON text."
        )
    return pb.Change(
        base=change.base,
        description=change.description,
        operations=[operation.to_dict() for operation in change.operations],
        approval=change.approval,
        allow_public=change.allow_public,
    )


def app_to_proto(app: App) -> pb.App:
    billing = app.billing
    return pb.App(
        id=app.id,
        name=app.name,
        github_repository=app.github_repository,
        deploys=[pb.Deploy(id=deploy.id, state=deploy.state) for deploy in app.deploys],
        recent_changes=[moment_to_proto(moment, "app.recent_changes") for moment in app.recent_changes],
        billing=pb.Billing(
            plan=billing.plan,
            other_always_on_apps=billing.other_always_on_apps,
            paid_always_on_apps=billing.paid_always_on_apps,
            approval=_approval_to_proto(billing.approval) if billing.approval else None,
        ),
        secrets=None if app.secrets is None else pb.Secrets(names=app.secrets.names),
        workspace=app.workspace,
    )


def actor_to_proto(actor: Actor) -> pb.Actor:
    return pb.Actor(id=actor.id, role=actor.role, agent=actor.agent)


def _approval_to_proto(approval: ChargeApproval) -> pb.ChargeApproval:
    return pb.ChargeApproval(
        id=approval.id,
        app_id=approval.app_id,
        state=approval.state,
        url=approval.url,
        expires_at=moment_to_proto(approval.expires_at, "app.billing.approval.expires_at"),
    )


def moment_to_proto(moment: datetime, field: str) -> Timestamp:
    # protobuf would take it for UTC, where the engine refuses to guess.
    if moment.tzinfo is None:
        raise RequestError(f"{field} has no time zone.", "Send the real time, in UTC.")
    time = Timestamp()
    time.FromDatetime(moment)
    return time
