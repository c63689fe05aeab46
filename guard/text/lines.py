"""Compares two texts line by line."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

# Indel keeps the most lines, but takes a bit of memory for each pair. Levenshtein keeps nearly as many.
_MOST_PAIRS = 10**8


class Run(NamedTuple):
    """Some lines of the old text, and those that stand for them in the new one. One side may be empty."""

    is_same: bool
    old: slice
    new: slice


def runs_between(olds: Sequence[Hashable], news: Sequence[Hashable]) -> Iterator[Run]:
    """Yields in turns the lines that stay and those that change."""
    from rapidfuzz.distance import Indel, Levenshtein  # Slow to import, and only a mend needs them.

    # The lines are numbered, since rapidfuzz would compare their hashes.
    numbers = {line: number for number, line in enumerate([*olds, *news])}
    measure = Indel if len(olds) * len(news) <= _MOST_PAIRS else Levenshtein
    editops = measure.editops([numbers[line] for line in olds], [numbers[line] for line in news])
    old = new = 0
    # The last block is empty, and lies at the end of both texts.
    for block in editops.as_matching_blocks():
        if (block.a, block.b) != (old, new):
            yield Run(False, slice(old, block.a), slice(new, block.b))
        old, new = block.a + block.size, block.b + block.size
        if block.size:
            yield Run(True, slice(block.a, old), slice(block.b, new))
