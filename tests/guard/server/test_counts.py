"""Requests with too many parts, and calls that nobody waits for."""

import json
import threading
import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Code, File, Guard, Rule
from guard.server import counts, service
from guard.server.counts import MAX_FILES, require_lists_within, require_within
from guard.server.status import LimitError
from guard.testing import request, write
from guard.v1 import guard_pb2 as pb
from guard.v1.claims_pb2 import CheckClaimsRequest
from guard.wire import request_to_proto
from tests.support.watched import CHECK, check, eventually, free_address, lines, total, watched


def writes(count):
    return [write(f"f{number}") for number in range(count)]


def as_json(operations):
    return request(change=json.dumps({"base": "d2", "operations": [each.to_dict() for each in operations]}))


@pytest.mark.parametrize(
    "having",
    [
        lambda count: replace(
            request(write("a")), base_tree={f"f{number}": File() for number in range(count)}
        ),
        lambda count: request(*writes(count)),
        lambda count: as_json(writes(count)),
    ],
    ids=["files", "operations", "change_json"],
)
def test_the_limit_is_exact_and_comes_before_the_model(having, monkeypatch):
    with watched(max_files=20) as channel:
        assert check(channel, having(20)).id
        monkeypatch.delattr(service, "request_from_proto")
        assert check(channel, having(21)) == "RESOURCE_EXHAUSTED"


def test_a_change_that_is_merely_too_large_gets_its_verdict():
    with watched() as channel:
        for each in (request(*writes(2001)), as_json(writes(2001)), as_json([write("a", "{}," * 800_000)])):
            assert "change_too_large" in [finding.code for finding in check(channel, each).refusals]


@pytest.mark.parametrize("item", ["{},", "1,", '"",', '"a":1,', "[", ":,", '"a":{"a":1},'])
def test_a_flood_of_json_is_not_parsed(item):
    with pytest.raises(LimitError, match="change_json"):
        require_within(pb.CheckRequest(change_json='{"operations":[' + item * 1_000_000), MAX_FILES)


def test_facts_are_bounded_too():
    for app in ({"deploys": [{}] * (MAX_FILES + 1)}, {"secrets": {"names": [""] * (MAX_FILES + 1)}}):
        with pytest.raises(LimitError, match="deploys"):
            require_within(pb.CheckRequest(app=app), MAX_FILES)


def test_a_list_deep_in_a_request_of_change_control_is_bounded():
    message = CheckClaimsRequest(receipt={"not_known": [""] * (MAX_FILES + 1)})
    with pytest.raises(LimitError, match="not_known"):
        require_lists_within(message, MAX_FILES)


def test_change_json_shares_its_room_with_the_lists():
    message = pb.CheckRequest(change_json="{" + '"a":1,' * 240_000)
    require_within(message, MAX_FILES)
    message.history.merged.extend([""] * MAX_FILES)
    with pytest.raises(LimitError, match="change_json"):
        require_within(message, MAX_FILES)


def test_the_length_of_change_json_is_bounded(monkeypatch):
    monkeypatch.setattr(counts, "MAX_JSON_CHARACTERS", 10)
    with pytest.raises(LimitError, match="11 characters"):
        require_within(pb.CheckRequest(change_json=" " * 11), MAX_FILES)


@given(st.lists(st.text('\\",:[]{}a\n', max_size=20), min_size=2, max_size=6))
def test_punctuation_inside_strings_is_not_counted(contents):
    message = request_to_proto(as_json([write(text, text) for text in contents]))
    require_within(message, len(contents))
    with pytest.raises(LimitError):
        require_within(message, len(contents) - 1)


@pytest.mark.parametrize("status", ["CANCELLED", "DEADLINE_EXCEEDED"])
def test_work_stops_when_the_caller_has_left(status, tmp_path, caplog):
    entered, stopped = threading.Event(), threading.Event()

    class Endless(Rule):
        """Goes on until it is stopped."""

        id = "endless"
        codes = (Code("endless", "A test's finding."),)

        def check(self, proposal):
            entered.set()
            try:
                for _ in range(3000):
                    time.sleep(0.01)
                    yield self.skipped("Not yet.")
            except GeneratorExit:
                stopped.set()

    address, data = free_address(), request_to_proto(request(write("a"))).SerializeToString()
    with watched(tmp_path / "log", address, Guard(rules=[Endless])) as channel:
        call = channel.unary_unary(f"/{CHECK}").future(data, timeout=60 if status == "CANCELLED" else 1)
        assert entered.wait(30)
        if status == "CANCELLED":
            call.cancel()
        assert stopped.wait(20)
        eventually(lambda: total(address, "guard_calls_total", status=status) == 1)
    assert [(line["status"], line["allowed"]) for line in lines(tmp_path / "log")] == [(status, False)]
    assert caplog.text == ""
