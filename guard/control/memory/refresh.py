"""Makes notes of what the code itself shows, and brings the stored ones into line with them.

No such note has a figure that an everyday edit would change.
"""

import re
from collections.abc import Iterator, Sequence
from posixpath import splitext

from sqlalchemy import Connection, select

from ...forecast.codebase import Codebase
from ...forecast.processes import processes
from ...keys.mask import mask
from ...manifest.read import MANIFEST
from ...model.frozen import frozen
from ...model.page import Page
from ...project.package_json import PACKAGE_JSON
from ...project.roles import is_test
from ...store.schema import note_paths, notes
from .note import Blobs, Confidence, Note, NoteStatus, NoteType, Origin
from .rows import NewNote
from .validation import add_draft

MOST_IMPORTED = 10
_LEAST_IMPORTERS = 3
_LONGEST_NAME = 300
_COMMANDS = (MANIFEST, "Dockerfile", PACKAGE_JSON, "Procfile")
_OPENINGS = {("public_paths",): "Anyone may call", ("callers", "paths"): "Other Apps may call"}

_Fact = tuple[NoteType, str, Sequence[str]]


@frozen(kw_only=True)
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


def facts_of(code: Codebase) -> list[NewNote]:
    """Gives a masked note for each distinct fact, except those about a file whose name holds a key."""
    blobs = Blobs(code.files)
    found = (
        NewNote(
            text=text,
            paths={path: blobs.id_of(path) for path in paths},
            type=kind,
            confidence=Confidence.SUPPORTED,
            origin=Origin.CODE,
        )
        for kind, text, paths in (*_entry_points(code), *_open_paths(code), *_most_imported(code))
        if all(path.isprintable() and mask(path) == path for path in paths)
    )
    return list({new.digest: new for new in found}.values())


def unread(code: Codebase) -> list[str]:
    """Lists the files that could show a fact but cannot be read.

    While there are any, a fact that was not found may still hold.
    """
    needed = (*code.sources, *(path for path in _COMMANDS if path in code.files))
    lacking = {path for path in needed if code.files[path].data is None}
    return sorted(lacking | ({MANIFEST} if code.manifest.mistakes else set()))


def _entry_points(code: Codebase) -> Iterator[_Fact]:
    """Tells of the files that a command or its scripts name. No file says which pages a framework loads."""
    for process in processes(code):
        name = one_line(process.name)
        for entry in sorted(set(filter(None, process.named.values()))):
            if _names(process.command, entry):
                text = f"The process {name} starts from {one_line(entry)}, as {process.file} says."
            else:
                text = f"The command of the process {name}, in {process.file}, leads to {one_line(entry)}."
            yield NoteType.CONTRACT, text, (entry, process.file)


def _names(command: str, path: str) -> bool:
    """Whether the command itself names the file, by its path or as a module."""
    words = {word.removeprefix("./") for word in re.findall(r"[\w@+./-]+", command)}
    return bool(words & {path, splitext(path)[0].replace("/", ".")})


def _open_paths(code: Codebase) -> Iterator[_Fact]:
    for location, who in _OPENINGS.items():
        for path in code.manifest.texts(*location):
            yield NoteType.RISK, f"{who} {one_line(path)}: it is in `{'.'.join(location)}`.", (MANIFEST,)


def _most_imported(code: Codebase) -> Iterator[_Fact]:
    counts = {path: sum(not is_test(each) for each in code.importers(path)) for path in code.sources}
    for path in sorted(counts, key=lambda path: -counts[path])[:MOST_IMPORTED]:
        if counts[path] >= _LEAST_IMPORTERS:
            text = f"{one_line(path)} is among the most imported files: see `guard blast` before changing it."
            yield NoteType.RISK, text, (path,)


def one_line(text: str) -> str:
    """Makes text one short, printable line. It masks first, since a key that was cut might not be found."""
    printable = "".join(each if each.isprintable() else "?" for each in mask(text))
    return printable if len(printable) <= _LONGEST_NAME else f"{printable[:_LONGEST_NAME]}…"
