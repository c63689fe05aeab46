"""`data_loss`: what it refuses, what it doubts, and that real SQLite agrees."""

import random
import sqlite3
from contextlib import closing

import pytest

from guard.testing import codes, delete, verify, write

REFUSED, WARNS, FINE = "refused", "warns", "fine"
FIRST, NEXT = "migrations/0001_notes.sql", "migrations/0002_next.sql"
RUNNER = """import { Database } from "bun:sqlite";
const db = new Database(process.env.BASEMODO_DB);
db.exec("PRAGMA foreign_keys = ON");
for (const name of list("migrations", ".sql")) db.transaction(() => db.exec(read(name)))();
"""
NOTES = "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT, size AS (length(text)), CHECK (id > 0));\n"
TAGS = "CREATE TABLE tags (name, note REFERENCES notes (id) ON DELETE {});\n"
TREE = {"package.json": '{"scripts": {"start": "bun main.js"}}', "main.js": RUNNER, FIRST: NOTES}
FLASK = {
    "requirements.txt": "flask\n",
    "app.py": "from flask import Flask\nimport db\napp = Flask(__name__)\n",
}
DRIZZLE = """PRAGMA foreign_keys=OFF;--> statement-breakpoint
CREATE TABLE `__new_notes` (
\t`id` integer PRIMARY KEY NOT NULL,
\t`text` text DEFAULT 'a, b'
);
--> statement-breakpoint
INSERT INTO `__new_notes`("id", "text") SELECT "id", "text" FROM `notes`;--> statement-breakpoint
DROP TABLE `notes`;--> statement-breakpoint
ALTER TABLE `__new_notes` RENAME TO `notes`;--> statement-breakpoint
PRAGMA foreign_keys=ON;"""
PRISMA = """-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Notes" ("id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, "text" TEXT NOT NULL DEFAULT '');
INSERT INTO "new_Notes" ("id", "text") SELECT "id", coalesce("text", '') AS "text" FROM "Notes";
DROP TABLE "Notes";
ALTER TABLE "new_Notes" RENAME TO "Notes";
PRAGMA foreign_keys=ON;
"""
SWAP = "CREATE TABLE n AS SELECT {}; DROP TABLE notes; ALTER TABLE n RENAME TO notes;"
ASIDE = "CREATE TEMP TABLE aside AS SELECT * FROM {0}; {1} INSERT INTO {0} SELECT * FROM aside;"


def rows(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table)


def outcome(*operations, tree=TREE):
    verdict = verify(*operations, tree=tree).verdict
    if "data_loss" in codes(verdict.refusals):
        return REFUSED
    return WARNS if "data_loss" in codes(verdict.warnings) else FINE


