"""Reads and writes intents in the store. A decision reads only the open ones."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, select

from ...contract.holdings import Holdings
from ...contract.intent import OPEN, Intent, IntentState
from ...contract.scope import Scope
from ...model.errors import NotFoundError
from ...model.lazy import lazy
from ...model.request import Actor
from ...store.schema import intents
from ..access import Access, require_id

_PLAIN = [field.name for field in fields(Intent) if field.name not in ("scope", "state")]
_SCOPE = [field.name for field in fields(Scope)]
_SELECT = select(*(intents.c[name] for name in (*_PLAIN, *_SCOPE, "state")))


class Rows:
    """One App's intents, in one transaction and at one moment."""

    def __init__(self, connection: Connection, app_id: str, now: float) -> None:
        self._connection = connection
        self._app_id = app_id
        self._ours = intents.c.app_id == app_id
        self.now = now

    @lazy
    def open(self) -> Sequence[Intent]:
        """The queued, active and lapsed intents, oldest first, as they were when first asked for."""
        current = (intent.at(self.now) for intent in self._stored_open)
        return sorted((each for each in current if each.state in OPEN), key=lambda each: each.number)

    def get(self, intent_id: str) -> Intent:
        require_id(intent_id, "The intent's id", "`guard intent list` shows the App's intents.")
        # An open intent is taken from the same read as `open`, so that the two always agree.
        among_open = [intent for intent in self._stored_open if intent.id == intent_id]
        if found := among_open or self._read(_SELECT.where(intents.c.id == intent_id)):
            return found[0].at(self.now)
        raise NotFoundError(
            f"The App {self._app_id} has no intent {intent_id}.",
            "`guard intent list --all` shows those it has. If `gc` has dropped it, declare a new one.",
        )

    def before(self, intent_id: str) -> frozenset[str] | None:
        found = self._connection.scalar(select(intents.c.before).where(self._ours, intents.c.id == intent_id))
        return None if found is None else frozenset(found)

    def newest(self, limit: int) -> tuple[list[Intent], int]:
        """Gives the newest intents in any state, and how many the App has in all."""
        found = self._read(_SELECT.order_by(intents.c.number.desc()).limit(limit))
        total = self._connection.scalar(select(func.count()).where(self._ours)) or 0
        return [intent.at(self.now) for intent in found], max(total, len(found))

    def next_number(self) -> int:
        return (self._connection.scalar(select(func.max(intents.c.number)).where(self._ours)) or 0) + 1

    def settle(self) -> None:
        """Stores each lapse and expiry, or a replica with a slow clock would see the intent as active."""
        for stored in self._stored_open:
            if (current := stored.at(self.now)) is not stored:
                self.save(current)

    @property
    def has_cuts(self) -> bool:
        """Whether some end had to be cut to its limit. Until that is stored, it recedes as time goes on."""
        pairs = ((stored, stored.at(self.now)) for stored in self._stored_open)
        return any(now is not stored and now.state is stored.state for stored, now in pairs)

    def add(self, intent: Intent, before: Sequence[str] | None) -> None:
        values = {"app_id": self._app_id, "before": before, **_columns(intent)}
        self._connection.execute(intents.insert(), values)

    def save(self, intent: Intent) -> Intent:
        this = intents.update().where(self._ours, intents.c.id == intent.id)
        self._connection.execute(this.values(_columns(intent)))
        return intent

    def drop_expired(self) -> int:
        return self._drop(intents.c.state == IntentState.EXPIRED.value)

    def drop_closed(self, seconds_ago: int) -> int:
        return self._drop(intents.c.closed_at <= self.now - seconds_ago)

    def _drop(self, which: ColumnElement[bool]) -> int:
        return self._connection.execute(intents.delete().where(self._ours, which)).rowcount

    @lazy
    def _stored_open(self) -> Sequence[Intent]:
        # The database is not asked to sort, or it might walk the index of numbers, closed intents and all.
        return self._read(_SELECT.where(intents.c.state.in_([state.value for state in OPEN])))

    def _read(self, query: Select[Any]) -> list[Intent]:
        return [
            Intent(
                state=IntentState(row["state"]),
                scope=Scope(*(row[name] for name in _SCOPE)),
                **{name: row[name] for name in _PLAIN},
            )
            for row in self._connection.execute(query.where(self._ours)).mappings()
        ]


@contextmanager
def reading(access: Access, app_id: str, actor: Actor) -> Iterator[Rows]:
    """The App's rows, to read. It writes only after a clock was wrong."""
    with access.reading(app_id, actor) as connection:
        yield (rows := Rows(connection, app_id, access.now()))
        has_cuts = rows.has_cuts
    if has_cuts:
        with deciding(access, app_id, actor):
            pass


@contextmanager
def deciding(access: Access, app_id: str, actor: Actor) -> Iterator[Rows]:
    """The App's rows, in a transaction that no other writer of the App overlaps."""
    with access.writing(app_id, actor) as connection:
        # The clock is read with the lock held, since the wait for it can be long.
        rows = Rows(connection, app_id, access.now())
        rows.settle()
        yield rows


def _columns(intent: Intent) -> dict[str, Any]:
    scope = {name: list(getattr(intent.scope, name)) for name in _SCOPE}
    return {"state": intent.state.value, **scope, **{name: getattr(intent, name) for name in _PLAIN}}


def holdings(access: Access, app_id: str, actor: Actor, intent_id: str) -> Holdings:
    """Reads the App's active intents and the one that `intent_id` names. An empty id names none."""
    with reading(access, app_id, actor) as rows:
        active = [intent for intent in rows.open if intent.state is IntentState.ACTIVE]
        if not intent_id:
            return Holdings(actor.id, active, app_id=app_id)
        return Holdings(actor.id, active, rows.get(intent_id), rows.before(intent_id), app_id)
