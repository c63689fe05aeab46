"""Words the counts and lists in a message, and finds the name that a misspelt one was meant to be."""

from collections.abc import Collection, Iterable

# No known name is this long, and a longer one would only take time to compare.
_LONGEST_NAME = 100


def counted(number: int, noun: str, plural: str = "") -> str:
    """The number with its noun, as in "1 file" and "1,200 files". `plural` is for an irregular noun."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def first_few(names: Iterable[str], most: int, separator: str = ", ", last: str = " and ") -> str:
    """Names the first `most` and counts the rest, as in "a, b and 3 more"."""
    every = list(names)
    named = separator.join(every[:most])
    return f"{named}{last}{len(every) - most:,} more" if len(every) > most else named


def nearest(name: str, known: Collection[str]) -> str:
    """A fix for a misspelt name: the closest known one, or else a list of them all."""
    meant = closest(name, known, likeness=0.5)
    return f"Did you mean `{meant}`?" if meant else f"Use one of: {', '.join(sorted(known)) or 'none'}."


def closest(name: str, known: Iterable[str], *, likeness: float = 0.6) -> str | None:
    """The known name that is most like `name` in any letter case, if one reaches `likeness` (0 to 1)."""
    from rapidfuzz import fuzz, process  # Slow to import, and only a mistake needs it.

    sought, cutoff = name[:_LONGEST_NAME], likeness * 100
    best = process.extractOne(
        sought, sorted(known, reverse=True), scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff
    )
    return best[0] if best else None
