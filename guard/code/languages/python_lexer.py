"""Tells code from strings and comments in Python, and pairs the brackets.

The interpreter's own tokenizer would reject the f-strings and templates of later versions.
"""

import re
from contextlib import suppress

from ..reading import SyntaxFault
from ..work import spend
from .brackets import Brackets, BrokenError

_QUOTES = (b'"""', b"'''", b'"', b"'")
_TOKEN = re.compile(
    rb"(?:[ \t\f]|\xef\xbb\xbf|#[^\r\n]*+|\\\r?\n)*+"
    rb"(?:(?i:(?P<prefix>[bfrtu]{0,2}))(?P<quote>\"\"\"|'''|[\"'])|(?P<word>[\w\x80-\xff]++\.?)|(?P<mark>\.\.\.|.))?",
    re.DOTALL,
)
_PLAIN, _FORMATTED = (
    {
        quote: re.compile(
            rb"(?:%s|(?!%s)[^\\%s%s])*+(%s|\{)"
            % (escape, quote, b"" if quote[1:] else rb"\r\n", stop, quote),
            re.DOTALL,
        )
        for quote in _QUOTES
    }
    for escape, stop in ((rb"\\\r\n|\\.", b""), (rb"\{\{|\\\r\n|\\[^{]|\\", b"{"))
)
_IN_SPEC = re.compile(rb"[^{}]*+([{}])")
_FIELD, _SPEC = b"${", b":"

_HEADERS = frozenset(b"async class def elif else except finally for if try while with".split())
_NEVER_LAST = frozenset(b"= + - / % & | ^ < > : . \\ and as else from if import in is lambda not or".split())


def scan(data: bytes) -> tuple[SyntaxFault | None, list[tuple[int, int]]]:
    """Returns the first fault, and the start and end of each string that is not an f-string or a template."""
    lexer = _Lexer(data)
    try:
        lexer.run()
    except BrokenError as broken:
        return broken.fault._replace(what=broken.fault.what.replace("${", "{")), lexer.strings
    return None, lexer.strings


def formatted_strings(data: bytes) -> list[tuple[int, int]]:
    """The start and end of each f-string or template that is in no other, as far as the first fault."""
    lexer = _Lexer(data)
    with suppress(BrokenError):
        lexer.run()
    return lexer.formatted


class _Lexer:
    """Walks through a file once, and raises `BrokenError` at the first fault."""

    def __init__(self, data: bytes) -> None:
        self.strings: list[tuple[int, int]] = []
        self.formatted: list[tuple[int, int]] = []
        self._formatted_starts: list[int] = []
        self._data = data
        self._open = Brackets()
        self._at = 0
        self._statement: list[bytes] = []
        self._ended = False

    def run(self) -> None:
        while self._at < len(self._data):
            spend(2)
            if self._open.innermost in _QUOTES:
                self._formatted()
            elif self._open.innermost == _SPEC:
                self._spec()
            else:
                self._code()
        if self._open.innermost in (*_QUOTES, _SPEC):
            raise BrokenError(self._open[-1][1], "a string is never closed")
        self._open.expect_none()
        if self._statement and _is_unfinished(self._statement):
            raise BrokenError(len(self._data.rstrip()) - 1, "the file ends in the middle of a statement")

    def _code(self) -> None:
        match = self._take(_TOKEN)
        if not (kind := match.lastgroup):
            return
        token, start = match[kind], match.start(kind)
        if token in (b"\r", b"\n"):
            self._ended = not self._open
            return
        if not self._open:
            if self._ended:
                self._statement, self._ended = [], False
            self._statement.append(token)
        if kind == "quote":
            self._open.append((token, start))
            if set(match["prefix"].lower()) & set(b"ft"):
                self._formatted_starts.append(match.start("prefix"))
            else:
                self._string(_PLAIN)
                self.strings.append((start, self._at))
        elif token in (b"(", b"[", b"{"):
            self._open.append((token, start))
        elif token in (b")", b"]", b"}"):
            self._open.close(token, start)
        elif token == _SPEC and self._open.innermost == _FIELD:
            self._open[-1] = _SPEC, start

    def _string(self, patterns: dict[bytes, re.Pattern[bytes]]) -> None:
        self._after(self._take(patterns[self._open.innermost]))

    def _formatted(self) -> None:
        depth = len(self._open)
        self._string(_FORMATTED)
        if len(self._open) < depth:
            start = self._formatted_starts.pop()
            if not self._formatted_starts:
                self.formatted.append((start, self._at))

    def _spec(self) -> None:
        """Reads on through the format specification of an f-string's field."""
        self._after(self._take(_IN_SPEC))

    def _after(self, match: re.Match[bytes]) -> None:
        """Opens a field or closes the innermost mark, according to what ended a run of text."""
        if match[1] == b"{":
            self._open.append((_FIELD, match.start(1)))
        else:
            self._open.pop()

    def _take(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        if not (match := pattern.match(self._data, self._at)):
            raise BrokenError(self._open[-1][1], "a string is never closed")
        self._at = match.end()
        return match


def _is_unfinished(statement: list[bytes]) -> bool:
    """Whether a file's last statement is cut short, judging by its tokens outside brackets."""
    first, last = statement[0], statement[-1]
    return (
        last in _NEVER_LAST
        or (last.endswith(b".") and last[:1] not in b".0123456789")
        or first == b"@"
        or (first in _HEADERS and b":" not in statement)
        or (first == b"from" and b"import" not in statement)
    )
