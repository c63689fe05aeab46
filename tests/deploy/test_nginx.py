"""deploy/nginx.conf, with other addresses and paths, in front of two real replicas."""

import os
import re
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from operator import gt
from pathlib import Path

import pytest

from guard import Client, File, RequestError, ServerError
from guard.client.connection import TIMEOUT_SECONDS
from guard.model.request import REHEARSE_SECONDS
from guard.testing import codes, request, write
from tests.support.command import ROOT
from tests.support.keys import STRIPE
from tests.support.server import Server, eventually, free_address, serve
from tests.support.tls import certificates

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not installed")

TOKEN = "a-token-for-the-tests-of-the-balancer"
MIB = 1024 * 1024


@dataclass(frozen=True)
class Balancer:
    address: str
    ca: Path
    replicas: list[Server]

    def client(self, token=TOKEN, **options):
        return Client(self.address, tls_ca=self.ca, token=token, **options)

    def verdicts(self):
        """How many each replica has given."""
        return [replica.log.read_text().count("policy_digest") for replica in self.replicas]


@pytest.fixture(scope="module")
def balancer(tmp_path_factory):
    """For the tests that leave both replicas alive."""
    yield from balancing(tmp_path_factory.mktemp("nginx"), "check,blast")


@pytest.fixture
def doomed(tmp_path):
    yield from balancing(tmp_path, "check")


def balancing(tmp_path, services):
    tls = certificates(tmp_path, names="DNS:guard.internal,IP:127.0.0.1")
    (tmp_path / "token").write_text(TOKEN)
    flags = (*tls.flags(), "--token-file", tmp_path / "token", "--decision-log=-", f"--services={services}")
    with ExitStack() as stack:
        replicas = [stack.enter_context(serve(*flags)) for _ in range(2)]
        address = free_address()
        text = (ROOT / "deploy/nginx.conf").read_text("utf-8")
        for theirs, ours in {
            "10.0.0.11:50051": replicas[0].address,
            "10.0.0.12:50051": replicas[1].address,
            "0.0.0.0:50051": address,
            "/etc/guard/tls/tls.crt": tls.server_cert,
            "/etc/guard/tls/tls.key": tls.server_key,
            "/etc/guard/tls/ca.crt": tls.ca,
            "/run/nginx.pid": tmp_path / "nginx.pid",
            "/var/log/nginx": tmp_path,
            "/var/lib/nginx": tmp_path,
        }.items():
            assert theirs in text
            text = text.replace(theirs, str(ours))
        (tmp_path / "nginx.conf").write_text(text)
        nginx = stack.enter_context(
            subprocess.Popen([NGINX, "-c", tmp_path / "nginx.conf", "-g", "daemon off;"])
        )
        stack.callback(nginx.terminate)
        # Written once it listens.
        eventually(lambda: nginx.poll() is not None or (tmp_path / "nginx.pid").exists())
        assert nginx.poll() is None
        yield Balancer(address, tls.ca, replicas)


def judge(client, number, padding=0):
    """Odd numbers leak a key. Each answer names its own file, so no other call's could pass for it."""
    path, leaks = f"file-{number}.ts", number % 2
    operation, tree = write(path, STRIPE if leaks else "pay();"), {"notes.txt": b"\n" * padding}
    response = client.check(request(operation, tree=tree, return_content=True))
    assert response.verdict.allowed == (not leaks)
    assert codes(response.verdict.refusals) == ["secret_in_code"] * leaks
    named = [finding.path for finding in response.verdict.refusals] if leaks else list(response.written)
    assert named == [path]


def test_one_connection_reaches_both_replicas_and_needs_the_token(balancer):
    before = balancer.verdicts()
    with balancer.client() as client:
        for number in range(20):
            judge(client, number)
    eventually(lambda: sum(balancer.verdicts()) == sum(before) + 20)
    assert all(map(gt, balancer.verdicts(), before))
    with balancer.client("wrong") as client, pytest.raises(ServerError, match="UNAUTHENTICATED"):
        judge(client, 0)


def test_long_errors_take_no_replica_out(balancer):
    with balancer.client() as client:
        for _ in range(3):
            with pytest.raises(RequestError, match="😀" * 300):
                client.control.blast(["../" + "😀" * 600], {"a.js": File(b"")})
        judge(client, 0)


def test_a_request_passes_up_to_the_guards_own_limit(balancer):
    with balancer.client() as client:
        judge(client, 1, padding=127 * MIB)
        with pytest.raises(ServerError, match="RESOURCE_EXHAUSTED"):
            judge(client, 0, padding=130 * MIB)
        judge(client, 0)


def test_a_replica_killed_under_load_costs_no_call(doomed):
    done = threading.Event()

    def call(client, padding):
        for number in range(10_000):
            if done.is_set():
                return
            judge(client, number, padding)

    def load_until(condition):
        eventually(lambda: condition() or any(caller.done() for caller in callers))

    with doomed.client(retries=4) as client, ThreadPoolExecutor(8) as pool:
        # nginx can send a small request again by itself. A large one is left to the client.
        callers = [pool.submit(call, client, padding) for padding in (0, 2 * MIB) * 4]
        try:
            load_until(lambda: min(doomed.verdicts()) >= 20)
            doomed.replicas[0].process.kill()
            before = doomed.verdicts()[1]
            load_until(lambda: doomed.verdicts()[1] >= before + 100)
        finally:
            done.set()
        for caller in callers:
            caller.result()
    assert f"grpcs://{doomed.replicas[0].address}" in (doomed.ca.parent / "error.log").read_text()


def test_nginx_steps_round_a_dead_replica_and_says_when_none_is_left(doomed):
    first, second = (replica.process for replica in doomed.replicas)
    with doomed.client(retries=0) as client:
        first.kill()
        first.wait()
        for number in range(4):
            judge(client, number)
        second.kill()
        second.wait()
        with pytest.raises(ServerError, match="UNAVAILABLE: No replica answered"):
            judge(client, 0)


def test_nginx_outwaits_a_client_that_asks_for_a_rehearsal():
    [seconds] = re.findall(r"grpc_read_timeout (\d+)s;", (ROOT / "deploy/nginx.conf").read_text("utf-8"))
    assert int(seconds) > TIMEOUT_SECONDS + REHEARSE_SECONDS
