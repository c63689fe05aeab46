"""Finds an App's migrations, the code that applies them, and the statements in one."""

import posixpath
import re
import sqlite3
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...imports.graph import Graph
from ...project.roles import is_test
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of

_FOLDER = r"(?:[^/]+/)*?(?:migrations?|migrate|drizzle)"
_MIGRATION = re.compile(
    rf"{_FOLDER}/(?:versions/\w[^/]*\.py|V?\d[^/]*(?:\.(?:sql|py|[cm]?[jt]s|rb)|/[^/]+\.sql))"
    r"|(?:[^/]+/)*alembic/versions/[^/]+\.py",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(\d{1,18})[^/]*\.sql")
_DOWN = re.compile(r"(?i)[._/-](?:down|undo|rollback|revert)\.sql\Z")
_DOWN_PART = re.compile(
    rb"(?im)^[ \t]*+--[ \t]*+(?:\+\w++[ \t]++|migrate:)?down(?: transaction:\w++)?[ \t\r]*+$"
)
_SQLITE = re.compile(r"(?:bun|node):sqlite|better-sqlite3|sqlite3?|aiosqlite")
_QUOTED = rb"""'[^']*+'?|"[^"]*+"?|`[^`]*+`?"""
# This is a comment, or all that stands between two.
_TOKEN = re.compile(rb"""(--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))|(?:%b|[^'"`/-]++|-(?!-)|/(?!\*))++""" % _QUOTED)
_TO_SEMICOLON = re.compile(rb"""(?:%b|[^'"`;]++)*+;?""" % _QUOTED)
_NO_STATEMENT = re.compile(rb"[;\s]*+")
_WRAPS = re.compile(rb"""\.transaction\(|["'`]BEGIN\b""")
_CREATED = re.compile(rb"""(?i)create\s++table\s++(?:if\s++not\s++exists\s++)?["'`]?+(\w++)""")
_MAX_PARTS = 100


class Runner(NamedTuple):
    """The App's own code that applies a `folder` of migrations to SQLite.

    `error` is how the Deploy ends if it fails, and is None unless the start surely loads it.
    """

    folder: str
    code: bytes
    error: str | None

    @property
    def has_transaction(self) -> bool:
        return _WRAPS.search(self.code) is not None


class Place(NamedTuple):
    """Where a migration stands. These sort in the order in which the migrations of a `folder` run."""

    folder: str
    numbers: list[int]
    name: str


def place_of(path: str) -> Place:
    found = re.match(r"(?i).*(?<![^/])(?:migrations?|migrate|drizzle|alembic)(?=/)", path)
    folder = found[0] if found else ""
    name = path[len(folder) + 1 :]
    return Place(folder, [int(digits) for digits in re.findall(r"\d{1,18}", name)], name)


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


def runners(code: Graph) -> Iterator[Runner]:
    """Yields a runner for each folder of numbered `.sql` files that the App's code applies to SQLite."""
    numbered = [path for path in code.files if path.endswith(".sql") and number_of(path) is not None]
    folders = sorted({posixpath.dirname(path) for path in numbered if is_migration(path)})
    sources = [path for path in code.sources if not is_test(path)] if folders else []
    if not any(_uses_sqlite(code, path) for path in sources) or has_other_database(code):
        return
    applying = [path for path in sources if re.search(rb"\.sql\b", code.data(path) or b"")]
    for folder in folders[:10]:
        name = posixpath.basename(folder).encode()
        paths = [path for path in applying if name in (code.data(path) or b"")]
        # Of two folders with one name, the code may mean either.
        if paths and sum(posixpath.basename(other).encode() == name for other in folders) == 1:
            errors = [load.error for path in paths for load in loading_of(code).of(path) if load.runs]
            yield Runner(
                folder, b"\n".join(code.data(path) or b"" for path in paths), min(errors, default=None)
            )


def _uses_sqlite(code: Graph, path: str) -> bool:
    reading = code.reading(path) if b"sqlite" in (code.data(path) or b"") else None
    return reading is not None and any(_SQLITE.fullmatch(each.specifier) for each in reading.imports)


def has_other_database(code: Graph) -> bool:
    others = r"pg|postgres|mysql2?|pymysql|mysqlclient|psycopg.*|asyncpg|@neondatabase/.*|duckdb|mssql"
    return any(re.fullmatch(others, name) for name in recipe_of(code).packages)


def is_made_outside(code: Graph, migrations: Collection[str], table: str) -> bool:
    """Whether the App's code, or a schema file, creates the table."""
    others = {*code.sources, *(path for path in code.files if path.endswith(".sql"))} - {*migrations}
    bodies = [code.data(path) or b"" for path in others if not is_test(path) and not is_down(path)]
    code.spend(len(code.files) + sum(map(len, bodies)) // 64)
    return any(table.encode() == name.lower() for data in bodies for name in _CREATED.findall(data))


def without_comments(data: bytes) -> bytes:
    """The SQL with blanks for its comments, so that offsets hold."""
    return _TOKEN.sub(lambda token: b" " * len(token[0]) if token[1] else token[0], data)


def statements(data: bytes) -> Iterator[tuple[int, str]]:
    """Yields each statement with its offset. A trigger's body, with its semicolons, is part of one."""
    sql = without_comments(data.replace(b"\xef\xbb\xbf", b"   ", 1))
    end = 0
    while (start := _end_of(_NO_STATEMENT, sql, end)) < len(sql):
        end = _end_of_statement(sql, start)
        yield start, _text(sql[start:end])


def _end_of_statement(sql: bytes, start: int) -> int:
    """Each try reads the statement anew, so one with very many parts runs to the end of the file."""
    end = start
    for _ in range(_MAX_PARTS):
        end = _end_of(_TO_SEMICOLON, sql, end)
        if end == len(sql) or sqlite3.complete_statement(_text(sql[start:end])):
            return end
    return len(sql)


def _end_of(pattern: re.Pattern[bytes], sql: bytes, start: int) -> int:
    return found.end() if (found := pattern.match(sql, start)) else start


def _text(sql: bytes) -> str:
    return sql.decode(errors="replace").replace("\0", " ")
