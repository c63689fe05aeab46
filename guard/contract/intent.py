"""An intent as the store keeps it, and what time does to it. Times are seconds since 1970."""

import shlex
from dataclasses import replace
from enum import StrEnum
from typing import Self

from ..model.frozen import frozen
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

# The codes of a call that did not do what was asked.
CONFLICT = "intent_conflict"
NOT_ACTIVE = "intent_not_active"
OUTSIDE_SCOPE = "outside_scope"

_NEXT = {
    IntentState.QUEUED: "is queued. Do not edit yet: `guard intent promote {id}` starts it in its turn.",
    IntentState.LAPSED: "has lapsed: its lease ran out. Take it up again with `guard intent recover {id}`.",
    IntentState.EXPIRED: "has expired. Restart it with `guard intent reset {id}`, or declare a new one.",
}
_MAX_COMMAND = 300


@frozen(kw_only=True)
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
    closed_by: str | None = None

    def at(self, now: float) -> Self:
        """Gives the intent as it stands at `now`, when it may have lapsed or expired.

        Time moves its state one way only, so a clock that is behind undoes nothing that is stored. An end
        that is further off than its limit was set by a clock that was ahead, and is cut to the limit.
        """
        if self.state not in OPEN:
            return self
        if now >= self.expires_at:
            return replace(self, state=IntentState.EXPIRED)
        if self.state is IntentState.ACTIVE and now >= (self.lease_ends_at or 0):
            return replace(self, state=IntentState.LAPSED)
        expires_at = min(self.expires_at, now + self.ttl_seconds)
        lease_ends_at = self.lease_ends_at and min(self.lease_ends_at, now + self.lease_seconds)
        is_cut = (expires_at, lease_ends_at) != (self.expires_at, self.lease_ends_at)
        return replace(self, expires_at=expires_at, lease_ends_at=lease_ends_at) if is_cut else self

    def is_ahead_of(self, other: "Intent") -> bool:
        """Tells whether `other` has to wait for this intent, should the two overlap."""
        queued_earlier = self.state is IntentState.QUEUED and self.number < other.number
        return self.id != other.id and (self.state is IntentState.ACTIVE or queued_earlier)

    def next_for(self, actor_id: str) -> str:
        """Says what this actor has to do before editing under the intent. It is empty if they may edit."""
        if self.state is IntentState.CLOSED:
            who = f": {self.closed_by} cleared it" if self.closed_by not in (None, actor_id) else ""
            return f"The intent {self.id} is closed{who}. Declare a new one{self.declared_by()}."
        if self.actor_id != actor_id and self.state is not IntentState.LAPSED:
            return f"The intent {self.id} is {self.actor_id}'s. Declare your own."
        return f"The intent {self.id} {_NEXT[self.state].format(id=self.id)}" if self.state in _NEXT else ""

    def declared_by(self, *flags: str) -> str:
        """The end of a sentence, with the command that declares this again.

        It is empty if that is too long.
        """
        lists = {"--allow": self.scope.allow, "--related": self.scope.related, "--forbid": self.scope.forbid}
        words = [f"{flag}={entry}" for flag, entries in lists.items() for entry in entries]
        command = shlex.join(["guard", "intent", "declare", f"--purpose={self.purpose}", *words, *flags])
        return f": `{command}`" if len(command) <= _MAX_COMMAND and "`" not in command else ""
