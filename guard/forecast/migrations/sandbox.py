"""Tries an App's migrations in a child process. This is all that the guard ever runs of an App."""

import marshal
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .files import statements

MAX_BYTES = 512 * 1024
_MAX_STATEMENTS = 2000
# The first is processor time. The second is by the clock, for a child that never comes to run.
_SECONDS, _LONGEST_WAIT = 0.6, 20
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


def apply_all(
    migrations: Sequence[tuple[str, bytes]], forbidden: Sequence[str], among: int = 1
) -> Outcome | None:
    """Applies each file in order. No statement may start with a word of `forbidden`.

    The time is divided `among` so many folders of migrations.
    """
    if sum(len(data) for _, data in migrations) > MAX_BYTES:
        return Outcome(migrations[-1][0], 0, "the migrations are larger than 512 KiB", sure=False)
    every = ((path, *statement) for path, data in migrations for statement in statements(data))
    listed = list(islice(every, _MAX_STATEMENTS + 1))
    if listed[_MAX_STATEMENTS:]:
        return Outcome(migrations[-1][0], 0, f"there are over {_MAX_STATEMENTS:,} statements", sure=False)
    wanted, refused = [], None
    for path, offset, sql in listed:
        word = _TRANSACTION.match(sql)
        if word and word[1].upper() in forbidden:
            refused = Outcome(path, offset, "the App runs each migration in a transaction of its own", True)
            break
        if not word and not _HARMLESS.match(sql):
            wanted.append((path, offset, sql))
    return (_first_failure(wanted, _SECONDS / among) if wanted else None) or refused


def _first_failure(listed: Sequence[tuple[str, int, str]], seconds: float) -> Outcome | None:
    try:
        position, error = _try(tuple(sql for _, _, sql in listed), seconds)
    except (OSError, ValueError, subprocess.SubprocessError):
        # The last statement is blamed, since a finding that the base has too would not count.
        position, error = -1, "the process for SQLite gave no answer"
    path, offset, sql = listed[position]
    is_newer = "syntax error" in error or "token" in error
    sure = bool(_SURE.match(error)) and not (is_newer and _NEWER.search(sql[:2000]))
    return Outcome(path, offset, error, sure) if error else None


@lru_cache(maxsize=16)
def _try(sql: tuple[str, ...], seconds: float) -> tuple[int, str]:
    """The position of the first statement that fails, and its error. That is empty if all of them apply."""
    # These flags keep the working folder, which may be the App's, and every package off the child's path.
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("trial.py"))]
    asked = marshal.dumps((sql, seconds))
    done = subprocess.run(command, input=asked, capture_output=True, timeout=_LONGEST_WAIT, check=True)
    position, _, error = done.stdout.decode().partition(" ")
    return int(position), error
