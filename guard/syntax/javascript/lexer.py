"""Tells code from strings, comments and JSX text in JavaScript and TypeScript, and pairs the brackets.

It knows no grammar, so it does not lag the language as the parser does.
"""

import re
from contextlib import suppress

from ...model.lazy import lazy_regex
from ..brackets import Brackets, BrokenError
from ..reading import SyntaxFault
from ..work import LOAD, PARSE, spend
from .slips import slip_at, slip_in_tag

_COMMENT = rb"(?://|<!--)[^\r\n]*+|/\*.*?\*/"
_TOKEN = lazy_regex(
    rb"(?:\s|\xc2\xa0|\xef\xbb\xbf|\A(?:\xef\xbb\xbf)?#![^\r\n]*+|" + _COMMENT + rb")*+"
    rb"(?:(?P<word>[\w$#\x80-\xff]++(?:(?<=\d)\.(?![.a-zA-Z_$]))?)"
    rb"""|(?P<string>"(?:[^"\\\r\n]|\\\r\n|\\.)*+"|'(?:[^'\\\r\n]|\\\r\n|\\.)*+')"""
    rb"|(?P<mark>/\*|\+\+|--|<<|=>|\.\.\.|.))?",
    re.DOTALL,
)
_SHORT_STRING = lazy_regex(rb"""(["'])[^"'\r\n]*+\1""")
_REGEX = lazy_regex(rb"/(?:[^/\\\[\r\n]|\\.|\[(?:[^\]\\\r\n]|\\.)*+\])++/")
_TEMPLATE = lazy_regex(rb"(?:[^`\\$]|\\.|\$(?!\{))*+(`|\$\{)", re.DOTALL)
_IN_TAG = lazy_regex(
    rb'(?:"[^"]*+"|\'[^\']*+\'|' + _COMMENT + rb"|=>|/(?![>*])|[^\"'{}<>/])*+(/>|[{}<>])", re.DOTALL
)
_IN_ELEMENT = lazy_regex(rb"[^{<]*+(\{|<\s*/(?![/*])[^<>]*+>|<)")
_TAG = lazy_regex(rb"<\s*(?:>|/[/*]|([\w$.\x80-\xff-]++)\s*+(,|=|:\s|extends\s+[^\s=>/]|>\s*\()?)")
_CLOSING_TAG = lazy_regex(rb"</\s*([\w$.-]++)")
_TAG_NAME = lazy_regex(rb"<\s*+/?\s*+([\w$.:\x80-\xff-]*+)(\s++[\w-]++=[\"'{])?")
_STRAY_TAG = lazy_regex(rb"</[\w$.-]*+>")
_NEXT_TAG = lazy_regex(rb"\s*+(<)[A-Za-z>]")
# These are the names of no type. The empty one is a fragment's.
_USUAL_TAGS = frozenset([b"", *b"br div hr img input li p span".split()])

_BEFORE_VALUE = frozenset(
    b"await case default delete do else in instanceof new of return throw typeof void yield".split()
)
_BEFORE_STATEMENT = frozenset(b"await for if while with".split())
_NEVER_LAST = frozenset(b"= => . ... , ? : + - & | < class export extends function import new".split())
_LEFT_OPEN = {b"/*": "a comment", b'"': "a string", b"'": "a string"}
_TAG_MARK, _ELEMENT_MARK, _TEMPLATE_MARK = b"<", b"<tag>", b"`"


def scan(data: bytes, jsx: bool) -> tuple[SyntaxFault | None, list[tuple[int, int]]]:
    """Returns a fault that remains however the doubtful tokens are read, and each string's span."""
    likely = _Lexer(data, jsx, regex_after_block=True)
    try:
        strings = likely.run()
    except BrokenError as broken:
        if not isinstance(broken, _TagError):
            with suppress(BrokenError):
                return None, _Lexer(data, jsx=False, regex_after_block=False).run()
        # Past the fault, it is only a guess what is a string.
        guesses = _SHORT_STRING.finditer(data, likely.at)
        return broken.fault, [*likely.strings, *(guess.span() for guess in guesses)]
    if likely.slip:
        other = _Lexer(data, jsx, regex_after_block=False)
        with suppress(BrokenError):
            other.run()
            return other.slip and likely.slip, strings
    return likely.slip, strings


class _TagError(BrokenError):
    """A fault in what can only be JSX, so that no other reading of the file is tried."""


