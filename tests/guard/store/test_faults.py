"""Races, crashes and outages, with real processes."""

import json
import multiprocessing
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import delete, insert, select

from guard import Actor, Client, Control, File, Guard, Role
from guard.model.errors import StoreError
from guard.server.serve import running
from guard.store.database import Store
from guard.store.schema import receipts
from guard.testing import APP, codes, request, write
from tests.support.command import ROOT
from tests.support.racers import RACERS, RACES
from tests.support.server import PATIENCE_SECONDS, serve
from tests.support.stores import PASSWORD

ANA, BEN = Actor("ana", Role.EDITOR), Actor("ben", Role.EDITOR)
CHANGE = request(write("notes.md", "Hello\n"), actor=BEN)
FORK = multiprocessing.get_context("fork")


def test_of_sixteen_racers_one_wins(store_url):
    with ExitStack() as stack:
        command = [sys.executable, "-m", "tests.support.racers", store_url]
        if store_url.startswith("postgresql"):
            command.append(stack.enter_context(serve("--store", store_url, "--workers", 2)).address)
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=3 * PATIENCE_SECONDS)
    assert done.returncode == 0, done.stderr
    winners = json.loads(done.stdout)
    assert {race: len(ids) for race, ids in winners.items()} == dict.fromkeys(RACES, 1)
    with Control(store=store_url) as control:
        for app, ids in winners.items():
            listed = control.intents.list(app, RACERS[0]).items
            assert [intent.id for intent in listed if intent.state == "active"] == ids


@contextmanager
def killed(work):
    """Gives the end of a pipe that `work` writes to, in a process that then gets SIGKILL."""
    ours, theirs = FORK.Pipe(duplex=False)
    process = FORK.Process(target=work, args=(theirs.send,))
    process.start()
    theirs.close()
    try:
        assert ours.poll(PATIENCE_SECONDS)
        yield ours
    finally:
        process.kill()
        process.join()


def test_what_was_acknowledged_survives_kill_9(store_url):
    def writer(name):
        def work(acknowledge):
            control = Control(store=store_url)
            for number in count():
                intent = control.intents.declare(APP.id, BEN, purpose="Write", allow=[f"{name}/{number}"])
                acknowledge(("intents", intent.id))
                acknowledge(("receipts", control.verify(CHANGE).receipt_id))

        return work

    with Control(store=store_url) as control:
        # So that each writer starts with all of it imported.
        control.verify(CHANGE)
    acknowledged = []
    for delay in (0, 0.003, 0.007, 0.013):
        with killed(writer(delay)) as pipe:
            acknowledged += [pipe.recv() for _ in range(3)]
            time.sleep(delay)
        with pytest.raises(EOFError):  # noqa: PT012 - it reads to the end
            while True:
                acknowledged.append(pipe.recv())
    with Control(store=store_url) as control:
        for kind, id in acknowledged:
            assert getattr(control, kind).get(APP.id, BEN, id).id == id


def test_half_a_write_is_undone_and_its_lock_freed(store_url):
    with Control(store=store_url) as control:
        kept = control.verify(CHANGE).receipt_id

    def work(say):
        with Store(store_url).writing(APP.id) as connection:
            row = connection.execute(select(receipts)).one()._asdict()
            connection.execute(delete(receipts))
            # More than SQLite's cache, so that the file itself is half written.
            connection.execute(insert(receipts), row | {"id": "half", "document": "x" * 5_000_000})
            say("written")
            time.sleep(PATIENCE_SECONDS)

    with killed(work) as pipe:
        assert pipe.recv() == "written"
    with closing(Store(store_url)) as store, store.writing(APP.id) as connection:
        assert connection.scalars(select(receipts.c.id)).all() == [kept]


@pytest.fixture
def away(store_url, request):
    @contextmanager
    def moved():
        file = Path(Store(store_url).name)
        aside = file.rename(file.with_name("aside"))
        yield
        assert not file.exists()
        aside.rename(file)

    return moved if store_url.startswith("sqlite") else request.getfixturevalue("postgres").down


def require_only_the_store_is_out(client):
    for call in (
        lambda: client.control.verify(CHANGE),
        lambda: client.control.intents.declare(APP.id, BEN, purpose="Edit", allow=["notes.md"]),
        lambda: client.control.budget({}, app=APP, actor=BEN),
    ):
        with pytest.raises(StoreError) as raised:
            call()
        assert PASSWORD not in str(raised.value)
    assert client.check(CHANGE).verdict.allowed
    assert client.control.blast(["a.ts"], {"a.ts": File(b"")}).level == "low"
    assert client.control.budget({}).edit_allowed


def test_the_store_goes_away_and_comes_back(store_url, away, caplog):
    with running(Guard(), "127.0.0.1:0", store=store_url) as address, Client(address) as client:
        with Control(store=store_url) as control:
            control.intents.declare(APP.id, ANA, purpose="Edit", allow=["notes.md"])
        # First before the worker has used it, and then with its connections open.
        for _ in range(2):
            with away():
                require_only_the_store_is_out(client)
            assert codes(client.control.verify(CHANGE).verdict.refusals) == ["intent_conflict"]
        assert PASSWORD not in caplog.text


def test_a_server_starts_while_its_database_is_down(postgres):
    url = postgres.new_database()
    with ExitStack() as stack:
        with postgres.down():
            server = stack.enter_context(serve("--store", url))
            client = stack.enter_context(Client(server.address))
            require_only_the_store_is_out(client)
        assert client.control.verify(CHANGE).receipt_id
        assert "UNAVAILABLE until it is back" in server.log.read_text()
        assert PASSWORD not in server.log.read_text()
