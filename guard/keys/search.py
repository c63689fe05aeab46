"""Searches bytes for keys: as they are, as UTF-16 and as base64."""

import re
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from .budget import BudgetSpentError, SearchBudget
from .detectors import TeamDetector
from .encodings import base64_views, is_binary, utf16_views
from .env import is_sample, kind_kept_in
from .guesses import CHOSEN_SECRET
from .kind import Key, Kind, Rank, Shape
from .merging import distinct
from .tokens import Token
from .triggers import BASE64, UTF16, Cue, Stretch, Triggers, compile_triggers, triggered

__all__ = ["Key", "KeySearch", "OwnKeys", "Scan", "prepare"]

_LAYERS = (BASE64, UTF16)
_STEPS_TO_REPORT = 4
_MAX_GLUED = 256
# A team's plugin has no fast pass, and pays a step for this many bytes.
_BYTES_A_PLUGIN_STEP = 512
# A binary file in which this many other prefixes run on from one is a table of them.
_TABLE = 2
_PREFIXES_IN_A_BODY = re.compile(
    rb"A[BGIKNS][IDP]A|AROA|ACCA|A3T|gh[pousr]_|[sr]k[_-]|xox[a-z]|gl[a-z]{2,3}-"
)
# What follows the key id in a presigned address: the date and the region that the signature is for.
_SIGNATURE_SCOPE = re.compile(rb"(?:%2F|\\?/)\d{8}(?:%2F|\\?/)")


class Scan(NamedTuple):
    """The keys in some bytes, in order. Unless it is `complete`, there may be more."""

    keys: Sequence[Key] = ()
    complete: bool = True


class OwnKeys(NamedTuple):
    """What a policy adds to the search: the triggers of its own kinds, and detect-secrets plugins."""

    triggers: Sequence[Triggers] = ()
    detectors: Sequence[TeamDetector] = ()


_CLEAN = Scan()
_NO_OWN_KEYS = OwnKeys()


