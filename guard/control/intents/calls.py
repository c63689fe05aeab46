"""The calls on intents. Each decides within one transaction, which no other writer of the App overlaps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial

from ...contract.holdings import Holdings
from ...contract.intent import CONFLICT, LIVE, NOT_ACTIVE, OPEN, Intent, IntentState
from ...engine.watch import Watch
from ...model.page import LIMIT, Page, page, require_limit
from ...model.request import Actor, App
from ...model.tree import File
from ..boundary import Calls, answers, choice
from ..tasks import outlook, radius_of
from .decisions import activate, admit, leased, not_done, require_may_manage, require_own, widen
from .rows import deciding, holdings, reading
from .status import Dropped, IntentCheck, IntentStatus, checked, in_the_way, status_of
from .validation import files_of, purpose_of, scope_of, seconds_within

KEEP_CLOSED_SECONDS = 86_400


class OnConflict(StrEnum):
    REFUSE = "refuse"
    QUEUE = "queue"


class Intents(Calls):
    """proto/guard/v1/intents.proto describes each call. One that did not do what was asked has a `code`."""

    @answers
    def declare(
        self,
        app_id: str,
        actor: Actor,
        purpose: str,
        allow: Sequence[str],
        *,
        related: Sequence[str] = (),
        forbid: Sequence[str] = (),
        tree: Mapping[str, File] | None = None,
        on_conflict: OnConflict = OnConflict.REFUSE,
        ttl_seconds: int = 3600,
        lease_seconds: int = 300,
        limit: int = LIMIT,
        watch: Watch | None = None,
    ) -> IntentStatus:
        """Says what the actor is about to change."""
        self._access.require(app_id, actor)
        require_limit(limit)
        may_wait = choice(OnConflict, on_conflict) is OnConflict.QUEUE
        draft = Intent(
            id="",
            number=0,
            actor_id=actor.id,
            purpose=purpose_of(purpose),
            state=IntentState.REFUSED,
            scope=scope_of(allow, related, forbid, tree or ()),
            ttl_seconds=seconds_within("TTL", ttl_seconds, 60, 86_400),
            lease_seconds=seconds_within("lease", lease_seconds, 60, 600),
            declared_at=0,
            expires_at=0,
        )
        before, radius = None, None
        if tree is not None:
            task = partial(outlook, held=self._as_if_held(app_id, actor, draft), limit=limit)
            before, radius = self._inspector.on_tree(task, tree, App(id=app_id), watch)
        with deciding(self._access, app_id, actor) as rows:
            # A caller who has left would never learn the id of what blocks the others.
            if watch:
                watch.raise_if_cancelled()
            intent = admit(rows, draft, before, may_wait)
        status = status_of(intent, actor.id, rows.open, rows.now, limit)
        return replace(status, blast=radius, code="" if intent.id else CONFLICT)

    @answers
    def widen(
        self,
        app_id: str,
        actor: Actor,
        intent_id: str,
        allow: Sequence[str],
        *,
        tree: Mapping[str, File] | None = None,
        limit: int = LIMIT,
        watch: Watch | None = None,
    ) -> IntentStatus:
        """Adds paths to the actor's intent, and restarts its lease, unless another is in the way."""
        self._access.require(app_id, actor)
        require_limit(limit)
        more = scope_of(allow, (), (), tree or ()).allow
        with deciding(self._access, app_id, actor) as rows:
            intent = require_own(rows.get(intent_id), actor)
            status = widen(rows, actor, intent, more, limit)
        if tree is None or status.code:
            return status
        added = replace(intent, scope=replace(intent.scope, allow=more))
        task = partial(radius_of, held=self._as_if_held(app_id, actor, added), limit=limit)
        return replace(status, blast=self._inspector.on_tree(task, tree, App(id=app_id), watch))

    @answers
    def get(self, app_id: str, actor: Actor, intent_id: str, *, limit: int = LIMIT) -> IntentStatus:
        """One intent, whoever holds it."""
        with reading(self._access, app_id, actor) as rows:
            return status_of(rows.get(intent_id), actor.id, rows.open, rows.now, limit)

    @answers
    def list(
        self, app_id: str, actor: Actor, *, include_ended: bool = False, limit: int = LIMIT
    ) -> Page[IntentStatus]:
        """The open intents in their order of arrival; or, with the ended ones, the newest first."""
        require_limit(limit)
        with reading(self._access, app_id, actor) as rows:
            found, total = rows.newest(limit) if include_ended else (rows.open[:limit], len(rows.open))
            return page((status_of(each, actor.id, rows.open, rows.now) for each in found), limit, total)

    @answers
    def check(
        self, app_id: str, actor: Actor, intent_id: str, paths: Sequence[str], *, limit: int = LIMIT
    ) -> IntentCheck:
        """Holds changed files against an intent's scope."""
        with reading(self._access, app_id, actor) as rows:
            intent, others = rows.get(intent_id), rows.open
        return checked(intent, files_of(paths), others, rows.now, limit)

    @answers
    def renew(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Restarts the lease, never the TTL."""
        with deciding(self._access, app_id, actor) as rows:
            intent = require_own(rows.get(intent_id), actor)
            return activate(rows, actor, intent, (IntentState.ACTIVE, IntentState.LAPSED))

    @answers
    def promote(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """From queued to active, if it is its turn."""
        with deciding(self._access, app_id, actor) as rows:
            return activate(rows, actor, require_own(rows.get(intent_id), actor), (IntentState.QUEUED,))

    @answers
    def recover(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Takes over a lapsed intent, whoever held it."""
        with deciding(self._access, app_id, actor) as rows:
            return activate(rows, actor, rows.get(intent_id), (IntentState.LAPSED,))

    @answers
    def clear(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Closes it."""
        with deciding(self._access, app_id, actor) as rows:
            intent = require_may_manage(rows.get(intent_id), actor)
            if intent.state is not IntentState.CLOSED:
                intent = rows.save(
                    replace(intent, state=IntentState.CLOSED, closed_at=rows.now, closed_by=actor.id)
                )
            return replace(status_of(intent, actor.id, rows.open, rows.now), next="")

    @answers
    def reset(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Restarts the TTL and the lease, for the same holder. A live one keeps its state and its place."""
        with deciding(self._access, app_id, actor) as rows:
            intent = require_may_manage(rows.get(intent_id), actor)
            again = replace(intent, expires_at=rows.now + intent.ttl_seconds)
            if intent.state not in OPEN:
                again = replace(again, number=rows.next_number())
            if intent.state is IntentState.CLOSED:
                return not_done(rows, actor, intent, NOT_ACTIVE)
            if intent.state not in LIVE and in_the_way(again, rows.open):
                return not_done(rows, actor, replace(intent, number=again.number), CONFLICT)
            again = again if intent.state is IntentState.QUEUED else leased(again, rows.now)
            return status_of(rows.save(again), actor.id, rows.open, rows.now)

    @answers
    def gc(self, app_id: str, actor: Actor) -> Dropped:
        """Drops the expired intents, and those closed a day ago or more."""
        with deciding(self._access, app_id, actor) as rows:
            return Dropped(expired=rows.drop_expired(), closed=rows.drop_closed(KEEP_CLOSED_SECONDS))

    def _as_if_held(self, app_id: str, actor: Actor, intent: Intent) -> Holdings:
        return replace(holdings(self._access, app_id, actor, ""), own=intent)
