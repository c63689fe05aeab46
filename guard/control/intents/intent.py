"""An intent as the store keeps it, and what time does to it. Times are seconds since 1970."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from .scope import Scope


class IntentState(StrEnum):
    """Where an intent stands. It lapses when its lease runs out, and expires when its TTL does."""

    QUEUED = "queued"
    ACTIVE = "active"
    LAPSED = "lapsed"
    EXPIRED = "expired"
    CLOSED = "closed"
    # This appears only in the answer to a declaration, and means that nothing was stored.
    REFUSED = "refused"


LIVE = (IntentState.QUEUED, IntentState.ACTIVE)
OPEN = (*LIVE, IntentState.LAPSED)

_NEXT = {
    IntentState.QUEUED: "is queued. Do not edit yet: `guard intent promote {id}` starts it in its turn.",
    IntentState.LAPSED: "has lapsed: its lease ran out. Take it up again with `guard intent recover {id}`.",
    IntentState.EXPIRED: "has expired. Restart it with `guard intent reset {id}`, or declare a new one.",
    IntentState.CLOSED: "is closed. Declare a new one with `guard intent declare`.",
}


@dataclass(frozen=True, kw_only=True)
class Intent:
    """An actor's declaration of which paths they are about to change, and why."""

    id: str
    number: int
    actor_id: str
    purpose: str
    state: IntentState
    scope: Scope
    ttl_seconds: int
    lease_seconds: int
    declared_at: float
    expires_at: float
    lease_ends_at: float | None = None
    closed_at: float | None = None

    def at(self, now: float) -> Self:
        """Gives the intent as it stands at `now`, when it may have lapsed or expired.

        Time moves it one way only, so a clock that is behind undoes nothing that is stored.
        """
        if self.state in OPEN and now >= self.expires_at:
            return replace(self, state=IntentState.EXPIRED)
        if self.state is IntentState.ACTIVE and now >= (self.lease_ends_at or 0):
            return replace(self, state=IntentState.LAPSED)
        return self

    def is_ahead_of(self, other: "Intent") -> bool:
        """Tells whether `other` has to wait for this intent, should the two overlap."""
        queued_earlier = self.state is IntentState.QUEUED and self.number < other.number
        return self.id != other.id and (self.state is IntentState.ACTIVE or queued_earlier)

    def next_for(self, actor_id: str) -> str:
        """Says what this actor has to do before editing under the intent. It is empty if they may edit."""
        if self.actor_id != actor_id and self.state not in (IntentState.LAPSED, IntentState.CLOSED):
            return f"The intent {self.id} is {self.actor_id}'s. Declare your own with `guard intent declare`."
        return f"The intent {self.id} {_NEXT[self.state].format(id=self.id)}" if self.state in _NEXT else ""
