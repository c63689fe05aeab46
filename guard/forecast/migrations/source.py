"""Tells the comments of a program from its strings and its code."""

import re

STRING = (
    rb'"""(?s:.*?)(?:"""|\Z)|'
    rb"'''(?s:.*?)(?:'''|\Z)|"
    rb""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`[^`]*+`?"""
)
_WITH_HASHES = re.compile(rb"(#[^\n]*+)|%b" % STRING)
_WITH_SLASHES = re.compile(rb"(//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))|%b" % STRING)


def _tokens(path: str) -> re.Pattern[bytes]:
    return _WITH_HASHES if path.endswith((".py", ".rb")) else _WITH_SLASHES


def comments(path: str, data: bytes) -> list[re.Match[bytes]]:
    return [token for token in _tokens(path).finditer(data) if token[1]]


def without_comments(path: str, data: bytes) -> bytes:
    """The program with blanks for its comments, so that offsets hold."""
    return _tokens(path).sub(lambda token: b" " * len(token[0]) if token[1] else token[0], data)
