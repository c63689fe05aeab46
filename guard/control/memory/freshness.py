"""Tells whether a note's files have changed since the note was written."""

from bisect import bisect_left
from collections.abc import Collection, Mapping

from ...model.lazy import lazy
from ...model.tree import File, blob_id
from .note import Freshness


class Blobs:
    """A tree's blob ids, each computed when it is first asked for. Without a tree, nothing is known."""

    def __init__(self, tree: Mapping[str, File] | None) -> None:
        self._tree = tree
        self._ids: dict[str, str | None] = {}

    @property
    def files(self) -> Collection[str] | None:
        return self._tree

    def has(self, path: str) -> bool:
        """Tells whether the tree has the file or, for a path that ends in a slash, any file below it."""
        if not path.endswith("/"):
            return path in (self._tree or ())
        index = bisect_left(self._sorted, path)
        return index < len(self._sorted) and self._sorted[index].startswith(path)

    def id_of(self, path: str) -> str | None:
        """Gives a file's blob id, or None for a folder and for a file that is missing or has no body."""
        if path not in self._ids:
            data = (self._tree or {}).get(path, File()).data
            self._ids[path] = None if data is None else blob_id(data)
        return self._ids[path]

    def freshness(self, remembered: Mapping[str, str | None]) -> Freshness:
        """Tells how fresh a note is, from the blob id that it remembers for each of its paths."""
        if self._tree is None:
            return Freshness.UNKNOWN
        states = {self._state(path, was) for path, was in remembered.items()}
        if states == {Freshness.HISTORICAL}:
            return Freshness.HISTORICAL
        if states & {Freshness.STALE, Freshness.HISTORICAL}:
            return Freshness.STALE
        return Freshness.UNKNOWN if Freshness.UNKNOWN in states else Freshness.FRESH

    def _state(self, path: str, was: str | None) -> Freshness:
        if not self.has(path):
            # Without a tree, a folder that was typed with no slash was stored as a file.
            return Freshness.FRESH if was is None and self.has(f"{path}/") else Freshness.HISTORICAL
        if path.endswith("/"):
            return Freshness.FRESH
        if was is None or self.id_of(path) is None:
            return Freshness.UNKNOWN
        return Freshness.FRESH if self.id_of(path) == was else Freshness.STALE

    @lazy
    def _sorted(self) -> list[str]:
        return sorted(self._tree or ())
