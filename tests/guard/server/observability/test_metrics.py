"""/metrics, as Prometheus reads it."""

import re
import subprocess
import sys
import threading
from pathlib import Path

import grpc
import pytest

from guard import InputError
from guard.server.observability import Observability
from guard.testing import request, write
from tests.support.keys import STRIPE
from tests.support.watched import CHECK, check, free_address, scrape, total, watched

MANUAL = Path(__file__).parents[4] / "docs" / "monitoring.md"


class Doorman(grpc.ServerInterceptor):
    def intercept_service(self, continuation, details):
        if "stranger" not in dict(details.invocation_metadata):
            return continuation(details)
        return grpc.stream_stream_rpc_method_handler(
            lambda _, context: context.abort(grpc.StatusCode.UNAUTHENTICATED, "No.")
        )


def test_calls_verdicts_findings_and_time():
    address = free_address()
    with watched(metrics=address) as channel:
        for each in (request(write("a")), request(write("a", STRIPE), write("b", STRIPE)), b"\xff"):
            check(channel, each)
        assert total(address, "guard_calls_started_total", method=CHECK) == 3
        assert total(address, "guard_calls_total", method=CHECK, status="OK") == 2
        assert total(address, "guard_calls_total", method=CHECK, status="INVALID_ARGUMENT") == 1
        assert total(address, "guard_call_seconds_bucket", method=CHECK, le="+Inf") == 3
        assert total(address, "guard_verdicts_total", allowed="false") == 1
        assert total(address, "guard_findings_total", code="secret_in_code", kind="refusal") == 2
        in_rule = total(address, "guard_rule_seconds_total", rule="secret_in_code")
        assert 0 < in_rule < total(address, "guard_call_seconds_sum")
        assert total(address, "guard_calls_in_flight") == 0
        served = re.findall(r"^# TYPE (\w+)", scrape(address), re.M)
    assert sorted([*served, "guard_shadow_errors_total"]) == sorted(
        re.findall(r"^\| `(guard_\w+)`", MANUAL.read_text(), re.M)
    )


def test_calls_that_are_turned_away_are_counted_under_names_of_ours():
    address = free_address()
    with watched(metrics=address, inner=[Doorman()]) as channel:
        for method in (CHECK, "made.Up/One", "made.Up/Two"):
            assert check(channel, b"", method, metadata=[("stranger", "yes")]) == "UNAUTHENTICATED"
        assert check(channel, b"", "made.Up/Three") == "UNIMPLEMENTED"
        assert total(address, "guard_calls_total", method=CHECK, status="UNAUTHENTICATED") == 1
        assert total(address, "guard_calls_total", method="unknown", status="UNAUTHENTICATED") == 2
        assert total(address, "guard_calls_total", method="unknown", status="UNIMPLEMENTED") == 1
        assert "made.Up" not in scrape(address)


def test_dead_workers_stay_in_the_sums_and_leave_no_call_in_flight():
    program = """
import os, sys
from guard.server.observability import Observability
with Observability(None, sys.argv[1]) as observability:
    for number in range(3):
        if not (pid := os.fork()):
            with observability.in_worker() as recorder:
                recorder._metrics.arrived("a/B")
                recorder._metrics.in_flight.inc()
                os.kill(os.getpid(), 9) if number else sys.exit()
        os.waitpid(pid, 0)
        observability.worker_gone(pid) if number else observability.serve_metrics()
    print(observability._endpoint.folder, flush=True)
    sys.stdin.read()
"""
    address = free_address()
    command = [sys.executable, "-c", program, address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parent:
        folder = Path(parent.stdout.readline().strip())
        assert total(address, "guard_calls_started_total") == 3
        # That of the first worker, whose end was not reported.
        assert total(address, "guard_calls_in_flight") == 1
    assert not folder.exists()


def test_the_port_is_taken_at_once_without_a_thread():
    address, threads = free_address(), set(threading.enumerate())
    with Observability(None, address):
        assert set(threading.enumerate()) <= threads
        with pytest.raises(InputError, match="in use"):
            Observability(None, address)


@pytest.mark.parametrize("listen", ["9090", ":9090", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536"])
def test_an_address_needs_a_host_and_a_port(listen):
    with pytest.raises(InputError, match="is not HOST:PORT"):
        Observability(None, listen)
