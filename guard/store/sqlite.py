"""Connects to a SQLite file, so that no wait for a lock and no query outlasts the caller."""

import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Engine, NullPool, create_engine

from .waits import STEP_SECONDS, Wait, time_left

T = TypeVar("T")

_INSTRUCTIONS_BETWEEN_LOOKS = 100_000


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
