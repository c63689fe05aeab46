"""The rules about an App's migrations: `migration_fails` and `migration_rewritten`."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from guard import Deploy, DeployState
from guard.testing import APP, codes, delete, verify, write
from tests.fuzz.hostile import SQL

FAILS, WARNS, FINE = "fails", "warns", "fine"
FIRST, NEXT = "migrations/0001_notes.sql", "migrations/0002_next.sql"
PLAIN = """import { Database } from "bun:sqlite";
const { list, read } = globalThis;
const db = new Database(process.env.BASEMODO_DB);
for (const name of list("migrations", ".sql")) db.exec(read(name));
"""
STRICT = PLAIN.replace("db.exec(read(name));", "db.transaction(() => db.exec(read(name)))();") + (
    'if (!/^(\\d{4})_[\\w-]+\\.sql$/.test(name)) throw new Error("Misnamed");\n'
)
TREE = {
    "package.json": '{"scripts": {"start": "bun main.js"}}',
    "main.js": PLAIN,
    FIRST: "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);\nINSERT INTO notes VALUES (1, 'a;b');\n",
}
TRIGGER = "CREATE TRIGGER t AFTER INSERT ON notes BEGIN DELETE FROM notes; SELECT 1; END;"
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n;"
DOUBLING = "CREATE TABLE t AS SELECT 1 a;" + "INSERT INTO t SELECT a FROM t;" * 60


def outcome(sql, path=NEXT, **tree):
    answer = verify(write(path, sql), tree={**TREE, **tree})
    if "migration_fails" in codes(answer.verdict.refusals):
        assert answer.deploy.forecast == "web_exited"
        return FAILS
    assert "migration_fails" not in codes(answer.deploy.causes)
    return WARNS if "migration_fails" in codes(answer.verdict.warnings) else FINE


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("ALTER TABLE notes ADD tag TEXT;", FINE),
        ("\ufeff-- It's a tag.\r\nALTER TABLE notes ADD tag TEXT\r\n", FINE),
        (TRIGGER, FINE),
        ("BEGIN; ALTER TABLE notes ADD tag; COMMIT;", FINE),
        ("ALTER TABLE notes ADD tag;\n-- migrate:down\nALTER TABLE nothing DROP tag;", FINE),
        ("ALTER TABLE notes ADD COLUMN IF NOT EXISTS tag TEXT;", FAILS),
        ("ALTER TABLE note ADD tag;", FAILS),
        ("ALTER TABLE notes ADD text;", FAILS),
        ("ALTER TABLE notes ADD made TEXT DEFAULT CURRENT_TIMESTAMP;", FAILS),
        ("CREATE TABLE notes (id);", FAILS),
        ("CREATE VIRTUAL TABLE near USING vec0(embedding float[3]);", WARNS),
        ("UPDATE notes SET text = slugify(text);", WARNS),
        ("SELECT load_extension('vec');", WARNS),
        (ENDLESS, WARNS),
        (DOUBLING, WARNS),
        ("UPDATE notes SET text = zeroblob(900000000);", WARNS),
        ("SELECT 1;" * 3000, WARNS),
    ],
    ids=lambda value: value[:40],
)
def test_migrations_are_applied_in_order(sql, expected):
    assert outcome(sql) == expected


@pytest.mark.parametrize("sql", ["ATTACH '{}' AS out; CREATE TABLE out.t (a);", "VACUUM INTO '{}';"])
def test_a_migration_reaches_no_file(sql, tmp_path):
    assert outcome(sql.format(tmp_path / "out.db")) == WARNS
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("path", "sql"),
    [(NEXT, "BEGIN; SELECT 1; COMMIT;"), ("migrations/0001_same.sql", ""), ("migrations/2_short.sql", "")],
)
def test_rules_on_names_and_transactions_hold_only_where_the_runner_shows_them(path, sql):
    assert outcome(sql, path, **{"main.js": STRICT}) == FAILS
    assert outcome(sql, path) == FINE


def test_other_dialects_and_down_migrations_are_not_tried():
    package = '{"scripts": {"start": "bun main.js"}, "dependencies": {"pg": "8"}}'
    assert outcome("CREATE EXTENSION citext;", **{"package.json": package}) == FINE
    assert outcome("DROP TABLE nothing;", "migrations/0002_next.down.sql") == FINE


def test_a_table_that_the_code_makes_is_no_sure_fault():
    code = PLAIN + 'db.exec("CREATE TABLE IF NOT EXISTS tags (id)");'
    assert outcome("ALTER TABLE tags ADD name;", **{"main.js": code}) == WARNS


def test_the_refusal_points_at_the_statement():
    [refusal] = verify(write(NEXT, "SELECT 1;\n\nALTER TABLE notes ADD text;\n"), tree=TREE).verdict.refusals
    assert (refusal.path, refusal.line) == (NEXT, 3)
    assert "duplicate column" in refusal.message


def warnings(*operations, **facts):
    return codes(verify(*operations, tree=TREE, **facts).verdict.warnings)


def test_a_rewritten_migration_warns_unless_every_deploy_failed():
    rewrite = write(FIRST, "CREATE TABLE notes (id);")
    assert warnings(rewrite) == warnings(delete(FIRST)) == ["migration_rewritten"]
    assert warnings(write(FIRST, f"-- The notes.\r\n{TREE[FIRST]}")) == []
    assert warnings(rewrite, app=replace(APP, deploys=(Deploy("d2", DeployState.FAILED),))) == []


def test_on_a_failed_base_only_the_migration_that_failed_is_free_to_change():
    app = replace(APP, deploys=(Deploy("d2", DeployState.FAILED), Deploy("d1", DeployState.LIVE)))
    tree = {**TREE, NEXT: "ALTER TABLE note ADD tag;"}
    mend, rewrite = write(NEXT, "ALTER TABLE notes ADD tag;"), write(FIRST, "CREATE TABLE notes (id);")
    assert warnings(rewrite, app=app) == ["migration_rewritten"]
    assert verify(mend, tree=tree, app=app).verdict.warnings == verify(mend, tree=TREE).verdict.warnings
    assert [each.path for each in verify(mend, rewrite, tree=tree, app=app).verdict.warnings] == [FIRST]
    assert codes(verify(write(NEXT, "DROP TABLE notes;"), tree=tree, app=app).verdict.refusals) == [
        "data_loss"
    ]


@pytest.mark.parametrize("name", ["sorted blobs", "slow steps", "doubling views"])
def test_work_that_sqlite_does_not_count_is_ended(name):
    [warning] = verify(*(write(*file) for file in SQL[name]().items())).verdict.warnings
    assert warning.details["error"].startswith("it takes too much")


def test_migrations_that_no_process_can_try_warn(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.executable", str(tmp_path / "python"))
    assert outcome("SELECT 'untried';") == WARNS


def test_empty_statements_hide_no_fault():
    assert outcome(";" * 5000 + "SELECT 1-1/1;; ALTER TABLE note ADD tag") == FAILS


EMPTY = {
    "main.js": STRICT + 'db.exec("PRAGMA foreign_keys = ON");\n',
    FIRST: "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT);",
}
TAGS = "CREATE TABLE tags (id INTEGER PRIMARY KEY); CREATE TABLE uses (tag REFERENCES tags);"
COLUMNS = (
    "a NOT NULL",
    "a NOT NULL DEFAULT ''",
    "a DEFAULT (1)",
    "a DEFAULT (1 + 1)",
    "a DEFAULT CURRENT_DATE",
)


@pytest.mark.parametrize("column", [*COLUMNS, "a REFERENCES notes DEFAULT 1", "a CHECK (a > id)"])
def test_a_new_column_is_refused_if_sqlite_cannot_add_it_to_a_row(column):
    sql = f'ALTER TABLE notes ADD b AS (id); ALTER TABLE "notes" ADD COLUMN {column};'
    with closing(sqlite3.connect(":memory:")) as live:
        live.executescript(f"PRAGMA foreign_keys = ON; {TREE[FIRST]}")
        try:
            live.executescript(sql)
            expected = []
        except sqlite3.Error:
            expected = ["migration_fails"]
    answer = verify(write(NEXT, sql), tree={**TREE, **EMPTY})
    assert codes(answer.verdict.refusals) == expected
    assert "migration_fails" not in codes(answer.deploy.causes)


LIVE = {
    "a new table has no rows": ("CREATE TABLE t (a); ALTER TABLE t ADD b NOT NULL;", FINE),
    "a vacuum": ("VACUUM;", FAILS),
    "an orphan": (f"{TAGS} INSERT INTO uses VALUES (1);", FAILS),
    "keys stay on": (f"PRAGMA foreign_keys = OFF; {TAGS} INSERT INTO uses VALUES (1);", FAILS),
    "keys are deferred": (
        f"PRAGMA defer_foreign_keys = ON; {TAGS} INSERT INTO uses VALUES (1); INSERT INTO tags VALUES (1);",
        FINE,
    ),
    "the parent may be live": ("CREATE TABLE t (a REFERENCES notes); INSERT INTO t VALUES (7);", WARNS),
}


@pytest.mark.parametrize("name", LIVE)
def test_a_migration_runs_in_a_transaction_with_foreign_keys_on(name):
    sql, expected = LIVE[name]
    assert outcome(sql, **EMPTY) == expected
