"""Opening a store: new, already there, newer, or no store at all."""

import shutil
import sqlite3
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from uuid import uuid4

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, inspect

from guard import Actor, Control
from guard.model.errors import GuardError, InputError, StoreError, WrongStoreError
from guard.server.settings import Settings
from guard.store.database import Store
from guard.store.engines import parse
from guard.store.schema import metadata, note_terms
from guard.store.versions import VERSION_TABLE, VERSIONS, migrate
from tests.support.command import guard
from tests.support.server import free_address
from tests.support.stores import PASSWORD, sql, together

NEWER = f"UPDATE {VERSION_TABLE} SET version_num = '9999'"


def files_in(folder):
    """SQLite's shared memory aside, which any reader writes."""
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".db-shm"
    }


def test_the_migrations_give_exactly_the_schema(new_store_url):
    # Alembic knows nothing of FTS5's table, or of those that FTS5 keeps for it.
    fts5 = [note_terms.name + end for end in ("", "_config", "_content", "_data", "_idx")]
    virtual = fts5 if new_store_url.startswith("sqlite") else []
    with closing(Store(new_store_url)) as store, store.reading() as connection:
        options = {
            "version_table": VERSION_TABLE,
            "compare_server_default": True,
            "include_object": lambda _, name, *rest: name not in virtual,
        }
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        # Alembic does not compare these.
        for name, table in metadata.tables.items():
            if name in virtual:
                columns = {each["name"] for each in inspect(connection).get_columns(name)}
                assert {"rowid", *columns} == set(table.columns.keys())
                continue
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
            assert key[0] == "app_id"


def test_a_new_sqlite_store_is_what_the_migrations_would_make(tmp_path):
    with closing(Store(f"sqlite:///{tmp_path}/new.db")) as store:
        store.prepare()
    engine = create_engine(f"sqlite:///{tmp_path}/migrated.db")
    with engine.begin() as connection:
        migrate(connection)
    engine.dispose()

    def dump(name):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            # Only Alembic names the key of its own table.
            return {
                "".join(line.replace("CONSTRAINT guard_version_pkc", "").split())
                for line in database.iterdump()
            }

    assert dump("new.db") == dump("migrated.db")


def test_several_processes_open_a_new_store_at_once(new_store_url):
    together(8, lambda _: Store(new_store_url).prepare())
    assert sql(new_store_url, f"SELECT * FROM {VERSION_TABLE}") == [(VERSIONS[-1],)]


def test_several_threads_make_several_stores_at_once(tmp_path):
    paths = [str(tmp_path / f"{number % 4}.db") for number in range(8)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda path: Store(path).prepare(), paths))
    assert all(sql(path, "SELECT * FROM guard_intents") == [] for path in paths)


def test_a_newer_store_is_refused_and_left_alone(new_store_url, tmp_path):
    with closing(Store(new_store_url)) as running:
        running.prepare()
        sql(new_store_url, NEWER)
        before = files_in(tmp_path)
        for store in (running, Store(new_store_url)):
            with pytest.raises(WrongStoreError, match="9999: a newer guard") as raised, store.writing("app"):
                pass
            assert store.name in raised.value.message
    assert files_in(tmp_path) == before
    assert sql(new_store_url, f"SELECT * FROM {VERSION_TABLE}") == [("9999",)]


def crashed_program(path):
    """Its last write is still in its write-ahead log."""
    with closing(sqlite3.connect(path.with_name("live"), isolation_level=None)) as live:
        live.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)")
        for ending in ("", "-wal"):
            shutil.copy(path.with_name(f"live{ending}"), f"{path}{ending}")


NO_STORES = {
    "text": lambda path: path.write_text("Notes of a meeting.\n" * 100),
    "a short text": lambda path: path.write_text("no"),
    "one newline": lambda path: path.write_text("\n"),
    "a folder": lambda path: path.mkdir(),
    "another program's": lambda path: sql(str(path), "CREATE TABLE notes (text)"),
    "a crashed program's": crashed_program,
    "no version": lambda path: sql(str(path), f"CREATE TABLE {VERSION_TABLE} (version_num)"),
}


@pytest.mark.parametrize("make", NO_STORES.values(), ids=NO_STORES)
def test_what_is_no_store_is_refused_by_name_and_left_alone(make, tmp_path):
    make(path := tmp_path / "theirs.db")
    before = files_in(tmp_path)
    with pytest.raises(WrongStoreError, match=r"theirs\.db"):
        Store(str(path)).prepare()
    assert files_in(tmp_path) == before


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(WrongStoreError, match="folder exists"):
        Store(str(tmp_path / "nowhere" / "store.db")).prepare()


