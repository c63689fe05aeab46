"""Limits the work of diagnosing one Change. It counts work, not time, so that a verdict is repeatable."""

from typing import AnyStr

# A verdict lists this many findings of a code, and only counts the rest.
SHOWN = 50

# A unit is the work of searching one byte.
_UNITS = 160_000_000
# This price holds all the edits that a verdict offers to 2.5 MB, within gRPC's default limit for a message.
_PER_BYTE_OFFERED = 64


class OverBudgetError(Exception):
    """The work would cost more than is left. Cheaper work may still be done."""


class DiagnosisBudget:
    """The work that is left for explaining one Change's missing and repeated passages."""

    def __init__(self) -> None:
        self._left = _UNITS

    def spend(self, units: int) -> None:
        """Pays for work before it is done."""
        if units > self._left:
            raise OverBudgetError
        self._left -= units

    def offer(self, size: int) -> None:
        """Pays for putting an edit of this many bytes in the verdict."""
        self.spend(size * _PER_BYTE_OFFERED)

    def find(self, text: AnyStr, sought: AnyStr, start: int = 0) -> int:
        """Does `text.find`, and pays only for as much of the text as it had to read."""
        self.spend(len(text) - start + len(sought))
        found = text.find(sought, start)
        if found >= 0:
            self._left += len(text) - found
        return found
