"""Each wait on a store that does not answer ends with its caller."""

import sqlite3
import time
from contextlib import ExitStack, closing, contextmanager

import pytest
from sqlalchemy import text

from guard import Client, Guard
from guard.model.errors import StoreError
from guard.server.serve import running
from guard.store import waits
from guard.store.database import Store
from guard.store.engines import MAX_CONNECTIONS
from guard.testing import APP, request, write
from guard.wire.control import RPCS, SERVICE
from tests.support.server import channel, eventually, status
from tests.support.stores import sql

CHANGE = request(write("notes.md", "Hello\n"))
VERIFY = f"/{SERVICE.full_name}/Verify"
VERIFY_DATA = next(rpc for rpc in RPCS if rpc.name == "Verify").request_to_proto(CHANGE).SerializeToString()
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"


@pytest.fixture(autouse=True)
def only_a_deadline_ends_a_wait(monkeypatch):
    monkeypatch.setattr(waits, "WAIT_SECONDS", 600)


@pytest.fixture
def store(store_url):
    with closing(Store(store_url)) as opened:
        opened.prepare()
        yield opened


@pytest.fixture
def in_postgres(postgres):
    with closing(Store(f"{postgres.new_database()}?connect_timeout=600")) as opened:
        opened.prepare()
        yield opened


@contextmanager
def given_up():
    """Gives the function that starts a short deadline, which must then end the block."""
    ends = []
    with pytest.raises(StoreError), waits.within(lambda: ends[0] - time.monotonic() if ends else 600):
        yield lambda: ends.append(time.monotonic() + 0.1)


def works(store):
    with store.writing(APP.id) as connection:
        return connection.scalar(text("SELECT count(*) FROM guard_version")) == 1


def test_the_wait_for_a_lock(store, store_url):
    with closing(Store(store_url)) as other, other.writing(APP.id):
        with given_up() as start:
            start()
            works(store)
        if store_url.startswith("postgresql"):
            eventually(lambda: not sql(store_url, "SELECT 1 FROM pg_locks WHERE NOT granted"))
    assert works(store)


def test_the_wait_for_a_query(store, store_url):
    with given_up() as start, store.reading() as connection:
        start()
        connection.execute(text(ENDLESS if store_url.startswith("sqlite") else "SELECT pg_sleep(30)"))
    assert works(store)


def test_the_wait_to_commit_to_a_file_that_is_being_read(tmp_path):
    store = Store(str(tmp_path / "store.db"))
    with store.reading(), given_up() as start, store.writing(APP.id) as connection:
        connection.execute(text("DELETE FROM guard_version"))
        start()
    assert works(store)


def test_the_wait_to_commit_to_a_frozen_database(in_postgres, postgres):
    with ExitStack() as stack, given_up() as start, in_postgres.writing(APP.id):
        stack.enter_context(postgres.frozen())
        start()
    assert works(in_postgres)


def test_the_waits_for_a_frozen_database_to_connect_and_to_answer_a_ping(in_postgres, postgres):
    for _ in range(2):
        with postgres.frozen(), given_up() as start:
            start()
            works(in_postgres)
        assert works(in_postgres)


def test_the_wait_for_a_free_connection(store):
    with ExitStack() as stack:
        for _ in range(MAX_CONNECTIONS):
            stack.enter_context(store.reading())
        with given_up() as start, ExitStack() as one_more:
            start()
            one_more.enter_context(store.reading())
    assert works(store)


def test_without_a_deadline_a_wait_ends_too(in_postgres, postgres, monkeypatch):
    assert works(in_postgres)
    monkeypatch.setattr(waits, "WAIT_SECONDS", 0.1)
    with postgres.frozen(), pytest.raises(StoreError, match="did not answer in time"):
        works(in_postgres)


@pytest.fixture
def stalled(store_url, request):
    @contextmanager
    def locked():
        with closing(sqlite3.connect(Store(store_url).name, isolation_level=None)) as holder:
            holder.execute("BEGIN EXCLUSIVE")
            yield

    return locked if store_url.startswith("sqlite") else request.getfixturevalue("postgres").frozen


def test_check_goes_on_and_calls_that_were_left_give_up_their_slots(store_url, stalled):
    with (
        running(Guard(), "127.0.0.1:0", store=store_url, max_calls=2) as address,
        Client(address) as client,
        channel(address) as open_channel,
    ):
        assert client.control.verify(CHANGE).receipt_id
        with stalled():
            calls = [open_channel.unary_unary(VERIFY).future(VERIFY_DATA) for _ in range(3)]
            eventually(lambda: any(call.done() for call in calls))
            assert status(open_channel, VERIFY) == "RESOURCE_EXHAUSTED"
            assert client.check(CHANGE).verdict.allowed
            for call in calls:
                call.cancel()
            # Only a call that has a slot is read, and found to be empty.
            for _ in range(3):
                eventually(lambda: status(open_channel, VERIFY) == "INVALID_ARGUMENT")
                late = open_channel.unary_unary(VERIFY).future(VERIFY_DATA, timeout=0.1)
                assert late.code().name != "OK"
        eventually(lambda: status(open_channel, VERIFY, VERIFY_DATA) == "OK")
