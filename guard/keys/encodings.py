"""Decodes bytes as UTF-16 and as base64, and maps a key found there back to its place in those bytes."""

import binascii
import re
import string
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from .kind import Key

# Most keys make a long line in base64. It need not allow for `+` and `/`: no character of a key encodes to
# them, which also makes the URL alphabet read the same.
BASE64_TRIGGER = "[A-Za-z0-9]{44}"
UTF16_TRIGGER = r"\x00[!-~]" * 12

_HIGH_BIT_UNLESS_ZERO = b"\0" + b"\x80" * 255

_DIGITS = (string.ascii_letters + string.digits + "+/").encode()
_DIGIT_OR_NOT = bytes(ord("a" if byte in _DIGITS else " ") for byte in range(256))
# The shortest key takes 24 digits, and nothing wraps its lines shorter than that.
_SHORTEST_FORM = 4
_SHORTEST_LINE = b"a" * 24
_LINE = re.compile(rb"[A-Za-z0-9+/]*")
# Between two lines: a line break, maybe escaped, and what quotes, joins, indents or comments out a line.
_NEXT_LINE = re.compile(
    rb"""(?:\\+[nr]|%0[AD]|[\s"'`,;.#*>\\]|[+/]{1,3}(?=[\s"'`])){1,80}+([A-Za-z0-9+/]+)"""
)
# Decodes to zeros at every alignment, so that no key runs on into its neighbour.
_APART = b"A" * 8


class View(NamedTuple):
    """Decoded bytes. `place` gives a key that was found in them its offsets in the original bytes."""

    data: bytes
    place: Callable[[Key], Key]


def utf16_views(data: bytes) -> Iterator[View]:
    """One byte for each code unit, in both byte orders and from both even and odd offsets."""
    for first in (0, 1):
        size = (len(data) - first) // 2
        ones, others = data[first::2][:size], data[first + 1 :: 2]
        for encoding, low, high in (("utf-16-le", ones, others), ("utf-16-be", others, ones)):
            # A unit beyond ASCII must not read as the letter that its low byte happens to be.
            units = int.from_bytes(low) | int.from_bytes(high.translate(_HIGH_BIT_UNLESS_ZERO))
            yield View(units.to_bytes(size), partial(_from_utf16, first, encoding))


def _from_utf16(first: int, encoding: str, key: Key) -> Key:
    start, secret_start, end = (first + 2 * offset for offset in (key.start, key.secret_start, key.end))
    return key._replace(start=start, secret_start=secret_start, end=end, encoding=encoding)


def base64_forms(text: bytes) -> Iterator[str]:
    """The digits that stand for `text` inside longer base64, at each of the three alignments."""
    for shift in range(3):
        encoded = binascii.b2a_base64(bytes(shift) + text).decode()
        yield encoded[(shift * 8 + 5) // 6 : (shift + len(text)) * 8 // 6]


def base64_triggers(prefix: str) -> list[str]:
    """Patterns for a key's prefix inside base64. A form so short that any base64 has it is left out."""
    return [re.escape(form) for form in base64_forms(prefix.encode()) if len(form) >= _SHORTEST_FORM]


def base64_views(data: bytes, stretches: Sequence[tuple[int, int]]) -> Iterator[View]:
    """All the base64 in the stretches, decoded from each of the four digits at which a group may start."""
    pieces: list[bytes] = []
    offsets: list[int] = []
    for lines in _blocks(data, stretches):
        # Lines that follow each other may be one wrapped value, or a list of values.
        for reading in [lines] if len(lines) == 1 else [lines, *([line] for line in lines)]:
            pieces += [_APART, *(data[start:end] for start, end in reading)]
            offsets += [-1, *(start for start, _ in reading)]
    if not pieces:
        return
    digits = b"".join([*pieces, _APART])
    starts = [0, *accumulate(map(len, pieces))]
    for phase in range(4):
        whole_groups = memoryview(digits)[phase : len(digits) - (len(digits) - phase) % 4]
        yield View(binascii.a2b_base64(whole_groups), partial(_from_base64, starts, offsets, phase))


def _blocks(data: bytes, stretches: Sequence[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """The spans of each run of base64 lines that reaches into a stretch."""
    done = 0
    for start, end in stretches:
        # `find` on this is several times as fast as a pattern that looks for a run of digits.
        digits = data[start:end].translate(_DIGIT_OR_NOT)
        while (found := digits.find(_SHORTEST_LINE, max(done - start, 0))) >= 0:
            lines = [_LINE.match(data, start + found).span()]  # type: ignore[union-attr]
            while lines[-1][1] - lines[-1][0] >= len(_SHORTEST_LINE) and (
                line := _NEXT_LINE.match(data, lines[-1][1])
            ):
                lines.append(line.span(1))
            done = lines[-1][1]
            yield lines


def _from_base64(starts: list[int], offsets: list[int], phase: int, key: Key) -> Key:
    def offset(digit: int, is_end: bool) -> int:
        index = min(bisect_right(starts, digit), len(offsets)) - 1
        if offsets[index] >= 0:
            return offsets[index] + min(digit + is_end, starts[index + 1]) - starts[index]
        # Some of the first or last byte's bits came from the zeros between two values.
        return offsets[index - 1] + starts[index] - starts[index - 1] if is_end else offsets[index + 1]

    start = offset(phase + key.start * 4 // 3, is_end=False)
    end = offset(phase + (key.end * 4 - 1) // 3, is_end=True)
    return key._replace(
        start=start, secret_start=start, end=max(start + 1, end), encoding="utf-8", in_base64=True
    )


def is_binary(data: bytes, encoding: str = "utf-8") -> bool:
    """Whether the bytes are no text in that encoding. Like git, it looks for a zero near the start."""
    head = data[:8000]
    return b"\0" in head if encoding == "utf-8" else "\0" in head.decode(encoding, "replace")
