"""The decisions on an intent's state. Each is made on rows that no other writer can change meanwhile."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from ...contract.intent import CONFLICT, LIVE, NOT_ACTIVE, Intent, IntentState
from ...contract.scope import Scope
from ...model.errors import AccessError, RequestError
from ...model.page import page
from ...model.request import Actor
from ..access import is_owner
from .rows import Rows
from .status import IntentStatus, in_the_way, status_of
from .validation import MAX_PATHS

MAX_OPEN = 1000


def admit(rows: Rows, draft: Intent, before: Sequence[str] | None, may_wait: bool) -> Intent:
    """Stores it as active or queued, or gives it back refused."""
    if len(rows.open) >= MAX_OPEN:
        fix = "Clear those that are done: `guard intent list` shows them."
        raise RequestError(f"The App has {MAX_OPEN:,} open intents, which is the most.", fix)
    now = rows.now
    intent = replace(draft, number=rows.next_number(), declared_at=now, expires_at=now + draft.ttl_seconds)
    ahead = in_the_way(intent, rows.open)
    if ahead and not may_wait:
        return intent
    intent = replace(intent, id=f"int_{secrets.token_hex(8)}", state=IntentState.QUEUED)
    intent = intent if ahead else leased(intent, now)
    rows.add(intent, before)
    return intent


def activate(rows: Rows, actor: Actor, intent: Intent, from_states: Sequence[IntentState]) -> IntentStatus:
    """Gives the actor a new lease on it. One that is theirs and active anyway is a yes, for a retry."""
    if intent.state in from_states:
        if in_the_way(intent, rows.open):
            return not_done(rows, actor, intent, CONFLICT)
        intent = rows.save(leased(replace(intent, actor_id=actor.id), rows.now))
    status = status_of(intent, actor.id, rows.open, rows.now)
    return status if status.edit_allowed else replace(status, code=NOT_ACTIVE)


def leased(intent: Intent, now: float) -> Intent:
    return replace(intent, state=IntentState.ACTIVE, lease_ends_at=now + intent.lease_seconds)


def not_done(rows: Rows, actor: Actor, intent: Intent, code: str) -> IntentStatus:
    return replace(status_of(intent, actor.id, rows.open, rows.now), code=code)


def require_own(intent: Intent, actor: Actor) -> Intent:
    if intent.actor_id != actor.id:
        fix = f"Declare your own, or, once it has lapsed, take it over: `guard intent recover {intent.id}`."
        raise AccessError(f"The intent {intent.id} is {intent.actor_id}'s.", fix)
    return intent


def require_may_manage(intent: Intent, actor: Actor) -> Intent:
    if intent.state in LIVE and intent.actor_id != actor.id and not is_owner(actor):
        fix = "Ask them or the App's Owner, or wait until it runs out."
        raise AccessError(f"The intent {intent.id} is {intent.actor_id}'s, and {intent.state}.", fix)
    return intent


def widen(rows: Rows, actor: Actor, intent: Intent, allow: Sequence[str], limit: int) -> IntentStatus:
    """Lets an active or lapsed intent allow more paths, unless another is in the way."""
    if intent.state not in (IntentState.ACTIVE, IntentState.LAPSED):
        return not_done(rows, actor, intent, NOT_ACTIVE)
    added = [entry for entry in allow if not intent.scope.allows(entry)]
    if len(intent.scope.allow) + len(added) > MAX_PATHS:
        raise RequestError(
            f"An intent allows at most {MAX_PATHS:,} paths.", "Name folders in place of files."
        )
    # What it adds waits behind the whole queue, as a new declaration would.
    asking = replace(intent, scope=Scope(added), state=IntentState.REFUSED, number=rows.next_number())
    for blocked in (asking, intent) if intent.state is IntentState.LAPSED else (asking,):
        if in_the_way(blocked, rows.open):
            status = not_done(rows, actor, blocked, CONFLICT)
            return replace(status, state=intent.state, allow=page(intent.scope.allow, limit))
    wider = replace(intent, scope=replace(intent.scope, allow=sorted([*intent.scope.allow, *added])))
    return status_of(rows.save(leased(wider, rows.now)), actor.id, rows.open, rows.now, limit)
