"""The store behind a server: who reaches which rows, and what is said when there is none."""

import os
from dataclasses import replace

import pytest

from guard import Actor, Client, File, Guard, Role
from guard.model.errors import AccessError, NoStoreError, NotFoundError, RequestError, WrongStoreError
from guard.server.serve import running
from guard.store.database import Store
from guard.store.schema import metadata
from guard.testing import APP, codes, request, write
from guard.wire.control import RPCS, SERVICE
from tests.support.server import channel, failed_start, serve, status
from tests.support.stores import PASSWORD, sql

OWNER, LOOPBACK = Actor("ana", Role.OWNER), "127.0.0.1:0"
STRANGERS = [Actor(OWNER.id, role) for role in Role if role not in (Role.OWNER, Role.ADMIN, Role.EDITOR)]
STORE_RPCS = [rpc for rpc in RPCS if "app_id" in rpc.parameters]
# For the arguments that some RPC requires.
ARGUMENTS = {
    **dict.fromkeys(("purpose", "text", "words", "name"), "Edit"),
    **dict.fromkeys(("allow", "paths"), ("notes.md",)),
    "path": "notes.md",
    "type": "note",
    "tree": {"notes.md": File(b"")},
    "as_person": True,
}
IDS = ("intent_id", "receipt_id", "note_id", "experience_id")


def change(actor=OWNER, **facts):
    return request(write("notes.md", "Hello\n"), actor=actor, **facts)


def call(client, rpc, app_id, actor, ids):
    part, method = rpc.attributes
    arguments = {name: value for name, value in (ARGUMENTS | ids).items() if name in rpc.parameters}
    return getattr(getattr(client.control, part), method)(app_id, actor, **arguments)


def rows(url):
    found = (sql(url, f"SELECT * FROM {name} WHERE app_id = '{APP.id}'") for name in metadata.tables)
    return [sorted(map(repr, each)) for each in found]


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def shared_url(request, tmp_path_factory):
    """A store for the tests that must leave the App's rows as they are."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('serving')}/store.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="module")
def client(shared_url):
    with running(Guard(), LOOPBACK, store=shared_url) as address, Client(address) as connected:
        yield connected


@pytest.fixture(scope="module")
def ids(client, shared_url):
    old = client.control.intents.declare(APP.id, OWNER, purpose="For gc", allow=["old.md"]).id
    sql(shared_url, f"UPDATE guard_intents SET expires_at = 1, lease_ends_at = 1 WHERE id = '{old}'")
    intent = client.control.intents.declare(APP.id, OWNER, purpose="Edit", allow=["notes.md"]).id
    for _ in range(3):
        refused = client.control.intents.declare(APP.id, OWNER, purpose="Edit", allow=["a.js"]).id
        client.control.verify(request(write("a.js", "("), actor=OWNER), intent=refused)
        client.control.intents.clear(APP.id, OWNER, refused)
    return {
        "intent_id": intent,
        "receipt_id": client.control.verify(change(), intent=intent).receipt_id,
        "note_id": client.control.memory.add(APP.id, OWNER, "Edit", ["notes.md"], "note").id,
        "experience_id": client.control.memory.experiences(APP.id, OWNER).experiences.items[0].id,
    }


def test_another_apps_id_reaches_nothing(client, shared_url, ids):
    before = rows(shared_url)
    other = replace(APP, id="other")
    with pytest.raises(NotFoundError):
        client.control.verify(change(app=other), intent=ids["intent_id"])
    assert client.control.verify(change(Actor("ben", Role.EDITOR), app=other)).verdict.allowed
    for rpc in STORE_RPCS:
        if ids.keys() & rpc.parameters.keys():
            with pytest.raises(NotFoundError):
                call(client, rpc, "other", OWNER, ids)
        else:
            answer = repr(call(client, rpc, "other", OWNER, ids))
            assert not [each for each in ids.values() if each in answer]
    assert rows(shared_url) == before


def test_only_the_owner_and_editors_reach_anything(client, shared_url, ids):
    before = rows(shared_url)
    assert len(STORE_RPCS) >= 32
    assert STRANGERS
    for rpc in STORE_RPCS:
        for stranger in STRANGERS:
            with pytest.raises(AccessError):
                call(client, rpc, APP.id, stranger, ids)
        for unnamed in (Actor(OWNER.id), Actor("", Role.OWNER)):
            with pytest.raises(RequestError):
                call(client, rpc, APP.id, unnamed, ids)
    for stranger in STRANGERS:
        answer = client.control.verify(change(Actor("eve", stranger.role)))
        assert codes(answer.verdict.refusals) == ["editor_required"]
        assert ids["intent_id"] not in repr(answer)
    assert rows(shared_url) == before


def test_each_failure_has_its_status(tmp_path):
    rpc = next(rpc for rpc in RPCS if rpc.name == "GetReceipt")

    def asked(address, actor=OWNER):
        with channel(address) as connection:
            data = rpc.request_to_proto(APP.id, actor, "0").SerializeToString()
            return status(connection, f"/{SERVICE.full_name}/{rpc.name}", data)

    with running(Guard(), LOOPBACK) as address:
        assert asked(address) == "FAILED_PRECONDITION"
    with running(Guard(), LOOPBACK, store=str(tmp_path / "store.db")) as address:
        assert (asked(address), asked(address, STRANGERS[0])) == ("NOT_FOUND", "PERMISSION_DENIED")
        (tmp_path / "store.db").unlink()
        assert asked(address) == "UNAVAILABLE"


def test_without_the_flag_the_calls_name_it_and_sqlalchemy_is_not_loaded():
    profiled = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with serve(env=profiled) as server, Client(server.address) as client:
        assert client.check(change()).verdict.allowed
        assert client.control.verify(change()).verdict.allowed
        assert "grpc" in server.log.read_text()
        assert "sqlalchemy" not in server.log.read_text()
        for rpc in STORE_RPCS:
            with pytest.raises(NoStoreError, match="--store"):
                call(client, rpc, APP.id, OWNER, dict.fromkeys(IDS, "0"))
        with pytest.raises(NoStoreError, match="--store"):
            client.control.verify(change(), intent="0")


def test_a_server_does_not_start_on_a_newer_store(postgres):
    Store(url := postgres.new_database()).prepare()
    sql(url, "UPDATE guard_version SET version_num = '9999'")
    said = failed_start("--listen", LOOPBACK, "--workers", 2, "--store", url)
    assert "a newer guard" in said
    assert PASSWORD not in said


def test_a_server_does_not_start_on_what_is_no_store(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Notes\n")
    with pytest.raises(WrongStoreError) as raised, running(Guard(), LOOPBACK, store=str(notes)):
        pass
    assert str(notes) in str(raised.value)
    assert PASSWORD not in failed_start("--listen", LOOPBACK, "--store", f"postgresql://u:{PASSWORD}/db")
