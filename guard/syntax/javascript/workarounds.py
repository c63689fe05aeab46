"""Works around what the grammars of JavaScript and TypeScript lack, or cannot bear.

Valid code that they lack is rewritten in words that they know. Each rewrite keeps the length of the text, so
that a tree of the result fits the file itself.
"""

import re
from collections.abc import Iterator

from ...model.lazy import lazy_regex

_RESERVED = rb"null|void|enum|function|catch|instanceof|delete|new|class|true|false"
# Each has a pattern, and the byte that takes the place of each one in its first group.
_REWRITES = [
    (lazy_regex(pattern), filler)
    for pattern, filler in (
        (rb"\bexport\s++(type)\s*+\*", b" "),
        (rb"\bimport\s++(defer|source)\s++(?=\*|\w++\s++from\b)", b" "),
        # The attributes of a re-export, and their older spelling.
        (rb"""\bfrom\s*+["'][^"'\n]*+["'][ \t]*+((?:with|assert)\s*+\{[^{}]*+\})""", b" "),
        # The variance of a type parameter.
        (rb"(?:[<,\n]|\*/)[ \t]*+(in[ \t]++out|in|out)[ \t]++(?=\w++\s*+(?:[,>=]|extends\b))", b" "),
        (rb"\b(accessor)[ \t]++(?=[\w#])", b" "),
        # A reserved word as the name of an export.
        (rb"\w as (%b)\s*+[,}]" % _RESERVED, b"_"),
        # The declaration of a function that has neither a name nor a body.
        (
            rb"export default (function ?\([^(){}]*+\): (?:\{(?:[^{}]|\{[^{}]*+\})*+\}|[^{};\n]{1,200}+));",
            b"_",
        ),
        # In JSX, an `&` that starts no entity is text. Wherever else one may stand, so may a `|`.
        (rb"(?<!&)(&)(?!&|#?\w++;)", b"|"),
    )
]
# The grammars know a type that is taken from `import(…)` only in some places.
_IMPORTED_TYPES = [
    lazy_regex(rb"""\btypeof (import\(["'][^"'\n]*+["']\))"""),
    lazy_regex(rb"""\b(import\(["'][^"'\n]*+["']\))\.(?!then\b|catch\b|finally\b)"""),
]
# The grammars take the type arguments of a tagged template for two comparisons.
_TAG_TYPES = lazy_regex(rb"(?<=[\w)])(<(?:=>|[^<>`$/]|<(?:[^<>`$/]|<[^<>`$/]*+>)*+>)++>)`")

_MAX_OPEN = 1000
# A closing bracket ends so many comparisons at most, since after an error the parser may keep them open.
_MAX_ENDED = 16
_PASSED_OVER = rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)|=>|<[<=]"""
_MARK = lazy_regex(_PASSED_OVER + rb"|([<>(){}\[\]])")


def in_known_words(data: bytes) -> Iterator[bytes]:
    """Yields the texts to try in place of one that does not parse. The last may hide imports of types."""
    known = data
    for pattern, filler in _REWRITES:
        known = _fill(known, pattern, filler)
    if known != data:
        yield known
    data = known
    for pattern in _IMPORTED_TYPES:
        known = _fill(known, pattern, b"_")
    if known != data:
        yield known


def without_tag_types(data: bytes) -> bytes:
    return _fill(data, _TAG_TYPES, b" ") if b">`" in data else data


def _fill(data: bytes, pattern: re.Pattern[bytes], filler: bytes) -> bytes:
    filled = bytearray(data)
    for found in pattern.finditer(data):
        filled[found.start(1) : found.end(1)] = filler * len(found[1])
    return bytes(filled)


def has_too_many_open(data: bytes) -> bool:
    """Whether more `<` are open at some point than any real program has, so that it must not be parsed.

    In `a<b, a<b, …` each `<` may compare two values or open a list of types, and the parser keeps both. If
    the text then ends, it lists them all in one move that cannot be stopped: 30 KB take a gigabyte.
    """
    if data.count(b"<") <= _MAX_OPEN:
        return False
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
