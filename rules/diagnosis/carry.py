"""Reads an edit that nearly matches as a small diff, and carries it onto the file's own lines.

An agent sends a suggestion back unread, so whatever is in doubt ends in no suggestion.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from guard import Operation

from . import lines
from .budget import DiagnosisBudget
from .folds import BLANKS
from .indentation import Draft, indented, opens_block, style_near
from .lines import Block, Line, UncertainError
from .matching import PassageMatch


def carry(edit: Operation, text: str, at: PassageMatch, budget: DiagnosisBudget) -> Operation | None:
    """The edit of the file's own text that was meant, or None if that is not certain."""
    try:
        diff = _Diff(edit, text, at, budget)
        results = {diff.result(backwards) for backwards in (False, True)}
    except UncertainError:
        return None
    return replace(edit, passage=diff.passage, replacement=results.pop()) if len(results) == 1 else None


class _Diff:
    """An edit's `old` and `new` lines, laid beside the `real` ones for which its passage stands."""

    def __init__(self, edit: Operation, text: str, at: PassageMatch, budget: DiagnosisBudget) -> None:
        self._budget = budget
        self._old = lines.split(edit.passage or "", budget)
        self._new = lines.split(edit.replacement or "", budget)
        lead = text[text.rfind("\n", 0, at.start) + 1 : at.start]
        # A passage that starts in the middle of a line says nothing of that line's indentation.
        self._is_glued = bool(lead.strip(BLANKS)) or not self._old[0].body
        self.passage = ("" if self._is_glued else lead) + text[at.start : at.end]
        self._real = lines.split(self.passage, budget)
        self._twins, self._shaky = _twins(self._old, self._real)
        pairs = {i: (self._old[i], self._real[twin]) for i, twin in self._twins.items() if self._old[i].body}
        self._wrong = set[str]().union(*(lines.mistyped(old.body, real.body) for old, real in pairs.values()))
        self._shown = [
            (old.indent, real.indent) for i, (old, real) in pairs.items() if i or not self._is_glued
        ]
        self._breaks = {line.line_break for line in self._real[1:]} or _break_near(text, at.end)
        self._style = style_near(text, at.start, budget)

    def result(self, backwards: bool) -> str:
        """The replacement for the file's own lines."""
        blocks = lines.blocks(self._old, self._new, self._budget, backwards)
        drafts, places = list[Draft](), set[int]()
        for block in blocks:
            if block.old.start not in places:
                drafts += self._left_out(block.old.start)
            places.add(block.old.start)
            drafts += self._drafts(block)
        result = indented(drafts, self._shown, not self._is_glued, self._style, self._budget)
        return "".join((line.line_break if index else "") + line.text for index, line in enumerate(result))

    def _left_out(self, i: int) -> list[Draft]:
        """The blank lines that the file has before this line of the passage, and the passage lacks."""
        if not (i in self._twins and i - 1 in self._twins):
            return []
        return [Draft(line, settled=True) for line in self._real[self._twins[i - 1] + 1 : self._twins[i]]]

    def _drafts(self, block: Block) -> Iterator[Draft]:
        i = block.old.start
        if not block.pair:
            self._require_known_gaps(block)
            yield from map(self._added, block.new)
        elif i in self._twins:
            yield self._kept(i, block.new.start, self._real[self._twins[i]])

    def _require_known_gaps(self, block: Block) -> None:
        """Among too few or too many blank lines, new lines have no certain place."""
        bodies = [*(self._old[i].body for i in block.old), *(self._new[j].body for j in block.new)]
        if block.new and all(bodies) and (block.old or self._is_heading(block)):
            places = block.old[1:]
        else:
            places = range(block.old.start, block.old.stop + 1)
        if not self._shaky.isdisjoint(places):
            raise UncertainError

    def _is_heading(self, block: Block) -> bool:
        """Whether the block only adds one line, which opens a block and so belongs with the line below it."""
        heading, *below = self._new[block.new.start : block.new.start + 2]
        is_above_code = bool(below) and bool(below[0].body) and len(below[0].indent) > len(heading.indent)
        return len(block.new) == 1 and opens_block(heading) and is_above_code

    def _kept(self, i: int, j: int, real: Line) -> Draft:
        old, new = self._old[i], self._new[j]
        body = lines.edited(old.body, new.body, real.body, self._wrong, self._budget)
        line_break = real.line_break or (self._break(new) if j else "")
        stays = new.indent == old.indent or not (body or j == len(self._new) - 1)
        has_moved = self._is_glued and bool(body) and (i == 0) != (j == 0)
        if stays and not has_moved:
            return Draft(Line(line_break, real.indent, body), settled=True)
        return Draft(Line(line_break, new.indent, body), settled=self._is_glued and j == 0)

    def _added(self, j: int) -> Draft:
        new = self._new[j]
        line = Line(self._break(new) if j else "", new.indent, lines.as_typed(new.body, self._wrong))
        if self._is_glued and j == 0:
            is_kept = new.indent == self._old[0].indent
            return Draft(line._replace(indent=self._real[0].indent) if is_kept else line, settled=True)
        # White space at the very start or end indents what the file has there.
        if new.body or j == 0 or (new.indent and j == len(self._new) - 1):
            return Draft(line, settled=False)
        is_faithful = all(typed == real for typed, real in self._shown)
        return Draft(line if is_faithful else line._replace(indent=""), settled=True)

    def _break(self, new: Line) -> str:
        if len(self._breaks) > 1:
            raise UncertainError
        return next(iter(self._breaks), new.line_break or "\n")


def _twins(old: Sequence[Line], real: Sequence[Line]) -> tuple[dict[int, int], set[int]]:
    """Maps the passage's lines to the file's. A blank line that the file lacks has no entry.

    It also gives each place, named by the line after it, in a gap whose number of blank lines is wrong.
    """
    filled, reals = ([n for n, line in enumerate(each) if line.body] for each in (old, real))
    if len(filled) != len(reals):
        raise UncertainError
    twins, shaky = dict[int, int](), set[int]()
    marks = [(-1, -1), *zip(filled, reals, strict=True), (len(old), len(real))]
    for (i, twin), (next_i, next_twin) in pairwise(marks):
        twins |= dict(zip(range(i + 1, next_i), range(twin + 1, next_twin), strict=False))
        if next_i < len(old):
            twins[next_i] = next_twin
            if i >= 0 and next_i - i != next_twin - twin:
                shaky.update(range(i + 1, next_i + 1))
    return twins, shaky


def _break_near(text: str, at: int) -> set[str]:
    """The line end that the text has at this place, if it has any."""
    if (newline := text.find("\n", at)) < 0 and (newline := text.rfind("\n")) < 0:
        return set()
    return {"\r\n" if text.endswith("\r", 0, newline) else "\n"}
