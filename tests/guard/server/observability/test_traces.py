"""Traces, as an OTLP receiver gets them."""

import os
import subprocess
import sys
from unittest.mock import patch

import pytest

from guard import InputError
from guard.server.observability import Observability, outputs
from guard.testing import request, write
from tests.support.keys import STRIPE
from tests.support.watched import CHECK, check, collector, free_address, lines, spans, watched

TRACE, PARENT = "1f" * 16, "2e" * 8


def attributes(holder):
    return {each.key: each.value.ListFields()[0][1] for each in holder.attributes}


@pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])
def test_a_span_continues_the_callers_trace(protocol, tmp_path):
    with (
        collector(protocol) as (variables, exports),
        patch.dict(os.environ, variables, OTEL_SERVICE_NAME="gate"),
        watched(tmp_path / "log") as channel,
    ):
        refused = request(write("a", STRIPE))
        verdict = check(channel, refused, metadata=[("traceparent", f"00-{TRACE}-{PARENT}-01")])
        check(channel, refused, metadata=[("traceparent", f"00-{TRACE}-{PARENT}-00")])
        check(channel, b"\xff", metadata=[("traceparent", "nonsense")])
    judged, garbage = spans(exports)
    assert (judged.name, judged.trace_id.hex(), judged.parent_span_id.hex()) == (CHECK, TRACE, PARENT)
    assert {"guard.id": verdict.id, "guard.allowed": False}.items() <= attributes(judged).items()
    assert attributes(judged)["guard.rule_seconds.secret_in_code"] > 0
    assert garbage.parent_span_id == b""
    of_rpc = {name: value for name, value in attributes(garbage).items() if name.startswith("rpc.")}
    assert of_rpc == {"rpc.system.name": "grpc", "rpc.method": CHECK, "rpc.status_code": "INVALID_ARGUMENT"}
    assert attributes(exports[0].resource_spans[0].resource)["service.name"] == "gate"
    *verdicts, error = lines(tmp_path / "log")
    assert [line.get("trace_id") for line in verdicts] == [TRACE, None]
    assert error["trace_id"] in [span.trace_id.hex() for span in spans(exports)]


@pytest.mark.parametrize("switch", [{"OTEL_SDK_DISABLED": "TRUE"}, {"OTEL_TRACES_EXPORTER": "none"}])
def test_traces_can_be_switched_off(switch):
    with (
        collector() as (variables, exports),
        patch.dict(os.environ, variables | switch),
        watched() as channel,
    ):
        assert check(channel, request(write("a"))).allowed
    assert not exports


def test_a_collector_that_is_down_changes_no_verdict(monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://{free_address()}")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with watched() as channel:
        assert check(channel, request(write("a"))).allowed


def test_nothing_is_imported_unless_it_is_asked_for():
    program = """
import sys
from guard.server.observability import Observability
with Observability(None, None) as observability, observability.in_worker():
    print([name for name in sys.modules if name.startswith(("opentelemetry", "prometheus"))])
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("OTEL_")}
    assert subprocess.check_output([sys.executable, "-c", program], env=env, timeout=60) == b"[]\n"


@pytest.mark.parametrize(
    ("variables", "said"),
    [
        ({}, r"Install basemodo-guard\[otel\]"),
        ({"OTEL_EXPORTER_OTLP_PROTOCOL": "http/json"}, "http/protobuf or grpc"),
        ({"OTEL_TRACES_EXPORTER": "zipkin"}, "otlp, console or none"),
    ],
)
def test_traces_that_cannot_be_sent_stop_the_start(variables, said, monkeypatch):
    monkeypatch.setattr(outputs, "entry_points", lambda group: {})
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://{free_address()}")
    with patch.dict(os.environ, variables), pytest.raises(InputError, match=said):
        Observability(None, None)
