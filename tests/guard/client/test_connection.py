import subprocess
import sys

import grpc
import pytest

from guard import Client, Guard, InputError, ServerError
from guard.server.serve import running
from guard.testing import request, write
from guard.v1 import guard_pb2 as pb
from tests.support.command import ROOT
from tests.support.impostor import impostor, nobody

YES = pb.CheckResponse(verdict={"allowed": True}).SerializeToString()
LARGE = request(write("large", "a line\n" * 100_000))  # Above the size that gRPC retries by default.
DYING_REPLICA = """
import os, sys
from tests.support.impostor import impostor
with impostor(lambda *_: os._exit(9)) as address:
    print(address, flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("retries", [0, 1])
def test_no_server_says_how_to_start_one(connect, retries):
    with (
        nobody() as address,
        connect(address, retries=retries) as client,
        pytest.raises(ServerError, match=address) as caught,
    ):
        client.check(request())
    assert caught.value.status == "UNAVAILABLE"
    assert "guard serve" in caught.value.fix


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "dns:///localhost"])
def test_loopback_does_not_go_through_a_proxy(connect, address, monkeypatch, host):
    with nobody() as proxy:
        for name in ("no_proxy", "no_grpc_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("grpc_proxy", "https_proxy", "http_proxy"):
            monkeypatch.setenv(name, f"http://{proxy}")
        with connect(address.replace("127.0.0.1", host)) as client:
            assert client.list_rules()


def test_a_unix_socket(connect, tmp_path_factory):
    address = f"unix:{tmp_path_factory.mktemp('unix')}/é%41#?"
    with running(Guard(), address), connect(address) as client:
        assert client.check(request(write("a")))


@pytest.mark.parametrize(
    ("status", "retries", "attempts"), [("UNAVAILABLE", 0, 1), ("UNAVAILABLE", 2, 3), ("INTERNAL", 2, 1)]
)
def test_only_unavailable_is_retried_and_only_as_asked(connect, status, retries, attempts):
    seen = []

    def answer(data, context):
        seen.append(data)
        context.abort(grpc.StatusCode[status], "No.")

    with (
        impostor(answer) as address,
        connect(address, retries=retries) as client,
        pytest.raises(ServerError, match=status),
    ):
        client.check(LARGE)
    assert len(seen) == attempts


def test_the_deadline_covers_the_retries(connect):
    with (
        nobody() as address,
        connect(address, retries=4, timeout=0.3) as client,
        pytest.raises(ServerError, match="DEADLINE_EXCEEDED"),
    ):
        client.check(request())


def test_a_retry_outlives_a_replica_that_dies_in_mid_call(connect):
    command, pipe = [sys.executable, "-c", DYING_REPLICA], subprocess.PIPE
    with (
        subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as dying,
        impostor(lambda *_: YES) as living,
        # gRPC takes the first of these that accepts.
        connect(f"ipv4:{dying.stdout.readline().strip()},{living}", retries=2) as client,
    ):
        assert client.check(LARGE)
        assert dying.wait(30) == 9


# Making a client connects to nothing, so these addresses are never called.
@pytest.mark.parametrize("address", ["guard.invalid:1", "localhost.invalid:1", "guard.invalid:1/localhost"])
def test_a_token_leaves_the_machine_in_the_clear_only_when_asked(address):
    with pytest.raises(InputError, match="unencrypted"):
        Client(address, token="open-sesame")
    for option in ("tls", "insecure"):
        assert repr(Client(address, token="open-sesame", **{option: True})) == f"Client({address!r})"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        *(({"token": token}, "token") for token in ("", "sesame\n", "Bearer sesame", "sesameé")),
        *(({"timeout": timeout}, "timeout") for timeout in (0, -1, float("nan"), float("inf"))),
        *(({"retries": retries}, "retries") for retries in (-1, 5)),
        ({"address": ""}, "address"),
        ({"address": "http://localhost:1"}, "URL"),
    ],
)
def test_a_bad_option_is_named(options, named):
    with pytest.raises(InputError, match=named) as caught:
        Client(**{"address": "localhost:1"} | options)
    assert "sesame" not in repr(caught.value)
