"""Indents an edit's new lines as the file would, by what the passage shows of the two.

A passage often shows too little to settle that. So every likely explanation is listed, each with the number
of slips that it assumes, and there is an answer only where the likeliest ones agree.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from .budget import DiagnosisBudget
from .lines import Line, UncertainError

_INDENTED = re.compile(r"^([ \t]*+)[^\s*]", re.MULTILINE)
_OPENS = re.compile(r"[:{(\[]\s*\Z")
_ENDS_STATEMENT = re.compile(r"""[\w;)\]}"']\s*\Z""")
_CLOSES = ("}", ")", "]")
# A file's style is read from this many characters on each side of the passage, or else from more.
_REACHES = (3000, 50_000)
_USUAL_STEPS = (2, 4)
# The columns that a tab may have been taken for, and the factors by which indentation may have been
# multiplied, each with the slips that it counts as.
_TAB_WIDTHS = {4: 0.0, 2: 0.0, 8: 0.5}
_SCALES = {1.0: 0.0, 2.0: 1.0, 0.5: 1.0}
# An explanation this much less likely than the best is still heard, and one that is close competes with it.
_HEARD, _CLOSE = 1.0, 0.5
_COST_OF_A_LINE = 20_000

# An indentation of the passage, and the one that the file has there.
Shown = Sequence[tuple[str, str]]


class Draft(NamedTuple):
    """A line of the result. Unless it is `settled`, its indentation is still the replacement's."""

    line: Line
    settled: bool


class Style(NamedTuple):
    """How a file indents: with tabs, or with `step` spaces a level. `step` is 0 if it does not show."""

    tabs: bool
    step: int
    is_mixed: bool


def style_near(text: str, at: int, budget: DiagnosisBudget) -> Style:
    for reach in _REACHES:
        budget.spend(min(reach, len(text)) * 40)
        start = text.find("\n", at - reach, at) + 1 or at - reach if at > reach else 0
        indents = _INDENTED.findall(text, start, at + reach)
        steps = Counter(len(new) - len(old) for old, new in pairwise(indents) if len(new) > len(old))
        if steps.total() > 2:
            break
    kinds = Counter("\t" in indent for indent in indents if len(indent) > 1 or indent == "\t")
    is_mixed = len(kinds) > 1 or any("\t  " in indent for indent in indents)
    # A wider step is a continued line's.
    usual = (step for step in steps if step <= max(_USUAL_STEPS))
    return Style(kinds[True] > kinds[False], max(usual, key=steps.__getitem__, default=0), is_mixed)


def opens_block(line: Line) -> bool:
    return bool(_OPENS.search(line.body[-40:]))


class _Shift(NamedTuple):
    """One explanation: the passage's columns are the file's, times `scale`, plus `offset`."""

    style: Style
    tab_width: int
    scale: float
    offset: float
    slips: float

    def columns(self, indent: str) -> float:
        """The columns in the file for which an indentation of the passage stands."""
        return (_width(indent, self.tab_width) - self.offset) / self.scale

    def to_file(self, indent: str) -> str | None:
        """The file's indentation for one of the passage. None if no indentation could have given it."""
        columns = self.columns(indent)
        if columns < 0 or columns % 1:
            return None
        tabs = int(columns) // self.tab_width if self.style.tabs else 0
        return "\t" * tabs + " " * (int(columns) - tabs * self.tab_width)

    def takes_one_step(self, known: Iterable[str], new: Iterable[Line]) -> bool:
        """Whether the new lines stay on the file's `known` levels, or leave them by one of its own steps.

        Any other distance hints at a wrong scale.
        """
        step = self.tab_width if self.style.tabs else self.style.step
        steps = [step] if step else _USUAL_STEPS
        levels = {_width(indent, self.tab_width) for indent in known}
        # The stars of a block comment stand one column in.
        columns = ((self.columns(line.indent), line.body.startswith("*")) for line in new)
        unseen = {each - is_star for each, is_star in columns if each not in levels} - levels
        return not unseen or any({each - step, each + step} & levels for each in unseen for step in steps)


class _Option(NamedTuple):
    lines: tuple[Line, ...]
    slips: float
    takes_one_step: bool