def sqlite_loses(schema, sql):
    """Whether a value is gone from every table, once the migration has run as the standard App runs it."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:

        def values():
            tables = db.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
            )
            every = [row for (name,) in tables.fetchall() for row in db.execute(f'SELECT * FROM "{name}"')]
            return [value for row in every for value in row]

        db.executescript(
            f"PRAGMA foreign_keys = ON; {schema} INSERT INTO notes (id, text) VALUES (71, 'milk');"
        )
        if "tags" in schema:
            db.execute("INSERT INTO tags VALUES ('shop', 71)")
        before = values()
        db.executescript(f"BEGIN; {sql}\n; COMMIT;")
        return any(values().count(each) < before.count(each) for each in (71, "milk", "shop"))


@rows(
    ("more", "sql", "loses"),
    {
        "a drop": ("", "drop table if exists notes;", True),
        "a quoted name in its schema": ("", 'DROP\r\n  TABLE "main"."NOTES"', True),
        "a name in brackets": (TAGS.format("CASCADE"), "ALTER TABLE [Tags] DROP [name];", True),
        "a generated column": ("", "ALTER TABLE notes DROP COLUMN size;", False),
        "every row": ("", "DELETE FROM notes;", True),
        "a condition that always holds": ("", "DELETE FROM notes WHERE id = 3 OR (1=1);", True),
        "some rows": ("", "DELETE FROM notes WHERE 1=1 AND id = 3;", False),
        "comments": ("", "-- DROP TABLE notes;\n/* ; DELETE FROM notes; */", False),
        "a string": ("", "INSERT INTO notes (text) VALUES ('it''s; DROP TABLE notes;');", False),
        "a trigger": (
            "",
            "CREATE TRIGGER t AFTER INSERT ON notes BEGIN SELECT 1; DELETE FROM notes; END;",
            False,
        ),
        "after a trigger": (
            "",
            "CREATE TRIGGER t AFTER INSERT ON notes BEGIN SELECT 1; END; DROP TABLE notes",
            True,
        ),
        "renames": ("", "ALTER TABLE notes RENAME text TO body; ALTER TABLE notes RENAME TO memos;", False),
        "a drop after a rename": ("", "ALTER TABLE notes RENAME TO old; DROP TABLE old;", True),
        "a new table": (
            "",
            "DROP TABLE IF EXISTS n; CREATE TABLE n (a); DELETE FROM n; DROP TABLE n;",
            False,
        ),
        "a new column": ("", "ALTER TABLE notes ADD tag; ALTER TABLE notes DROP tag;", False),
        "dropped and made again": ("", f"DROP TABLE IF EXISTS notes; {NOTES}", True),
        "drizzle-kit": ("", DRIZZLE, False),
        "drizzle-kit less a column": ("", DRIZZLE.replace(', "text"', ""), True),
        "Prisma": ("", PRISMA, False),
        "Prisma less a column": ("", PRISMA.replace("""coalesce("text", '')""", "''"), True),
        "a copy of all": ("", SWAP.format("n.* FROM notes n"), False),
        "a copy of no row": ("", SWAP.format("* FROM notes WHERE 0"), True),
        "a copy that is dropped": ("", SWAP.format("* FROM notes") + "DROP TABLE notes;", True),
        "a temporary copy": ("", "CREATE TEMP TABLE n AS SELECT * FROM notes; DROP TABLE notes;", True),
        "a cascade": (TAGS.format("CASCADE"), DRIZZLE, True),
        "SET NULL": (TAGS.format("SET NULL"), PRISMA, True),
        "a cascade follows a rename": (
            TAGS.format("CASCADE"),
            f"ALTER TABLE notes RENAME TO old; {NOTES}"
            "INSERT INTO notes SELECT id, text FROM old; DROP TABLE old;",
            True,
        ),
        "a cascade into the copy": (
            "ALTER TABLE notes ADD up DEFAULT 71;",
            "CREATE TABLE n (id, text, up REFERENCES notes ON DELETE CASCADE);"
            "INSERT INTO n SELECT id, text, up FROM notes; DROP TABLE notes; ALTER TABLE n RENAME TO notes;",
            True,
        ),
        "a column named key": ("ALTER TABLE notes ADD key VARCHAR(9) DEFAULT 'shop';", DRIZZLE, True),
        "a cascade that is undone": (TAGS.format("CASCADE"), ASIDE.format("tags", DRIZZLE), False),
        "a cascade into a new table": ("", TAGS.format("CASCADE") + DRIZZLE, False),
    },
)
def test_a_migration_is_refused_just_where_sqlite_loses_data(more, sql, loses):
    assert sqlite_loses(NOTES + more, sql) == loses
    assert outcome(write(NEXT, sql), tree={**TREE, FIRST: NOTES + more}) == (REFUSED if loses else FINE)


@rows(
    ("sql", "expected"),
    {
        "a BOM": ("\ufeffDROP TABLE notes;\r\n", REFUSED),
        "agreed": ("-- Data loss agreed: only samples\r\nDROP TABLE notes;", WARNS),
        "no reason": ("-- data loss agreed:\r\nDROP TABLE notes;", REFUSED),
        "no reason in a block": ("/* data loss agreed: */ DROP TABLE notes;", REFUSED),
        "our own blank": ("-- data loss agreed: REASON\nDROP TABLE notes;", REFUSED),
        "agreed in a string": ("SELECT '-- data loss agreed: yes'; DROP TABLE notes;", REFUSED),
        "the down part": ("-- +goose Up\nSELECT 1;\n-- +goose Down\r\nDROP TABLE notes;", FINE),
        "an unknown table": ("DROP TABLE IF EXISTS legacy;", WARNS),
        "a copy of some rows": (SWAP.format("* FROM notes WHERE id > 3"), WARNS),
        "a column that is copied": (
            "ALTER TABLE notes ADD b; UPDATE notes SET b = text; ALTER TABLE notes DROP text;",
            WARNS,
        ),
        "TRUNCATE": ("TRUNCATE TABLE ONLY public.notes RESTART IDENTITY CASCADE;", REFUSED),
        "several tables": ("CREATE TABLE a (b int); DROP TABLE a, notes CASCADE;", REFUSED),
        "several actions": (
            "ALTER TABLE ONLY notes ADD a numeric(3, 1), DROP COLUMN IF EXISTS text;",
            REFUSED,
        ),
        "other drops": ("ALTER TABLE notes ALTER text DROP NOT NULL, DROP CONSTRAINT text;", FINE),
        "another schema": ("DROP TABLE archive.notes;", WARNS),
        "a function": ("CREATE FUNCTION f() RETURNS void AS $f$ SELECT 1; DELETE FROM notes; $f$;", FINE),
        "a trigger with no body": (
            "CREATE TRIGGER t AFTER INSERT ON notes EXECUTE f(); TRUNCATE notes;",
            REFUSED,
        ),
        "a DO block": ("DO $$ BEGIN IF old() THEN DROP TABLE notes; END IF; END $$;", WARNS),
    },
)
def test_consent_doubt_and_other_dialects(sql, expected):
    assert outcome(write(NEXT, sql)) == expected


@rows(
    ("changed", "expected"),
    {
        "no transaction": ({"main.js": RUNNER.replace("db.transaction", "run")}, WARNS),
        "the runner turns keys off": ({"main.js": RUNNER.replace("= ON", "= OFF")}, WARNS),
        "PostgreSQL": ({"package.json": '{"dependencies": {"pg": "8"}}'}, FINE),
        "Prisma's runner": ({"migrations/migration_lock.toml": ""}, FINE),
    },
)
def test_a_cascade_is_sure_only_while_foreign_keys_stay_on(changed, expected):
    tree = {**TREE, FIRST: NOTES + TAGS.format("CASCADE"), **changed}
    assert outcome(write(NEXT, PRISMA), tree=tree) == expected


def test_only_migrations_that_are_yet_to_run_count():
    drop = "DROP TABLE notes;"
    dropped = {**TREE, NEXT: drop}
    assert outcome(write("migrations/0002_next.down.sql", drop)) == FINE
    assert outcome(write(NEXT, f"-- Tidy.\n{drop}"), tree=dropped) == FINE
    assert outcome(delete(NEXT), write(f"db/{NEXT}", drop), tree=dropped) == FINE
    assert outcome(write(NEXT, drop), tree={**TREE, NEXT: "SELECT 1;"}) == WARNS
    assert outcome(write(FIRST, NOTES), write(NEXT, drop), tree={"main.js": RUNNER}) == FINE
    assert outcome(write(NEXT, drop), tree={"main.js": f"db.exec(`{NOTES}`);"}) == REFUSED


def test_consent_covers_only_its_own_migration():
    drop, agreed, last = "DROP TABLE notes;", "-- data loss agreed: samples\n", "migrations/0003_last.sql"
    assert outcome(write(NEXT, agreed + DRIZZLE), write(last, drop)) == REFUSED
    assert outcome(write(NEXT, DRIZZLE), write(last, agreed + drop)) == WARNS


def test_broken_sql_gets_a_verdict():
    chance = random.Random(1)
    words = (DRIZZLE + PRISMA + SWAP + TAGS + "UPDATE notes SET id = text; DELETE FROM notes; DO $$").split()
    for _ in range(100):
        sql = " ".join(word for word in words if chance.random() < 0.85)
        assert (
            outcome(write(NEXT, f"DROP TABLE a; {sql}"), tree={FIRST: "CREATE TABLE a (b);" + NOTES}) != FINE
        )


def test_the_refusal_names_the_column_and_says_to_ask():
    [refusal] = verify(write(NEXT, DRIZZLE.replace(', "text"', "")), tree=TREE).verdict.refusals
    assert (refusal.line, refusal.details) == (8, {"dropped": "text"})
    assert refusal.fix.startswith("Ask the person first.")


@rows(
    ("body", "expected"),
    {
        "a column": ('op.drop_column("notes", "text")', REFUSED),
        "Django's field": ('RemoveField(model_name="notes", name="text")', REFUSED),
        "plain SQL": ('op.execute("DELETE FROM notes")', REFUSED),
        "some rows": ('op.execute("DELETE FROM notes WHERE id = 1")', FINE),
        "agreed": ('op.drop_table("notes")  # data loss agreed: samples', WARNS),
        "not of the base": ('op.drop_table("scratch")', WARNS),
        "mentions": ('"""op.drop_table("notes")"""  # op.drop_table("notes")', FINE),
        "a downgrade": ('pass\ndef downgrade(op):\n    op.drop_table("notes")', FINE),
    },
)
def test_a_migration_that_is_a_program(body, expected):
    tree = {"alembic/versions/a1.py": 'op.create_table("notes", Column("text"))\n'}
    assert outcome(write("alembic/versions/b2.py", f"def upgrade(op):\n    {body}\n"), tree=tree) == expected


@rows(
    ("code", "expected"),
    {
        "a file": ('sqlite3.connect("shop.db")', REFUSED),
        "a constant": ('DB = "shop.db"\ndef get():\n    return sqlite3.connect(DB)', REFUSED),
        "beside the code": (
            'sqlite3.connect(os.path.join(os.path.dirname(__file__), "a", "shop.db"))',
            REFUSED,
        ),
        "a URL": ('URL = "sqlite:///./shop.db"', REFUSED),
        "the disk in a comment": ('sqlite3.connect("shop.db")  # Not BASEMODO_DB.', REFUSED),
        "memory": ('sqlite3.connect(":memory:")', FINE),
        "the disk": ('sqlite3.connect(os.path.join("/data", "shop.db"))\nURL = "sqlite:////data/a.db"', FINE),
        "a name on the disk": ('sqlite3.connect(os.path.join("/data", os.name))', FINE),
        "the platform's": ('sqlite3.connect(os.getenv("BASEMODO_DB", "shop.db"))', FINE),
        "a fallback": ('sqlite3.connect(os.getenv("FILE", "shop.db"))', WARNS),
        "shipped": ('sqlite3.connect("./towns.db")', FINE),
        "mentions": ('# sqlite3.connect("a.db")\n"""sqlite3.connect("a.db")"""', FINE),
        "by hand": ('if __name__ == "__main__":\n    sqlite3.connect("shop.db")', WARNS),
        "agreed on the line": ('sqlite3.connect("shop.db")  # data loss agreed: a cache', WARNS),
        "agreed above": ('# data loss agreed: a cache\r\nsqlite3.connect("shop.db")', WARNS),
        "agreed for another": ('a = 1  # data loss agreed: a cache\nsqlite3.connect("shop.db")', REFUSED),
    },
)
def test_a_database_outside_the_disk(code, expected):
    tree = {**FLASK, "db.py": "", "towns.db": b"SQLite format 3\0"}
    assert outcome(write("db.py", f"import os, sqlite3\n{code}\n"), tree=tree) == expected


def test_a_database_counts_once_the_app_comes_to_keep_it():
    opens = 'import sqlite3\nsqlite3.connect("shop.db")\n'
    tree = {**FLASK, "db.py": ""}
    assert outcome(write("tests/test_db.py", opens), tree=tree) == FINE
    assert outcome(write("seed.py", opens), tree=tree) == WARNS
    assert outcome(write("db.py", "import seed\n"), tree={**tree, "seed.py": opens}) == REFUSED
    assert outcome(write("db.py", opens + "a = 1\n"), tree={**tree, "db.py": opens}) == FINE
    assert outcome(write("main.js", RUNNER.replace("process.env.BASEMODO_DB", '"shop.db"'))) == REFUSED
