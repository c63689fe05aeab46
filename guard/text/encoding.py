"""Reads UTF-8 as editors save it, which may be with a byte order mark (BOM) at its start."""

from codecs import BOM_UTF8
from typing import AnyStr

# The part of a regular expression over bytes that passes over the mark, if there is one.
OPTIONAL_BOM = rb"(?:\xef\xbb\xbf)?"


def without_bom(text: AnyStr) -> AnyStr:
    """The text or the bytes without the mark."""
    return text.removeprefix("\ufeff" if isinstance(text, str) else BOM_UTF8)


def blank_bom(data: bytes, filler: bytes = b" ") -> bytes:
    """Overwrites the mark with a filler, so that every offset in the file stays as it was."""
    return without_bom(data).rjust(len(data), filler)


def decoded(data: bytes, errors: str = "replace") -> str:
    """The bytes as text, without the mark. By default, a byte that is not UTF-8 becomes U+FFFD."""
    return data.decode("utf-8-sig", errors)


def carriable(text: str) -> str:
    """PostgreSQL's text holds no NUL, and UTF-8 no half of a surrogate pair."""
    return text.replace("\0", "?").encode(errors="replace").decode()
