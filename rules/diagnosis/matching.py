"""Finds the text in a file that a passage stands for, once a fold has forgiven their differences."""

import re
from itertools import product
from typing import NamedTuple

from .budget import DiagnosisBudget
from .folds import BLANKS, EXACT, LINE_ENDINGS, Fold, Folded

_SPACE = f"{BLANKS}\r\n"


class PassageMatch(NamedTuple):
    """The first span of a file that a passage matches, and whether it is the only one."""

    start: int
    end: int
    is_only: bool


class Text:
    """A file's text, which keeps its folds for the next passage."""

    def __init__(self, text: str, budget: DiagnosisBudget) -> None:
        self.text = text
        self._budget = budget
        self._folded: dict[Fold, Folded] = {}

    def find(self, passage: str, fold: Fold) -> PassageMatch | None:
        if fold in (EXACT, LINE_ENDINGS):
            return self._find_whole(passage, fold)
        return self._find_between_edges(passage, fold)

    def _find_whole(self, passage: str, fold: Fold) -> PassageMatch | None:
        folded, sought = self._fold(self.text, fold), fold.apply(passage, self._budget)
        if not (starts := self._first_two(folded.text, sought)):
            return None
        return PassageMatch(
            folded.unfold(starts[0]), folded.unfold(starts[0] + len(sought)), len(starts) == 1
        )

    def _find_between_edges(self, passage: str, fold: Fold) -> PassageMatch | None:
        """Finds a passage whose white space may differ from the file's.

        White space at the passage's edge must meet white space or the file's edge: `a\\n` is not in `ab`.
        """
        if not (core := fold.apply(passage.strip(_SPACE), self._budget)):
            return None
        lead, trail = passage[: -len(passage.lstrip(_SPACE))], passage[len(passage.rstrip(_SPACE)) :]
        folded = self._fold(f"\n{self.text}\n", fold)
        starts = {
            start + len(before)
            for before, after in product(_folded_edges(lead, fold), _folded_edges(trail, fold))
            for start in self._first_two(folded.text, before + core + after)
        }
        if not starts:
            return None
        start, end = (folded.unfold(min(starts) + length) - 1 for length in (0, len(core)))
        self._budget.spend(len(self.text))
        # The fold may have taken white space after the match with it, such as half of a CRLF.
        end = start + len(self.text[start:end].rstrip(_SPACE))
        start -= _edge_length(lead[::-1], self.text[:start][::-1], r"\n\r?")
        end += _edge_length(trail, self.text[end:], r"\r?\n")
        return PassageMatch(start, end, len(starts) == 1)

    def _fold(self, text: str, fold: Fold) -> Folded:
        if fold not in self._folded:
            self._folded[fold] = Folded(text, fold, self._budget)
        return self._folded[fold]

    def _first_two(self, text: str, sought: str) -> list[int]:
        if (first := self._budget.find(text, sought)) < 0:
            return []
        second = self._budget.find(text, sought, first + 1)
        return [first] if second < 0 else [first, second]


def _folded_edges(edge: str, fold: Fold) -> tuple[str, ...]:
    """Lists what may stand in a folded file where a passage has this white space at its edge."""
    if "\n" in edge:
        return (fold.function("\n" * edge.count("\n")),)
    return (" ", "\n") if edge else ("",)


def _edge_length(edge: str, beyond: str, line_end: str) -> int:
    """Measures how much of the text beyond a match is shaped like the passage's edge. Both read outwards."""
    pattern = f"(?:[{BLANKS}]*+{line_end}){{0,{edge.count(chr(10))}}}+"
    if edge.endswith(tuple(BLANKS)):
        pattern += f"[{BLANKS}]*"
    match = re.match(pattern, beyond)
    return match.end() if match else 0
