"""Finds the migrations that do not apply, by trying them in a child process.

This is all that the guard ever runs of an App.
"""

import marshal
import posixpath
import re
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ...imports.graph import Graph
from ...model.lazy import lazy_regex
from ...tools import sqlite
from ...tools.migrators import MAKES_TABLES
from ..deploy.loading import loading_of
from .files import Runner, is_down, is_made_outside, number_of, runners, up_part
from .live import Migrations, may_find_parent, probes
from .sql import statements

MAX_BYTES = 512 * 1024
_MAX_STATEMENTS = 2000
# The first is processor time. The second is by the clock, for a child that never comes to run.
_SECONDS, _LONGEST_WAIT = 0.6, 20
# Any other error, such as a missing function or a limit that is reached, may be this sandbox's own.
_SURE = lazy_regex(
    r"near .*syntax error|incomplete input|unrecognized token|no such (?:table|column|index|view|trigger)"
    r"|duplicate column name|(?:table|index|view|trigger) .* already exists|there is already|Cannot add a"
    r"|table .* has (?:no column|more than one|\d+ columns)|\d+ values for|AUTOINCREMENT is only"
    r"|(?:UNIQUE|NOT NULL|CHECK) constraint failed|cannot drop \w+ (?:KEY )?column"
    r"|error in (?:index|table|view)|default value of column|unknown (?:column|datatype)"
    r"|ambiguous column name|FOREIGN KEY constraint failed|foreign key mismatch|cannot add a STORED",
    re.DOTALL,
)
# The App's SQLite may be newer than the guard's, and know these.
_NEWER = lazy_regex(
    r"(?is)\bALTER\s++TABLE\s++\S++\s++(?:ALTER\b(?!.*\b(?:TYPE|DEFAULT)\b)|(?:ADD|DROP)\s++(?:CONSTRAINT|CHECK)\b"
    r"(?!.*\b(?:FOREIGN|UNIQUE|PRIMARY)\b))|\b\d++_\d|\b(?:group_concat|string_agg|json\w++)\s*+\("
)
_TRANSACTION_WORDS = ("BEGIN", "COMMIT", "END", "ROLLBACK", "SAVEPOINT", "RELEASE")
# The standard App's runner has this pattern for its files' names, and throws on any other.
_STANDARD_NAMES = lazy_regex(rb"/\^\(?\\d\{4\}\)?_\(?\[\\w-\]\+\)?\\\.sql\$/")
_STANDARD_NAME = lazy_regex(r"\d{4}_[\w-]+\.sql", re.ASCII)
_TRANSACTION = lazy_regex(rf"(?i)({'|'.join(_TRANSACTION_WORDS)})\b")
_HARMLESS = lazy_regex(r"(?i)VACUUM\s*+;?\s*+\Z|ANALYZE\b")
_NO_TRANSACTION = lazy_regex(r"(?i)VACUUM\b|PRAGMA\s++synchronous\s*+[=(]")
_MAX_PROBINGS = 5


class Failure(NamedTuple):
    """The first statement that did not apply. Unless it is `sure`, the App's SQLite may apply it.

    `fails` is how the Deploy ends for it, and is None unless the start surely applies the migrations.
    One that `needs_rows` applies to an empty table, and the guard cannot see whether the live one is so.
    """

    path: str
    offset: int
    error: str
    sure: bool
    fails: str | None = None
    needs_rows: bool = False


def failures(code: Graph, new: Collection[str] = ()) -> Iterator[Failure]:
    """Yields the first failure, if there is one, in each folder of migrations that the App applies.

    The `new` ones are yet to run on the live database, so they must also suit its rows and foreign keys.
    """
    found = list(runners(code))
    for runner in found:
        if failure := _of_runner(code, runner, new, len(found)):
            yield failure._replace(fails=None if failure.needs_rows else runner.error)


def _of_runner(code: Graph, runner: Runner, new: Collection[str], among: int) -> Failure | None:
    paths = sorted(path for path in code.files if posixpath.dirname(path) == runner.folder)
    if _STANDARD_NAMES.search(runner.code) and b"throw" in runner.code and (bad := _misnamed(paths)):
        return bad
    numbered = sorted((n, path) for path in paths if (n := number_of(path)) is not None and not is_down(path))
    bodies = [(path, code.data(path)) for _, path in numbered]
    if unsent := [path for path, data in bodies if data is None]:
        return Failure(unsent[0], 0, "it came without its body", sure=False)
    every = [(path, up_part(data or b"")) for path, data in bodies]
    ran, to_run = ([each for each in every if (each[0] in new) is is_new] for is_new in (False, True))
    has_keys_on = bool(to_run) and _has_keys_on(code, runner)
    failure = _apply_all(every, runner, new if has_keys_on else (), among)
    if failure is None:
        return _on_rows(ran, to_run, has_keys_on, among)
    if not failure.sure:
        return failure
    if failure.error.startswith("FOREIGN KEY"):
        statement = next(
            each for each in statements(dict(every)[failure.path]) if each.offset >= failure.offset
        )
        if may_find_parent(ran, to_run, statement):
            return failure._replace(sure=False)
    # Where numbers repeat or differ in width, the runner may skip a file or take another order.
    names = [path for _, path in numbered]
    is_ordered = names == sorted(names) and len(dict(numbered)) == len(numbered)
    return failure._replace(sure=is_ordered and not _may_exist(code, failure, names))


