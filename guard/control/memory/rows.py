"""Writes notes to the store, and reads them back."""

import hashlib
import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import JSON, ColumnElement, Connection, Row, Text, and_, cast, func, select

from ...model.frozen import frozen
from ...model.page import Page, page
from ...store import full_text
from ...store.schema import note_paths, notes
from ..boundary import choice
from . import terms
from .note import IN_USE, Blobs, Confidence, Detail, Note, NoteStatus, NoteType, Origin

COMPACT_CHARACTERS = 200


@frozen(kw_only=True)
class NewNote:
    """A note whose text and paths are checked and ready to store. `paths` gives each path's blob id."""

    text: str
    paths: Mapping[str, str | None]
    type: NoteType
    confidence: Confidence
    origin: Origin
    status: NoteStatus = NoteStatus.DRAFT

    @property
    def digest(self) -> str:
        """A hash of the words and paths, by which a duplicate is known.

        It ignores the text's letter case and spacing.
        """
        return hashlib.sha256(
            json.dumps([self.text.casefold().split(), sorted(self.paths)]).encode()
        ).hexdigest()


def duplicate_of(connection: Connection, app_id: str, new: NewNote) -> str | None:
    """Gives the id of a note that says the same of the same paths, unless that note is archived."""
    same = (
        notes.c.app_id == app_id,
        notes.c.digest == new.digest,
        notes.c.status != NoteStatus.ARCHIVED.value,
    )
    found: str | None = connection.scalar(select(notes.c.id).where(*same).limit(1))
    return found


def insert(connection: Connection, app_id: str, actor_id: str, new: NewNote, now: float) -> str:
    note_id = f"note-{secrets.token_hex(6)}"
    kinds = {name: getattr(new, name).value for name in ("type", "confidence", "status", "origin")}
    values = {"text": new.text, "digest": new.digest, "actor_id": actor_id, "created_at": now, **kinds}
    entry = full_text.add(connection, app_id, terms.of_note(new.text))
    connection.execute(notes.insert(), {"app_id": app_id, "id": note_id, "entry": entry, **values})
    paths = [{"app_id": app_id, "note_id": note_id, "path": p, "blob_id": b} for p, b in new.paths.items()]
    connection.execute(note_paths.insert(), paths)
    return note_id


def load(connection: Connection, app_id: str, ids: Sequence[str], blobs: Blobs, detail: Detail) -> list[Note]:
    """Reads the notes with these ids, in that order. It is meant for one page, not for all of an App's."""
    found = connection.execute(select(notes).where(notes.c.app_id == app_id, notes.c.id.in_(ids)))
    rows = {row.id: row for row in found}
    paths: dict[str, dict[str, str | None]] = defaultdict(dict)
    of_these = note_paths.c.app_id == app_id, note_paths.c.note_id.in_(ids)
    for row in connection.execute(select(note_paths).where(*of_these)):
        paths[row.note_id][row.path] = row.blob_id
    return [_note(rows[each], paths[each], blobs, detail) for each in ids if each in rows]


def load_page(
    connection: Connection, app_id: str, ids: Sequence[str], blobs: Blobs, detail: Detail, limit: int
) -> Page[Note]:
    shown = load(connection, app_id, page(ids, limit).items, blobs, choice(Detail, detail))
    return page(shown, limit, len(ids))


def _note(row: Row[Any], paths: Mapping[str, str | None], blobs: Blobs, detail: Detail) -> Note:
    text = row.text if detail is Detail.FULL else row.text[:COMPACT_CHARACTERS]
    return Note(
        id=row.id,
        text=text,
        is_cut=text != row.text,
        paths=sorted(paths),
        type=NoteType(row.type),
        confidence=Confidence(row.confidence),
        status=NoteStatus(row.status),
        freshness=blobs.freshness(paths),
        origin=Origin(row.origin),
        actor_id=row.actor_id,
        created_at=datetime.fromtimestamp(row.created_at, UTC),
        decided_by=row.decided_by or "",
    )


class NoteMetadata(NamedTuple):
    """A note in use, without its text, which is enough to choose among thousands. `paths` has blob ids."""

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
