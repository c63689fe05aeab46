"""The bounds on calls in flight on the time to send a request, and on unread answers."""

from contextlib import ExitStack

import grpc
import pytest

from guard import Guard
from guard.server import slow_callers
from guard.server.serve import running
from guard.server.settings import Settings
from guard.testing import request, write
from guard.wire import request_to_proto
from tests.support.server import CHECK, channel, eventually, held, serving, status


def test_past_the_bound_calls_are_turned_away_unread_and_health_is_answered():
    with running(Guard(), "127.0.0.1:0") as address, channel(address) as open_channel, ExitStack() as stack:
        calls = [stack.enter_context(held(open_channel))[0] for _ in range(Settings().max_calls + 80)]
        eventually(lambda: sum(call.done() for call in calls) == 80)
        assert {call.code().name for call in calls if call.done()} == {"RESOURCE_EXHAUSTED"}
        assert "limit of 32 calls" in next(call for call in calls if call.done()).details()
        assert status(open_channel) == "RESOURCE_EXHAUSTED"
        assert serving(open_channel)
        next(call for call in calls if not call.done()).cancel()
        eventually(lambda: status(open_channel) == "OK")


def test_a_caller_that_sends_nothing_loses_its_slot(caplog):
    with (
        running(Guard(), "127.0.0.1:0", max_calls=1, max_read_seconds=0.1) as address,
        channel(address) as open_channel,
        held(open_channel) as (call, _),
    ):
        assert call.exception(30).code().name == "CANCELLED"
        assert "--max-read-seconds" in caplog.text
        eventually(lambda: status(open_channel) == "OK")


@pytest.mark.parametrize(
    ("seconds", "lost", "why"), [(60, 3, "answers are unread"), (0.2, 5, "--max-read-seconds")]
)
def test_answers_that_nobody_reads_are_dropped_and_keep_nobody_out(seconds, lost, why, monkeypatch, caplog):
    monkeypatch.setattr(slow_callers, "MAX_UNREAD_BYTES", 0 if lost == 3 else 2**30)
    data = request_to_proto(request(write("a", "a line\n" * 40_000), return_content=True)).SerializeToString()
    # A stream's answer is read only on demand, and this window takes no more than its start.
    small_window = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]
    with (
        running(Guard(), "127.0.0.1:0", max_calls=2, max_read_seconds=seconds) as address,
        channel(address, options=small_window) as open_channel,
    ):
        calls = []
        for _ in range(5):
            calls.append(open_channel.unary_stream(CHECK)(data, timeout=60))
            calls[-1].initial_metadata()
        eventually(lambda: caplog.text.count(why) >= lost)
        for call in calls[:lost]:
            with pytest.raises(grpc.RpcError, match="CANCELLED"):
                next(call)
        assert all(len(next(call)) > 280_000 for call in calls[lost:])
        assert status(open_channel) == "OK"


def test_a_call_without_a_request_and_an_unknown_method_are_errors():
    with running(Guard(), "127.0.0.1:0", max_calls=1) as address, channel(address) as open_channel:
        assert open_channel.stream_unary(CHECK).future(iter([]), timeout=30).code().name == "INVALID_ARGUMENT"
        assert status(open_channel, "/guard.v1.GuardService/Other") == "UNIMPLEMENTED"
        assert status(open_channel) == "OK"
