"""Finds a constant in a custom rule's `when` that can never work, and which CEL's checker lets be."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..model.request import Plan, Role
from ..model.verdict import Status
from .evaluator import Source, evaluate, program

_RAW = r"[rR](?:'''.*?'''|\"\"\".*?\"\"\"|'[^']*+'|\"[^\"]*+\")"
_ESCAPED = r"""'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_LITERAL_OR_COMMENT = re.compile(rf"(?s)(\b{_RAW}|{_ESCAPED})|//[^\n]*")
_NAME_STARTS = r"(?<![\w.])"
# In an outline, a literal is `$` and its number.
_NUMBER = r"\$(\d+)"
_ENDS = r"(?![\d.+\[])"


class _Need(NamedTuple):
    """Where a literal stands in an outline, and CEL that is true of a good one, with `{}` in its place."""

    place: str
    test: str
    fault: str
    fix: str


def _compared_with(variable: str, test: str, fault: str, fix: str) -> list[_Need]:
    name = re.escape(variable)
    places = (
        rf"{_NAME_STARTS}(?<!\+){name}[=!]={_NUMBER}{_ENDS}",
        rf"(?<!\+){_NUMBER}[=!]={name}(?![\w.+])",
        rf"{_NAME_STARTS}(?<!\+){name} in\[([$\d,]+)\]",
    )
    return [_Need(place, test, fault, fix) for place in places]


def _one_of(variable: str, values: list[str]) -> list[_Need]:
    listed = json.dumps(values)
    return _compared_with(
        variable, f"{{}} in {listed}", f"`{variable}` is never {{}}", f"Give one of {listed}."
    )


_PATH = ('!{}.matches("^[.]?/")', "no path starts as {} does", "Write it from the App's root, as `src/a.js`.")
_NEEDS = (
    *_one_of("actor.role", [*Role, ""]),
    *_one_of("app.plan", [*Plan, ""]),
    *_one_of("file.status", [*Status]),
    *_compared_with("file.path", *_PATH),
    _Need(rf"{_NAME_STARTS}file\.path\.startsWith\({_NUMBER}\)", *_PATH),
    _Need(rf"(?<!\+){_NUMBER} in change\.paths\b", *_PATH),
    _Need(
        rf"\bmatches\((?:[\w.]+,)?{_NUMBER}\)",
        '"".matches({}) in [true, false]',
        "{} is no RE2 pattern",
        r"Escape each mark that stands for itself, as in `r'log\('`, or use `contains`.",
    ),
    _Need(
        rf"\btimestamp\({_NUMBER}\)",
        "timestamp({}).getFullYear() > 0",
        "{} is no timestamp",
        'Write it as "2027-03-01T00:00:00Z".',
    ),
    _Need(
        rf"\bduration\({_NUMBER}\)",
        'string(duration({})) != ""',
        "{} is no duration",
        'Write it in hours, minutes or seconds, as "36h".',
    ),
    _Need(
        rf"\.get[A-Z]\w+\({_NUMBER}\)",
        "timestamp(0).getHours({}) >= 0",
        "{} is no time zone",
        'Give a name such as "Europe/Paris", or an offset such as "+01:00".',
    ),
)


def dead_constants(text: str) -> Iterator[tuple[str, str]]:
    """Yields what is wrong with each such constant, and the fix. CEL itself reads and tries each literal."""
    outline, literals = _outline(text)
    for need in _NEEDS:
        for place in re.findall(need.place, outline):
            for literal in (literals[int(number)] for number in re.findall(r"\d+", place)):
                if evaluate(program(Source(need.test.replace("{}", literal), ())), {}) is not True:
                    yield need.fault.replace("{}", literal), need.fix


def _outline(text: str) -> tuple[str, list[str]]:
    """Gives the expression without comments or needless spaces, and the literals that it takes out."""
    literals: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if not found[1]:
            return " "
        literals.append(found[1])
        return f"${len(literals) - 1}"

    spaced = " ".join(_LITERAL_OR_COMMENT.sub(set_aside, text).split())
    return re.sub(r"(?<!\w) | (?!\w)", "", spaced), literals
