"""Runs statements on an empty SQLite database in memory. This file is a program, for a process of its own.

The database can reach no file and no extension, and its steps, its size and its values are bounded. But a
few hundred bytes can keep SQLite's planner, or one step, busy without end. Only a process can be stopped.
"""

import marshal
import os
import sqlite3
import sys
import threading
import time
from typing import NoReturn

# Each is a hundred of SQLite's instructions.
_MAX_STEPS = 20_000
_MAX_PAGES = 4096
_MAX_HEAP = 64 * 1024**2
_LIMITS = {
    sqlite3.SQLITE_LIMIT_ATTACHED: 0,
    sqlite3.SQLITE_LIMIT_LENGTH: 10_000,
    sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 200,
    sqlite3.SQLITE_LIMIT_COLUMN: 200,
    sqlite3.SQLITE_LIMIT_VDBE_OP: 100_000,
    sqlite3.SQLITE_LIMIT_TRIGGER_DEPTH: 10,
}
_PRAGMAS = ("foreign_keys", "defer_foreign_keys", "legacy_alter_table")
_FORBIDDEN = (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_RECURSIVE)


class _Trial:
    """Answers once on standard output, with the position of a statement and its error, and then ends."""

    def __init__(self) -> None:
        self._position = 0
        self._answering = threading.Lock()

    def run(self, statements: tuple[str, ...], seconds: float) -> NoReturn:
        database = _connect()
        threading.Thread(target=self._watch, args=(time.process_time() + seconds,), daemon=True).start()
        try:
            for position, sql in enumerate(statements):
                self._position = position
                database.execute(sql).close()
        except (sqlite3.Error, UnicodeError) as error:
            self._answer(str(error))
        except MemoryError:
            self._answer("it takes too much memory")
        self._answer("")

    def _watch(self, end: float) -> NoReturn:
        while time.process_time() < end:
            time.sleep(0.02)
        self._answer("it takes too much work")

    def _answer(self, error: str) -> NoReturn:
        with self._answering:
            sys.stdout.buffer.write(f"{self._position} {error}".encode(errors="replace"))
            sys.stdout.buffer.flush()
            os._exit(0)


def _connect() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
    database.execute("PRAGMA temp_store = MEMORY")
    database.execute(f"PRAGMA hard_heap_limit = {_MAX_HEAP}")
    for schema in ("main", "temp"):
        database.execute(f"PRAGMA {schema}.max_page_count = {_MAX_PAGES}")
    for limit, value in _LIMITS.items():
        database.setlimit(limit, value)
    steps = iter(range(_MAX_STEPS))
    database.set_progress_handler(lambda: next(steps, None) is None, 100)
    database.set_authorizer(_authorize)
    return database


def _authorize(action: int, first: str | None, second: str | None, *_: object) -> int:
    if action == sqlite3.SQLITE_PRAGMA:
        return sqlite3.SQLITE_OK if str(first).lower() in _PRAGMAS else sqlite3.SQLITE_IGNORE
    if action == sqlite3.SQLITE_FUNCTION and second == "load_extension":
        return sqlite3.SQLITE_DENY
    is_extension = action == sqlite3.SQLITE_CREATE_VTABLE and str(second).lower() != "fts5"
    return sqlite3.SQLITE_DENY if is_extension or action in _FORBIDDEN else sqlite3.SQLITE_OK


if __name__ == "__main__":
    _Trial().run(*marshal.loads(sys.stdin.buffer.read()))
