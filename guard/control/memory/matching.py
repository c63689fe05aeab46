"""Scores notes by a search's words. The formula is ours, so that both databases give the same order."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, func, select

from ...store.full_text import has_all
from ...store.schema import note_terms, notes
from .metadata import among
from .note import NoteStatus

# Weights are whole numbers, whose sum is the same in any order.
_SCALE = 1000


class Match(StrEnum):
    """Whether a note needs any of a search's words, or all of them."""

    ANY = "any"
    ALL = "all"


def matching(
    connection: Connection,
    app_id: str,
    words: Sequence[frozenset[str]],
    match: Match,
    wanted: Sequence[ColumnElement[bool]],
    limit: int | None,
) -> tuple[dict[str, float], int]:
    """Gives the best notes' ids, each with its share of the words' weight, and how many match in all.

    A rarer word weighs more. Among equals, an approved note comes first, then the newer.
    """
    if not words:
        return {}, 0
    scores, most = _scores(connection, app_id, [frozenset().union(*words)] if match is Match.ALL else words)
    ours = notes.c.app_id == app_id
    by_status = select(notes.c.status, _joined(notes.c.entry)).where(ours, *wanted).group_by(notes.c.status)
    found = {status: scores.keys() & _split(text) for status, text in connection.execute(by_status)}
    approved = found.pop(NoteStatus.APPROVED, set())
    entries = [*sorted(approved, reverse=True), *sorted(chain(*found.values()), reverse=True)]
    best = sorted(entries, key=scores.__getitem__, reverse=True)[:limit]  # Equals keep their order.
    named = select(notes.c.entry, notes.c.id).where(ours, among(connection, notes.c.entry, best))
    ids = dict(connection.execute(named).all())
    return {ids[entry]: scores[entry] / most for entry in best}, len(entries)


def _scores(
    connection: Connection, app_id: str, words: Sequence[frozenset[str]]
) -> tuple[dict[int, int], int]:
    """Gives the score of each entry that has any of the words, and the score for having them all."""
    if connection.dialect.name == "postgresql":
        # A plan that is kept for any word assumes a rare one.
        connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")
    having = select(_joined(note_terms.c.rowid)).where
    hits = [_split(connection.scalar(having(has_all(connection, app_id, terms)))) for terms in words]
    commonest = max(map(len, hits))
    weights = [round(_SCALE * math.log(1 + (commonest + 1) / (len(entries) + 1))) for entries in hits]
    scores: dict[int, int] = defaultdict(int)
    for entries, weight in zip(hits, weights, strict=True):
        for entry in entries:
            scores[entry] += weight
    return scores, sum(weights)


def _joined(numbers: ColumnElement[Any]) -> ColumnElement[str]:
    """Joins a column's numbers into one text, with commas.

    One value is several times as fast to fetch as thousands of rows, or as joining those rows in SQL.
    """
    return func.aggregate_strings(cast(numbers, Text), ",")


def _split(text: str | None) -> list[int]:
    return list(json.loads(f"[{text or ''}]"))
