"""Finds the App's files that paths name, as people type them."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence

from ..apply.paths import path_mistake
from ..model.errors import RequestError

_OUTSIDE = re.compile(r"/|[A-Za-z]:/|\.\.(?:/|\Z)")
# Comparing takes time by a name's length, and nobody types a longer one.
_COMPARED = 200
_MOST_SLIPS = 2


def origins_of(typed: Iterable[str], files: Collection[str]) -> list[str]:
    """Gives the sorted files that are named, or lie in a folder that is.

    A path that names none is an error.
    """
    ordered, found = sorted(files), set[str]()
    for path in dict.fromkeys([typed] if isinstance(typed, str) else typed):
        if not (named := files_named(path, ordered)):
            raise _not_there(path, ordered)
        found.update(named)
    if not found:
        raise RequestError("No path was given.", "Name at least one of the App's files or folders.")
    return sorted(found)


def unwritten_of(typed: Iterable[str], files: Collection[str]) -> dict[str, str | None]:
    """Maps each path that names nothing, but could be written, to the one that it may be a typo of."""
    ordered = sorted(files)
    absent = {path_in_app(path) for path in typed if not files_named(path, ordered)} - {"."}
    return {
        path: _meant(path, ordered)
        for path in sorted(absent)
        if path.isprintable() and not path_mistake(path)
    }


def files_named(typed: str, ordered: Sequence[str]) -> Sequence[str]:
    """Picks from the sorted paths the file that is named, or the files in the folder that is."""
    for path in (typed, _plain(typed)):
        start = bisect_left(ordered, path)
        if path in ordered[start : start + 1]:
            return [path]
    if typed and path == ".":
        return ordered
    # "0" is the character after "/".
    return ordered[bisect_left(ordered, f"{path}/") : bisect_left(ordered, f"{path}0")]


def path_in_app(typed: str) -> str:
    """Gives a typed path from the App's root, whether or not there is such a file. The root itself is `.`."""
    if _OUTSIDE.match(path := _plain(typed)):
        raise RequestError(
            f"`{typed}` is absolute, or outside the App.", "Give its path from the App's root."
        )
    return path


def _plain(typed: str) -> str:
    return posixpath.normpath(typed.replace("\\", "/"))


def _not_there(typed: str, files: Sequence[str]) -> RequestError:
    if not typed:
        return RequestError("A path is empty.", "Name a file or a folder; `.` is the whole App.")
    path = path_in_app(typed)
    if not files:
        return RequestError(f"The App has no files, so no `{typed}`.", "Give the App's tree.")
    return RequestError(
        f"The App has no file or folder `{typed}`.",
        f"The nearest is `{_nearest(path, files)}`. A file that is ignored, or not written yet, "
        "is no part of the App.",
    )


def _meant(path: str, files: Sequence[str]) -> str | None:
    """Gives the nearest file or folder, if the path lacks only its folders or is a slip or two from it."""
    from rapidfuzz.distance.OSA import distance

    if not files:
        return None
    nearest = _nearest(path, files)
    typed, other = path.lower(), nearest.lower()
    is_close = distance(typed, other, score_cutoff=_MOST_SLIPS) <= _MOST_SLIPS
    return nearest if is_close or other.endswith(f"/{typed}") else None


def _nearest(path: str, files: Sequence[str]) -> str:
    from rapidfuzz.fuzz import ratio

    def likeness(other: str) -> tuple[bool, float]:
        other = other[-_COMPARED:].lower()
        return f"/{other}".endswith(f"/{wanted}"), ratio(wanted, other)

    wanted = path[-_COMPARED:].lower()
    return max([*files, *sorted({*map(posixpath.dirname, files)} - {""})], key=likeness)
