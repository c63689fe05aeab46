"""Tells who holds which of an App's paths just now, as one actor sees it."""

from collections.abc import Collection, Iterable, Sequence

from ..model.frozen import frozen
from ..model.lazy import lazy
from ..model.verdict import Finding
from .intent import CONFLICT, OUTSIDE_SCOPE, Intent
from .scope import Scope, ScopeCheck

# It stands before each path that got a closer look, in an App too large for all its files to get one.
LOOKED_AT = "looked at:"


@frozen()
class Holdings:
    """An App's active intents, and the one that an actor named.

    `own` is the intent that was named, whoever holds it. `before` has the fingerprints of the contract's
    findings in the tree that it was declared with, and any paths that were `LOOKED_AT`. It is None if the
    intent was declared without a tree.
    """

    actor_id: str
    active: Sequence[Intent]
    own: Intent | None = None
    before: frozenset[str] | None = None
    # The App under whose name the store keeps these intents.
    app_id: str = ""
    # The ids of intents that count as another's even if they are this actor's: those of other worktrees.
    foreign: Collection[str] = ()

    @property
    def is_active(self) -> bool:
        return self.own is not None and not self.next

    @property
    def next(self) -> str:
        """Says what to do if the named intent is another actor's or is not active. Otherwise it is empty."""
        return self.own.next_for(self.actor_id) if self.own else ""

    @property
    def scope(self) -> Scope:
        """The named intent's scope. Without an intent, it is empty."""
        return self.own.scope if self.own else Scope()

    def may_have_had(self, finding: Finding, takes_a_closer_look: bool) -> bool:
        """Whether the tree may have had this finding when the intent was declared."""
        if self.before is None or finding.fingerprint in self.before:
            return True
        looked_at = self._looked_at
        return takes_a_closer_look and bool(looked_at.allow) and not looked_at.allows(finding.path)

    @lazy
    def _looked_at(self) -> Scope:
        marked = (each for each in self.before or () if each.startswith(LOOKED_AT))
        return Scope([each.removeprefix(LOOKED_AT) for each in marked])

    def holder(self, path: str) -> Intent | None:
        """Finds an active intent of another actor, or of another worktree, that allows the path."""
        others = (each for each in self.active if each.actor_id != self.actor_id or each.id in self.foreign)
        return next((intent for intent in others if intent.scope.allows(path)), None)

    def check(self, paths: Iterable[str]) -> ScopeCheck:
        """Checks paths against the named intent's scope. Without an intent, every path is unexpected."""
        return self.scope.check(paths)

    def barred(self, path: str) -> str | None:
        if self.own and self.own.scope.forbids(path):
            return f"the intent forbids it ({OUTSIDE_SCOPE})"
        holder = self.holder(path)
        return f"{holder.actor_id} holds it, in the intent {holder.id} ({CONFLICT})" if holder else None
