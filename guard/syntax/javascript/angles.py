"""Finds TypeScript in which so many `<` are open at once that it must not be given to the parser.

In `a<b, a<b, …` each `<` may compare two values or open a list of types, and the parser keeps both readings.
If the text then ends, it lists them all in one move that cannot be stopped: 30 KB take a gigabyte.
"""

import re

from ..work import spend

_MAX_OPEN = 1000
# A closing bracket ends so many comparisons at most, since after an error the parser may keep them open.
_MAX_ENDED = 16
_PASSED_OVER = rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|=>|<[<=]"""
_MARK = re.compile(_PASSED_OVER + rb"|([<>(){}\[\]])")


def has_too_many_open(data: bytes) -> bool:
    """Whether more `<` are open at some point than any real program has."""
    if data.count(b"<") <= _MAX_OPEN:
        return False
    spend(len(data) // 16)
    # `outside` has the number that were open as each of the brackets around this point began.
    opened, outside = 0, [0]
    for mark in filter(None, _MARK.findall(data)):
        if mark == b"<":
            opened += 1
        elif mark == b">":
            opened = max(opened - 1, outside[-1])
        elif mark in b"([{":
            outside.append(opened)
        elif len(outside) > 1:
            opened = max(opened - _MAX_ENDED, outside.pop())
        if opened > _MAX_OPEN:
            return True
    return False
