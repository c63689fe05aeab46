"""Brings the notes of origin `code` into line with the code."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from ...model.page import Page
from ...store.schema import note_paths, notes
from .note import Note, NoteStatus, Origin
from .rows import NewNote
from .validation import add_draft


@dataclass(frozen=True, kw_only=True)
class Refreshed:
    """The notes that `refresh` added, archived or found outdated, and how many facts already had one."""

    added: Page[Note]
    archived: Page[Note]
    outdated: Page[Note]
    kept: int
    next: str


def record(
    connection: Connection, app_id: str, actor_id: str, facts: Sequence[NewNote], now: float
) -> tuple[list[str], int]:
    """Drafts a note for each new fact. Gives the drafts' ids, and how many facts already had a note.

    A fact whose note a person rejected or archived is not drafted again.
    """
    of_code = notes.c.app_id == app_id, notes.c.origin == Origin.CODE.value
    stands = (notes.c.status != NoteStatus.ARCHIVED.value) | notes.c.decided_by.is_not(None)
    known = {row.digest: row.id for row in connection.execute(select(notes).where(*of_code, stands))}
    added = []
    for new in facts:
        if new.digest in known:
            _update_blob_ids(connection, app_id, known[new.digest], new)
        elif not (noted := add_draft(connection, app_id, actor_id, new, now)).code:
            added.append(noted.id)
    return added, sum(new.digest in known for new in facts)


def retire(
    connection: Connection, app_id: str, facts: Sequence[NewNote], now: float
) -> tuple[list[str], list[str]]:
    """Archives the drafts that no longer hold. Gives their ids, and those of such notes that are approved."""
    of_code = notes.c.app_id == app_id, notes.c.origin == Origin.CODE.value
    digests = {new.digest for new in facts}
    rows = connection.execute(select(notes).where(*of_code).order_by(notes.c.created_at, notes.c.id))
    gone = [row for row in rows if row.digest not in digests]
    drafts = [row.id for row in gone if row.status == NoteStatus.DRAFT]
    archive = notes.update().values(status=NoteStatus.ARCHIVED.value, decided_at=now)
    for note_id in drafts:
        connection.execute(archive.where(*of_code, notes.c.id == note_id))
    return drafts, [row.id for row in gone if row.status == NoteStatus.APPROVED]


def _update_blob_ids(connection: Connection, app_id: str, note_id: str, new: NewNote) -> None:
    """Makes a note fresh by storing its files' present blob ids, since they still show the same fact."""
    of_note = note_paths.c.app_id == app_id, note_paths.c.note_id == note_id
    for path, blob in new.paths.items():
        if blob is not None:
            changed = note_paths.c.path == path, note_paths.c.blob_id.is_distinct_from(blob)
            connection.execute(note_paths.update().where(*of_note, *changed).values(blob_id=blob))
