"""Several worker processes behind one port."""

import os
import re
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import grpc
import pytest

from guard import Guard, InputError, Policy
from guard.server.listen import reserved
from guard.server.serve import running
from guard.testing import request, write
from guard.v1.guard_pb2 import ListRulesResponse
from guard.wire import request_to_proto
from tests.support.server import CHECK_ONLY, LIST_RULES, channel, eventually, held, serve, serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

LENIENT = '[levels]\ndescription_required = "warn"\n'


def parents():
    """Each living process's parent."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                found[int(stat.parent.name)] = int(parent)
    return found


def workers_of(server):
    return {pid for pid, parent in parents().items() if parent == server.process.pid}


def digests(server):
    """Over so many connections that each worker gets one. None stands for a call that failed."""

    def ask():
        with channel(server.address) as open_channel, suppress(grpc.RpcError):
            answer = open_channel.unary_unary(LIST_RULES)(b"", timeout=30)
            return ListRulesResponse.FromString(answer).policy_digest

    return {ask() for _ in range(24)}


def test_every_worker_reloads_and_a_new_one_gets_the_last_good_policy(tmp_path):
    policy, lenient = tmp_path / "policy.toml", {Guard(Policy(LENIENT)).policy_digest}
    policy.write_text("")
    with serve(CHECK_ONLY, "--workers", 2, "--policy", policy) as server:
        assert digests(server) == {Guard().policy_digest}
        policy.write_text(LENIENT)
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: digests(server) == lenient)
        policy.write_text("[broken")
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: "policy.toml, line 1" in server.log.read_text())
        assert digests(server) == lenient
        first = workers_of(server)
        for pid in first:
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: len(workers_of(server) - first) == 2)
        eventually(lambda: None not in digests(server))
        assert digests(server) == lenient


def test_a_worker_killed_in_mid_call_costs_its_own_calls_and_no_more():
    data = request_to_proto(request(write("a"), description="")).SerializeToString()
    with serve(CHECK_ONLY, "--workers", 2) as server, ExitStack() as stack:
        channels = [stack.enter_context(channel(server.address)) for _ in range(24)]
        calls = [stack.enter_context(held(each, data)) for each in channels]
        killed = min(workers_of(server))
        os.kill(killed, signal.SIGKILL)
        eventually(lambda: re.search(rf"Worker {killed} ended with status -9", server.log.read_text()))
        for _, send in calls:
            send()
        assert {call.code().name for call, _ in calls} == {"OK", "UNAVAILABLE"}
        assert not any(call.result().verdict.allowed for call, _ in calls if not call.exception())
        eventually(lambda: len(workers_of(server)) == 2 and all(map(serving, channels)))


def test_workers_keep_their_port_and_end_with_their_parent():
    with serve(CHECK_ONLY, "--workers", 2) as server:
        for second in (running(Guard(), server.address), reserved(server.address)):
            with pytest.raises(InputError, match="in use"), second:
                pass
        workers = workers_of(server)
        assert len(workers) == 2
        server.process.kill()
        eventually(lambda: not workers & parents().keys())


def test_a_port_is_taken_before_any_worker_listens():
    with reserved("127.0.0.1:0") as address:
        by_name = address.replace("127.0.0.1", "localhost")
        with pytest.raises(InputError, match="in use"), reserved(by_name):
            pass
    with reserved(address) as again:
        assert again == address
