"""Undoes what a viewer or a second round of JSON did to an edit: line numbers, and escapes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from guard import Operation

from .causes import Cause

_NUMBER = r"^[ \t]*+\d++(?::(?: |(?=\r?$))|\t| *+(?:[|│┃→]|->){gap})"
# A space after a bar or an arrow may be the viewer's or the file's.
_TIGHT, _SPACED = (re.compile(_NUMBER.format(gap=gap), re.MULTILINE) for gap in ("", " ?"))
_SPACE_BEFORE_BAR = re.compile(r"\s*+\d++ ")
_FILLED_LINE = re.compile(r"^[ \t\r]*+[^\n]", re.MULTILINE)

_MEANINGS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_BARE_ESCAPE = re.compile(r"""(\\[n"])|\\.|"(?:[^"\\]++|\\.)*+"|'(?:[^'\\\s]++|\\[^n]|\\n(?!\s)| )*+'""")
_TRIPLE_QUOTES = re.compile("'''|\"\"\"")


class Reading(NamedTuple):
    """An edit as its author may have meant it. Unless it `is_certain`, only its passage can be trusted."""

    cause: Cause
    edit: Operation
    is_certain: bool = True


class _Escapes(NamedTuple):
    """One way of escaping: what it `writes`, and the `whole` of a text that has been through it."""

    writes: re.Pattern[str]
    whole: re.Pattern[str]


_JSON = r"""\\(?:["'\\/bfnrt]|u[0-9a-fA-F]{4})"""
# All that JSON escapes; then line breaks and quotes, and either alone.
_WAYS = [
    _Escapes(re.compile(writes), re.compile(whole, re.DOTALL))
    for writes, whole in (
        (_JSON, rf'(?:[^\\"\n]++|{_JSON})*+'),
        (r"""\\["'nrt]""", r'(?:\\"|[^"\n])*+'),
        (r"\\[nrt]", r"[^\n]*+"),
        (r"""\\["']""", r'(?:\\"|[^"])*+'),
    )
]


def readings(edit: Operation) -> list[Reading]:
    """The other things that an edit may say, the likelier first."""
    unescaped = list(_unescaped(Reading(Cause.ESCAPED, edit)))
    unnumbered = list(_unnumbered(Reading(Cause.LINE_NUMBERS, edit)))
    both = [
        *(each for reading in unescaped for each in _unnumbered(reading)),
        *(each for reading in unnumbered for each in _unescaped(reading)),
    ]
    by_passage: dict[str, Reading] = {}
    for reading in sorted([*unnumbered, *unescaped, *both], key=lambda each: not each.is_certain):
        by_passage.setdefault(reading.edit.passage or "", reading)
    return [reading for passage, reading in by_passage.items() if passage.strip()]


def may_be_escaped(edit: Operation) -> bool:
    """Whether a replacement of one line has escapes outside its strings, where its passage shows none."""
    passage, replacement = edit.passage or "", edit.replacement or ""
    old, new = (any(_BARE_ESCAPE.findall(text)) for text in (passage, replacement))
    return new and not old and "\n" not in replacement


def _unnumbered(reading: Reading) -> Iterator[Reading]:
    passage, replacement = reading.edit.passage or "", reading.edit.replacement or ""
    # The first line may have been copied from its middle.
    rest = passage.partition("\n")[2]
    if not _TIGHT.search(passage) or len(_TIGHT.findall(rest)) < len(_FILLED_LINE.findall(rest)):
        return
    # Code can look numbered too, as `404: "Not found"` does: one such line among others is left alone.
    numbered = 2 * len(_TIGHT.findall(replacement)) >= len(_FILLED_LINE.findall(replacement))
    numbered = numbered or bool(_TIGHT.match(replacement))
    for prefix in (_SPACED, _TIGHT) if _SPACE_BEFORE_BAR.match(passage) else (_TIGHT, _SPACED):
        new = prefix.sub("", replacement) if numbered else replacement
        yield reading._replace(edit=replace(reading.edit, passage=prefix.sub("", passage), replacement=new))


def _unescaped(reading: Reading) -> Iterator[Reading]:
    passage, replacement = reading.edit.passage or "", reading.edit.replacement or ""
    if "\\" not in passage:
        return
    for way in _WAYS:
        if way.writes.search(passage) and way.whole.fullmatch(passage):
            old, new = _undone(passage, way), _undone(replacement, way)
            is_alike = new == replacement or bool(way.whole.fullmatch(replacement))
            # Only a doubled backslash proves that a `\n` inside a string would have been doubled too.
            is_whole = "\\\\" in passage + replacement and way is _WAYS[0]
            is_certain = reading.is_certain and is_alike and (is_whole or not _splits_a_string(old, new))
            yield Reading(reading.cause, replace(reading.edit, passage=old, replacement=new), is_certain)


def _undone(text: str, way: _Escapes) -> str:
    def meaning(escape: re.Match[str]) -> str:
        letter, digits = escape[0][1], escape[0][2:]
        return chr(int(digits, 16)) if digits else _MEANINGS.get(letter, letter)

    # JSON writes a character beyond the first 65,536 as two halves, which this joins.
    return way.writes.sub(meaning, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _splits_a_string(old: str, new: str) -> bool:
    """Whether a new line leaves a quote open that the next one closes."""
    known = set(old.split("\n"))
    added = ["" if line in known else _TRIPLE_QUOTES.sub("", line) for line in new.split("\n")]
    filled = [line for line, whole in zip(added, new.split("\n"), strict=True) if whole]
    return any(a.count(quote) % 2 and b.count(quote) % 2 for a, b in pairwise(filled) for quote in "'\"`")
