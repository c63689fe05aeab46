"""Words the counts and lists in a message."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str = "") -> str:
    """The number with its noun, as in "1 file" and "1,200 files". `plural` is for an irregular noun."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def first_few(names: Iterable[str], most: int, separator: str = ", ", last: str = " and ") -> str:
    """Names the first `most` and counts the rest, as in "a, b and 3 more"."""
    every = list(names)
    named = separator.join(every[:most])
    return f"{named}{last}{len(every) - most:,} more" if len(every) > most else named
