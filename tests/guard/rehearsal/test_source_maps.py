import json
import random
import string

import pytest

from guard.rehearsal.browser import Frame
from guard.rehearsal.source_maps import Place, trace

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"


def encoded(number):
    rest, text = abs(number) << 1 | (number < 0), ""
    while rest > 31:
        text, rest = text + DIGITS[rest & 31 | 32], rest >> 5
    return text + DIGITS[rest]


@pytest.mark.parametrize("seed", range(5))
def test_each_place_comes_back_from_a_map(seed):
    chance, sources = random.Random(seed), ["a.js", "b.js", "c.js"]
    lines, wanted, source, source_line = [], {}, 0, 0
    for line in range(4):
        segments, column = [], 0
        for _ in range(chance.randrange(20)):
            step, to_source, to_line = chance.randrange(2, 5000), chance.randrange(3), chance.randrange(9000)
            segments.append("".join(map(encoded, (step, to_source - source, to_line - source_line, 0))))
            column, source, source_line = column + step, to_source, to_line
            wanted[Frame("app.js", line, column + chance.randrange(2))] = Place(sources[source], to_line + 1)
        lines.append(",".join(segments))
    source_map = json.dumps({"sources": sources, "mappings": ";".join(lines)}).encode()
    assert trace(source_map, list(wanted), bool) == wanted


@pytest.mark.parametrize(
    "source_map",
    [
        pytest.param(b"<html>", id="no JSON"),
        pytest.param(b"[" * 100_000, id="deep JSON"),
        pytest.param(b'{"sources": [], "mappings": "AAAA"}', id="a source that is not listed"),
        pytest.param(b'{"sources": [[1]], "mappings": "AAAA"}', id="a source that is no text"),
        pytest.param(b'{"sources": ["a.js"], "mappings": "A!"}', id="no base64"),
    ],
)
def test_a_malformed_map_gives_no_place(source_map):
    assert trace(source_map, [Frame("app.js", 0, 0)], bool) == {}
