"""Splits HTML, or a component's template, into tags and expressions, in one pass."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...model.lazy import lazy_regex
from ..work import PARSE, RESOLUTION, WALK, spend

Dialect = Literal["html", "vue", "svelte", "astro"]

VOID = frozenset(b"area base br col embed hr img input link meta param source track wbr".split())
_RAW = (b"script", b"style", b"textarea", b"title")
_TAG = rb"<!--|<(/?)([A-Za-z][^\s/>]*+)"
_NEXT = {
    "html": lazy_regex(_TAG + rb"|\{#|<%"),
    "vue": lazy_regex(_TAG + rb"|\{\{|<!\[CDATA\["),
    "svelte": lazy_regex(_TAG + rb"|\{"),
    "astro": lazy_regex(_TAG + rb"|\{\s*+/\*"),
}
_ENDS = {b"<!--": b"-->", b"{{": b"}}", b"<![CDATA[": b"]]>", b"{#": b"#}", b"<%": b"%>"}
_NAME_OR_END = rb"(?:(/?>)|(?=\{)|([^\s/>][^\s/>=]*+)(\s*+=\s*+)?)"
_ATTRIBUTE = lazy_regex(rb"(?:\s|/(?!>))*+" + _NAME_OR_END)
# Svelte allows JavaScript's comments between attributes.
_SVELTE_ATTRIBUTE = lazy_regex(rb"(?s)(?:\s|//[^\n]*+|/\*.*?(?:\*/|\Z)|/(?!>))*+" + _NAME_OR_END)
_VALUE_END = {b'"': rb'"', b"'": rb"'", b"": rb"[\s>]"}
_PLAIN_VALUE = {quote: lazy_regex(end) for quote, end in _VALUE_END.items()}
_BRACED_VALUE = {
    quote: lazy_regex(end + rb"|\{" + (b"" if quote else b"|(?<!=)/>")) for quote, end in _VALUE_END.items()
}
_IN_CODE = lazy_regex(
    rb"""[{}`]|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|//[^\n]*+|/\*.*?(?:\*/|\Z)"""
    rb"|(?:[(,=:?&|\[;]|(?<![\w)\]])!|=>|\breturn|#if)\s*+/(?![/*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\]?)*+/?",
    re.DOTALL,
)
_IN_TEMPLATE_STRING = lazy_regex(rb"\\.|`|\$\{", re.DOTALL)
_BLOCK_END = lazy_regex(rb"\{\s*+/\w++\s*+\}")


class Value(NamedTuple):
    """An attribute's value, without its quotes."""

    text: bytes
    offset: int


class Token(NamedTuple):
    """One piece of markup, from `start` up to `end`.

    A `raw` element, such as a script, is one token whose `body` is not markup. A `cut` token is the last: it
    is a tag, comment or raw element that never ends. After a `lost` one, the rest could not be followed.
    """

    kind: Literal["open", "close", "empty", "raw", "expression", "cut", "lost"]
    name: bytes
    start: int
    end: int
    attributes: dict[bytes, Value] = {}  # noqa: RUF012
    body: tuple[int, int] = (0, 0)

    def get(self, attribute: bytes) -> bytes:
        """An attribute's value. It is empty if there is none."""
        return self.attributes[attribute].text if attribute in self.attributes else b""


def tokens(data: bytes, dialect: Dialect, at: int = 0) -> Iterator[Token]:
    """Yields the tokens from an offset on. Text and comments are left out."""
    # In Vue, every outermost element but an HTML template is raw.
    templates = 0
    while found := _NEXT[dialect].search(data, at):
        spend(PARSE)
        token = _tag(data, found, dialect) if found[2] else _other(data, found, dialect, templates)
        if token.kind == "open" and _is_raw(token, dialect, templates):
            token = _raw(data, token)
        if token.name == b"template" and token.kind in ("open", "close"):
            templates = max(0, templates + (1 if token.kind == "open" else -1))
        if token.name or token.kind != "empty":
            yield token
        at = token.end


def _is_raw(tag: Token, dialect: Dialect, templates: int) -> bool:
    if dialect == "vue" and not templates:
        return tag.name != b"template" or tag.get(b"lang") not in (b"", b"html")
    if dialect in ("svelte", "astro"):
        return tag.name in _RAW[:2] or b"is:raw" in tag.attributes or tag.name == b"textarea"
    return (tag.name.lower() if dialect == "html" else tag.name) in _RAW


def _raw(data: bytes, tag: Token) -> Token:
    # A pattern for an unusual name must be compiled.
    if tag.name not in _RAW:
        spend(RESOLUTION, len(tag.name))
    end = re.compile(rb"</%b(?:\s[^<>]*+)?(?:>|\Z)" % re.escape(tag.name), re.IGNORECASE).search(
        data, tag.end
    )
    if end is None:
        return tag._replace(kind="cut", end=len(data), body=(tag.end, len(data)))
    return tag._replace(kind="raw", end=end.end(), body=(tag.end, end.start()))


def _other(data: bytes, found: re.Match[bytes], dialect: Dialect, templates: int) -> Token:
    """Reads an expression or a comment. A comment comes back as an `empty` token without a name."""
    start, opener = found.start(), found[0]
    if opener == b"{{" and not templates:
        return Token("empty", b"", start, found.end())
    if opener == b"{":
        end = _expression_end(data, start)
    else:
        closer = _ENDS.get(opener, b"*/")
        end = data.find(closer, found.end() if dialect == "svelte" else start + 2)
        end += len(closer) if end >= 0 else 0
    if end < 0:
        return Token("cut" if opener == b"<!--" else "lost", b"!--", start, len(data))
    return Token("expression" if opener in (b"{", b"{{") else "empty", b"", start, end)


def _tag(data: bytes, found: re.Match[bytes], dialect: Dialect) -> Token:
    name, at, has_braces = found[2], found.end(), dialect in ("svelte", "astro")
    attributes: dict[bytes, Value] = {}
    while part := (_SVELTE_ATTRIBUTE if dialect == "svelte" else _ATTRIBUTE).match(data, at):
        spend(PARSE)
        at = part.end()
        if part[1]:
            is_empty = part[1] == b"/>" and not (dialect == "html" and name.lower() in _RAW)
            return Token(
                "close" if found[1] else "empty" if is_empty else "open", name, found.start(), at, attributes
            )
        if not part[2]:
            at = _expression_end(data, at) if has_braces else at + 1
        else:
            value, at = _value(data, at, has_braces) if part[3] else (Value(b"", at), at)
            attributes.setdefault(part[2].lower() if dialect == "html" else part[2], value)
        if at < 0:
            break
    # Vue accepts a last end tag that lacks its `>`.
    return Token("lost" if found[1] or (at < 0 and has_braces) else "cut", name, found.start(), len(data))


def _value(data: bytes, at: int, has_braces: bool) -> tuple[Value, int]:
    """An attribute's value and the offset after it, which is negative if the value never ends."""
    quote = data[at : at + 1] if data.startswith((b'"', b"'"), at) else b""
    start = at = at + len(quote)
    while at >= 0 and (end := (_BRACED_VALUE if has_braces else _PLAIN_VALUE)[quote].search(data, at)):
        if end[0] != b"{":
            return Value(data[start : end.start()], start), end.start() + len(quote)
        at = _expression_end(data, end.start())
    return Value(b"", start), -1


def _expression_end(data: bytes, at: int) -> int:
    """The offset after the brace that closes the one at `at`, or a negative number."""
    if block := _BLOCK_END.match(data, at):
        return block.end()
    opened: list[bytes] = []
    while found := (_IN_TEMPLATE_STRING if opened[-1:] == [b"`"] else _IN_CODE).search(data, at):
        spend(WALK)
        at, mark = found.end(), found[0]
        if mark == b"}" or (mark == b"`" and opened[-1] == b"`"):
            opened.pop()
        elif mark in (b"{", b"${", b"`"):
            opened.append(mark)
        if not opened:
            return at
    return -1
