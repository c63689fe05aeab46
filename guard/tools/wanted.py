"""What a Python App asks to have installed, as plain requirements that can name nothing but a package."""

from collections.abc import Iterable
from typing import NamedTuple

_MAX_LINE = 2000


class NotFromIndexError(Exception):
    """The packages cannot be told, or do not all come from the usual index. Its text is a clause."""


class Wanted(NamedTuple):
    """The lines of an install. A constraint only bounds a version, and an override replaces every bound."""

    lines: tuple[str, ...]
    constraints: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    # What it takes to build the App itself, if that is installed as a package too.
    to_build: tuple[str, ...] = ()


def plain(path: str, lines: Iterable[str]) -> tuple[str, ...]:
    """Each line written anew from its parts, so that no option, path or address is left in it."""
    return tuple(sorted({_plain(path, line) for line in lines}))


def _plain(path: str, line: str) -> str:
    from packaging.requirements import Requirement  # It is slow to load.

    refusal = NotFromIndexError(f"{path} has a line that is not a package of the usual index")
    if len(line) > _MAX_LINE:
        raise refusal
    try:
        found = Requirement(line)
    except (ValueError, SyntaxError, RecursionError):
        raise refusal from None
    written = str(found)
    is_archive = found.name.lower().endswith((".whl", ".zip", ".tar", ".tgz", ".tbz", ".txz", ".tlz"))
    is_odd = "===" in written or "$" in written or not written.isprintable()
    if found.url or is_archive or ".tar." in found.name.lower() or is_odd:
        raise refusal
    return written
