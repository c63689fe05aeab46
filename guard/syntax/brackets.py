"""Pairs brackets for the lexers, which find the faults that need no grammar."""

from .reading import SyntaxFault

_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}", b"${": b"}"}


class BrokenError(Exception):
    """Ends a lexer's run at a `fault` that no version of the language accepts."""

    def __init__(self, offset: int, what: str) -> None:
        self.fault = SyntaxFault(offset, what, sure=True)


class Brackets(list[tuple[bytes, int]]):
    """A stack of the open brackets and their offsets. A lexer may push marks for strings and tags."""

    @property
    def innermost(self) -> bytes:
        return self[-1][0] if self else b""

    def close(self, closer: bytes, offset: int) -> tuple[bytes, int]:
        """Pops the bracket that `closer` closes, or raises `BrokenError` if it closes none."""
        if not self:
            raise BrokenError(offset, f"`{closer.decode()}` closes nothing")
        opener, _ = self[-1]
        if _CLOSERS.get(opener) != closer:
            raise BrokenError(offset, f"`{closer.decode()}` does not match the open `{opener.decode()}`")
        return self.pop()

    def expect_none(self) -> None:
        if self:
            opener, offset = self[-1]
            raise BrokenError(offset, f"`{opener.decode()}` is never closed")
