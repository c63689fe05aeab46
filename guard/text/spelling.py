"""Finds the known name that a misspelt one was meant to be."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from functools import lru_cache

# difflib's time is quadratic in a name's length, and no known name is this long.
_LONGEST_NAME = 40


def nearest(name: str, known: Collection[str]) -> str:
    """A fix for a misspelt name: the closest known one, or else a list of them all."""
    meant = closest(name, known, likeness=0.5)
    return f"Did you mean `{meant}`?" if meant else f"Use one of: {', '.join(sorted(known)) or 'none'}."


def closest(name: str, known: Iterable[str], *, likeness: float = 0.6) -> str | None:
    """The known name that is most like `name` in any letter case, if one reaches `likeness` (0 to 1)."""
    return _search(name[:_LONGEST_NAME].lower(), tuple(known), likeness)


# A mistake in one operation is usually in all of them, and difflib is slow.
@lru_cache(maxsize=256)
def _search(name: str, known: tuple[str, ...], likeness: float) -> str | None:
    spellings = {each.lower(): each for each in known}
    matches = get_close_matches(name, spellings, n=1, cutoff=likeness)
    return spellings[matches[0]] if matches else None
