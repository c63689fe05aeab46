"""What the rows of a live database, which the trial's empty one lacks, mean for new migrations."""

import re
from collections.abc import Iterator, Sequence

from ...syntax.work import PARSE, spend
from .schema import Schema
from .sql import NAME, Statement, key, plain_statements, statements

Migrations = Sequence[tuple[str, bytes]]

_ADDITION = re.compile(rb"""(?is)ALTER\s++TABLE\s*+(?:"[^"]*+"|`[^`]*+`|\[[^]]*+]|[\w.]++)++\s*+(ADD\b.*)""")
_WITH_A_ROW = ("DROP TABLE IF EXISTS probe", 'CREATE TABLE probe AS SELECT 1 AS "a row"')


def probes(old: Migrations, new: Migrations) -> Iterator[tuple[str, int, str]]:
    """Statements that add to a table with a row each column that is added to a table of the `old` ones.

    Each comes with the path and the offset of the statement that it stands for.
    """
    additions = [
        (path, offset, found[1].decode(errors="replace").replace("\0", " "))
        for path, data in new
        for offset, sql in statements(data)
        if (found := _ADDITION.match(sql))
    ]
    if not (old and additions):
        return
    spend(PARSE, sum(len(data) for _, data in (*old, *new)))
    schema = Schema((data for _, data in old), lambda _: False)
    for path, data in new:
        schema.apply(path, data, cascades=False)
    for path, offset, addition in additions:
        if (path, offset) in schema.widened:
            yield from ((path, offset, sql) for sql in (*_WITH_A_ROW, f"ALTER TABLE probe {addition}"))


def may_find_parent(old: Migrations, new: Migrations, statement: Statement) -> bool:
    """Whether a statement that breaks a foreign key may refer to a row that only the live database has."""
    if re.match(r"(?i)(?:delete|drop) ", statement.plain):
        return False
    if not (written := re.search(rf"(?i)\b(?:into|update) ({NAME})", statement.plain)):
        return True
    live = {table for table, _ in _definitions(old)}
    own = (rest for table, rest in _definitions([*old, *new]) if table == key(written[1]))
    return any(key(name) in live for rest in own for name in re.findall(rf"(?i)references ({NAME})", rest))


def _definitions(migrations: Migrations) -> Iterator[tuple[str, str]]:
    """Each table that a statement makes, alters or renames to, with the rest of that statement."""
    for _, data in migrations:
        for _, sql, _ in plain_statements(data):
            for found in re.finditer(rf"(?i)\b(?:table(?: if not exists)?|rename to) ({NAME})", sql):
                yield key(found[1]), sql
