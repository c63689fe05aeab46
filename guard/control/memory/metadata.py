"""Reads notes without their text, which is enough to choose among thousands of them."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, and_, cast, func, select
from sqlalchemy.dialects.postgresql import JSON

from ...store.schema import note_paths, notes
from .note import IN_USE, NoteStatus


class NoteMetadata(NamedTuple):
    """A draft or an approved note, without its text. `paths` gives the blob id of each of its paths."""

    id: str
    is_draft: bool
    created_at: float
    paths: dict[str, str | None]


def noted_paths(connection: Connection, app_id: str) -> Sequence[str]:
    """Lists each path that a note is on. Only the index is read."""
    return connection.scalars(select(note_paths.c.path).where(note_paths.c.app_id == app_id).distinct()).all()


def notes_on(connection: Connection, app_id: str, paths: Collection[str]) -> list[NoteMetadata]:
    """Lists the drafts and approved notes on any of these exact paths, each with all of its paths."""
    on = note_paths.alias()
    chosen = select(on.c.note_id).where(on.c.app_id == app_id, among(connection, on.c.path, paths))
    rows = (
        select(notes.c.id, notes.c.status, notes.c.created_at, note_paths.c.path, note_paths.c.blob_id)
        .join_from(note_paths, notes, and_(notes.c.app_id == app_id, notes.c.id == note_paths.c.note_id))
        .where(note_paths.c.app_id == app_id, note_paths.c.note_id.in_(chosen))
    )
    draft = NoteStatus.DRAFT.value
    found: dict[str, NoteMetadata] = {}
    for note_id, status, created_at, path, blob in connection.execute(rows).all():
        if note_id in found:
            found[note_id].paths[path] = blob
        elif status in IN_USE:
            found[note_id] = NoteMetadata(note_id, status == draft, created_at, {path: blob})
    return list(found.values())


def among(connection: Connection, column: ColumnElement[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """Builds an SQL `IN` condition that takes one parameter, however many values there are."""
    listed = json.dumps(list(values))
    if connection.dialect.name == "sqlite":
        table = func.json_each(listed).table_valued("value")
    else:
        table = func.json_array_elements_text(cast(cast(listed, Text), JSON)).table_valued("value")
    return column.in_(select(cast(table.c.value, column.type)))
