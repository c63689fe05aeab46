"""Scores notes by a search's words, and by its meaning.

The formula for words is ours, so that both databases give the same order. A note's vector is made when it is
first needed, and stored.
"""

import json
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, and_, cast, func, select

from ...model.request import Actor
from ...store.full_text import has_all
from ...store.schema import note_terms, note_vectors, notes
from ..access import Access
from .embedding import load
from .note import NoteStatus
from .rows import among

# Weights are whole numbers, whose sum is the same in any order.
_SCALE = 1000
# Vectors are stored in batches of this size, so that a search which is cut short leaves less for the next.
_BATCH_SIZE = 256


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


def cosines(
    access: Access,
    app_id: str,
    actor: Actor,
    model_name: str | None,
    text: str,
    wanted: Sequence[ColumnElement[bool]],
) -> dict[str, float]:
    """Gives the cosine of `text` with each wanted note, by id. The model runs outside any transaction."""
    model = load(model_name)
    ours = and_(note_vectors.c.app_id == app_id, note_vectors.c.model == model.id)

    def keep(made: Mapping[str, bytes]) -> None:
        rows = [{"app_id": app_id, "model": model.id, "note_id": n, "vector": v} for n, v in made.items()]
        with access.writing(app_id, actor) as connection:
            # Another search may have made the same ones meanwhile.
            connection.execute(note_vectors.delete().where(ours, note_vectors.c.note_id.in_(list(made))))
            connection.execute(note_vectors.insert(), rows)

    with access.reading(app_id, actor) as connection:
        found = connection.execute(
            select(notes.c.id, notes.c.text, note_vectors.c.vector)
            .outerjoin(note_vectors, and_(ours, note_vectors.c.note_id == notes.c.id))
            .where(notes.c.app_id == app_id, *wanted)
        ).all()
    vectors = {row.id: row.vector for row in found}
    # A batch is padded to its longest text, so like lengths go together.
    missing = sorted((row for row in found if row.vector is None), key=lambda row: len(row.text))
    for start in range(0, len(missing), _BATCH_SIZE):
        texts = {row.id: row.text for row in missing[start : start + _BATCH_SIZE]}
        made = dict(zip(texts, model.vectors(list(texts.values())), strict=True))
        keep(made)
        vectors |= made
    return dict(zip(vectors, model.cosines(text, list(vectors.values())), strict=True))