def _has_keys_on(code: Graph, runner: Runner) -> bool:
    """Whether foreign keys surely hold throughout, as they do in a transaction that starts with them on."""
    if not runner.has_transaction or sqlite.KEYS_OFF.search(runner.code):
        return False
    return any(sqlite.KEYS_ON.search(code.data(path) or b"") for path in loading_of(code).files)


def _on_rows(ran: Migrations, to_run: Migrations, has_keys_on: bool, among: int) -> Failure | None:
    """The first column that SQLite cannot add to a table of the base once that has a row."""
    listed = list(probes(ran, to_run))
    keys = ("", 0, f"PRAGMA foreign_keys = {has_keys_on}")
    for _ in range(_MAX_PROBINGS):
        if not (failure := listed and _first_failure([keys, *listed], _SECONDS / among / _MAX_PROBINGS)):
            break
        if failure.error.lower().startswith("cannot add a"):
            return failure._replace(needs_rows=True)
        # The column refers to another, which the probe's table lacks.
        listed = [each for each in listed if each[:2] > failure[:2]]
    return None


def _misnamed(paths: list[str]) -> Failure | None:
    numbers = set()
    for path in paths:
        name = posixpath.basename(path)
        if name.startswith("."):
            continue
        if not _STANDARD_NAME.fullmatch(name):
            return Failure(path, 0, "the App's runner stops at a file that is named otherwise", sure=True)
        if name[:4] in numbers:
            return Failure(path, 0, "another migration has this number", sure=True)
        numbers.add(name[:4])
    return None


def _forbidden(runner: Runner) -> tuple[str, ...]:
    if all(word.encode() in runner.code for word in _TRANSACTION_WORDS):
        return _TRANSACTION_WORDS
    return ("BEGIN",) if runner.has_transaction else ()


def _may_exist(code: Graph, failure: Failure, migrations: list[str]) -> bool:
    """Whether the table that is lacking may be made outside the migrations, by the code or a schema file."""
    if not failure.error.startswith("no such table"):
        return False
    bodies = (code.data(path) or b"" for path in code.sources)
    makes_tables = any(map(MAKES_TABLES.search, bodies))
    return makes_tables or is_made_outside(code, migrations, re.split(r"[ .]", failure.error)[-1].lower())


def _apply_all(
    migrations: Migrations, runner: Runner, with_keys: Collection[str], among: int
) -> Failure | None:
    """Applies each file in order, as the runner would. Foreign keys are on for the files `with_keys`.

    The time is divided `among` so many folders of migrations.
    """
    if sum(len(data) for _, data in migrations) > MAX_BYTES:
        return Failure(migrations[-1][0], 0, "the migrations are larger than 512 KiB", sure=False)
    every = ((path, each) for path, data in migrations for each in statements(data))
    listed = list(islice(every, _MAX_STATEMENTS + 1))
    if listed[_MAX_STATEMENTS:]:
        return Failure(migrations[-1][0], 0, f"there are over {_MAX_STATEMENTS:,} statements", sure=False)
    forbidden, is_wrapped = _forbidden(runner), runner.has_transaction
    wanted, refused = [], None
    for path, (offset, written) in listed:
        sql = written.decode(errors="replace").replace("\0", " ")
        word = _TRANSACTION.match(sql)
        if (word and word[1].upper() in forbidden) or (is_wrapped and _NO_TRANSACTION.match(sql)):
            refused = Failure(path, offset, "the App runs each migration in a transaction of its own", True)
            break
        if not word and not _HARMLESS.match(sql):
            wanted.append((path, offset, sql))
    if is_wrapped:
        wanted = list(_in_transactions(wanted, with_keys))
    return (_first_failure(wanted, _SECONDS / among) if wanted else None) or refused


def _in_transactions(
    listed: Sequence[tuple[str, int, str]], with_keys: Collection[str]
) -> Iterator[tuple[str, int, str]]:
    """Puts a transaction around each file's statements. In it, SQLite ignores `PRAGMA foreign_keys`."""
    for path, group in groupby(listed, itemgetter(0)):
        own = list(group)
        yield path, own[0][1], f"PRAGMA foreign_keys = {path in with_keys}"
        yield path, own[0][1], "BEGIN"
        yield from own
        yield path, own[-1][1], "COMMIT"


def _first_failure(listed: Sequence[tuple[str, int, str]], seconds: float) -> Failure | None:
    try:
        position, error = _try(tuple(sql for _, _, sql in listed), seconds)
    except (OSError, ValueError, subprocess.SubprocessError):
        # The last statement is blamed, since a finding that the base has too would not count.
        position, error = -1, "the process for SQLite gave no answer"
    path, offset, sql = listed[position]
    is_newer = "syntax error" in error or "token" in error
    sure = bool(_SURE.match(error)) and not (is_newer and _NEWER.search(sql[:2000]))
    return Failure(path, offset, error, sure) if error else None


@lru_cache(maxsize=16)
def _try(sql: tuple[str, ...], seconds: float) -> tuple[int, str]:
    """The position of the first statement that fails, and its error. That is empty if all of them apply."""
    # These flags keep the working folder, which may be the App's, and every package off the child's path.
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("trial.py"))]
    asked = marshal.dumps((sql, seconds))
    done = subprocess.run(command, input=asked, capture_output=True, timeout=_LONGEST_WAIT, check=True)
    position, _, error = done.stdout.decode().partition(" ")
    return int(position), error
