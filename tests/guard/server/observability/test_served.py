"""All three outputs of a real `guard serve` with two workers."""

import os
import signal

from guard import Client
from guard.testing import request, write
from tests.support.server import CHECK_ONLY, serve
from tests.support.watched import CHECK, collector, eventually, free_address, lines, spans, total


def test_every_call_is_logged_counted_and_traced_across_a_rotation(tmp_path):
    log, old, metrics, ids = tmp_path / "log", tmp_path / "old", free_address(), []

    def call():
        # A connection each, so that both workers get some.
        with Client(server.address) as client:
            ids.append(client.check(request(write("a"))).verdict.id)
        return ids[-1]

    flags = ("--workers", 2, "--decision-log", log, "--metrics-listen", metrics)
    with collector() as (variables, exports), serve(CHECK_ONLY, *flags, env=os.environ | variables) as server:
        for _ in range(12):
            call()
        log.rename(old)
        server.process.send_signal(signal.SIGHUP)
        eventually(log.exists)
        eventually(lambda: all(call() in log.read_text() for _ in range(12)))
        assert total(metrics, "guard_calls_total", method=CHECK, status="OK") == len(ids)
    assert sorted(line["id"] for line in lines(old) + lines(log)) == sorted(ids)
    assert len(spans(exports)) == len(ids)


def test_a_reload_of_a_folder_is_counted_once_and_keeps_the_last_good_one(tmp_path):
    rule = '[[custom]]\ncode = "{}"\npaths = ["a"]\nmessage = "No."\nfix = "Do not."\n'
    broken = rule.format("broken") + 'level = "shadow"\nwhen = "file.data.a == 1"'
    (tmp_path / "apps").mkdir()
    (tmp_path / "guard.toml").write_text(broken)
    metrics = free_address()

    def reload(name, text, result):
        (tmp_path / "apps" / name).write_text(text)
        server.process.send_signal(signal.SIGHUP)
        eventually(lambda: total(metrics, "guard_policy_reloads_total", result=result) == 1)

    with serve(CHECK_ONLY, "--workers", 2, "--policy", tmp_path, "--metrics-listen", metrics) as server:
        reload("app-7.toml", rule.format("own"), "ok")
        reload("other.toml", "[levels", "failed")
        with Client(server.address) as client:
            eventually(lambda: not client.check(request(write("a"))).verdict.allowed)
        assert total(metrics, "guard_shadow_errors_total", rule="broken") >= 1
        assert "files 2, levels 0, custom 2" in server.log.read_text()
