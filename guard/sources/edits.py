"""Turns a rewritten text file into edits whose passages are unique.

difflib takes quadratic time on a long file. This pairs the lines that both texts have once, as patience diff
does, and what lies between the pairs is what changed.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import NamedTuple

from ..model.change import Operation

# A passage is whole lines, for whoever reads it, unless a line's end is further away than this.
_LINE = 120


class _Hunk(NamedTuple):
    """The old text from `start` to `end` becomes the new text from `new_start` to `new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int


def edits(write: Operation, old: str, most: int) -> list[Operation]:
    """Gives at most `most` edits that, in order, do to `old` what the write does.

    It gives none if they would be no smaller than the write.
    """
    new, room, found = write.content or "", write.size, []
    for hunk in _joined(list(_hunks(old, new)), most):
        # When this edit is applied, the file is new up to here, and old from here on.
        text = new[: hunk.new_start] + old[hunk.start :]
        start, end = hunk.new_start, hunk.new_start + hunk.end - hunk.start
        left, right = _unique_around(text, start, end)
        replacement = text[left:start] + new[hunk.new_start : hunk.new_end] + text[end:right]
        found.append(Operation("edit", write.path, passage=text[left:right], replacement=replacement))
        room -= found[-1].size
        if room <= 0:
            return []
    return found


def _hunks(old: str, new: str) -> Iterator[_Hunk]:
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    old_at, new_at = (list(accumulate(map(len, lines), initial=0)) for lines in (old_lines, new_lines))
    pairs = [(-1, -1), *_paired(old_lines, new_lines), (len(old_lines), len(new_lines))]
    for (i, j), (next_i, next_j) in pairwise(pairs):
        start, end, new_start, new_end = old_at[i + 1], old_at[next_i], new_at[j + 1], new_at[next_j]
        before, after = old[start:end], new[new_start:new_end]
        if before != after:
            lead = _common_prefix_length(before, after)
            tail = _common_prefix_length(before[lead:][::-1], after[lead:][::-1])
            yield _Hunk(start + lead, end - tail, new_start + lead, new_end - tail)


def _common_prefix_length(one: str, other: str) -> int:
    return len(commonprefix([one, other]))  # noqa: RUF071 - text, not paths


def _paired(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Pairs the lines that each side has once, and gives the longest run that is in one order on both."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: j for j, line in enumerate(new) if in_new[line] == 1 and in_old[line] == 1}
    # ends[n] is the lowest line of `new` that ends a run of n pairs.
    ends, previous = [-1], {}
    for i, line in enumerate(old):
        if (j := places.get(line)) is not None:
            length = bisect_left(ends, j)
            previous[j] = i, ends[length - 1]
            ends[length : length + 1] = [j]
    pairs, j = [], ends[-1]
    while j >= 0:
        pairs.append((previous[j][0], j))
        j = previous[j][1]
    return pairs[::-1]


def _joined(hunks: list[_Hunk], most: int) -> Iterator[_Hunk]:
    """Joins hunks across their narrowest gaps, until there are no more than `most`."""
    gaps = sorted(range(1, len(hunks)), key=lambda n: hunks[n - 1].end - hunks[n].start)
    for first, after in pairwise([0, *sorted(gaps[: most - 1]), len(hunks)] if hunks else []):
        yield hunks[first]._replace(end=hunks[after - 1].end, new_end=hunks[after - 1].new_end)


def _unique_around(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a stretch until it occurs once, as the whole text does at the latest."""
    margin = 0
    while True:
        left, right = max(start - margin, 0), min(end + margin, len(text))
        if (line_end := text.rfind("\n", max(left - _LINE, 0), left)) >= 0 or left <= _LINE:
            left = line_end + 1
        if (line_end := text.find("\n", max(right - 1, left), right + _LINE)) >= 0:
            right = line_end + 1
        passage = text[left:right]
        if passage and text.find(passage) == left and text.find(passage, left + 1) < 0:
            return left, right
        margin = margin * 2 or 16
