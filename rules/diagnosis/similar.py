"""Finds the place in a file that is most like a passage."""

import re
from heapq import nlargest

from .budget import DiagnosisBudget

_MIN_SCORE = 60
# Comparing costs the product of the two lengths, so the passage's start meets one part of the file.
_COMPARED = 128
_WINDOW = 4096
_ANCHORS = 4
_WORD = re.compile(rb"[\w\x80-\xff]{3,}")


def most_similar(data: bytes, passage: str, budget: DiagnosisBudget) -> int | None:
    """Gives the offset of the text that is most like the passage, or None if none is like enough."""
    # It is imported here, since only a refusal needs it.
    from rapidfuzz.fuzz import partial_ratio_alignment

    sought = passage.strip()[:_COMPARED]
    start = 0 if len(data) <= _WINDOW else max(_anchor(data, sought.encode(), budget) - _WINDOW // 2, 0)
    window = data[start : start + _WINDOW].decode(errors="surrogateescape")
    budget.spend(len(window) * len(sought))
    # The window is padded, or a short file would be sought in the passage instead.
    match = partial_ratio_alignment(sought, window.ljust(len(sought), "\0"), score_cutoff=_MIN_SCORE)
    if not sought or match is None:
        return None
    # A match may begin a little early, on the line above the one that is like the passage's first.
    middle = match.dest_start + len(sought.partition("\n")[0]) // 2
    index = max(match.dest_start, window.rfind("\n", 0, min(middle, len(window) - 1)) + 1)
    return start + len(window[:index].encode(errors="surrogateescape"))


def _anchor(data: bytes, sought: bytes, budget: DiagnosisBudget) -> int:
    """Finds where the file has the rarest of the passage's halves and longest words."""
    half = len(sought) // 2
    pieces = [
        sought[:half],
        sought[half:],
        *nlargest(_ANCHORS, dict.fromkeys(_WORD.findall(sought)), key=len),
    ]
    budget.spend(len(data) * len(pieces))
    counts = {piece: count for piece in pieces if (count := data.count(piece))}
    return budget.find(data, min(counts, key=counts.__getitem__)) if counts else 0
