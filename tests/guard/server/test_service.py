"""Calls to a real server in this process, where a test can give it rules of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from guard import Client, Code, File, Guard, LatestChanges, RequestError, Rule
from guard.server.serve import running
from guard.server.settings import Settings
from guard.testing import request, write
from guard.wire import request_to_proto
from tests.support.keys import STRIPE
from tests.support.server import channel

SERVICE = "guard.v1.GuardService"


class Moody(Rule):
    """Fails as the file that a Change writes tells it to."""

    id = "moody"
    codes = (Code("moody", "A test's finding."),)

    def check(self, proposal):
        operation = proposal.change.operations[0]
        if operation.path == "crash":
            raise ValueError(operation.content)
        if operation.path == "complain":
            raise RequestError(operation.content, "Mend it.")
        if operation.path == "unsendable":
            yield self.codes[0].finding("Found.", fix="Mend it.", operation=-1)


@pytest.fixture(scope="module")
def address():
    with running(Guard(rules=[Moody]), "127.0.0.1:0") as address:
        yield address


def failure(address, data, method="Check"):
    if not isinstance(data, bytes):
        data = request_to_proto(data).SerializeToString()
    with channel(address) as open_channel, pytest.raises(grpc.RpcError) as caught:
        open_channel.unary_unary(f"/{SERVICE}/{method}")(data, timeout=30)
    with Client(address) as client:
        assert client.check(request(write("a"))).verdict.allowed
    return caught.value.code().name, caught.value.details()


def test_health_and_reflection(address):
    with channel(address) as open_channel:
        for service in ("", SERVICE):
            answer = HealthStub(open_channel).Check(HealthCheckRequest(service=service), timeout=30)
            assert answer.status == HealthCheckResponse.SERVING
        reflected = ProtoReflectionDescriptorDatabase(open_channel)
        assert SERVICE in reflected.get_services()
        [service] = reflected.FindFileContainingSymbol(SERVICE).service
        assert [method.name for method in service.method] == ["Check", "ListRules"]


@pytest.mark.parametrize("method", ["Check", "ListRules"])
def test_bytes_that_do_not_parse_are_the_callers_mistake(address, method, caplog):
    code, text = failure(address, b"\xff" * 64, method)
    assert (code, caplog.text) == ("INVALID_ARGUMENT", "")
    assert "does not parse" in text


def test_facts_that_disagree_are_the_callers_mistake_though_their_types_are_right(address):
    sent = replace(request(write("a")), latest_changes=LatestChanges({"b": File()}, ["b"]))
    code, text = failure(address, sent)
    assert code == "INVALID_ARGUMENT"
    assert "both `files` and `deleted`" in text


def test_a_request_past_the_limit_is_turned_away(address):
    assert failure(address, bytes(Settings().max_request_bytes + 1))[0] == "RESOURCE_EXHAUSTED"


@pytest.mark.parametrize(
    ("path", "named"), [("crash", "The rule moody crashed"), ("unsendable", "guard crashed")]
)
def test_a_crash_is_internal_and_repeats_nothing_of_the_request(address, caplog, path, named):
    code, text = failure(address, request(write(path, "private words")))
    assert code == "INTERNAL"
    assert named in text
    assert "private words" not in text
    assert [(record.getMessage(), record.exc_info) for record in caplog.records] == [(text, None)]


@pytest.mark.parametrize("lead", ["", "a" * 480, "😀" * 20_000], ids=["short", "cut in the key", "wide"])
def test_a_status_is_masked_and_then_cut(address, lead):
    code, text = failure(address, request(write("complain", f"{lead} {STRIPE} and more words")))
    assert code == "INVALID_ARGUMENT"
    assert text.startswith(lead[:100])
    assert len(text) <= 500
    assert STRIPE[8:12] not in text


def test_concurrent_checks_do_not_mix(address):
    def judge(number):
        verdict = client.check(request(write(f"f{number}", STRIPE if number % 2 else ""))).verdict
        return verdict.allowed, [file.path for file in verdict.files]

    with Client(address) as client, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(judge, range(64))) == [(number % 2 == 0, [f"f{number}"]) for number in range(64)]


def test_stopping_tells_watchers_and_finishes_calls_in_flight():
    entered, released = threading.Event(), threading.Event()

    class Slow(Moody):
        def check(self, proposal):
            entered.set()
            released.wait(30)
            return ()

    with ExitStack() as server, ThreadPoolExecutor(2) as pool:
        address = server.enter_context(running(Guard(rules=[Slow]), "127.0.0.1:0"))
        with Client(address) as client, channel(address) as open_channel:
            # Its deadline is shorter than the drain, so a Watch that the server leaves open fails the test.
            watch = HealthStub(open_channel).Watch(HealthCheckRequest(service=SERVICE), timeout=20)
            assert next(watch).status == HealthCheckResponse.SERVING
            call = pool.submit(client.check, request(write("a")))
            assert entered.wait(30)
            stopped = pool.submit(server.close)
            assert next(watch).status == HealthCheckResponse.NOT_SERVING
            assert watch.code() == grpc.StatusCode.CANCELLED
            assert not stopped.done()
            released.set()
            assert call.result().verdict.allowed
            stopped.result()
