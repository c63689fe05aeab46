"""Finds the comments in a migration or a program, and whether one of them agrees to a loss of data."""

import re

from ...model.lazy import lazy_regex
from .sql import COMMENT_OR_CODE, blanked

STRING = (
    rb'"""(?s:.*?)(?:"""|\Z)|'
    rb"'''(?s:.*?)(?:'''|\Z)|"
    rb""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`[^`]*+`?"""
)
_WITH_HASHES = lazy_regex(rb"(?P<comment>#[^\n]*+)|%b" % STRING)
_WITH_SLASHES = lazy_regex(rb"(?P<comment>//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))|%b" % STRING)
# The reason has a word in it, and is not the blank of our own advice.
_AGREED = lazy_regex(rb"(?i:data loss agreed):[^\w\r\n\x80-\xff]*+(?!REASON\b)[\w\x80-\xff]")


def _tokens(path: str) -> re.Pattern[bytes]:
    if path.endswith(".sql"):
        return COMMENT_OR_CODE
    return _WITH_HASHES if path.endswith((".py", ".rb")) else _WITH_SLASHES


def without_comments(path: str, data: bytes) -> bytes:
    """The file with blanks for its comments, so that offsets hold."""
    return blanked(_tokens(path), data)


def agreements(path: str, data: bytes) -> list[int]:
    """The offset of each comment that agrees to a loss of data."""
    comments = (token for token in _tokens(path).finditer(data) if token["comment"])
    return [comment.start() for comment in comments if _AGREED.search(comment[0])]


def lines_beside(text: bytes, offset: int) -> range:
    """The offsets of a line, with the blank lines above it and the blank line right below it.

    `text` is without its comments, so a comment that stands alone is a blank line.
    """
    text += b"\n"
    above = text[: text.rfind(b"\n", 0, offset) + 1].rstrip()
    end = text.index(b"\n", offset)
    below = text[end + 1 :].partition(b"\n")[0]
    return range(
        text.index(b"\n", len(above)) if above else 0, end if below.strip() else end + len(below) + 1
    )
