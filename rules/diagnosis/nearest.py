"""Finds the text of a file that is most like a passage which it does not have."""

import re
from heapq import nlargest
from typing import NamedTuple

from .budget import DiagnosisBudget

_MIN_SIMILARITY = 60
# Comparing costs the product of the two lengths, so the passage's start meets one part of the file.
_COMPARED = 128
_WINDOW = 4096
_ANCHORS = 4
# No longer passage is given back, since a verdict would cut it.
_LONGEST = 4000
# The passage may have this many lines more or fewer than the file has, at each end.
_SLACK = 3
_EDGE_LENGTHS = (24, 12, 6, 3)
_WORD = re.compile(r"\w{3,}")
_RUN = re.compile(r"\S+")


class Nearest(NamedTuple):
    """Where a file first `differs` from a passage, and the `text` that it has in the passage's place."""

    differs: int
    text: str | None = None


def nearest(text: str, passage: str, budget: DiagnosisBudget) -> Nearest | None:
    """None if no text is like enough. The answer has no `text` unless that is in the file exactly once."""
    core = passage.strip()
    place = _by_line(text, core, budget) or _by_start(text, core, budget)
    if place is None:
        return None
    if len(passage) > _LONGEST or (span := _span(text, core, *place, budget)) is None:
        return Nearest(place[0])
    start, end = span
    differs = start + _first_difference(core, text[start:end])
    lead = text[text.rfind("\n", 0, start) + 1 : start]
    if passage[0] in " \t" and lead.isspace():
        start -= len(lead)
    if passage.endswith("\n") and (line_end := re.compile(r"[ \t]*+\r?\n").match(text, end)):
        end = line_end.end()
    there = text[start:end]
    is_only = budget.find(text, there) == start and budget.find(text, there, start + 1) < 0
    return Nearest(differs, there if is_only else None)


def _by_line(text: str, core: str, budget: DiagnosisBudget) -> tuple[int, int] | None:
    """Where one of the passage's longest lines is in the file, if only once, and which line that is."""
    lines = [line.strip() for line in core.split("\n")]
    if len(lines) == 1:
        return None
    for line in nlargest(2 * _ANCHORS, dict.fromkeys(lines), key=len):
        found = budget.find(text, line) if len(line) >= _EDGE_LENGTHS[1] else -1
        if found >= 0 and budget.find(text, line, found + 1) < 0:
            return found, lines.index(line)
    return None


def _by_start(text: str, core: str, budget: DiagnosisBudget) -> tuple[int, int] | None:
    """Where the file is most like the passage's start."""
    from rapidfuzz.fuzz import partial_ratio_alignment  # It is imported here, since only a refusal needs it.

    sought = core[:_COMPARED]
    start = 0 if len(text) <= _WINDOW else max(_anchor(text, sought, budget) - _WINDOW // 2, 0)
    window = text[start : start + _WINDOW]
    budget.spend(len(window) * len(sought))
    # The window is padded, or a short file would be sought in the passage instead.
    match = partial_ratio_alignment(sought, window.ljust(len(sought), "\0"), score_cutoff=_MIN_SIMILARITY)
    if not sought or match is None:
        return None
    # A match may begin a little early, on the line above the one that is like the passage's first.
    middle = match.dest_start + len(sought.partition("\n")[0]) // 2
    return start + max(match.dest_start, window.rfind("\n", 0, min(middle, len(window) - 1)) + 1), 0


def _anchor(text: str, sought: str, budget: DiagnosisBudget) -> int:
    """Finds where the file has the rarest of the passage's halves and longest words."""
    half = len(sought) // 2
    words = nlargest(_ANCHORS, dict.fromkeys(_WORD.findall(sought)), key=len)
    pieces = [sought[:half], sought[half:], *words]
    budget.spend(len(text) * len(pieces))
    counts = {piece: count for piece in pieces if (count := text.count(piece))}
    return budget.find(text, min(counts, key=counts.__getitem__)) if counts else 0


def _span(text: str, core: str, at: int, number: int, budget: DiagnosisBudget) -> tuple[int, int] | None:
    """The stretch that is most like the passage, given that its line `number` is `at` this offset."""
    from rapidfuzz.fuzz import ratio

    typed = core.split("\n")
    reach = 2 * len(core) + 200
    low = max(at - reach, 0)
    budget.spend(reach * 100)
    lines = [each.span() for each in re.compile(r"^.*$", re.MULTILINE).finditer(text[low : at + reach])]
    here = text.count("\n", low, at)
    above, below = here - number, here - number + len(typed) - 1
    heads = [lines[n] for n in _outwards(above) if 0 <= n <= here]
    tails = [lines[n] for n in _outwards(below) if here <= n < len(lines)]
    starts = [_start(text, low + first, low + last, typed[0]) for first, last in heads]
    ends = [_end(text, low + first, low + last, typed[-1]) for first, last in tails]
    if not starts or not ends:
        return None
    sought = " ".join(core.split())

    def likeness(start: int, end: int) -> float:
        budget.spend(len(core) * (20 + len(core) // 32))
        return ratio(sought, " ".join(text[start:end].split()))

    start = max(starts, key=lambda each: likeness(each, ends[0]))
    end = max(ends, key=lambda each: likeness(start, each))
    return (start, end) if likeness(start, end) >= _MIN_SIMILARITY and end - start <= _LONGEST else None


def _outwards(line: int) -> list[int]:
    return sorted(range(line - _SLACK, line + _SLACK + 1), key=lambda each: abs(each - line))


def _start(text: str, first: int, last: int, typed: str) -> int:
    """Where in a line the passage starts: at its own first characters, or else at the line's."""
    found = (text.find(typed[:length].rstrip(), first, last) for length in _EDGE_LENGTHS)
    return next((each for each in found if each >= 0), last - len(text[first:last].lstrip()))


def _end(text: str, first: int, last: int, typed: str) -> int:
    for edge in (typed[-length:].lstrip() for length in _EDGE_LENGTHS):
        if (found := text.rfind(edge, first, last)) >= 0:
            return found + len(edge)
    return first + len(text[first:last].rstrip())


def _first_difference(typed: str, real: str) -> int:
    """The offset of the first character in `real` that differs, white space aside."""
    from rapidfuzz.distance import Prefix

    end = 0
    for word, run in zip(typed.split(), _RUN.finditer(real), strict=False):
        if word != run[0]:
            return run.start() + Prefix.similarity(word, run[0])
        end = run.end()
    return end + len(real[end:]) - len(real[end:].lstrip())
