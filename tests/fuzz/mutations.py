"""Damages a valid input, or makes it grow. The same random numbers always give the same bytes."""

import re

_TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
_WORD = re.compile(rb"\w+")
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}", b"<": b">"}
_ODD = [
    *(bytes([byte]) for byte in b"\0\r\n\t \x0c\x1b\x7f\x80\xff\"'`\\/*#$@:;,.=!?&|%-()[]{}<>"),
    *(text.encode() for text in ("\ufeff", "\u2028", "\x85", "İ", "²", "٣", "😀")),
    *rb'\u0000 \ud800 \u{110000} \x ${ /* <!-- """ .. ** null true [] {} [[1]] "" -1 1e999'.split(),
    b"\xed\xa0\x80",
    b"9" * 5000,
]


def mutated(chance, data):
    """The data after one to three mutations."""
    for _ in range(chance.randint(1, 3)):
        data = chance.choice(_MUTATIONS)(chance, *_split(chance, data))
    return data


def growing(chance, data):
    """A function that gives the data with one piece repeated, or nested, until it has about so many bytes."""
    head, piece, tail = _split(chance, data)
    words = list(_WORD.finditer(piece))
    way = chance.choice(("repeat", "number", "number", "nest"))
    # A reader keeps one entry for each name, so the copies must differ if its tables are to grow.
    mark = chance.choice(words).end() if words and way == "number" else None
    closers = _closers(piece) if way == "nest" else b""

    def grown(size):
        count = size // (len(piece + closers) + (5 if mark else 0) or 1)
        if mark:
            return head + b"".join(b"%b%05d%b" % (piece[:mark], n, piece[mark:]) for n in range(count)) + tail
        return head + piece * count + closers * count + tail

    return grown


def _split(chance, data):
    """The data in three parts. The middle one is a few tokens, or a few lines."""
    by_lines = chance.random() < 0.4
    parts = data.splitlines(keepends=True) if by_lines else _TOKEN.findall(data)
    start = chance.randrange(len(parts) or 1)
    end = start + chance.choice((1, 1, 1, 2, 3) if by_lines else (1, 1, 2, 3, 4, 6, 9))
    return b"".join(parts[:start]), b"".join(parts[start:end]), b"".join(parts[end:])


def _closers(piece):
    """What closes the brackets that the piece leaves open."""
    waiting = []
    for token in _TOKEN.findall(piece):
        if token in _CLOSERS:
            waiting.append(_CLOSERS[token])
        elif waiting[-1:] == [token]:
            waiting.pop()
    return b"".join(reversed(waiting))


def _cut(chance, head, piece, tail):
    return chance.choice((head, head + tail, head + tail, piece + tail))


def _splice(chance, head, piece, tail):
    return head + _split(chance, head + tail)[1] + chance.choice((b"", piece)) + tail


def _swap(chance, head, piece, tail):
    between, other, rest = _split(chance, tail)
    return head + other + between + piece + rest


def _repeat(chance, head, piece, tail):
    return head + piece * min(chance.choice((2, 3, 40, 1500)), 8000 // (len(piece) + 1) + 2) + tail


def _nest(chance, head, piece, tail):
    opener, depth = chance.choice([*_CLOSERS, b'{"a":', b"f(", piece[:12]]), chance.choice((1, 2, 150, 1200))
    return head + opener * depth + piece + _closers(opener) * depth + tail


def _odd_bytes(chance, head, piece, tail):
    return head + chance.choice(_ODD) + chance.choice((b"", piece)) + tail


def _odd_value(chance, head, piece, tail):
    """Replaces the next quoted text, or what it holds. A data file then often stays well formed."""
    odd = chance.choice(_ODD)
    odd = chance.choice((odd, b'"%b"' % odd, b"[]", b"{}", b"1", b'[{"a": []}]'))
    return head + re.sub(rb'"[^"\n]*"(?!:)', lambda _: odd, piece + tail, count=1)


_MUTATIONS = (_cut, _splice, _swap, _repeat, _nest, _odd_bytes, _odd_bytes, _odd_value, _odd_value)
