"""Parses a request, unless it has so many fields that parsing would take far more memory than its bytes.

An empty message is two bytes on the wire, and up to 140 once it is parsed.
"""

from functools import cache
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message

from .counts import most_items, past

M = TypeVar("M", bound=Message)

_VARINT, _DELIMITED = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def parse(kind: type[M], data: bytes, max_files: int) -> M:
    most = most_items(max_files)
    # A field takes two bytes at least, so most requests are too short to need counting.
    if len(data) > 2 * most:
        try:
            left = _spend(most, kind.DESCRIPTOR, data, 0, len(data))
        except (IndexError, KeyError):
            raise DecodeError from None
        if left < 0:
            raise past("too many items in its lists", most)
    return kind.FromString(data)


def _spend(left: int, message: Any, data: bytes, at: int, end: int) -> int:
    """Takes one from `left` for each field of the message in data[at:end], and stops below zero."""
    inner = _worth_entering(message)
    while at < end and left >= 0:
        left -= 1
        tag, at = _varint(data, at)
        if tag & 7 == _DELIMITED:
            size, start = _varint(data, at)
            at = start + size
            if field := inner.get(tag >> 3):
                # A packed list has an item for each byte, at most.
                left = (
                    _spend(left, field.message_type, data, start, at) if field.message_type else left - size
                )
        elif tag & 7 == _VARINT:
            at = _varint(data, at)[1]
        else:
            at += _FIXED_BYTES[tag & 7]
    return left


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Gives a number, and the offset after it."""
    if (byte := data[at]) < 0x80:
        return byte, at + 1
    value = byte & 0x7F
    for shift in range(7, 70, 7):
        at += 1
        value |= ((byte := data[at]) & 0x7F) << shift
        if byte < 0x80:
            return value, at + 1
    raise DecodeError


@cache
def _worth_entering(message: Any) -> dict[int, Any]:
    """The fields, by number, that can hold any number of items in one value."""
    return {
        field.number: field
        for field in message.fields
        if field.is_packed
        or (field.message_type and any(f.is_repeated or f.message_type for f in field.message_type.fields))
    }
