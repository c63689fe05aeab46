"""Makes one place of a repeated passage unique, by adding the whole lines around it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from guard import Operation

from .budget import DiagnosisBudget, OverBudgetError

# Each pair says how many lines to add above and below the passage's own. They are tried in this order.
_GROWTH = ((0, 0), (1, 0), (0, 1), (1, 1), (2, 2), (3, 3), (5, 5))
_MAX_BYTES_A_SIDE = 1000
_MAX_CANDIDATE_BYTES = 16_384


class Place(NamedTuple):
    """Where a passage starts in a file, as a byte offset and as a line number."""

    offset: int
    line: int


def places(data: bytes, passage: bytes) -> Iterator[Place]:
    """Finds each place where the passage starts, overlaps included."""
    offset, counted, line = -1, 0, 1
    while (offset := data.find(passage, offset + 1)) >= 0:
        line += data.count(b"\n", counted, offset)
        counted = offset
        yield Place(offset, line)


def candidates(
    edit: Operation, data: bytes, found: Iterable[Place], budget: DiagnosisBudget
) -> Iterator[dict[str, object]]:
    """Narrows the edit to each place in turn, where that can be done and while the budget lasts."""
    with suppress(OverBudgetError):
        if edit.size > _MAX_CANDIDATE_BYTES:
            return
        for place in found:
            if unique := with_context(edit, data, place.offset, budget):
                budget.offer(unique.size)
                yield {"line": place.line, "passage": unique.passage, "replacement": unique.replacement}


def with_context(edit: Operation, data: bytes, start: int, budget: DiagnosisBudget) -> Operation | None:
    """Gives the edit of the passage at `start`, with the fewest lines around it that make it unique."""
    end = start + len((edit.passage or "").encode())
    above, below = _line_starts(data, start), _line_ends(data, end)
    spans = ((above[: up + 1][-1], below[: down + 1][-1]) for up, down in _GROWTH if above and below)
    for first, last in dict.fromkeys(spans):
        try:
            before, after = data[first:start].decode(), data[end:last].decode()
        except UnicodeDecodeError:
            continue
        lines = data[first:last]
        if budget.find(data, lines) == first and budget.find(data, lines, first + 1) < 0:
            return replace(edit, passage=lines.decode(), replacement=f"{before}{edit.replacement}{after}")
    return None


def _line_starts(data: bytes, offset: int) -> list[int]:
    """Lists where the line at `offset` and those above it start, nearest first and within reach."""
    floor, starts = max(offset - _MAX_BYTES_A_SIDE, 0), list[int]()
    while len(starts) <= _GROWTH[-1][0] and (offset := data.rfind(b"\n", floor, offset)) >= 0:
        starts.append(offset + 1)
    return [*starts, 0] if offset < 0 and floor == 0 else starts


def _line_ends(data: bytes, offset: int) -> list[int]:
    """Lists where the line that reaches `offset` and those below it end, nearest first and within reach."""
    ceiling, ends = offset + _MAX_BYTES_A_SIDE, list[int]()
    offset -= 1
    while len(ends) <= _GROWTH[-1][1] and (offset := data.find(b"\n", offset, ceiling) + 1):
        ends.append(offset)
    return [*ends, len(data)] if offset == 0 and ceiling >= len(data) else ends
