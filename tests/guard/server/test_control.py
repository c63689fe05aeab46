"""The library and a real server give the same answers."""

from dataclasses import replace
from inspect import getmembers, isfunction, signature

import grpc
import pytest

from guard import Actor, Client, Control, ControlCalls, File, Guard, RequestError, Role, ServerError
from guard.model.plain import plain
from guard.server.serve import running
from guard.server.settings import SERVICES, Settings
from guard.testing import APP, NOW, delete, request, write
from guard.v1 import control_pb2, control_pb2_grpc
from guard.wire import request_to_proto
from guard.wire.control import RPCS, SERVICE
from tests.support.command import guard
from tests.support.server import CHECK, channel, status
from tests.support.stores import sql

TREE = {"a.js": File(b'import "./b.js";\nimport "./gone.js";\n'), "b.js": File(b""), "unsent.py": File()}


@pytest.fixture(scope="module")
def address():
    with running(Guard(), "127.0.0.1:0", max_files=10) as address:
        yield address


@pytest.fixture
def remote(address):
    with Client(address) as client:
        yield client.control


def test_the_remote_control_stands_in_for_a_control_and_closes_without_its_client(address):
    with Client(address) as client:
        with client.control as control:
            assert control.budget(TREE) == Control().budget(TREE)
            assert control.budget(TREE, paths=["./"]) == Control().budget(TREE, paths=["./"])
        client.control.close()
        assert client.is_serving()


def test_every_public_method_of_the_remote_control_is_an_rpc(remote):
    found = set()
    for owner in ((), ("intents",), ("receipts",), ("memory",)):
        part, local = (getattr(each, *owner) if owner else each for each in (remote, Control()))
        names = {name for name, _ in getmembers(type(local), isfunction) if name[0] != "_"} - {"close"}
        assert names <= vars(part).keys()
        found |= {(*owner, name) for name in names}
    assert found == {rpc.attributes for rpc in RPCS}


@pytest.mark.parametrize("tree", [None, {}, {"a.js": File(b"")}])
def test_an_empty_tree_is_a_tree_in_the_library_and_on_a_server(tmp_path, tree, sqlite_url, store_server):
    def answers(control, store):
        asker = (APP.id, Actor("ana", Role.OWNER))
        note = control.memory.add(*asker, "Keep it small.", ["a.js"], "note", tree={"a.js": File(b"")})
        declared = control.intents.declare(*asker, "Edit", ["a.js"], tree=tree)
        [(before,)] = sql(store, "SELECT before FROM guard_intents")
        assert (before in (None, "null")) == (tree is None)
        status = control.memory.status(*asker, tree=tree)
        assert bool(status.by_freshness) == (tree is not None)
        return declared.blast, status, control.memory.get(*asker, note.id, tree=tree).freshness

    own = f"sqlite:///{tmp_path}/here.db"
    with Client(store_server) as client, Control(store=own) as here:
        assert answers(client.control, sqlite_url) == answers(here, own)


def test_a_lone_surrogate_in_a_members_name_is_a_mistake(remote):
    with pytest.raises(RequestError):
        remote.budget(TREE, strictness="\ud800")
    with pytest.raises(RequestError):
        remote.budget(TREE, actor=Actor("ana", "\ud800"))
    with pytest.raises(RequestError):
        remote.verify(request(write("a"), actor=Actor("ana", "\ud800")))


@pytest.mark.parametrize("operation", [delete("b.js"), write("notes.md", "Hello"), write("b.js")])
@pytest.mark.parametrize("options", [{}, {"strictness": "relaxed", "limit": 0}])
def test_verify(remote, operation, options):
    judged = request(operation, tree=TREE, return_content=True)
    there, here = (control.verify(judged, **options) for control in (remote, Control()))
    assert there.contract == here.contract
    assert plain(replace(there.verdict, id="")) == plain(replace(here.verdict, id=""))
    assert dict(there.written) == here.written


@pytest.mark.parametrize("facts", [{}, {"app": APP, "now": NOW, "strictness": "strict"}])
def test_budget(remote, facts):
    assert remote.budget(TREE, **facts) == Control().budget(TREE, **facts)


@pytest.mark.parametrize(
    ("services", "served"),
    [("check", {"Check"}), ("Check, verify", {"Check", "Verify"}), ("receipts", {"GetReceipt"})],
)
def test_only_the_named_services_are_served(services, served):
    assert {"check", *(rpc.attributes[0] for rpc in RPCS)} == set(SERVICES)
    methods = {"Check": CHECK} | {rpc.name: f"/{SERVICE.full_name}/{rpc.name}" for rpc in RPCS}
    chosen = Settings.read({"services": services}, {}).services
    with running(Guard(), "127.0.0.1:0", services=chosen) as address, channel(address) as open_channel:
        assert {name for name in methods if status(open_channel, methods[name]) != "UNIMPLEMENTED"} == served
        with Client(address) as client:
            assert client.is_serving()
            assert client.list_rules()


def test_the_command_asks_the_server(address):
    words = ("verify", "examples/changes/rename.json", "--tree", "examples/shop", "--json")
    assert guard(*words, "--server", address).json["contract"] == guard(*words).json["contract"]


def test_mistakes_and_limits_are_errors(remote):
    for wrong in ({"strictness": "lax"}, {"limit": -1}, {"limit": 5000}):
        with pytest.raises(RequestError):
            remote.verify(request(write("a")), **wrong)
    many = {f"f{n}": File() for n in range(11)}
    for call in (lambda: remote.budget(many), lambda: remote.verify(request(write("a"), tree=many))):
        with pytest.raises(ServerError, match="the limit is 10"):
            call()


@pytest.mark.parametrize(
    ("fields", "named"),
    [({}, "request"), ({"request": request_to_proto(request(write("a"))), "strictness": 9}, "strictness")],
)
def test_a_generated_client_is_told_which_field_is_wrong(address, fields, named):
    with channel(address) as open_channel, pytest.raises(grpc.RpcError) as caught:
        control_pb2_grpc.ControlServiceStub(open_channel).Verify(
            control_pb2.VerifyRequest(**fields), timeout=30
        )
    assert caught.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert named in caught.value.details()


@pytest.mark.parametrize("method", [rpc.attributes[0] for rpc in RPCS if len(rpc.attributes) == 1])
def test_the_protocol_has_each_argument_of_a_control(method):
    promised, given = (signature(getattr(kind, method)).parameters for kind in (ControlCalls, Control))
    assert list(promised) == list(given)
