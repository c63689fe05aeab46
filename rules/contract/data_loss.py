"""A Change that drops data, or keeps it where the next Deploy does."""

import re
from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source, is_test

from .migrations.files import is_down, is_migration, up_part, without_comments

DATA_LOSS = Code(
    "data_loss",
    "A migration drops a table or a column, which no rollback brings back; or a database is opened outside "
    "`$BASEMODO_DATA`, and is gone at the next Deploy.",
    level=Level.WARN,
    details={"dropped": "The table or column.", "database": "The database's file."},
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "migrations/0002_tidy.sql", "content": "DROP TABLE notes;\n"}
            ]
        }
    },
)

_NAME = rb"""["'`\[]?+(?:\w++["`]?\.["`]?)?(\w++)["'`\]]?+"""
_DROPS = re.compile(
    rb"(?i)\b(?:drop\s++table\s++|alter\s++table\s++\S++\s++drop\s++(?!constraint|index|key|foreign|primary|check)"
    rb"(?:column\s++)?)(?:if\s++exists\s++)?"
    + _NAME
    + rb"|\b(?:drop_?(?:table|column)(?:IfExists)?|DeleteModel|RemoveField)"
    rb"""\((?:[^)"']{0,80}+["']\w++["']\s*+,)?[^)"']{0,80}+["'](\w++)"""
)
# SQLite changes a table by copying it, dropping the old one and renaming, and loses nothing by that.
_KEPT = re.compile(rb"(?i)\brename\s++to\s++" + _NAME + rb"|\bcreate\s++temp\w*+\s++table\s++" + _NAME)
_UNDOES = re.compile(rb"\bdef downgrade\b|\bfunction down\b|\bdown\s*+[=(:]")
_OPENS = re.compile(
    rb"""(?:sqlite3?\.(?:connect|Database)|\bDatabase(?:Sync)?)\(\s*+["'`](?!:memory:|file::|/data/)([\w./-]++)["'`]"""
    rb"""|=\s*+\(?["']sqlite(?:\+\w++)?:///(?!/data/)([\w./-]++)["']|create_engine\(\s*+["']sqlite:///(?!/data/)([\w./-]++)["']"""
    rb"""|["']NAME["']:\s*+BASE_DIR\s*+/\s*+["']([\w.-]++)["']"""
)


class DataLoss(ContractRule):
    """The App's data outlasts the Change, and the next Deploy.

    A table that a migration rebuilds, the part that undoes a migration, a database that is part of the App's
    files, and one in a file that also names Basemodo's own folder are let be.
    """

    id = "data_loss"
    codes = (DATA_LOSS,)
    gives_way = True

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return (finding for path in sorted(code.files) for finding in _found(code, path))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before, after = (
            [f for path in review.changed for f in _found(code, path)]
            for code in (review.before, review.after)
        )
        return before, after


def _found(code: Codebase, path: str) -> Iterator[Finding]:
    data = code.data(path) or b""
    if is_migration(path) and not is_down(path):
        code.spend(len(data) // 4 + 100 * data.lower().count(b"drop"))
        yield from _drops(path, data)
    elif (b"sqlite" in data and b"BASEMODO_D" not in data) and code.reading(path) and not is_test(path):
        yield from _databases(code, path, data)


def _drops(path: str, data: bytes) -> Iterator[Finding]:
    if path.endswith(".sql"):
        text = without_comments(up_part(data))
    else:
        text = data[: undoes.start()] if (undoes := _UNDOES.search(data)) else data
    kept = {(one or other).lower() for one, other in _KEPT.findall(text)}
    for found in _DROPS.finditer(text):
        name = found[1] or found[2]
        if name.lower() not in kept:
            yield DATA_LOSS.finding(
                f"This migration drops {name.decode()}, and a rollback brings back code but never data.",
                fix="If the data is still wanted, copy it first, or leave the table or column unused. Ask "
                "the App's Owner before you drop it.",
                path=path,
                subject=name.decode(),
                source=Source(data, found.start()),
                quotes_app=True,
                dropped=name.decode(),
            )


def _databases(code: Codebase, path: str, data: bytes) -> Iterator[Finding]:
    for found in _OPENS.finditer(data):
        name = found[found.lastindex or 0].decode()
        if name.removeprefix("./") not in code.files:
            yield DATA_LOSS.finding(
                f"The database {name} is outside $BASEMODO_DATA, so its data is gone at the next Deploy.",
                fix="Open the file that the variable BASEMODO_DB names, or one in the folder BASEMODO_DATA.",
                path=path,
                subject=name,
                source=Source(data, found.start()),
                quotes_app=True,
                database=name,
            )
