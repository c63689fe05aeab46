"""The calls on intents. Each decides within one transaction, which no other writer of the App overlaps."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum

from ...contract.review import Review
from ...contract.rule import Reviewer, survey_base
from ...engine.ruleset import RuleSet
from ...engine.watch import Watch
from ...model.errors import AccessError, RequestError
from ...model.page import LIMIT, Page, page, require_limit
from ...model.request import Actor, App
from ...model.tree import File
from ..access import Access, is_owner
from ..blast import BlastRadius, blast
from ..boundary import answers, choice
from .checking import checked
from .holdings import holdings
from .intent import LIVE, OPEN, Intent, IntentState
from .rows import Rows
from .status import CONFLICT, NOT_ACTIVE, Dropped, IntentCheck, IntentStatus, in_the_way, status_of
from .validation import files_of, purpose_of, scope_of, seconds_within

MAX_OPEN = 1000
KEEP_CLOSED_SECONDS = 86_400


class OnConflict(StrEnum):
    REFUSE = "refuse"
    QUEUE = "queue"


class Intents:
    """proto/guard/v1/intents.proto describes each call. One that did not do what was asked has a `code`."""

    def __init__(self, access: Access, review: Reviewer) -> None:
        self._access = access
        self._review = review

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
            ruleset, review = self._review(tree, App(id=app_id), watch)
            before = sorted({finding.fingerprint for finding in survey_base(ruleset, review)})
            radius = self._radius(app_id, actor, draft, ruleset, review, limit)
        with self._deciding(app_id, actor) as rows:
            # A caller who has left would never learn the id of what blocks the others.
            if watch:
                watch.raise_if_cancelled()
            intent = _admit(rows, draft, before, may_wait)
        status = status_of(intent, actor.id, rows.open, rows.now, limit)
        return replace(status, blast=radius, code="" if intent.id else CONFLICT)

    @answers
    def get(self, app_id: str, actor: Actor, intent_id: str, *, limit: int = LIMIT) -> IntentStatus:
        """One intent, whoever holds it."""
        with self._reading(app_id, actor) as rows:
            return status_of(rows.get(intent_id), actor.id, rows.open, rows.now, limit)

    @answers
    def list(
        self, app_id: str, actor: Actor, *, include_ended: bool = False, limit: int = LIMIT
    ) -> Page[IntentStatus]:
        """The open intents in their order of arrival; or, with the ended ones, the newest first."""
        require_limit(limit)
        with self._reading(app_id, actor) as rows:
            found, total = rows.newest(limit) if include_ended else (rows.open[:limit], len(rows.open))
            return page((status_of(each, actor.id, rows.open, rows.now) for each in found), limit, total)

    @answers
    def check(
        self, app_id: str, actor: Actor, intent_id: str, paths: Sequence[str], *, limit: int = LIMIT
    ) -> IntentCheck:
        """Holds changed files against an intent's scope."""
        with self._reading(app_id, actor) as rows:
            intent, others = rows.get(intent_id), rows.open
        return checked(intent, files_of(paths), others, rows.now, limit)

    @answers
    def renew(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Restarts the lease, never the TTL."""
        with self._deciding(app_id, actor) as rows:
            intent = _own(rows.get(intent_id), actor)
            return _activate(rows, actor, intent, (IntentState.ACTIVE, IntentState.LAPSED))

    @answers
    def promote(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """From queued to active, if it is its turn."""
        with self._deciding(app_id, actor) as rows:
            return _activate(rows, actor, _own(rows.get(intent_id), actor), (IntentState.QUEUED,))

    @answers
    def recover(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Takes over a lapsed intent, whoever held it."""
        with self._deciding(app_id, actor) as rows:
            return _activate(rows, actor, rows.get(intent_id), (IntentState.LAPSED,))

    @answers
    def clear(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Closes it."""
        with self._deciding(app_id, actor) as rows:
            intent = _require_may_manage(rows.get(intent_id), actor)
            if intent.state is not IntentState.CLOSED:
                intent = rows.save(replace(intent, state=IntentState.CLOSED, closed_at=rows.now))
            return replace(status_of(intent, actor.id, rows.open, rows.now), next="")

    @answers
    def reset(self, app_id: str, actor: Actor, intent_id: str) -> IntentStatus:
        """Restarts the TTL and the lease, for the same holder. A live one keeps its state and its place."""
        with self._deciding(app_id, actor) as rows:
            intent = _require_may_manage(rows.get(intent_id), actor)
            again = replace(intent, expires_at=rows.now + intent.ttl_seconds)
            if intent.state not in OPEN:
                again = replace(again, number=rows.next_number())
            if intent.state is IntentState.CLOSED:
                return _not_done(rows, actor, intent, NOT_ACTIVE)
            if intent.state not in LIVE and in_the_way(again, rows.open):
                return _not_done(rows, actor, replace(intent, number=again.number), CONFLICT)
            again = again if intent.state is IntentState.QUEUED else _leased(again, rows.now)
            return status_of(rows.save(again), actor.id, rows.open, rows.now)

    @answers
    def gc(self, app_id: str, actor: Actor) -> Dropped:
        """Drops the expired intents, and those closed a day ago or more."""
        with self._deciding(app_id, actor) as rows:
            return Dropped(expired=rows.drop_expired(), closed=rows.drop_closed(KEEP_CLOSED_SECONDS))

    def _radius(
        self, app_id: str, actor: Actor, draft: Intent, ruleset: RuleSet, review: Review, limit: int
    ) -> BlastRadius | None:
        scope = draft.scope
        if not (origins := [path for path in review.base if scope.allows(path) and not scope.forbids(path)]):
            return None
        held = replace(holdings(self._access, app_id, actor, ""), own=draft)
        return blast(ruleset, review, origins, limit=limit, barred=held.barred)

    @contextmanager
    def _reading(self, app_id: str, actor: Actor) -> Iterator[Rows]:
        with self._access.reading(app_id, actor) as connection:
            yield Rows(connection, app_id, self._access.now())

    @contextmanager
    def _deciding(self, app_id: str, actor: Actor) -> Iterator[Rows]:
        with self._access.writing(app_id, actor) as connection:
            # The clock is read with the lock held, since the wait for it can be long.
            rows = Rows(connection, app_id, self._access.now())
            rows.settle()
            yield rows


def _admit(rows: Rows, draft: Intent, before: Sequence[str] | None, may_wait: bool) -> Intent:
    """Stores it as active or queued, or gives it back refused."""
    if len(rows.open) >= MAX_OPEN:
        fix = "Close those that are done with `guard intent clear ID`."
        raise RequestError(f"The App has {MAX_OPEN:,} open intents, which is the most.", fix)
    now = rows.now
    intent = replace(draft, number=rows.next_number(), declared_at=now, expires_at=now + draft.ttl_seconds)
    ahead = in_the_way(intent, rows.open)
    if ahead and not may_wait:
        return intent
    intent = replace(intent, id=f"int_{secrets.token_hex(8)}", state=IntentState.QUEUED)
    intent = intent if ahead else _leased(intent, now)
    rows.add(intent, before)
    return intent


def _activate(rows: Rows, actor: Actor, intent: Intent, from_states: Sequence[IntentState]) -> IntentStatus:
    """Gives the actor a new lease on it. One that is theirs and active anyway is a yes, for a retry."""
    if intent.state in from_states:
        if in_the_way(intent, rows.open):
            return _not_done(rows, actor, intent, CONFLICT)
        intent = rows.save(_leased(replace(intent, actor_id=actor.id), rows.now))
    status = status_of(intent, actor.id, rows.open, rows.now)
    return status if status.edit_allowed else replace(status, code=NOT_ACTIVE)


def _leased(intent: Intent, now: float) -> Intent:
    return replace(intent, state=IntentState.ACTIVE, lease_ends_at=now + intent.lease_seconds)


def _not_done(rows: Rows, actor: Actor, intent: Intent, code: str) -> IntentStatus:
    return replace(status_of(intent, actor.id, rows.open, rows.now), code=code)


def _own(intent: Intent, actor: Actor) -> Intent:
    if intent.actor_id != actor.id:
        fix = f"Declare your own, or, once it has lapsed, take it over: `guard intent recover {intent.id}`."
        raise AccessError(f"The intent {intent.id} is {intent.actor_id}'s.", fix)
    return intent


def _require_may_manage(intent: Intent, actor: Actor) -> Intent:
    if intent.state in LIVE and intent.actor_id != actor.id and not is_owner(actor):
        fix = "Ask them or the App's Owner, or wait until it runs out."
        raise AccessError(f"The intent {intent.id} is {intent.actor_id}'s, and {intent.state}.", fix)
    return intent
