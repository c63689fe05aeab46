"""Rewrites the valid JavaScript and TypeScript that the grammars lack, in words that they know.

Each rewrite keeps the length of the text, so that a tree of the result fits the file itself.
"""

import re
from collections.abc import Iterator

from ..work import spend

_RESERVED = rb"null|void|enum|function|catch|instanceof|delete|new|class|true|false"
# Each has a pattern, and the byte that takes the place of each one in its first group.
_REWRITES = [
    (re.compile(pattern), filler)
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
    re.compile(rb"""\btypeof (import\(["'][^"'\n]*+["']\))"""),
    re.compile(rb"""\b(import\(["'][^"'\n]*+["']\))\.(?!then\b|catch\b|finally\b)"""),
]


def in_known_words(data: bytes) -> Iterator[bytes]:
    """Yields the texts to try in place of one that does not parse. The last may hide imports of types."""
    spend(len(data) // 4)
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


def _fill(data: bytes, pattern: re.Pattern[bytes], filler: bytes) -> bytes:
    filled = bytearray(data)
    for found in pattern.finditer(data):
        filled[found.start(1) : found.end(1)] = filler * len(found[1])
    return bytes(filled)
