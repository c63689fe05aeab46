"""`guard serve` as an operator runs it, and the faults that it must survive."""

import os
import signal
import socket
import sys
import threading
from contextlib import ExitStack

import pytest

from guard import Client
from guard.testing import APP, codes, request, write
from guard.wire import request_to_proto
from tests.support.server import (
    CHECK,
    CHECK_ONLY,
    channel,
    eventually,
    failed_start,
    held,
    serve,
    serve_patched,
    serving,
    status,
)

MOODY = """
from pathlib import Path
from guard import Rule

class Moody(Rule):
    id = "moody"
    summary = "Crashes when the policy says so."
    codes = ()

    def __init__(self, *settings):
        for crash in (SystemExit(0), KeyboardInterrupt()):
            if type(crash).__name__ in Path({policy!r}).read_text():
                raise crash
        super().__init__(*settings)

    def check(self, proposal):
        return ()
"""
LENIENT = '[levels]\ndescription_required = "warn"\n'
NEEDS_LINUX = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
STUCK = """
import sys, time
from guard.server import service, worker
worker.DRAIN_SECONDS, worker.EXIT_SECONDS = 0.1, 0.3
service.judge = lambda *_, **__: (print("stuck", file=sys.stderr, flush=True), time.sleep(600))
"""
ALLOWED = request_to_proto(request(write("a"))).SerializeToString()


@pytest.mark.parametrize(
    ("stop", "workers"), [(signal.SIGINT, 1), pytest.param(signal.SIGTERM, 2, marks=NEEDS_LINUX)]
)
def test_it_says_where_it_listens_and_drains(stop, workers):
    with serve("--workers", workers) as server, ExitStack() as stack:
        channels = [stack.enter_context(channel(server.address)) for _ in range(8)]
        calls = [stack.enter_context(held(each, ALLOWED)) for each in channels]
        # A connection closes with its last call, which would race with what that call's client still sends.
        last_calls = [stack.enter_context(held(each))[0] for each in channels]
        server.process.send_signal(stop)
        eventually(lambda: not any(map(serving, channels)))
        assert server.process.poll() is None
        for call, send in calls:
            send()
            assert call.result(30).verdict.allowed
        for call in last_calls:
            call.cancel()
        assert server.process.wait(30) == 0
        assert server.log.read_text() == f"guard: listening on {server.address}\n"


def test_a_call_that_never_returns_does_not_hold_up_the_exit():
    with serve_patched(STUCK, CHECK_ONLY) as server, channel(server.address) as open_channel:
        call = open_channel.unary_unary(CHECK).future(ALLOWED)
        eventually(lambda: "stuck" in server.log.read_text())
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert call.code().name in ("UNAVAILABLE", "CANCELLED")


def test_a_layer_that_was_emptied_leaves_the_last_good_policy(tmp_path):
    def reload(text, logged):
        layer.write_bytes(text)
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: logged in server.log.read_text())
        return client.check(request(write("a"), description="")).verdict.allowed

    (tmp_path / "guard.toml").touch()
    (tmp_path / "apps").mkdir()
    (layer := tmp_path / "apps" / f"{APP.id}.toml").touch()
    with serve(CHECK_ONLY, "--policy", tmp_path) as server, Client(server.address) as client:
        assert reload(LENIENT.encode(), "reloaded the policy")
        assert reload(b"\xef\xbb\xbf\r\n", f"{layer.name} is empty")


def test_it_judges_by_its_policy_past_a_broken_one_and_keeps_its_port(tmp_path):
    def reload(text, logged):
        policy.write_text(text)
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: logged in server.log.read_text())
        return codes(client.check(request(write("a"), description="")).verdict.refusals)

    policy = tmp_path / "policy.toml"
    policy.write_text(LENIENT)
    with (
        serve(CHECK_ONLY, env={**os.environ, "GUARD_POLICY": str(policy)}) as server,
        Client(server.address) as client,
    ):
        assert "in use" in failed_start("--listen", server.address)
        assert reload("[broken", "policy.toml, line 1") == []
        assert reload("", "policy.toml is empty") == []
        assert reload("# The defaults.", "reloaded the policy") == ["description_required"]


def test_a_plugin_that_crashes_in_a_reload_leaves_the_last_good_policy(tmp_path):
    policy = tmp_path / "policy.toml"
    (tmp_path / "moody.py").write_text(MOODY.format(policy=str(policy)))
    (installed := tmp_path / "moody-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: moody\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[guard.rules]\nmoody = moody:Moody\n")
    policy.write_text(f'plugins = ["moody"]\n{LENIENT}')
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    with serve(CHECK_ONLY, "--policy", policy, env=environment) as server, Client(server.address) as client:
        for count, crash in enumerate(["SystemExit", "KeyboardInterrupt"], 1):
            policy.write_text(f'plugins = ["moody"] # {crash}')
            server.process.send_signal(signal.SIGHUP)
            eventually(lambda count=count: server.log.read_text().count("not reloaded") == count)
            assert client.check(request(write("a"), description="")).verdict.allowed


def test_a_policy_from_a_pipe_outlasts_a_reload(tmp_path):
    os.mkfifo(policy := tmp_path / "policy.toml")
    threading.Thread(target=policy.write_text, args=(LENIENT,), daemon=True).start()
    with serve(CHECK_ONLY, "--policy", policy) as server, Client(server.address) as client:
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: "read only once" in server.log.read_text())
        assert client.check(request(write("a"), description="")).verdict.allowed


def test_a_broken_policy_keeps_it_from_starting(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text("[broken")
    assert "policy.toml, line 1" in failed_start("--listen", "127.0.0.1:0", "--policy", policy)


def test_it_goes_on_past_garbage_and_each_limit():
    limits = ("--max-request-bytes", 10_000, "--max-files", 5, "--max-calls", 1)
    crowded = request_to_proto(request(write("a"), tree={f"f{number}": "" for number in range(6)}))
    with serve(CHECK_ONLY, *limits) as server, channel(server.address) as open_channel:
        host, port = server.address.split(":")
        with socket.create_connection((host, int(port))) as raw:
            raw.sendall(bytes(range(256)) * 8)
        assert status(open_channel, CHECK, b"\xff" * 64) == "INVALID_ARGUMENT"
        assert status(open_channel, CHECK, crowded.SerializeToString()) == "RESOURCE_EXHAUSTED"
        too_large = open_channel.unary_unary(CHECK).future(bytes(10_001), timeout=30)
        assert (too_large.code().name, "10000" in too_large.details()) == ("RESOURCE_EXHAUSTED", True)
        eventually(lambda: status(open_channel) == "OK")
        with held(open_channel) as (first, _), held(open_channel) as (second, _):
            eventually(lambda: first.done() or second.done())
            assert status(open_channel) == "RESOURCE_EXHAUSTED"
        eventually(lambda: status(open_channel, CHECK, ALLOWED) == "OK")
        assert "Traceback" not in server.log.read_text()
