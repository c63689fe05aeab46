"""Rewrites the valid JavaScript and TypeScript that the grammars lack, in words that they know.

Each rewrite keeps the length of the text, so that a tree of the result fits the file itself.
"""

import re

# The first group of each is blanked.
_BLANKED = tuple(
    map(
        re.compile,
        (
            rb"\bexport\s++(type)\s*+\*",
            rb"\bimport\s++(defer|source)\s++(?=\*|\w++\s++from\b)",
            # The attributes of a re-export, and their older spelling.
            rb"""\bfrom\s*+["'][^"'\n]*+["'][ \t]*+((?:with|assert)\s*+\{[^{}]*+\})""",
            # The variance of a type parameter.
            rb"(?:[<,]|\*/|\n)[ \t]*+(in[ \t]++out|in|out)[ \t]++(?=\w++\s*+(?:[,>=]|extends\b))",
            rb"\b(accessor)[ \t]++(?=[\w#])",
            # A reserved word as the name of an export keeps only its first letter.
            rb"\bas (?=(?:null|void|enum|function|catch|instanceof|delete|new|class|true|false)\s*+[,}])"
            rb"\w(\w++)",
        ),
    )
)
# The grammars know such a type only in some places.
_IMPORTED_TYPE = re.compile(
    rb"""(?<=typeof )import\(\s*+["'][^"'\n]*+["']\s*+\)"""
    rb"""|\bimport\(\s*+["'][^"'\n]*+["']\s*+\)(?=\.(?!then\b|catch\b|finally\b))"""
)
# The grammars want a body or a name for this function, and a declaration has neither.
_UNNAMED = re.compile(
    rb"export default function(?= ?\([^(){}]*+\): (?:\{(?:[^{}]|\{[^{}]*+\})*+\}|[^{};\n]*+);)"
)
# In JSX, an `&` that starts no entity is text. Wherever else one may stand, so may a `|`.
_AMPERSAND = re.compile(rb"(?<!&)&(?!&|#?\w++;)")


def in_known_words(data: bytes) -> bytes:
    for pattern in _BLANKED:
        data = pattern.sub(_blank, data)
    data = _UNNAMED.sub(lambda found: b"export function _".ljust(len(found[0])), data)
    return _AMPERSAND.sub(b"|", _IMPORTED_TYPE.sub(lambda found: b"_" * len(found[0]), data))


def _blank(found: re.Match[bytes]) -> bytes:
    start, end = (edge - found.start() for edge in found.span(1))
    return found[0][:start] + b" " * (end - start) + found[0][end:]
