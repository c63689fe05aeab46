"""All three outputs of a real `guard serve` with two workers."""

import os
import signal

from guard import Client
from guard.testing import request, write
from tests.support.server import serve
from tests.support.watched import CHECK, collector, eventually, free_address, lines, spans, total


def test_every_call_is_logged_counted_and_traced_across_a_rotation(tmp_path):
    log, old, metrics, ids = tmp_path / "log", tmp_path / "old", free_address(), []

    def call():
        # A connection each, so that both workers get some.
        with Client(server.address) as client:
            ids.append(client.check(request(write("a"))).verdict.id)
        return ids[-1]

    flags = ("--workers", 2, "--decision-log", log, "--metrics-listen", metrics)
    with collector() as (variables, exports), serve(*flags, env=os.environ | variables) as server:
        for _ in range(12):
            call()
        log.rename(old)
        server.process.send_signal(signal.SIGHUP)
        eventually(log.exists)
        eventually(lambda: all(call() in log.read_text() for _ in range(12)))
        assert total(metrics, "guard_calls_total", method=CHECK, status="OK") == len(ids)
    assert sorted(line["id"] for line in lines(old) + lines(log)) == sorted(ids)
    assert len(spans(exports)) == len(ids)
