"""The splitting of SQL into statements, against SQLite's own idea of where one ends."""

import random
import sqlite3

from guard.forecast.migrations.sql import plain_statements, statements

PIECES = [
    "CREATE TABLE a (x DEFAULT 'it''s; -- so', \"y;\" INT, `z;` INT);",
    "CREATE TABLE function (begin TEXT);",
    "CREATE TEMP TRIGGER t AFTER INSERT ON a BEGIN SELECT CASE 1 WHEN 1 THEN 2 END; DELETE FROM a; END;",
    "create trigger u after insert on a begin select 1; end ;",
    "SELECT a$b$c, 1 - 2 / 3, [d e] FROM a WHERE x LIKE'\\';",
    f"INSERT INTO a VALUES ({', '.join([repr(';')] * 300)});",
]
BETWEEN = ["", "\r\n", " -- it's; over\n", "/* ; ' */", ";"]


def test_statements_end_where_sqlite_says():
    assert all(map(sqlite3.complete_statement, PIECES))
    chance = random.Random(1)
    for _ in range(200):
        pieces = chance.choices(PIECES, k=5)
        data = "".join(piece + chance.choice(BETWEEN) for piece in pieces).encode()
        found = list(statements(data))
        assert [each.sql.decode() for each in found] == pieces
        assert all(data.startswith(each.sql, each.offset) for each in found)


def test_a_table_that_looks_like_a_routine_hides_no_drop():
    found = plain_statements(b"CREATE TABLE function (begin TEXT); DROP TABLE notes;")
    assert "DROP TABLE notes" in [sql for _, sql, _ in found]