def test_a_database_may_be_shared_with_another_program(postgres):
    sql(url := postgres.new_database(), "CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num")
    Store(url).prepare()
    assert sql(url, "SELECT * FROM alembic_version") == [("theirs",)]


@pytest.mark.parametrize("name", ["a b.db", "100%41.db", "why?mode=ro#.db", "é.db"])
def test_a_path_is_taken_as_it_is(name, tmp_path):
    Store(str(tmp_path / name)).prepare()
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_url_of_several_hosts_reaches_the_one_that_is_up(postgres):
    url = postgres.new_database()
    several = url.replace(postgres.address, f"{free_address()},{postgres.address}")
    Store(f"{several}?target_session_attrs=read-write").prepare()
    assert sql(url, "SELECT * FROM guard_intents") == []
    assert "127.0.0.1,127.0.0.1" in Store(several).name
    assert parse("postgres://u:a,b@[::1]:1,localhost/db").query == {"host": "::1,localhost", "port": "1,"}


def test_pgbouncer_in_transaction_mode(postgres):
    url, actor = postgres.new_database(), Actor("ana")
    with postgres.behind_pgbouncer() as address, ExitStack() as stack:
        pooled = url.replace(postgres.address, address)
        for control in [stack.enter_context(Control(store=pooled)) for _ in range(2)]:
            # psycopg would prepare a statement at its sixth use, under the same name in each client.
            for _ in range(8):
                control.intents.declare("app", actor, "Edit", [uuid4().hex])
    assert sql(url, "SELECT count(*) FROM guard_intents") == [(16,)]


def test_sqlite_syncs_its_folder_after_a_commit(tmp_path):
    extra = 3
    assert sql(str(tmp_path / "store.db"), "PRAGMA synchronous") == [(extra,)]


def test_a_url_as_people_save_it(postgres):
    url = postgres.new_database()
    Store(url.replace("postgresql", "Postgres", 1) + "\r\n").prepare()
    assert sql(url, "SELECT * FROM guard_intents") == []


@pytest.mark.parametrize(
    "url",
    [
        "",
        ":memory:",
        "sqlite://",
        "sqlite://data/store.db",
        "mysql://u:{}@127.0.0.1/db",
        "postgresql:/u:{}@127.0.0.1/db",
        "postgresql://u:{}/db",
        "postgresql://u:x@{}@127.0.0.1/db",
        "postgresql://u:{}@127.0.0.1:port/db",
        "postgresql://u:{}@127..1/db",
        "postgresql://u:x,{}/db",
        "postgresql://u:x,x@{}@127.0.0.1/db",
        "postgresql://u:{}@127.0.0.1:1,127.0.0.1:port/db",
        "postgresql://127.0.0.1:1/db?password=x@{}",
        "host=127.0.0.1 PASSWORD={}",
    ],
)
def test_a_bad_url_is_not_quoted(url):
    with pytest.raises(InputError) as raised:
        Store(url.format(PASSWORD))
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_a_failure_to_connect_says_whether_waiting_helps_and_shows_no_password(postgres):
    url, nobody = postgres.url("postgres"), free_address()
    for wrong, kind in {
        url.replace(postgres.address, nobody): StoreError,
        f"postgresql://{nobody}/db?user=guard&password={PASSWORD}": StoreError,
        url.replace(PASSWORD, f"{PASSWORD}x"): WrongStoreError,
        postgres.url("missing"): WrongStoreError,
        f"{url}?sslmod=require": WrongStoreError,
        f"{url}?sslmode=sure": WrongStoreError,
    }.items():
        with pytest.raises(GuardError) as raised:
            Store(wrong).prepare()
        assert type(raised.value) is kind, raised.value
        assert PASSWORD not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("url", ["postgresql://u:a b@{}@127.0.0.1/db", "postgresql:///db?password={}"])
@pytest.mark.parametrize(
    "words",
    ["serve --stor {}", "serve --stor={}", "serve --workers {}", "rules --policy {}", "--store {} serve"],
)
def test_a_password_after_the_wrong_flag_is_not_echoed(words, url):
    url = url.format(PASSWORD)
    done = guard(*(word.format(url) for word in words.split()))
    assert done.status == 2
    assert "[password]" in done.err
    assert PASSWORD not in done.out + done.err + repr(Settings(store=url))
