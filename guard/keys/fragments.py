"""Finds text that must be masked although it is no whole key: a piece of a key, or keys run together."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from ..model.lazy import lazy_regex
from .encodings import base64_forms
from .kind import Key
from .search import Scan, tokens_anywhere

Span = tuple[int, int]

_PIECE = 8
_MAX_PIECES = 64 * 1024
_MAX_CHARACTERS_COMPARED = 512 * 1024
# What is offered whole or not at all has an allowance of its own, with room for any lock file.
_MAX_CHARACTERS_OFFERED = 16 * 1024 * 1024
_WORD = lazy_regex(rf"[A-Za-z0-9+/_.=:~-]{{{_PIECE},}}")
_PLAIN_WORD = lazy_regex(r"(?!.*[^aeiouy]{4})[a-z]+")
_REST_OF_WORD = lazy_regex(rb"[\w.-]{0,2048}")
_SHORTEST_BODY = 10
# The public end of one key and the public start of the next: a number, or parts of a URL.
_JOINT = lazy_regex(rb"[\w:/.@-]{0,64}")
# UTF-16 whose zeros a repr or JSON has spelled out.
_SPELLED_UTF16 = lazy_regex(rb"\\(?:u0000|x00).(?:\\{1,4}(?:u0000|x00).){6,}")


class Fragments:
    """Remembers each run of eight characters in the secret parts of keys, and finds them in other text."""

    def __init__(self) -> None:
        self._pieces: set[str] = set()
        self._knows_all = True
        self._characters_left = _MAX_CHARACTERS_COMPARED
        self._offered_left = _MAX_CHARACTERS_OFFERED

    def learn(self, data: bytes, scan: Scan) -> None:
        self._knows_all &= scan.complete
        for key in (key for key in scan.keys if key.certainty == "key"):
            written = data[key.secret_start : key.end].replace(b"\0", b"")
            if len(self._pieces) + len(written) > _MAX_PIECES:
                self._knows_all = False
                return
            self._pieces |= _secret_pieces(key, written)

    def in_prose(self, text: str) -> Iterator[Span]:
        """The fragments in a message. A plain word stays readable, even if a made-up key holds it."""
        if not self._pieces:
            return
        for start, end in self._find(text, suspicious=False):
            if not _PLAIN_WORD.fullmatch(text, start, end):
                yield start, end

    def in_code(self, text: str) -> Iterator[Span]:
        """The fragments in an App's text. With too much to learn or compare, every long word is one."""
        if self._pieces or not self._knows_all:
            self._characters_left -= len(text)
            yield from self._find(text, suspicious=not self._knows_all or self._characters_left < 0)

    def any_in(self, text: str) -> bool:
        """Whether a text that cannot be masked has a fragment. It fails closed as `in_code` does."""
        if not self._pieces and self._knows_all:
            return False
        self._offered_left -= len(text)
        return any(self._find(text, suspicious=not self._knows_all or self._offered_left < 0))

    def _find(self, text: str, suspicious: bool) -> Iterator[Span]:
        # In UTF-16 that is read as bytes, every other character is the text.
        for first, step in ((0, 1), (0, 2), (1, 2)) if "\0" in text else ((0, 1),):
            for word in _WORD.finditer(text[first::step]):
                for start, end in [word.span()] if suspicious else self._known(word):
                    yield first + start * step, first + (end - 1) * step + 1

    def _known(self, word: re.Match[str]) -> Iterator[Span]:
        for index, piece in enumerate(_pieces_of(word[0]), word.start()):
            # Padding, as in an OpenSSH key, gives nothing away.
            if piece in self._pieces and piece.strip(piece[0]):
                yield index, index + _PIECE


def _secret_pieces(key: Key, written: bytes) -> set[str]:
    """The pieces that would give some of a key away. Its constant and public parts give nothing away."""
    shapes = [shape for shape in key.kind.shapes if shape.literal in key.prefix] or key.kind.shapes
    shape = max(shapes, key=lambda shape: len(shape.literal), default=None)
    parts = shape.secret_parts(key.secret, b"" if key.in_base64 else written) if shape else [key.secret]
    pieces = _pieces_in(parts)
    if key.in_base64:
        public = key.prefix.encode("latin-1") + key.secret
        for part in filter(None, parts):
            public = public.replace(part, b"\0", 1)
        forms = (form.encode() for text in public.split(b"\0") for form in base64_forms(text))
        pieces |= _pieces_in([written]) - _pieces_in(forms)
    return pieces


def _pieces_in(texts: Iterable[bytes]) -> set[str]:
    words = (word for text in texts for word in _WORD.findall(text.decode("latin-1")))
    return {piece for word in words for piece in _pieces_of(word)}


def _pieces_of(word: str) -> Iterator[str]:
    return (word[index : index + _PIECE] for index in range(len(word) - _PIECE + 1))


def disguised(data: bytes, start: int, end: int) -> Iterator[Span]:
    """Where, between two offsets, there may be keys that no search would find."""
    window = data[start:end]
    spelled = (run.span() for run in _SPELLED_UTF16.finditer(window))
    return ((start + first, start + last) for first, last in chain(spelled, _glued(window)))


def _glued(window: bytes) -> Iterator[Span]:
    """Where keys are run together. A search misses those, since neither is a word of its own."""
    found = sorted((match.start(), *match.span(1)) for match in tokens_anywhere(window))
    for (_, secret_start, secret_end), (next_start, _, next_end) in pairwise(found):
        if next_start >= secret_start + _SHORTEST_BODY and _JOINT.fullmatch(window[secret_end:next_start]):
            rest = _REST_OF_WORD.match(window, next_end)
            yield secret_start, rest.end() if rest else next_end