class KeySearch:
    """The searches of one check, which share a budget. `raise_if_cancelled` is called before each."""

    def __init__(self, raise_if_cancelled: Callable[[], object] = bool, own: OwnKeys = _NO_OWN_KEYS) -> None:
        self.own = own
        self._raise_if_cancelled = raise_if_cancelled
        self._budget = SearchBudget()
        # By identity, since hashing a file costs more than searching it. Holding it keeps the id its own.
        self._done: dict[int, tuple[bytes, Scan]] = {}
        self._placeholders: set[bytes] = set()

    def scan(self, data: bytes, path: str = "") -> Scan:
        """Searches a text or a file. The `path` says whether the file is a place for secrets, or a sample."""
        self._raise_if_cancelled()
        self._budget.sizes.append(len(data))
        kept = kind_kept_in(path)
        stretches = self._triggered(data) if self.own.triggers else triggered(data)
        if not (stretches or kept or self.own.detectors):
            return _CLEAN
        keys: list[Key] = []
        try:
            for key in self._find(data, stretches, _LAYERS, kept):
                if not (key.kind is CHOSEN_SECRET and is_sample(path)):
                    keys.append(key)  # noqa: PERF401 - those before the budget's end are kept
        except BudgetSpentError:
            scan = Scan(distinct(keys), complete=False)
        else:
            scan = Scan(distinct(keys)) if keys else _CLEAN
        if scan is not _CLEAN:
            self._done[id(data)] = data, scan
        return scan

    def scan_path(self, path: bytes) -> Scan:
        """Searches a file's path for real keys, also ones that are run together, and for nothing less sure.

        This one search decides both whether a new path is refused and whether a listed path is masked.
        """
        if not (self._triggered(path) or self.own.detectors):
            return _CLEAN
        keys, complete = self.scan(path)
        found = list(keys)
        starts = sorted({match.start() for match in tokens_anywhere(path)})
        complete &= len(starts) < _MAX_GLUED
        if len(starts) > 1:
            for start, end in pairwise([*starts, len(path)]):
                part = self.scan(path[start:end])
                found += (_moved(key, start) for key in part.keys)
                complete &= part.complete
        return Scan(distinct([key for key in found if key.certainty == "key"]), complete)

    def earlier_scans(self) -> list[tuple[bytes, Scan]]:
        """The bytes and the result of each earlier search that found something, or did not finish."""
        return list(self._done.values())

    def earlier_scan(self, data: bytes) -> Scan | None:
        """The result for this very object, if it was searched and was not clean."""
        return self._done[id(data)][1] if id(data) in self._done else None

    def _triggered(self, data: bytes) -> dict[Cue, list[Stretch]]:
        found = triggered(data)
        for triggers in self.own.triggers:
            for cue, stretches in triggers.find(data).items():
                found[cue] = sorted([*found.get(cue, ()), *stretches])
        return found

    def _find(
        self, data: bytes, found: dict[Cue, list[Stretch]], layers: Sequence[str], kept: Kind | None
    ) -> Iterator[Key]:
        """Searches bytes as they are, and then under each of the `layers` that is left."""
        if kept:
            found[kept, kept.shapes[0]] = [(0, len(data))]
        # Decoded bytes are padded with zeros, and are text all the same.
        glued = layers is _LAYERS and is_binary(data)
        for cue, stretches in found.items():
            if isinstance(cue, str):
                continue
            kind, shape = cue
            if not shape.guess:
                yield from self._keys(kind, shape, data, stretches, glued)
            elif BASE64 in layers:
                matches = takewhile(lambda _: self._budget.may_guess(), _matches(shape, data, stretches))
                yield from (key for match in matches if (key := _read(kind, shape, match)))
        if self.own.detectors and BASE64 in layers:
            yield from self._by_plugins(data)
        for layer in filter(found.__contains__, layers):
            left = [other for other in layers if other != layer]
            for view in utf16_views(data) if layer == UTF16 else base64_views(data, found[layer]):
                inner = self._find(
                    view.data, self._triggered(view.data), left, kept if layer == UTF16 else None
                )
                yield from (
                    view.place(key) for key in inner if layer == UTF16 or not _is_presigned(key, view.data)
                )

    def _keys(
        self, kind: Kind, shape: Shape, data: bytes, stretches: list[Stretch], glued: bool
    ) -> Iterator[Key]:
        self._budget.spend(
            sum(min(end + shape.look_ahead, len(data)) - start for start, end in stretches) // 1024
        )
        matches = _matches(shape, data, stretches)
        if glued and isinstance(shape, Token):
            matches = chain(matches, _matches(shape, data, stretches, shape.in_binary))
        starts: set[int] = set()
        for match in matches:
            self._budget.spend(shape.steps(match))
            if match.start() in starts or (key := _read(kind, shape, match)) is None:
                continue
            starts.add(match.start())
            if key.certainty == "key" or key.secret not in self._placeholders:
                self._budget.spend(_STEPS_TO_REPORT)
            if glued and isinstance(shape, Token) and _is_table(key.secret):
                continue
            if key.certainty == "placeholder":
                self._placeholders.add(key.secret)
                if match.re is shape.pattern:
                    yield key
            elif key.kind.confirm(match[0].decode("latin-1")):
                yield key

    def _by_plugins(self, data: bytes) -> Iterator[Key]:
        for detector in self.own.detectors:
            self._budget.spend(len(data) // _BYTES_A_PLUGIN_STEP)
            for key in detector.find(data):
                self._budget.spend(_STEPS_TO_REPORT)
                yield key


def prepare() -> None:
    """Compiles the patterns and imports detect-secrets, so that the first check need not wait for them."""
    compile_triggers()
    import_module("detect_secrets")


def tokens_anywhere(data: bytes) -> Iterator[re.Match[bytes]]:
    """Each prefix that has a key's body after it, even in the middle of a word. Group 1 is the body."""
    for cue in triggered(data):
        if not isinstance(cue, str) and isinstance(shape := cue[1], Token) and shape.rank is Rank.FORMAT:
            yield from islice(shape.anywhere.finditer(data), _MAX_GLUED)


def _is_presigned(key: Key, data: bytes) -> bool:
    """Whether it is the id in a presigned address, as in the JWT of each picture that is pasted on GitHub."""
    return key.kind.name == "aws" and bool(_SIGNATURE_SCOPE.match(data, key.end))


def _is_table(body: bytes) -> bool:
    """Whether other prefixes fill a body's start, as where a compiler has joined a scanner's strings."""
    return len(_PREFIXES_IN_A_BODY.findall(body, 0, 24)) >= _TABLE


def _moved(key: Key, by: int) -> Key:
    return key._replace(start=key.start + by, secret_start=key.secret_start + by, end=key.end + by)


def _matches(
    shape: Shape, data: bytes, stretches: list[Stretch], pattern: re.Pattern[bytes] | None = None
) -> Iterator[re.Match[bytes]]:
    position, pattern = 0, pattern or shape.pattern
    for start, end in stretches:
        position, limit = max(position, start), end + shape.look_ahead
        while (match := pattern.search(data, position, limit)) and match.start() < end:
            whole = pattern.match(data, match.start()) if match.end() == limit else match
            position = (whole or match).end()
            if whole:
                yield whole


def _read(kind: Kind, shape: Shape, match: re.Match[bytes]) -> Key | None:
    if (found := shape.read(match)) is None:
        return None
    certainty, start, secret_start, end, secret, own_kind = found
    prefix = match.string[start:secret_start].decode("latin-1")
    rank = Rank.PLACEHOLDER if certainty == "placeholder" else shape.rank
    return Key(own_kind or kind, certainty, start, secret_start, end, prefix, secret, rank=rank)
