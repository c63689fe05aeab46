"""Private keys without a header: as DER or PKCS #12, which base64 may wrap, and as a JSON Web Key."""

import re

from .invented import is_invented
from .kind import KeyMatch, Rank, Shape

_SEQUENCE, _INTEGER, _OCTETS = 0x30, 0x02, 0x04
_LENGTH = r"(?:[\x20-\x7f]|\x81.|\x82..)"
_RSA_INC = r"\x2a\x86\x48\x86\xf7\x0d\x01"
# A key bag of PKCS #12, plain or encrypted (RFC 7292, 4.2). A store of certificates has neither.
_KEY_BAG = re.compile(rf"{_RSA_INC}\x0c\x0a\x01[\x01\x02]".encode())
_PARTS_OF_RSA = 9
_SHORTEST_SECRET = 32
_MAX_PARTS = 16
_JWK_REACH = 3000
_IS_JWK = re.compile(rb"""kty\\*["']?\s*:\s*\\*["'](?:RSA|EC|OKP)""")


class Der(Shape):
    """PKCS #8 (RFC 5958), PKCS #1 (RFC 8017), SEC 1 (RFC 5915) and PKCS #12 (RFC 7292), each whole.

    Each is a sequence that starts with a small version number, or with the name of its encryption.
    """

    rank = Rank.PLACED
    literal = ""
    _after_length = (
        rf"\x02\x01[\x00\x01]\x30[\x05-\x14]\x06|\x02\x01\x00\x02[\x81\x82]|\x02\x01\x01\x04[\x20\x30\x42]"
        rf"|\x02\x01\x03\x30[\x80\x82]|\x30[\x30-\x7f]\x06\x09{_RSA_INC}\x05\x0d"
    )
    trigger = _after_length
    regex = rf"(?s)\x30(?:\x80|{_LENGTH})(?={_after_length})"
    # How those start in base64, which a search for long lines could miss among `+` and `/`.
    in_base64 = ("IBADANBgkq", "IBAAK", "AgEAMB", "CAQAwBQYDK2V", "CAQEE", "AgEBB", "IBAQRC", "IBAzCC")

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        data, start = match.string, match.start()
        if data.startswith(b"\x02\x01\x03", match.end()):
            end = len(data) if data[start + 1] == 0x80 else _element(data, start)[2]
            is_key = end <= len(data) and bool(_KEY_BAG.search(data, start, min(end, start + 65536)))
        else:
            end = _element(data, start)[2]
            is_key = _is_key(data, start)
        return KeyMatch("key", start, start, end, data[start : min(end, start + 4096)]) if is_key else None


def _element(data: bytes, at: int) -> tuple[int, int, int]:
    """The tag of the element at an offset, and where its content starts and ends."""
    tag, first = data[at : at + 2].ljust(2, b"\xff")
    digits = first - 0x80 if first > 0x80 else 0
    start = at + 2 + digits
    return tag, start, start + (int.from_bytes(data[at + 2 : start]) if digits else first)


def _parts(data: bytes, at: int) -> list[tuple[int, int, int]]:
    """The elements of the sequence at an offset. There are none unless they fill it exactly."""
    tag, position, end = _element(data, at)
    parts: list[tuple[int, int, int]] = []
    while tag == _SEQUENCE and position < end <= len(data) and len(parts) < _MAX_PARTS:
        parts.append(_element(data, position))
        position = parts[-1][2]
    return parts if position == end else []


def _is_key(data: bytes, at: int) -> bool:
    parts = _parts(data, at)
    if len(parts) == _PARTS_OF_RSA:
        return all(tag == _INTEGER for tag, _, _ in parts)
    _, start, end = next((part for part in parts if part[0] == _OCTETS), (0, 0, 0))
    # PKCS #8 wraps one of the other forms, or a bare key.
    is_wrapped = end > start and parts[0][0] == _INTEGER and parts[1][0] == _SEQUENCE
    if is_wrapped and data[start] == _SEQUENCE:
        return _is_key(data, start)
    # A library may hold a key's header alone, with text or zeros after it.
    secret = data[start:end][-_SHORTEST_SECRET:]
    return len(set(secret)) >= _SHORTEST_SECRET * 0.7 and not secret.isascii() and bytes(4) not in secret


class Jwk(Shape):
    """The member `d` of a JSON Web Key, which only a private one has (RFC 7518, 6)."""

    rank = Rank.PLACED
    literal = ""
    trigger = r"""\Wd\\*["']? ?: ?\\*["'][\w-]{12}"""
    regex = r"""d(?<!\wd)\\*+["']? ?: ?\\*+["'](?P<secret>[\w-]{42,}+)=*+\\*+["']"""

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        start, end = match.span("secret")
        is_jwk = _IS_JWK.search(match.string, max(start - _JWK_REACH, 0), end + _JWK_REACH)
        return (
            KeyMatch("key", start, start, end, match["secret"])
            if is_jwk and not is_invented(match["secret"])
            else None
        )
