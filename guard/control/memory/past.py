"""Reads an App's newest receipts that have an intent, and keeps only what the history calls need."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from sys import intern
from typing import Any, NamedTuple

from sqlalchemy import URL, ColumnElement, Connection, Row, select

from ...contract.receipt import Effect
from ...contract.scope import WHOLE_APP, ScopeStatus
from ...model.errors import StoreError
from ...model.frozen import frozen
from ...model.lazy import lazy
from ...store.schema import receipts
from .terms import of_note

WINDOW = 500
RECURS = 3
_APPS_REMEMBERED = 32


class Refusal(NamedTuple):
    """One reason why a Change was refused. `path` is empty when it is about the whole Change."""

    code: str
    path: str


@frozen(slots=True, kw_only=True)
class Attempt:
    """One try at a Change under an intent, as its receipt records it."""

    id: str
    intent_id: str
    actor_id: str
    at: float
    allowed: bool
    purpose: str
    description: str
    scope: str
    paths: Sequence[str]
    refusals: frozenset[Refusal]


class Run:
    """The attempts under one intent, oldest first."""

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self.attempts = attempts
        self.last = attempts[-1]
        self.id = self.last.intent_id

    @lazy
    def refusals(self) -> frozenset[Refusal]:
        return frozenset().union(*(each.refusals for each in self.attempts))

    @lazy
    def paths(self) -> frozenset[str]:
        refused = frozenset(path for _, path in self.refusals if path)
        return refused.union(*(each.paths for each in self.attempts))

    @lazy
    def terms(self) -> set[str]:
        """The terms by which a search finds this run."""
        texts = {text for each in self.attempts for text in (each.purpose, each.description, each.actor_id)}
        return of_note("\n".join({*texts, *self.paths, *(code for code, _ in self.refusals)}))

    @lazy
    def breaks_scope(self) -> bool:
        return any(each.scope == ScopeStatus.VIOLATED for each in self.attempts)

    @lazy
    def is_routine(self) -> bool:
        return all(each.allowed for each in self.attempts) and not self.breaks_scope

    @property
    def repeats_itself(self) -> bool:
        found = [each.refusals for each in self.attempts]
        return any(frozenset.intersection(*found[n - RECURS : n]) for n in range(RECURS, len(found) + 1))


class Past:
    """An App's recent attempts by id, the newest first. `is_cut` says that older ones were left out."""

    def __init__(self, attempts: Mapping[str, Attempt], is_cut: bool) -> None:
        self.attempts = attempts
        self.is_cut = is_cut

    @lazy
    def runs(self) -> Sequence[Run]:
        """The attempts grouped by intent. The run with the newest attempt comes first."""
        by_intent: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in self.attempts.values():
            by_intent[attempt.intent_id].append(attempt)
        return [Run(attempts[::-1]) for attempts in by_intent.values()]

    @lazy
    def recurring(self) -> Mapping[tuple[str, str], Sequence[Run]]:
        """Maps a code and a folder to the runs that were refused for it there, the most frequent first.

        A pair with fewer than `RECURS` runs is left out.
        """
        met: dict[tuple[str, str], list[Run]] = defaultdict(list)
        for run in self.runs:
            for place in {(code, folder_of(path)) for code, path in run.refusals}:
                met[place].append(run)
        often = [place for place, runs in met.items() if len(runs) >= RECURS]
        return {place: met[place] for place in sorted(often, key=lambda place: (-len(met[place]), place))}


def folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1] or WHOLE_APP


def past_of(connection: Connection, app_id: str) -> Past:
    """Gives the App's recent attempts.

    The store is asked every time which receipts there are. A receipt never changes, so one that this process
    remembers is not read again.
    """
    cached = _cached_past(connection.engine.url, app_id)
    cached.past = past = _read(connection, app_id, receipts.c.intent_id.is_not(None), cached.past)
    return past


def past_under(connection: Connection, app_id: str, intent_id: str) -> Past:
    """Gives the attempts under one intent, however old the intent is."""
    return _read(connection, app_id, receipts.c.intent_id == intent_id, _NOTHING)


_NOTHING = Past({}, is_cut=False)


@dataclass
class _CachedPast:
    """Holds the past that this process last read for one App in one store."""

    past: Past = _NOTHING


@lru_cache(_APPS_REMEMBERED)
def _cached_past(store: URL, app_id: str) -> _CachedPast:
    return _CachedPast()


def _read(connection: Connection, app_id: str, which: ColumnElement[bool], known: Past) -> Past:
    ours = receipts.c.app_id == app_id
    query = select(receipts.c.id).where(ours, which).limit(WINDOW + 1)
    found = connection.scalars(query.order_by(receipts.c.created_at.desc(), receipts.c.id.desc())).all()
    ids, is_cut = list(found[:WINDOW]), len(found) > WINDOW
    if ids == list(known.attempts) and is_cut == known.is_cut:
        return known
    attempts = dict(known.attempts)
    if new := [each for each in ids if each not in attempts]:
        rows: Iterable[Row[Any]] = connection.execute(select(receipts).where(ours, receipts.c.id.in_(new)))
        attempts.update((row.id, _attempt(row)) for row in rows)
    return Past({each: attempts[each] for each in ids if each in attempts}, is_cut)


def _attempt(row: Row[Any]) -> Attempt:
    """Reads an attempt from a stored receipt.

    It avoids `from_json`, which takes many times as long, to check fields that are not wanted here.
    """
    try:
        receipt = json.loads(row.document)
        refusals = (each for each in receipt["findings"] if each["effect"] == Effect.REFUSED)
        return Attempt(
            id=row.id,
            intent_id=row.intent_id,
            actor_id=row.actor_id,
            at=row.created_at,
            allowed=row.allowed,
            purpose=receipt["intent"]["purpose"],
            description=receipt["description"],
            scope=receipt["intent"]["scope"],
            paths=[intern(file["path"]) for file in receipt["files"]],
            refusals=frozenset(Refusal(intern(each["code"]), intern(each["path"])) for each in refusals),
        )
    except (ValueError, KeyError, TypeError):
        fix = "Upgrade basemodo-guard if a newer one wrote it; otherwise restore the store from a backup."
        raise StoreError(f"The store's receipt {row.id} cannot be read.", fix) from None
