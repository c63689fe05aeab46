"""Finds an App's migrations, the code that applies them, and the statements in one."""

import posixpath
import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from guard import Codebase, is_test

_FOLDER = r"(?:[^/]+/)*?(?:migrations?|migrate|drizzle)"
_MIGRATION = re.compile(
    rf"{_FOLDER}/(?:versions/\w[^/]*\.py|V?\d[^/]*(?:\.(?:sql|py|[cm]?[jt]s|rb)|/[^/]+\.sql))"
    r"|(?:[^/]+/)*alembic/versions/[^/]+\.py",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(\d{1,18})[^/]*\.sql")
_DOWN = re.compile(r"(?i)[._/-](?:down|undo|rollback|revert)\.sql\Z")
_DOWN_PART = re.compile(rb"(?im)^[ \t]*+--[ \t]*+(?:\+\w++[ \t]++|migrate:)?down[ \t\r]*+$")
_SQLITE = re.compile(r"(?:bun|node):sqlite|better-sqlite3|sqlite3?|aiosqlite")
# A comment, a quoted text or name, or the end of a statement.
_TOKEN = re.compile(rb"""(--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))|'[^']*+'?|"[^"]*+"?|`[^`]*+`?|;""")


class Runner(NamedTuple):
    """The App's own code that applies a `folder` of migrations to SQLite.

    `error` is how the Deploy ends if it fails, and is None unless the start surely loads it.
    """

    folder: str
    code: bytes
    error: str | None


def is_migration(path: str) -> bool:
    """Whether it is a migration, of any tool and in any language."""
    is_possible = "migrat" in path.lower() or "alembic" in path or "drizzle" in path
    return is_possible and _MIGRATION.fullmatch(path) is not None and not _is_fixture(path)


def _is_fixture(path: str) -> bool:
    return bool({"test", "tests", "fixtures", "node_modules"} & {*path.split("/")})


def is_down(path: str) -> bool:
    return _DOWN.search(path) is not None


def up_part(data: bytes) -> bytes:
    """A migration without the part that undoes it, in the tools that keep both in one file."""
    down = _DOWN_PART.search(data)
    return data[: down.start()] if down else data


def number_of(path: str) -> int | None:
    numbered = _NUMBERED.fullmatch(posixpath.basename(path))
    return int(numbered[1]) if numbered else None


def runners(code: Codebase) -> Iterator[Runner]:
    """Yields a runner for each folder of numbered `.sql` files that the App's code applies to SQLite."""
    numbered = [path for path in code.files if path.endswith(".sql") and number_of(path) is not None]
    folders = sorted({posixpath.dirname(path) for path in numbered if is_migration(path)})
    sources = [path for path in code.sources if not is_test(path)] if folders else []
    if not any(_uses_sqlite(code, path) for path in sources) or _has_other_database(code):
        return
    applying = [path for path in sources if re.search(rb"\.sql\b", code.data(path) or b"")]
    for folder in folders[:10]:
        name = posixpath.basename(folder).encode()
        paths = [path for path in applying if name in (code.data(path) or b"")]
        # Of two folders with one name, the code may mean either.
        if paths and sum(posixpath.basename(other).encode() == name for other in folders) == 1:
            errors = [load.error for path in paths for load in code.loading.of(path) if load.runs]
            yield Runner(
                folder, b"\n".join(code.data(path) or b"" for path in paths), min(errors, default=None)
            )


def _uses_sqlite(code: Codebase, path: str) -> bool:
    reading = code.reading(path) if b"sqlite" in (code.data(path) or b"") else None
    return reading is not None and any(_SQLITE.fullmatch(each.specifier) for each in reading.imports)


def _has_other_database(code: Codebase) -> bool:
    others = r"pg|postgres|mysql2?|pymysql|mysqlclient|psycopg.*|asyncpg|@neondatabase/.*|duckdb|mssql"
    return any(re.fullmatch(others, name) for name in code.recipe.packages)


def without_comments(data: bytes) -> bytes:
    """The SQL with blanks for its comments, so that offsets hold."""
    return _TOKEN.sub(lambda token: b" " * len(token[0]) if token[1] else token[0], data)


def statements(data: bytes) -> Iterator[tuple[int, str]]:
    """Yields each statement with its offset. A trigger's body, with its semicolons, is part of one."""
    sql = without_comments(data.replace(b"\xef\xbb\xbf", b"   ", 1))
    ends: Iterable[int] = (token.end() for token in _TOKEN.finditer(sql) if token[0] == b";")
    start, tries = 0, 0
    for end in [*ends, len(sql)]:
        tries += 1
        # Each try reads the statement anew, so a statement with very many parts runs to the end of the file.
        if end < len(sql) and (tries > 100 or not sqlite3.complete_statement(_text(sql[start:end]))):
            continue
        if (text := sql[start:end].lstrip()).strip(b"; \t\r\n"):
            yield end - len(text), _text(text)
        start, tries = end, 0


def _text(sql: bytes) -> str:
    return sql.decode(errors="replace").replace("\0", " ")
