"""Compares notes with a search by meaning. A note's vector is made when it is first needed, and stored."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, and_, select

from ...model.request import Actor
from ...store.schema import note_vectors, notes
from ..access import Access
from .embedding import load

# Vectors are stored in batches of this size, so that a search which is cut short leaves less for the next.
_BATCH_SIZE = 256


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
