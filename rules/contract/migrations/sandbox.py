"""Applies migrations to an empty SQLite database in memory. This is all that the guard ever runs of an App.

The database can reach no file and no extension, and its steps, its size and its values are bounded.
"""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from .files import statements

MAX_BYTES = 512 * 1024
_MAX_STATEMENTS = 2000
# Each is a hundred of SQLite's instructions.
_MAX_STEPS = 20_000
_MAX_PAGES = 4096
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
# Any other error, such as a missing function or a limit that is reached, may be this sandbox's own.
_SURE = re.compile(
    r"near .*syntax error|incomplete input|unrecognized token|no such (?:table|column|index|view|trigger)"
    r"|duplicate column name|(?:table|index|view|trigger) .* already exists|there is already|Cannot add a"
    r"|table .* has (?:no column|more than one|\d+ columns)|\d+ values for|AUTOINCREMENT is only"
    r"|(?:UNIQUE|NOT NULL|CHECK) constraint failed|cannot drop \w+ (?:KEY )?column"
    r"|error in (?:index|table|view)|default value of column|unknown (?:column|datatype)"
    r"|ambiguous column name",
    re.DOTALL,
)
# The App's SQLite may be newer than the guard's, and know these.
_NEWER = re.compile(
    r"(?is)\bALTER\s++TABLE\s++\S++\s++(?:ALTER\b(?!.*\b(?:TYPE|DEFAULT)\b)|(?:ADD|DROP)\s++(?:CONSTRAINT|CHECK)\b"
    r"(?!.*\b(?:FOREIGN|UNIQUE|PRIMARY)\b))|\b\d++_\d|\b(?:group_concat|string_agg|json\w++)\s*+\("
)
_TRANSACTION = re.compile(r"(?i)(BEGIN|COMMIT|END|ROLLBACK|SAVEPOINT|RELEASE)\b")
_HARMLESS = re.compile(r"(?i)VACUUM\s*+;?\s*+\Z|ANALYZE\b")


class Outcome(NamedTuple):
    """The first statement that did not apply. Unless it is `sure`, the App's SQLite may apply it."""

    path: str
    offset: int
    error: str
    sure: bool


def apply_all(migrations: Sequence[tuple[str, bytes]], forbidden: Sequence[str]) -> Outcome | None:
    """Applies each file in order. No statement may start with a word of `forbidden`."""
    if sum(len(data) for _, data in migrations) > MAX_BYTES:
        return Outcome(migrations[-1][0], 0, "the migrations are larger than 512 KiB", sure=False)
    listed = [(path, *statement) for path, data in migrations for statement in statements(data)]
    if listed[_MAX_STATEMENTS:]:
        return Outcome(migrations[-1][0], 0, f"there are over {_MAX_STATEMENTS:,} statements", sure=False)
    with closing(_connect()) as database:
        for path, offset, sql in listed:
            word = _TRANSACTION.match(sql)
            if word and word[1].upper() in forbidden:
                return Outcome(path, offset, "the App runs each migration in a transaction of its own", True)
            try:
                if not word and not _HARMLESS.match(sql):
                    database.execute(sql).close()
            except (sqlite3.Error, MemoryError) as error:
                is_newer = "syntax error" in str(error) or "token" in str(error)
                sure = bool(_SURE.match(str(error))) and not (is_newer and _NEWER.search(sql[:2000]))
                return Outcome(path, offset, str(error), sure)
    return None


def _connect() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
    database.execute("PRAGMA temp_store = MEMORY")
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
