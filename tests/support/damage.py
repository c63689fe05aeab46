"""Makes edits of real source, damages them as agents do, and says what the suggestion makes of them."""

import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from guard import Guard
from guard.testing import edit, request

GUARD = Guard()
_BLANK = re.compile(r"^[ \t]*\n", re.MULTILINE)
_LEAD = re.compile(r"^[ \t]*(?=\S)", re.MULTILINE)


class Edit(NamedTuple):
    """An edit of `text`, and the file that its author `meant`."""

    text: str
    passage: str
    replacement: str
    meant: str

    def typed(self, slip: Callable[[str], str]) -> "Edit":
        return self._replace(passage=slip(self.passage), replacement=slip(self.replacement))

    def stored(self, form: Callable[[str], str]) -> "Edit":
        return self._replace(text=form(self.text), meant=form(self.meant))


def real_edit(source: str, chance: random.Random) -> Edit | None:
    """Renames a word, adds or removes some of the file's own lines, or puts a line under an `if`."""
    lines = source.split("\n")
    start = chance.randrange(len(lines))
    whole = lines[start : start + chance.randint(3, 10)]
    if len(whole) < 3 or not (whole[0].strip() and whole[-1].strip()):
        return None
    at = chance.choice([n for n, line in enumerate(whole) if line.strip()])
    fewer = whole[:at] + whole[at + chance.randint(1, 3) :]
    indent = whole[at][: -len(whole[at].lstrip())]
    wrapped = [f"{indent}if ready:", " " * _step(source) + whole[at]]
    old, new = chance.choice(
        [
            (whole, [*whole[:at], re.sub(r"\w+", r"\g<0>2", whole[at], count=1), *whole[at + 1 :]]),
            (whole, [*whole[:at], *wrapped, *whole[at + 1 :]]),
            (whole, fewer),
            (fewer, whole),
        ]
    )
    if old == new or not all(each and each[0].strip() and each[-1].strip() for each in (old, new)):
        return None
    text, meant = ("\n".join([*lines[:start], *each, *lines[start + len(whole) :]]) for each in (old, new))
    passage = "\n".join(old)
    return Edit(text, passage, "\n".join(new), meant) if text.count(passage) == 1 else None


def _step(source: str) -> int:
    """The spaces by which the source usually indents."""
    widths = map(len, re.findall(r"^( *)[^\s*]", source, re.MULTILINE))
    steps = Counter(below - above for above, below in pairwise(widths))
    return 2 if steps[2] > steps[4] else 4


def _tabs(case: Edit) -> Edit:
    step = " " * _step(case.text)
    return case.stored(lambda text: _LEAD.sub(lambda lead: lead[0].replace(step, "\t"), text))


def _no_blank_lines(case: Edit) -> Edit:
    """Drops the blank lines that were copied from the file. Nobody could know of a new one that was lost."""
    if len(_BLANK.findall(case.replacement)) > len(_BLANK.findall(case.passage)):
        return case
    return case.typed(lambda text: _BLANK.sub("", text))


def _dropped(case: Edit) -> Edit:
    common = min(_LEAD.findall(f"{case.passage}\n{case.replacement}"), key=len)
    return case.typed(lambda text: _LEAD.sub(lambda lead: lead[0].removeprefix(common), text))


def _numbered(text: str) -> str:
    return "\n".join(f"{number:>6}\t{line}" for number, line in enumerate(text.split("\n"), 98))


# In the order in which they are done, when there are two.
DAMAGES: dict[str, Callable[[Edit], Edit]] = {
    "spaces for tabs": _tabs,
    "LF for CRLF": lambda case: case.stored(lambda text: text.replace("\n", "\r\n")),
    "blank lines dropped": _no_blank_lines,
    "indentation dropped": _dropped,
    "indentation doubled": lambda case: case.typed(lambda text: _LEAD.sub(r"\g<0>\g<0>", text)),
    "indentation deepened": lambda case: case.typed(lambda text: _LEAD.sub(r"\g<0>    ", text)),
    "line numbers": lambda case: case.typed(_numbered),
    "escapes doubled": lambda case: case.typed(lambda text: json.dumps(text, ensure_ascii=False)[1:-1]),
}
SINGLES = [(name,) for name in DAMAGES]
PAIRS = list(combinations(DAMAGES, 2))


def damaged(sources: Sequence[str], names: Sequence[str], count: int, seed: int) -> Iterator[Edit]:
    """Edits that each of the damages has altered, and whose passage is then not in the file."""
    chance = random.Random(f"{seed} {names}")
    while count:
        case = real_edit(chance.choice(sources), chance)
        for name in names:
            was, case = case, case and DAMAGES[name](case)
            case = case if case and was and case[:3] != was[:3] else None
        if case and case.passage not in case.text:
            count -= 1
            yield case


def outcome(case: Edit) -> str:
    """`right` or `wrong` for the bytes that the suggestion gives, or `none`."""
    refusals = GUARD.check(
        request(edit("f", case.passage, case.replacement), tree={"f": case.text})
    ).verdict.refusals
    if (suggestion := refusals[0].suggestion) is None:
        return "none"
    mended = case.text.replace(suggestion.passage or "", suggestion.replacement or "", 1)
    return "right" if mended == case.meant else "wrong"