def indented(
    drafts: Sequence[Draft], shown: Shown, starts_line: bool, style: Style, budget: DiagnosisBudget
) -> Sequence[Line]:
    """Settles every draft, or raises UncertainError. With `starts_line`, `shown[0]` is the first line's."""
    if all(draft.settled for draft in drafts):
        return [draft.line for draft in drafts]
    budget.spend((len(drafts) + len(shown)) * _COST_OF_A_LINE)
    options = list(_options(drafts, shown, starts_line, style))
    fewest = min((option.slips for option in options), default=0)
    likely = {option.lines for option in options if option.slips <= fewest + _HEARD}
    # An edit without any indentation may have lost it line by line.
    is_flat = not any(typed for typed, _ in shown) and not any(
        draft.line.indent for draft in drafts if not draft.settled
    )
    if len(likely) > 1:
        likely = {each.lines for each in options if each.slips <= fewest + _CLOSE and each.takes_one_step}
    if len(likely) > 1 or is_flat:
        likely = {lines for lines in likely if _is_well_nested(lines, drafts)}
    if len(likely) != 1:
        raise UncertainError
    return likely.pop()


def _options(drafts: Sequence[Draft], shown: Shown, starts_line: bool, style: Style) -> Iterator[_Option]:
    """The result under each explanation of the passage's indentation."""
    starts: list[tuple[Shown, str | None, float]] = [(shown, None, 0.0)]
    typed, real = shown[0] if starts_line else ("", "")
    if typed != real and real.endswith(typed):
        # The passage may have been copied from inside its first line's indentation, most likely from its end.
        starts.append((shown[1:], real.removesuffix(typed), 2.0 if typed else 0.5))
    has_tabs = any(
        "\t" in each for each in (*(typed for typed, _ in shown), *(d.line.indent for d in drafts))
    )
    for pairs, lead, slips in starts:
        table = dict(pairs)
        if any(table[typed] != real for typed, real in pairs):
            continue
        new = [line for line, settled in drafts[lead is not None :] if line.body and not settled]
        shifts: list[_Shift | None] = [*_shifts(pairs, style, has_tabs)] or [None]
        # Whatever moved all the lines would have moved the first one too.
        for shift in shifts if lead is None else [each for each in shifts if each and not each.offset]:
            if lines := _reindented(drafts, table, shift, lead):
                one_step = shift is None or shift.takes_one_step((real for _, real in shown), new)
                yield _Option(lines, slips + (shift.slips if shift else 3), one_step)


def _shifts(shown: Shown, style: Style, has_tabs: bool) -> Iterator[_Shift]:
    """Each explanation under which every indentation of the passage gives the one paired with it."""
    widths = _TAB_WIDTHS if has_tabs or style.tabs else {1: 0.0}
    for width, scale in product(widths, _SCALES):
        offset = _width(shown[0][0], width) - scale * _width(shown[0][1], width) if shown else 0
        shift = _Shift(style, width, scale, offset, widths[width] + _SCALES[scale] + bool(offset))
        if all(shift.to_file(typed) == real for typed, real in set(shown)):
            yield shift


def _reindented(
    drafts: Sequence[Draft], table: dict[str, str], shift: _Shift | None, lead: str | None
) -> tuple[Line, ...] | None:
    """Indents by what the passage shows, or else by the shift. `lead` is what stays before the first line."""

    def indent_of(index: int, draft: Draft) -> str | None:
        typed = draft.line.indent
        if index == 0 and lead is not None and not draft.settled:
            return lead + typed
        if draft.settled or not draft.line.text:
            return typed
        return table.get(typed, shift.to_file(typed) if shift and not shift.style.is_mixed else None)

    indents = [
        indent for index, draft in enumerate(drafts) if (indent := indent_of(index, draft)) is not None
    ]
    if len(indents) < len(drafts):
        return None
    return tuple(draft.line._replace(indent=indent) for draft, indent in zip(drafts, indents, strict=True))


def _is_well_nested(lines: Sequence[Line], drafts: Sequence[Draft]) -> bool:
    """Whether, around new lines, the indentation grows where a block opens, and only there."""
    filled = [(line, draft.settled) for line, draft in zip(lines, drafts, strict=True) if line.body]
    return all(
        (is_old and is_also_old) or _may_follow(above, below)
        for (above, is_old), (below, is_also_old) in pairwise(filled)
    )


def _may_follow(above: Line, below: Line) -> bool:
    growth, closes = len(below.indent) - len(above.indent), below.body.startswith(_CLOSES)
    if opens_block(above):
        return growth > 0 or closes
    if closes:
        return growth < 0
    return growth <= 0 or not (_ENDS_STATEMENT.search(above.body[-40:]) and below.body[0].isalpha())


def _width(indent: str, tab_width: int) -> int:
    return len(indent) + indent.count("\t") * (tab_width - 1)
