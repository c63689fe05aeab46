"""A real server that rehearses, with one reader and one slot of each kind."""

import os

import pytest

from guard import Client, Guard, NoRehearsalError, ServerError
from guard.server.serve import running
from guard.testing import codes, write
from guard.wire.control import RPCS, SERVICE
from tests.support.rehearsals import change, is_sleeping, needs_sandbox, stalling
from tests.support.server import channel, eventually, failed_start, serve

NOTE = change(write("notes.txt", "A note.\n"))
SECONDS = f"601.{os.getpid()}"
STALLS = change(write("step.js", stalling(SECONDS)))


@pytest.fixture(scope="module")
def address():
    with serve("--rehearse", "--readers=1", "--max-calls=1", "--max-rehearsals=1") as server:
        yield server.address


def test_a_server_that_was_not_started_to_rehearse_says_so():
    with (
        running(Guard(), "127.0.0.1:0") as address,
        Client(address) as client,
        pytest.raises(NoRehearsalError),
    ):
        client.control.verify(NOTE, rehearse=True)


def test_a_server_starts_only_with_a_sandbox(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "bubblewrap" in failed_start("--listen=127.0.0.1:0", "--rehearse")
    assert "unrecognized" in failed_start("--rehearse", "--sandbox=none")


@needs_sandbox
def test_a_rehearsal_holds_its_own_slot_alone_until_it_is_cancelled(address):
    [verify] = (rpc for rpc in RPCS if rpc.name == "Verify")
    sent = verify.request_to_proto(STALLS, rehearse=True).SerializeToString()
    with channel(address) as opened, Client(address) as client:
        call = opened.unary_unary(f"/{SERVICE.full_name}/Verify").future(sent)
        eventually(lambda: is_sleeping(SECONDS))
        assert client.control.verify(NOTE).verdict.allowed
        with pytest.raises(ServerError, match=r"RESOURCE_EXHAUSTED.*1 rehearsals"):
            client.control.verify(NOTE, rehearse=True)
        call.cancel()
        eventually(lambda: not is_sleeping(SECONDS))

        def goes_live():
            try:
                return client.control.verify(NOTE, rehearse=True).deploy.rehearsal.outcome == "live"
            except ServerError:
                return False

        eventually(goes_live)


@needs_sandbox
def test_a_verdict_comes_before_the_callers_deadline(address):
    with Client(address, timeout=4) as client:
        answer = client.control.verify(STALLS, rehearse=True)
    assert (answer.deploy.rehearsal.outcome, codes(answer.verdict.warnings)) == (
        "unknown",
        ["rehearsal_inconclusive"],
    )
    assert not is_sleeping(SECONDS)
