"""Requests that would take far more memory than their bytes."""

import re
import sys
from pathlib import Path

import pytest
from google.protobuf.message import DecodeError

from guard import File
from guard.server import counts, parsing
from guard.server.status import LimitError
from guard.testing import request, write
from guard.v1.blast_pb2 import BlastRequest
from guard.v1.claims_pb2 import CheckClaimsRequest
from guard.v1.control_pb2 import VerifyRequest
from guard.v1.guard_pb2 import CheckRequest
from guard.wire import request_to_proto
from tests.support.server import CHECK, CHECK_ONLY, channel, serve, status


def field(number, *inside):
    """The bytes of a field, whose value is the last argument. Numbers between are those of fields inside."""
    value = field(*inside) if len(inside) > 1 else inside[0]
    size = bytes(len(value) >> shift & 0x7F | 0x80 * (shift < 28) for shift in range(0, 35, 7))
    return bytes([number << 3 | 2]) + size + value


@pytest.fixture(autouse=True)
def few_files(monkeypatch):
    monkeypatch.setattr(counts, "MAX_FILES", 10)


FLOODS = {
    "operations": (CheckRequest, field(1, b"\x1a\0" * 100)),
    "in many pieces": (CheckRequest, field(1, b"\x1a\0" * 10) * 10),
    "with a long tag": (CheckRequest, field(1, b"\x9a\0\0" * 100)),
    "one of two, in turns": (CheckRequest, b"\x0a\0\x52\0" * 50),
    "unknown fields": (CheckRequest, b"\x78\0" * 100),
    "Secrets": (VerifyRequest, field(1, 4, 7, b"\x0a\0" * 100)),
    "claims": (CheckClaimsRequest, b"\x1a\0" * 100),
    "packed": (BlastRequest, field(4, b"\1" * 200)),
}


@pytest.mark.parametrize(("kind", "data"), FLOODS.values(), ids=FLOODS)
def test_a_flood_is_not_parsed(kind, data):
    assert kind.FromString(data) is not None
    with pytest.raises(LimitError, match="too many items"):
        parsing.parse(kind, data, 10)


def test_a_body_is_not_counted_and_a_cut_request_fails_as_in_protobuf():
    message = request_to_proto(request(write("a", "\x1a\0" * 100), tree={"b": File(b"\x12\0" * 100)}))
    unknown = b"\x79" + bytes(8) + b"\x7d" + bytes(4) + b"\x78\xff\x01"
    data = message.SerializeToString() + unknown
    assert parsing.parse(CheckRequest, data, 10).base_tree == message.base_tree
    for end in range(len(data)):
        try:
            whole = CheckRequest.FromString(data[:end])
        except DecodeError:
            with pytest.raises(DecodeError):
                parsing.parse(CheckRequest, data[:end], 10)
        else:
            assert parsing.parse(CheckRequest, data[:end], 10) == whole


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_twenty_megabytes_of_empty_operations_take_little_memory():
    data = field(1, b"\x1a\0" * 10_000_000)
    with (
        serve(
            CHECK_ONLY,
        ) as server,
        channel(server.address) as open_channel,
    ):
        assert status(open_channel, CHECK, data) == "RESOURCE_EXHAUSTED"
        peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{server.process.pid}/status").read_text())
    assert int(peak[1]) * 1024 < 200_000_000 + 10 * len(data)
