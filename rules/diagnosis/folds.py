"""A fold rewrites text so that near misses become equal. Each forgives all that the one before it does."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from .budget import DiagnosisBudget

_NO_BREAK_SPACES = "\u00a0\u2007\u202f"
BLANKS = f" \t{_NO_BREAK_SPACES}"

_LOOK_ALIKES = {
    "'": "\u2018\u2019\u201a\u201b",
    '"': "\u201c\u201d\u201e\u201f",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    " ": _NO_BREAK_SPACES,
}
# Normalising takes time quadratic in a run of combining marks, so runs that no language has are left alone.
_PILE_OF_MARKS = re.compile(r"(?<![^\w\x00-\x7f])([^\w\x00-\x7f]{32,})")
# No fold joins a printable ASCII character to what comes before it, so blocks can be folded one by one.
_BLOCK = re.compile(r".{1,1024}[^!-~]*", re.DOTALL)


def _line_endings(text: str) -> str:
    return text.replace("\r\n", "\n")


def _whitespace(text: str) -> str:
    # Without a last CR, a longer prefix of a text never has a shorter fold.
    text = _line_endings(text).removesuffix("\r").replace("\t", " ")
    while "  " in text:
        text = text.replace("  ", " ")
    return text.replace(" \n", "\n").replace("\n ", "\n")


def _unicode(text: str) -> str:
    if not text.isascii():
        parts = _PILE_OF_MARKS.split(text)
        parts[::2] = [unicodedata.normalize("NFC", part) for part in parts[::2]]
        text = "".join(parts)
        for plain, look_alikes in _LOOK_ALIKES.items():
            for character in look_alikes:
                text = text.replace(character, plain)
    return _whitespace(text)


def _blank_lines(text: str) -> str:
    text = _unicode(text)
    while "\n\n" in text:
        text = text.replace("\n\n", "\n")
    return text


class Fold(NamedTuple):
    """A fold, with its cost for each character of ASCII and of other text."""

    function: Callable[[str], str]
    ascii_cost: int
    other_cost: int

    def apply(self, text: str, budget: DiagnosisBudget) -> str:
        budget.spend(len(text) * (self.ascii_cost if text.isascii() else self.other_cost))
        return self.function(text)


EXACT = Fold(str, 1, 1)
LINE_ENDINGS = Fold(_line_endings, 2, 2)
WHITESPACE = Fold(_whitespace, 6, 6)
UNICODE = Fold(_unicode, 6, 50)
BLANK_LINES = Fold(_blank_lines, 8, 52)


class Folded:
    """A text after a fold, which can map its offsets back to the original's."""

    def __init__(self, original: str, fold: Fold, budget: DiagnosisBudget) -> None:
        self._fold, self._budget = fold, budget
        budget.spend(len(original))
        self._blocks: list[str] = _BLOCK.findall(original) or [""]
        folded = [fold.apply(block, budget) for block in self._blocks]
        self.text = "".join(folded)
        self._starts = [0, *accumulate(map(len, self._blocks[:-1]))]
        self._folded_starts = [0, *accumulate(map(len, folded[:-1]))]

    def unfold(self, offset: int) -> int:
        """Maps an offset in the folded text to the original. Where several would fit, it gives the last."""
        index = bisect_right(self._folded_starts, offset) - 1
        block = self._blocks[index]
        return self._starts[index] + bisect_right(
            range(1, len(block) + 1),
            offset - self._folded_starts[index],
            key=lambda length: len(self._fold.apply(block[:length], self._budget)),
        )
