"""Splits an edit into lines, and says which line of the replacement stands for which of the passage."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .budget import DiagnosisBudget
from .folds import BLANKS

_BREAK = re.compile(r"(\r?\n)")
_PIECE = re.compile(r"\s+|[\w\u0300-\u036f]+|.", re.DOTALL)
# Two lines that have this share of their characters in common are one line, before and after.
_LIKENESS = 0.6
_MAX_COMPARISONS = 400
_COST_OF_A_LINE = 2000


class UncertainError(Exception):
    """The edit could have been meant in more than one way."""


class Line(NamedTuple):
    """A line, with the line break that comes before it. A blank one has no `body`."""

    line_break: str
    indent: str
    body: str

    @property
    def text(self) -> str:
        return self.indent + self.body


class Block(NamedTuple):
    """Lines of the passage and those of the replacement in their place. A `pair` is one line of each."""

    old: range
    new: range
    pair: bool = False


def split(text: str, budget: DiagnosisBudget) -> list[Line]:
    budget.spend((text.count("\n") + 1) * _COST_OF_A_LINE)
    parts = ["", *_BREAK.split(text)]
    return [
        Line(line_break, line[: len(line) - len(body := line.lstrip(BLANKS))], body)
        for line_break, line in zip(parts[::2], parts[1::2], strict=True)
    ]


def blocks(old: Sequence[Line], new: Sequence[Line], budget: DiagnosisBudget, backwards: bool) -> list[Block]:
    """Pairs equal lines, then lines that differ in indentation alone, then similar ones.

    Where a line repeats, it can be paired in several ways. `backwards` gives the other extreme.
    """
    budget.spend(len(old) * len(new))
    found = [Block(range(len(old)), range(len(new)))]
    for key in (lambda line: line.text, lambda line: line.body.rstrip()):
        found = [part for block in found for part in _by_equal(block, old, new, key, backwards)]
    return [part for block in found for part in _by_likeness(block, old, new, budget)]


def _by_equal(
    block: Block, old: Sequence[Line], new: Sequence[Line], key: Callable[[Line], str], backwards: bool
) -> Iterator[Block]:
    from rapidfuzz.distance import LCSseq  # It is imported here, since only a refusal needs it.

    step = -1 if backwards else 1
    olds, news = block.old[::step], block.new[::step]
    if block.pair or not olds or not news:
        return iter([block])
    # They are numbered, since rapidfuzz would compare hashes.
    numbers: dict[str, int] = {}
    left = [numbers.setdefault(key(old[index]), len(numbers)) for index in olds]
    right = [numbers.setdefault(key(new[index]), len(numbers)) for index in news]
    runs = LCSseq.editops(left, right).as_matching_blocks()
    return _around(block, sorted((olds[run.a + n], news[run.b + n]) for run in runs for n in range(run.size)))


def _by_likeness(
    block: Block, old: Sequence[Line], new: Sequence[Line], budget: DiagnosisBudget
) -> Iterator[Block]:
    from rapidfuzz.distance import Indel

    if block.pair or len(block.old) * len(block.new) > _MAX_COMPARISONS:
        return iter([block])
    budget.spend(sum(len(old[i].body) for i in block.old) * sum(len(new[j].body) for j in block.new) // 16)
    scores = {
        (i, j): Indel.normalized_similarity(old[i].body, new[j].body) for i in block.old for j in block.new
    }
    pairs: list[tuple[int, int]] = []
    for i, j in sorted(scores, key=scores.__getitem__, reverse=True):
        if scores[i, j] >= _LIKENESS and all((i - a) * (j - b) > 0 for a, b in pairs):
            pairs.append((i, j))
    return _around(block, sorted(pairs))


def _around(block: Block, pairs: Sequence[tuple[int, int]]) -> Iterator[Block]:
    """Splits a block at these pairs of lines."""
    old, new = block.old.start, block.new.start
    for i, j in (*pairs, (block.old.stop, block.new.stop)):
        if (i, j) != (old, new):
            yield Block(range(old, i), range(new, j))
        if i < block.old.stop:
            yield Block(range(i, i + 1), range(j, j + 1), pair=True)
        old, new = i + 1, j + 1


def mistyped(typed: str, real: str) -> set[str]:
    """The words, marks and spaces that the passage has where the file's line has something else."""
    if typed == real:
        return set()
    pieces, reals = _PIECE.findall(typed.rstrip()), _PIECE.findall(real.rstrip())
    if len(pieces) != len(reals):
        return {typed}
    return {piece for piece, other in zip(pieces, reals, strict=True) if piece not in (other, " ")}


def edited(typed: str, new: str, real: str, wrong: set[str], budget: DiagnosisBudget) -> str:
    """Makes the change from `typed` to `new` in the file's `real` line. What both have keeps its bytes."""
    from rapidfuzz.distance import LCSseq

    if typed == new:
        return real
    if typed == real:
        return as_typed(new, wrong)
    pieces, news, reals = (_PIECE.findall(text.rstrip()) for text in (typed, new, real))
    if len(pieces) != len(reals):
        raise UncertainError
    budget.spend(len(pieces) * len(news))
    parts = [
        "".join(reals[op.src_start : op.src_end])
        if op.tag == "equal"
        else as_typed("".join(news[op.dest_start : op.dest_end]), wrong)
        for op in LCSseq.opcodes(pieces, news)
    ]
    typed_end, new_end, real_end = (text[len(text.rstrip()) :] for text in (typed, new, real))
    return "".join(parts) + (real_end if new_end == typed_end else new_end)


def as_typed(new: str, wrong: set[str]) -> str:
    """New text stays as it is, unless it repeats what the passage mistyped, such as a curly quote."""
    if wrong and not wrong.isdisjoint(_PIECE.findall(new)):
        raise UncertainError
    return new
