"""Finds an App's migrations, and the code that applies them."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...project.roles import is_test
from ...syntax.work import LOAD, spend
from ...tools import migrators, sqlite
from ..deploy.loading import loading_of
from ..deploy.recipe import recipe_of
from .comments import without_comments

_FOLDER = "|".join(("migrations?", "migrate", *migrators.FOLDERS))
_MIGRATION = lazy_regex(
    rf"(?i)(?:[^/]+/)*?(?:{_FOLDER})/(?:versions/\w[^/]*\.py|V?\d[^/]*(?:\.(?:sql|py|[cm]?[jt]s|rb)|/[^/]+\.sql))"
    rf"|(?:[^/]+/)*{migrators.ALEMBIC}/versions/[^/]+\.py"
)
_UP_TO_FOLDER = lazy_regex(rf"(?i).*(?<![^/])(?:{_FOLDER}|{migrators.ALEMBIC})(?=/)")
_MAY_BE_MIGRATION = lazy_regex("|".join(("migrat", migrators.ALEMBIC, *migrators.FOLDERS)))
_FIXTURES = frozenset(("test", "tests", "fixtures", "node_modules"))
_NUMBERED = lazy_regex(r"(\d{1,18})[^/]*\.sql")
_DOWN = lazy_regex(r"(?i)[._/-](?:down|undo|rollback|revert)\.sql\Z")
_DOWN_PART = lazy_regex(
    rb"(?im)^[ \t]*+--[ \t]*+(?:\+\w++[ \t]++|migrate:)?down(?: transaction:\w++)?[ \t\r]*+$"
)
_WRAPS = lazy_regex(rb"""\.transaction\(|["'`]BEGIN\b""")
_CREATED = lazy_regex(rb"""(?i)create\s++table\s++(?:if\s++not\s++exists\s++)?["'`]?+(\w++)""")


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
    found = _UP_TO_FOLDER.match(path)
    folder = found[0] if found else ""
    name = path[len(folder) + 1 :]
    return Place(folder, [int(digits) for digits in re.findall(r"\d{1,18}", name)], name)


def is_migration(path: str) -> bool:
    """Whether it is a migration, of any tool and in any language."""
    is_named_so = _MAY_BE_MIGRATION.search(path.lower()) and _MIGRATION.fullmatch(path)
    return bool(is_named_so) and _FIXTURES.isdisjoint(path.split("/"))


def in_order(paths: Collection[str]) -> list[str]:
    """The migrations among these paths in the order in which they run, less those that undo another."""
    return sorted((path for path in paths if is_migration(path) and not is_down(path)), key=place_of)


def is_rewritten(path: str, before: bytes | None, after: bytes | None) -> bool:
    """Whether a migration has changed in more than its spacing or, in SQL, its comments."""
    old, new = before or b"", after or b""
    if path.endswith(".sql"):
        old, new = without_comments(path, old), without_comments(path, new)
    return old.split() != new.split()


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
    return reading is not None and any(sqlite.DRIVERS.fullmatch(each.specifier) for each in reading.imports)


def has_other_database(code: Graph) -> bool:
    return any(sqlite.OTHER_DRIVERS.fullmatch(name) for name in recipe_of(code).packages)


def is_made_outside(code: Graph, migrations: Collection[str], table: str) -> bool:
    """Whether the App's code, or a schema file, creates the table."""
    others = {*code.sources, *(path for path in code.files if path.endswith(".sql"))} - {*migrations}
    bodies = [code.data(path) or b"" for path in others if not is_test(path) and not is_down(path)]
    spend(LOAD, len(code.files) + sum(map(len, bodies)))
    return any(table.encode() == name.lower() for data in bodies for name in _CREATED.findall(data))
