"""Keeps a SQLite file private, and connects to it so that no wait and no query outlasts the caller."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Engine, NullPool, create_engine

from .waits import STEP_SECONDS, Wait, time_left

T = TypeVar("T")

_INSTRUCTIONS_BETWEEN_LOOKS = 100_000
_OWNER_ONLY = 0o600
# Closing any descriptor of a file drops this process's locks on it, so none may be locked while it is made.
_MAKING = threading.Lock()


def sqlite_engine(path: str, mode: str) -> Engine:
    """Opens the file for each transaction: one held open would go on taking writes after it was deleted."""
    connect = partial(_connect, f"{Path(path).as_uri()}?mode={mode}")
    return create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)


def _connect(uri: str) -> sqlite3.Connection:
    # Without an isolation level the driver begins no transaction of its own, and leaves that to us.
    connection = sqlite3.connect(uri, STEP_SECONDS, isolation_level=None, factory=_Connection, uri=True)
    connection.set_progress_handler(lambda: time_left() <= 0, _INSTRUCTIONS_BETWEEN_LOOKS)
    try:
        # A commit is the journal's deletion, and only EXTRA syncs the folder after that.
        connection.cursor().execute("PRAGMA synchronous = EXTRA")
    except BaseException:
        connection.close()
        raise
    return connection


class _Cursor(sqlite3.Cursor):
    def execute(self, *arguments: Any) -> Self:
        return _once_unlocked(partial(super().execute, *arguments))


class _Connection(sqlite3.Connection):
    def cursor(self, factory: Any = _Cursor) -> Any:
        return super().cursor(factory)

    def commit(self) -> None:
        _once_unlocked(super().commit)


def _once_unlocked(attempt: Callable[[], T]) -> T:
    """Tries again while the file is locked. SQLite's own wait cannot be interrupted, so it lasts one step."""
    wait = Wait()
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or wait.is_over():
                raise


def make_private(file: Path) -> None:
    """Makes an empty file that only its owner may open, unless there is one. Its journals get its mode."""
    with _MAKING, suppress(FileExistsError):
        file.resolve().touch(_OWNER_ONLY, exist_ok=False)


def keep_private(file: Path) -> None:
    """Takes a store and its journals away from other users. Only their owner can, so it may fail."""
    for each in with_journals(file.resolve()):
        with suppress(OSError):
            if (mode := each.stat().st_mode) & 0o077:
                each.chmod(mode & _OWNER_ONLY)


def with_journals(file: Path) -> list[Path]:
    return [file.with_name(file.name + ending) for ending in ("", "-journal", "-wal", "-shm")]
