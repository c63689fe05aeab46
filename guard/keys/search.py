"""Searches bytes for keys: as they are, as UTF-16 and as base64."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from .budget import BudgetSpentError, SearchBudget
from .encodings import base64_views, utf16_views
from .kind import Key, Kind, Shape
from .kinds import KINDS
from .tokens import Token
from .triggers import BASE64, SHAPES, UTF16, Stretch, compile_triggers, triggered

__all__ = ["Key", "KeySearch", "Scan", "prepare"]

# No shape needs more than this to tell that it matches; a longer key is then read to its end.
_LOOK_AHEAD = 5000
_GUESS_LOOK_AHEAD = 500
# Enough for a boundary or a public number before a prefix.
_LOOK_BEHIND = 16
_STEPS_TO_REPORT = 4
_MAX_GLUED = 256
_RANK = {"guess": 0, "placeholder": 1, "key": 2}


class Scan(NamedTuple):
    """The keys in some bytes, in order. Unless it is `complete`, there may be more."""

    keys: Sequence[Key] = ()
    complete: bool = True


_CLEAN = Scan()


class KeySearch:
    """The searches of one check, which share a budget. `raise_if_cancelled` is called before each."""

    def __init__(self, raise_if_cancelled: Callable[[], object] = bool) -> None:
        self._raise_if_cancelled = raise_if_cancelled
        self._budget = SearchBudget()
        # By identity, since hashing a file costs more than searching it. Holding it keeps the id its own.
        self._done: dict[int, tuple[bytes, Scan]] = {}
        self._placeholders: set[bytes] = set()

    def scan(self, data: bytes) -> Scan:
        self._raise_if_cancelled()
        self._budget.grow(len(data))
        if not (stretches := triggered(data)):
            return _CLEAN
        keys: list[Key] = []
        try:
            keys.extend(self._find(data, stretches, {UTF16, BASE64}))
        except BudgetSpentError:
            scan = Scan(_distinct(keys), complete=False)
        else:
            scan = Scan(_distinct(keys)) if keys else _CLEAN
        if scan is not _CLEAN:
            self._done[id(data)] = data, scan
        return scan

    def scan_path(self, path: bytes) -> Scan:
        """Searches a file's path for real keys, also ones that are run together, and for nothing less sure.

        This one search decides both whether a new path is refused and whether a listed path is masked.
        """
        if not triggered(path):
            return _CLEAN
        keys, complete = self.scan(path)
        found = list(keys)
        starts = sorted({match.start() for match in tokens_anywhere(path)})
        complete &= len(starts) < _MAX_GLUED
        for start, end in pairwise([*starts, len(path)]) if len(starts) > 1 else ():
            part = self.scan(path[start:end])
            found += (_moved(key, start) for key in part.keys)
            complete &= part.complete
        return Scan(_distinct([key for key in found if key.certainty == "key"]), complete)

    def earlier_scans(self) -> list[tuple[bytes, Scan]]:
        """The bytes and the result of each earlier search that found something, or did not finish."""
        return list(self._done.values())

    def earlier_scan(self, data: bytes) -> Scan | None:
        """The result for this very object, if it was searched and was not clean."""
        return self._done[id(data)][1] if id(data) in self._done else None

    def _find(self, data: bytes, stretches: dict[int, list[Stretch]], layers: set[int]) -> Iterator[Key]:
        for index in sorted(stretches.keys() - {UTF16, BASE64}):
            kind, shape = SHAPES[index]
            if not shape.guess:
                yield from self._keys(kind, shape, data, stretches[index])
            elif BASE64 in layers:
                matches = takewhile(
                    lambda _: self._budget.may_guess(), _matches(shape, data, stretches[index])
                )
                yield from (key for match in matches if (key := _read(kind, shape, match)))
        for layer in sorted(layers & stretches.keys()):
            for view in utf16_views(data) if layer == UTF16 else base64_views(data, stretches[layer]):
                yield from map(view.place, self._find(view.data, triggered(view.data), layers - {layer}))

    def _keys(self, kind: Kind, shape: Shape, data: bytes, stretches: list[Stretch]) -> Iterator[Key]:
        self._budget.spend(sum(min(end + _LOOK_AHEAD, len(data)) - start for start, end in stretches) // 1024)
        for match in _matches(shape, data, stretches):
            self._budget.spend(1)
            if (key := _read(kind, shape, match)) is None:
                continue
            if key.certainty == "key" or key.secret not in self._placeholders:
                self._budget.spend(_STEPS_TO_REPORT)
            if key.certainty == "placeholder":
                self._placeholders.add(key.secret)
                yield key
            elif _confirmed(kind, match):
                yield key


def prepare() -> None:
    """Compiles the patterns and loads the detectors, so that the first check need not wait for them."""
    from .detectors import detector

    compile_triggers()
    for kind in KINDS:
        detector(kind)


def tokens_anywhere(data: bytes) -> Iterator[re.Match[bytes]]:
    """Each prefix that has a key's body after it, even in the middle of a word. Group 1 is the body."""
    for index in triggered(data):
        if index < len(SHAPES) and isinstance(shape := SHAPES[index][1], Token):
            yield from islice(shape.anywhere.finditer(data), _MAX_GLUED)


def _moved(key: Key, by: int) -> Key:
    return key._replace(start=key.start + by, secret_start=key.secret_start + by, end=key.end + by)


def _matches(shape: Shape, data: bytes, stretches: list[Stretch]) -> Iterator[re.Match[bytes]]:
    position = 0
    for start, end in stretches:
        position, limit = max(position, start), end + (_GUESS_LOOK_AHEAD if shape.guess else _LOOK_AHEAD)
        while (match := shape.pattern.search(data, position, limit)) and match.start() < end:
            whole = shape.pattern.match(data, match.start()) if match.end() == limit else match
            position = (whole or match).end()
            if whole:
                yield whole


def _read(kind: Kind, shape: Shape, match: re.Match[bytes]) -> Key | None:
    if (found := shape.read(match)) is None:
        return None
    certainty, start, secret_start, end, secret = found
    prefix = match.string[start:secret_start].decode("latin-1")
    return Key(kind, certainty, start, secret_start, end, prefix, secret)


def _confirmed(kind: Kind, match: re.Match[bytes]) -> bool:
    from .detectors import detector

    window = match.string[max(match.start() - _LOOK_BEHIND, 0) : match.end()].decode("latin-1")
    return any(detector(kind).analyze_string(window))


def _distinct(keys: list[Key]) -> list[Key]:
    """Keeps one of any two finds of the same key: the surer, the longer, or the one at an even offset."""
    kept: list[Key] = []
    for key in sorted(keys, key=lambda key: key.start):
        if kept and _are_one(kept[-1], key):
            kept[-1] = max(
                kept[-1], key, key=lambda k: (_RANK[k.certainty], k.end - k.start, k.start % 2 == 0)
            )
        else:
            kept.append(key)
    return kept


def _are_one(first: Key, second: Key) -> bool:
    # Two keys side by side in base64 can share a few digits.
    overlap = min(first.end, second.end) - second.start
    return overlap > 8 and (first.kind is second.kind or first.certainty != second.certainty)
