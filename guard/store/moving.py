"""Moves a SQLite store whole."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .database import Store
from .sqlite import make_private, with_journals
from .waits import WAIT_SECONDS

_IS_NEW = "(app_id, id) NOT IN (SELECT app_id, id FROM main.guard_notes)"
# Numbers are the only keys that two stores share by chance, so the old store's go after the others.
_MERGE = (
    "CREATE TEMP TABLE intents AS SELECT * FROM old.guard_intents",
    "UPDATE intents SET number = number + (SELECT coalesce(max(number), 0) FROM main.guard_intents)",
    "INSERT OR IGNORE INTO main.guard_intents SELECT * FROM intents",
    "CREATE TEMP TABLE shift AS SELECT coalesce(max(rowid), 0) AS step FROM main.guard_note_terms",
    f"CREATE TEMP TABLE notes AS SELECT * FROM old.guard_notes WHERE {_IS_NEW}",
    "INSERT INTO main.guard_note_terms (rowid, app_id, terms) SELECT t.rowid + step, t.app_id, t.terms"
    " FROM old.guard_note_terms AS t, shift WHERE t.rowid IN (SELECT entry FROM notes)",
    "UPDATE notes SET entry = entry + (SELECT step FROM shift)",
    "INSERT INTO main.guard_notes SELECT * FROM notes",
    "INSERT OR IGNORE INTO main.guard_note_paths SELECT * FROM old.guard_note_paths",
    "INSERT OR IGNORE INTO main.guard_note_vectors SELECT * FROM old.guard_note_vectors",
    "INSERT OR IGNORE INTO main.guard_receipts SELECT * FROM old.guard_receipts",
)


def move(old: Path, new: Path) -> None:
    """Moves a store, or adds its rows to the one that is at `new`. Any number of processes may try at once.

    `old` is deleted last, so a move that is cut short loses nothing, and the next one finishes it.
    """
    with _alone_in(new.parent):
        if not old.exists():
            return
        # This refuses a file that is no store, and gives both stores the same tables.
        for file in filter(Path.exists, (old, new)):
            Store(str(file)).prepare()
        with closing(_connect(old)) as writer:
            # No other process may write what the copy would lack.
            writer.execute("BEGIN IMMEDIATE")
            (_merge if new.exists() else _copy)(old, new)
            for file in with_journals(old):
                file.unlink(missing_ok=True)


def _copy(old: Path, new: Path) -> None:
    draft = new.with_suffix(".moving")
    for file in with_journals(draft):
        file.unlink(missing_ok=True)
    make_private(draft)
    with closing(_connect(old)) as source, closing(_connect(draft)) as target:
        source.backup(target)
    draft.rename(new)
    with _opened(new.parent) as folder:
        os.fsync(folder)


def _merge(old: Path, new: Path) -> None:
    with closing(_connect(new)) as connection:
        connection.execute("ATTACH ? AS old", (f"{old.absolute().as_uri()}?mode=ro",))
        connection.execute("BEGIN IMMEDIATE")
        for statement in _MERGE:
            connection.execute(statement)
        connection.execute("COMMIT")


def _connect(file: Path) -> sqlite3.Connection:
    uri = f"{file.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, WAIT_SECONDS, isolation_level=None, uri=True)
    connection.execute("PRAGMA synchronous = EXTRA")
    return connection


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