class _Lexer:
    """Walks through a file once, and raises `BrokenError` at the first fault.

    `regex_after_block` says whether a `/` after a `}` starts a regex, which only a grammar could know.
    """

    def __init__(self, data: bytes, jsx: bool, regex_after_block: bool) -> None:
        self.strings: list[tuple[int, int]] = []
        # The first run of tokens that no grammar takes. The walk goes on past it.
        self.slip: SyntaxFault | None = None
        self._data = data
        self._jsx = jsx
        self._regex_after_block = regex_after_block
        self._closed_tags = set(_CLOSING_TAG.findall(data)) if jsx else set()
        self._open = Brackets()
        self._conditions: set[int] = set()
        self.at = 0
        self._last = b""
        self._wants_value = True

    def run(self) -> list[tuple[int, int]]:
        steps = {_TEMPLATE_MARK: self._template, _TAG_MARK: self._tag, _ELEMENT_MARK: self._element}
        while self.at < len(self._data) or self._open.innermost in steps:
            spend(PARSE)
            steps.get(self._open.innermost, self._code)()
        self._open.expect_none()
        if self._last in _NEVER_LAST:
            raise BrokenError(len(self._data.rstrip()) - 1, f"the file ends after `{self._last.decode()}`")
        return self.strings

    def _code(self) -> None:
        match = self._take(_TOKEN, "")
        if not (kind := match.lastgroup):
            return
        token, start = match[kind], match.start(kind)
        self.slip = self.slip or slip_at(self._data, start)
        if kind == "mark":
            self._last = self._mark(token, start)
        elif kind == "string":
            self.strings.append((start, self.at))
            self._last, self._wants_value = b"", False
        else:
            self._last = b"" if self._last == b"." else token
            self._wants_value = self._last in _BEFORE_VALUE

    def _mark(self, token: bytes, start: int) -> bytes:
        """Handles a punctuation mark. Returns it, or nothing if it turns out to open a regex or a tag."""
        wanted, self._wants_value = self._wants_value, True
        if token in _LEFT_OPEN:
            raise BrokenError(start, f"{_LEFT_OPEN[token]} is never closed")
        if token in (b"(", b"[", b"{", _TEMPLATE_MARK):
            self._open.append((token, start))
            if self._last in _BEFORE_STATEMENT:
                self._conditions.add(start)
        elif token in (b")", b"]", b"}"):
            _, opened = self._open.close(token, start)
            is_condition = token == b")" and opened in self._conditions
            self._wants_value = self._regex_after_block if token == b"}" else is_condition
        elif token in (b"++", b"--", b"!"):
            self._wants_value = wanted
        elif token == _TAG_MARK and self._is_stray_tag(start):
            what = "a closing tag closes nothing" if self._jsx else "it has JSX, and is not a `.tsx` file"
            raise _TagError(start, what)
        elif wanted and (self._regex(token, start) or self._opens_tag(token, start)):
            self._wants_value = False
            return b""
        return token

    def _regex(self, token: bytes, start: int) -> bool:
        """Skips a regex literal if one starts here, and returns whether it did."""
        if token != b"/":
            return False
        if match := _REGEX.match(self._data, start):
            self.at = match.end()
        else:
            # A failure scans to the end of the line, and real code has next to none.
            spend(LOAD, len(self._data) - start)
        return bool(match)

    def _is_stray_tag(self, start: int) -> bool:
        """Whether a closing tag stands in code. `a </b>/.exec(c)` would be a comparison with a regex."""
        is_tag = self._regex_after_block and _STRAY_TAG.match(self._data, start)
        return bool(is_tag and not _REGEX.match(self._data, start + 1, start + 1000))

    def _opens_tag(self, token: bytes, start: int) -> bool:
        if not (token == b"<" and self._jsx and (match := _TAG.match(self._data, start))):
            return False
        # `<T>(x: T) => T` has type parameters, and `<b>(optional)</b>` is an element.
        name, after = match.groups()
        if name == b"const" or (after and not (after.startswith(b">") and name in self._closed_tags)):
            return False
        self._open.append((_TAG_MARK, start))
        return True

    def _template(self) -> None:
        match = self._take(_TEMPLATE, "a template string")
        self._after(match)
        if match[1] == _TEMPLATE_MARK:
            self._open.pop()

    def _tag(self) -> None:
        match = self._take(_IN_TAG, "a JSX tag")
        self.slip = self.slip or slip_in_tag(self._data, *match.span())
        self._after(match)
        if match[1] == b"}":
            self._open.close(b"}", match.start(1))
        elif match[1] in (b">", b"/>"):
            _, start = self._open.pop()
            # Inside another tag, these were type arguments: `<List<Item> items={items} />`.
            if match[1] == b">" and self._open.innermost != _TAG_MARK:
                self._open.append((_ELEMENT_MARK, start))
            elif match[1] == b"/>":
                self._expect_no_sibling()

    def _element(self) -> None:
        start = self._open[-1][1]
        opened, is_tag = self._name_at(start)
        if is_tag and not _IN_ELEMENT.match(self._data, self.at):
            raise _TagError(start, f"`<{opened}>` is never closed")
        match = self._take(_IN_ELEMENT, "a JSX element")
        self._after(match)
        if match[1].endswith(b">"):
            if is_tag and (closed := self._name_at(match.start(1))[0]) != opened:
                raise _TagError(match.start(1), f"`</{closed}>` does not match the open `<{opened}>`")
            self._open.pop()
            self._expect_no_sibling()

    def _name_at(self, start: int) -> tuple[str, bool]:
        """A tag's name, and whether it surely is a tag and not a list of types."""
        found = _TAG_NAME.match(self._data, start, start + 200)
        name, attribute = found.groups() if found else (b"", None)
        return name.decode(errors="replace"), bool(
            attribute or name in _USUAL_TAGS or name in self._closed_tags
        )

    def _expect_no_sibling(self) -> None:
        is_code = self._open.innermost not in (_TAG_MARK, _ELEMENT_MARK)
        if is_code and (sibling := _NEXT_TAG.match(self._data, self.at)):
            raise _TagError(sibling.start(1), "two JSX elements have no element or `<>` around them")

    def _take(self, pattern: re.Pattern[bytes], inside: str) -> re.Match[bytes]:
        """Moves past a match of the pattern. Without one, the thing named by `inside` is never closed."""
        if not (match := pattern.match(self._data, self.at)):
            raise BrokenError(self._open[-1][1], f"{inside} is never closed")
        self.at = match.end()
        return match

    def _after(self, match: re.Match[bytes]) -> None:
        """Goes on from the token that ended a run of text."""
        self._last, self._wants_value = b"", match[1] in (b"{", b"${", _TAG_MARK)
        if self._wants_value:
            self._open.append((match[1], match.start(1)))
