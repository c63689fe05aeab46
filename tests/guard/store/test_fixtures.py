"""What one version wrote, every later version reads."""

import json
import sqlite3
from contextlib import closing, contextmanager

import psycopg
import pytest

from guard import Actor, Control, File, Role
from guard.store.database import Store
from guard.store.versions import VERSIONS
from guard.testing import APP, edit, request
from tests.support.command import ROOT, guard
from tests.support.stores import sql

FIXTURES = ROOT / "tests" / "fixtures"
ANA, BEN = Actor("ana", Role.OWNER), Actor("ben", Role.EDITOR)
TREE = {"src/a.ts": File(b'import "./gone";\nexport const a = 1;\n')}


@contextmanager
def restored(version, new_store_url, clock):
    if new_store_url.startswith("sqlite"):
        with closing(sqlite3.connect(Store(new_store_url).name)) as connection:
            connection.executescript((FIXTURES / version / "sqlite.sql").read_text("utf-8"))
    else:
        with psycopg.connect(new_store_url) as connection:
            connection.execute((FIXTURES / version / "postgresql.sql").read_text("utf-8"))
    assert sql(new_store_url, "SELECT * FROM guard_version") == [(version,)]
    with Control(store=Store(new_store_url, clock)) as control:
        yield control
    assert sql(new_store_url, "SELECT * FROM guard_version") == [(VERSIONS[-1],)]


@pytest.fixture
def old(new_store_url, clock):
    with restored("0001", new_store_url, clock) as control:
        yield control


def holds(shown, written):
    """A later version may add fields."""
    if isinstance(written, dict):
        return all(holds(shown[name], value) for name, value in written.items())
    if isinstance(written, list):
        return len(shown) == len(written) and all(map(holds, shown, written))
    return shown == written


def test_the_intents_are_read(old):
    intents = old.intents.list(APP.id, ANA, include_ended=True).items
    assert [
        (each.state, each.actor_id, each.purpose, *each.allow.items, *each.related.items, *each.forbid.items)
        for each in intents
    ] == [
        ("queued", "ben", "Add a test", "src/a.ts"),
        ("active", "ana", "Rename the café", "src/", "README.md", "*.sql"),
        ("closed", "ana", "Write the notes", "notes.md"),
    ]
    assert (intents[1].ttl_seconds_left, intents[1].lease_seconds_left) == (3600, 300)
    assert [each.purpose for each in old.intents.list("app-8", BEN).items] == ["Work on another App"]


def test_the_receipts_are_read(old, new_store_url):
    rows = sql(new_store_url, "SELECT id, actor_id, document FROM guard_receipts ORDER BY created_at")
    assert [old.receipts.get(APP.id, ANA, row.id).allowed for row in rows] == [True, False]
    for id, actor, document in rows:
        done = guard(
            "receipt", id, "--app", APP.id, "--actor", actor, "--store", new_store_url, "--format", "json"
        )
        assert holds(done.json, json.loads(document))


def test_work_goes_on_where_it_stopped(old, new_store_url):
    queued, active = old.intents.list(APP.id, ANA, include_ended=True).items[:2]
    [(first,)] = sql(new_store_url, "SELECT id FROM guard_receipts WHERE allowed")
    change = request(edit("src/a.ts", "1", "2"), tree=TREE, actor=ANA)
    again = old.verify(change, intent=active.id, idempotency_key="first")
    assert again.receipt_id == first
    assert (again.contract.existing.total, again.contract.introduced.total) == (1, 0)
    old.intents.clear(APP.id, ANA, active.id)
    assert old.intents.promote(APP.id, BEN, queued.id).edit_allowed


def test_memory_works_on_what_was_there(old):
    [trajectory] = old.memory.trajectories(APP.id, ANA, include_routine=True).trajectories.items
    first = old.memory.trajectory(APP.id, ANA, trajectory.id).steps.items[0]
    note = old.memory.propose(APP.id, ANA, first.receipt_id).id
    assert [each.id for each in old.memory.search(APP.id, ANA, "cafe").notes.items] == [note]


def test_the_notes_are_read_and_found(new_store_url, clock):
    with restored("0002", new_store_url, clock) as control:
        memory, every = control.memory, ["approved", "draft", "rejected"]
        found = memory.search(APP.id, ANA, "billing", statuses=every, tree=TREE).notes.items
        assert [(n.text, *n.paths, n.type, n.status, n.freshness, n.decided_by) for n in found] == [
            ("A retried webhook can bill the café twice.", "src/a.ts", "risk", "approved", "fresh", "ana"),
            ("Bills are in euros.", "src/a.ts", "decision", "rejected", "fresh", "ana"),
            ("Bills are in cents.", "src/", "contract", "draft", "fresh", ""),
        ]
        assert memory.add(APP.id, BEN, "Bills are in cents.", ["src/"], "note").code == "note_duplicate"
        assert memory.add(APP.id, BEN, "Bills are monthly.", ["src/"], "note").status == "draft"
        assert memory.search(APP.id, ANA, "bills").notes.total == 3
    assert sql(new_store_url, "SELECT length(vector) FROM guard_note_vectors") == [(384 * 4,)]


def test_who_cleared_an_intent_is_read(new_store_url, clock):
    with restored("0003", new_store_url, clock) as control:
        [intent] = control.intents.list(APP.id, BEN, include_ended=True).items
    assert (intent.allow.items, "ana cleared it" in intent.next) == (["src/a.ts", "test/"], True)


def test_each_version_has_its_fixture():
    assert sorted(folder.name for folder in FIXTURES.glob("*/")) == list(VERSIONS)


@pytest.mark.parametrize(
    "path", ["0001/receipt.json", "0003/rehearsed-receipt.json", "0003/tested-receipt.json"]
)
def test_the_receipt_file_is_read(path):
    file = FIXTURES / path
    written = json.loads(file.read_bytes())
    assert holds(guard("receipt", file, "--format", "json").json, written)
    assert written["id"] in guard("receipt", file, "--format", "markdown").out
