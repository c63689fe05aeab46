"""The one vectorised pass: says which stretches of the bytes are worth a closer look, and for what."""

import threading
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import hyperscan

from . import encodings
from .compiled import database_of
from .guesses import GUESSES
from .kind import Kind, Shape
from .kinds import KINDS
from .placed import Assignment

Stretch = tuple[int, int]
# What a trigger stands for: a shape with its kind, or a layer of encoding.
Cue = tuple[Kind, Shape] | str

BASE64, UTF16 = "base64", "utf-16"

# A trigger reports once a chunk, so that two megabytes of decoys cannot call back two million times.
_CHUNK = 16 * 1024
# A chunk with a trigger is gone over again in slices, since Python's patterns read fifty times as slowly.
_SLICE = 1024
# Longer than any key's way from its start to the end of its trigger.
_REACH = 256
_OFFSET = itemgetter(1)


class Triggers:
    """The triggers of some shapes, compiled when first used. Any number of threads may share them."""

    # The name, the prefix and the body of each of these kinds that a policy defines.
    own_kinds: tuple[tuple[str, str, str], ...] = ()

    def __init__(self, shapes: Sequence[tuple[Kind, Shape]], layers: Sequence[tuple[str, str]] = ()) -> None:
        forms = {form for _, shape in shapes for form in shape.in_base64}
        self._expressions: list[tuple[str, Cue]] = [
            *((shape.trigger, (kind, shape)) for kind, shape in shapes),
            *((form, BASE64) for form in sorted(forms)),
            *layers,
        ]
        self._cues = list(dict.fromkeys(cue for _, cue in self._expressions))
        self._database: Any = None  # Its stubs know no buffers.
        self._threads = threading.local()
        self._compiling = threading.Lock()

    def compile(self, folder: Path | None = None) -> hyperscan.Database:
        """Compiles once, or loads what `folder` has kept. Other threads that ask meanwhile wait."""
        with self._compiling:
            if self._database is None:
                ids = {cue: index for index, cue in enumerate(self._cues)}
                self._database = database_of([(each, ids[cue]) for each, cue in self._expressions], folder)
        compiled: hyperscan.Database = self._database
        return compiled

    def find(self, data: bytes) -> dict[Cue, list[Stretch]]:
        """For each trigger that occurs, the stretches in which its keys may start."""
        found: dict[Cue, list[Stretch]] = {}
        if len(data) <= _CHUNK:
            if hits := self._scan(data):
                self._narrow(memoryview(data), 0, hits, found)
            return found
        view = memoryview(data)
        for chunk in range(0, len(data), _CHUNK):
            if hits := self._scan(view[chunk : chunk + _CHUNK + _REACH]):
                self._narrow(view, chunk, hits, found)
        return found

    def _narrow(
        self, view: memoryview, chunk: int, hits: list[tuple[int, int]], found: dict[Cue, list[Stretch]]
    ) -> None:
        """Adds to `found` the slices of a chunk in which its triggers occur."""
        limit = min(chunk + _CHUNK, len(view))
        first = chunk + max(min(map(_OFFSET, hits)) - _REACH, 0)
        self._add(hits, chunk, first + _SLICE + _REACH, found)
        # A trigger is usually alone, and one pass over the rest is quicker than its slices.
        if first + _SLICE < limit and self._scan(view[first + _SLICE : limit + _REACH]):
            for start in range(first + _SLICE, limit, _SLICE):
                end = start + _SLICE + _REACH
                self._add(self._scan(view[start:end]), start, end, found)

    def _add(
        self, hits: list[tuple[int, int]], start: int, end: int, found: dict[Cue, list[Stretch]]
    ) -> None:
        """Adds a stretch for each hit, of a scan from `start`, that lies before `end`."""
        for trigger, offset in hits:
            if start + offset <= end:
                _extend(found.setdefault(self._cues[trigger], []), max(start + offset - _REACH, 0), end)

    def _scan(self, data: bytes | memoryview) -> list[tuple[int, int]]:
        """Each trigger that occurs, with where it first ends."""
        try:
            scratch = self._threads.scratch
        except AttributeError:
            scratch = self._threads.scratch = hyperscan.Scratch(self.compile())
        hits: list[tuple[int, int]] = []
        self._database.scan(data, _note, 0, hits, scratch)
        return hits


def _note(trigger: int, _start: int, end: int, _flags: int, hits: Any) -> None:
    hits.append((trigger, end))


def _extend(stretches: list[Stretch], start: int, end: int) -> None:
    if stretches and start <= stretches[-1][1]:
        start = min(start, stretches.pop()[0])
    stretches.append((start, end))


# An assignment's match names its own kind, so the one that is listed with it is never used.
SHAPES = [
    *((kind, shape) for kind in (*KINDS, *GUESSES) for shape in kind.shapes if shape.trigger),
    (KINDS[0], Assignment(KINDS)),
]
BUILT_IN = Triggers(SHAPES, [(encodings.BASE64_TRIGGER, BASE64), (encodings.UTF16_TRIGGER, UTF16)])
compile_triggers, triggered = BUILT_IN.compile, BUILT_IN.find
