"""Checks changed files against an intent, as `verify` will for the intent's holder."""

from collections.abc import Sequence

from ...model.page import page
from .intent import Intent, IntentState
from .scope import ScopeStatus
from .status import CONFLICT, NOT_ACTIVE, OUTSIDE_SCOPE, IntentCheck, conflict

_OUTSIDE = "Undo the changes to the unexpected and forbidden files, or widen the intent."
_HELD = "Another actor holds the files under `conflicts`. Leave them alone until that intent ends."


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
