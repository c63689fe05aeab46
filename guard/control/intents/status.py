"""What the calls on intents answer. proto/guard/v1/intent.proto says what each field promises."""

from collections.abc import Iterable, Sequence
from dataclasses import field
from datetime import UTC, datetime
from math import ceil

from ...contract.intent import CONFLICT, NOT_ACTIVE, OPEN, OUTSIDE_SCOPE, Intent, IntentState
from ...contract.scope import ScopeStatus
from ...model.frozen import frozen
from ...model.page import LIMIT, Page, page
from ..radius import BlastRadius

_OUTSIDE = "Undo the changes to the unexpected and forbidden files, or widen the intent."
_HELD = "Another actor holds the files under `conflicts`. Leave them alone until that intent ends."


@frozen(kw_only=True)
class Conflict:
    """Another intent that is in the way, and the paths on which it is."""

    id: str
    actor_id: str
    purpose: str
    state: IntentState
    paths: Page[str]
    seconds_left: int


@frozen(kw_only=True)
class IntentStatus:
    """An intent as one actor sees it: whether they may edit, what is in the way, and what to do next."""

    id: str
    state: IntentState
    edit_allowed: bool
    actor_id: str
    purpose: str
    allow: Page[str]
    related: Page[str]
    forbid: Page[str]
    declared_at: datetime
    ttl_seconds: int
    lease_seconds: int
    ttl_seconds_left: int | None
    lease_seconds_left: int | None
    conflicts: Page[Conflict] = field(default_factory=Page)
    blast: BlastRadius | None = None
    code: str = ""
    next: str = ""


@frozen(kw_only=True)
class IntentCheck:
    """How some changed files fit an intent's scope, and which of them other actors hold."""

    id: str
    state: IntentState
    status: ScopeStatus
    related: Page[str]
    unexpected: Page[str]
    forbidden: Page[str]
    untouched: Page[str]
    conflicts: Page[Conflict]
    code: str = ""
    next: str = ""


@frozen(kw_only=True)
class Dropped:
    """How many expired and closed intents `gc` deleted."""

    expired: int
    closed: int


def in_the_way(intent: Intent, others: Iterable[Intent]) -> list[Intent]:
    """Lists the other intents that keep this one from being active."""
    return [other for other in others if other.is_ahead_of(intent) and other.scope.overlap(intent.scope)]


def conflict(other: Intent, paths: Iterable[str], now: float, limit: int) -> Conflict:
    ends_at = other.lease_ends_at if other.state is IntentState.ACTIVE else other.expires_at
    return Conflict(
        id=other.id,
        actor_id=other.actor_id,
        purpose=other.purpose,
        state=other.state,
        paths=page(paths, limit),
        seconds_left=_seconds_left(other, ends_at, now),
    )


def status_of(
    intent: Intent, actor_id: str, others: Sequence[Intent], now: float, limit: int = LIMIT
) -> IntentStatus:
    """Describes an intent as `actor_id` sees it. `others` are the App's open intents."""
    is_active = intent.state is IntentState.ACTIVE
    ahead = [] if is_active or intent.state is IntentState.CLOSED else in_the_way(intent, others)
    conflicts = [conflict(other, other.scope.overlap(intent.scope), now, limit) for other in ahead[:limit]]
    return IntentStatus(
        id=intent.id,
        state=intent.state,
        edit_allowed=is_active and intent.actor_id == actor_id,
        actor_id=intent.actor_id,
        purpose=intent.purpose,
        allow=page(intent.scope.allow, limit),
        related=page(intent.scope.related, limit),
        forbid=page(intent.scope.forbid, limit),
        declared_at=datetime.fromtimestamp(int(intent.declared_at), UTC),
        ttl_seconds=intent.ttl_seconds,
        lease_seconds=intent.lease_seconds,
        ttl_seconds_left=_seconds_left(intent, intent.expires_at, now) if intent.state in OPEN else None,
        lease_seconds_left=_seconds_left(intent, intent.lease_ends_at, now) if is_active else None,
        conflicts=page(conflicts, limit, len(ahead)),
        next=_wait_for(ahead, intent, actor_id) if ahead else intent.next_for(actor_id),
    )


def _wait_for(ahead: Sequence[Intent], intent: Intent, actor_id: str) -> str:
    first = ahead[0]
    more = f" (and {len(ahead) - 1:,} more)" if ahead[1:] else ""
    path = first.scope.overlap(intent.scope)[0]
    cause = f"{first.actor_id}'s {first.state} intent {first.id}{more} is in the way, at {path}."
    if intent.state is not IntentState.REFUSED:
        return f"{cause} Wait until it is cleared or runs out. {intent.next_for(actor_id)}"
    if first.actor_id == actor_id:
        return (
            f"{cause} It is your own: in the worktree that declared it, work under it, widen it, "
            f"or end it with `guard intent clear {first.id}`."
        )
    queued = intent.declared_by("--on-conflict", "queue") or ": declare it again, with `--on-conflict queue`"
    return f"{cause} Allow other paths, or wait your turn{queued}."


def _seconds_left(intent: Intent, ends_at: float | None, now: float) -> int:
    """Counts the seconds until `ends_at`, or until the intent expires if that comes first."""
    return max(ceil(min(ends_at or now, intent.expires_at) - now), 0)


def checked(
    intent: Intent, paths: Sequence[str], others: Sequence[Intent], now: float, limit: int
) -> IntentCheck:
    found, ordered = intent.scope.check(paths), sorted(set(paths))
    conflicts = [
        conflict(other, held, now, limit)
        for other in others
        if other.state is IntentState.ACTIVE and other.actor_id != intent.actor_id
        if (held := list(filter(other.scope.allows, ordered)))
    ]
    steps = {
        OUTSIDE_SCOPE: _OUTSIDE if found.status is ScopeStatus.VIOLATED else "",
        NOT_ACTIVE: intent.next_for(intent.actor_id),
        CONFLICT: _HELD if conflicts else "",
    }
    return IntentCheck(
        id=intent.id,
        state=intent.state,
        status=found.status,
        related=page(found.related, limit),
        unexpected=page(found.unexpected, limit),
        forbidden=page(found.forbidden, limit),
        untouched=page(found.untouched, limit),
        conflicts=page(conflicts, limit),
        code=next((code for code, step in steps.items() if step), ""),
        next=" ".join(filter(None, steps.values())),
    )
