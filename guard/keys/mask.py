"""Takes keys out of text. Everything that the guard says passes through here."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from ..model.errors import GuardError
from ..model.excerpt import masked
from .fragments import Fragments, Span, disguised
from .kind import Key
from .search import KeySearch, OwnKeys, Scan

P = ParamSpec("P")
T = TypeVar("T")

# No text is shown past this length, and the search reads on, so that the cut splits no key.
_MAX_TEXT = 6 * 1024
_READ_PAST = 4 * 1024
# How much of a file is searched on each side of a quote: room for a private key, however it is stored.
_AROUND = 32 * 1024
_LONGEST_TOKEN = 2048
_MAX_BYTES_LEARNED = 8 * 1024 * 1024
_REST_OF_WORD = re.compile(rb"[\w-]{0,300}")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{32,}")
_NO_OWN_KEYS = OwnKeys()
_IN_FORCE = ContextVar("own_keys", default=_NO_OWN_KEYS)


def keys_in_force(more: OwnKeys = _NO_OWN_KEYS) -> OwnKeys:
    """The policy's own kinds of key that every mask of this call hides, together with `more`."""
    own = _IN_FORCE.get()
    if not any(own):
        return more
    triggers = dict.fromkeys([*own.triggers, *more.triggers])
    detectors = dict.fromkeys([*own.detectors, *more.detectors])
    return OwnKeys(tuple(triggers), tuple(detectors))


def put_in_force(own: OwnKeys) -> None:
    """Makes every mask hide these kinds too, for as long as the current context lasts."""
    _IN_FORCE.set(keys_in_force(own))


def mask(text: str, source: bytes = b"") -> str:
    """The text, with each key's secret part replaced by its length. It may quote fragments of `source`."""
    masker = Masker(KeySearch())
    if source:
        masker.learn(source)
    return masker.text(text)


def mask_paths(paths: list[str], own: OwnKeys) -> list[str]:
    """The paths, exact but for any whole, real key. A fragment, a placeholder or a guess stays as it is."""
    own = keys_in_force(own)
    # One search says that all of them are clean, as they nearly always are.
    keys, complete = KeySearch(own=own).scan_path("\n".join(paths).encode())
    if complete and not keys:
        return paths
    return [_masked_path(path.encode(), own) for path in paths]


def _masked_path(path: bytes, own: OwnKeys) -> str:
    spans = _spans(path, KeySearch(own=own).scan_path(path), placeholders=False)
    return _render(path.decode("latin-1"), spans, 0, len(path)).encode("latin-1").decode(errors="replace")


def masking_errors(call: Callable[P, T]) -> Callable[P, T]:
    """Masks keys in the GuardErrors that a method raises, since they may quote what it was given."""

    @wraps(call)
    def masking(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return call(*arguments, **keywords)
        except GuardError as error:
            hidden = type(error)(mask(error.message), mask(error.fix))
        # Raised out here, so that the unmasked error is not its context.
        try:
            raise hidden
        finally:
            del hidden  # Its traceback holds this frame, and that cycle would keep the arguments.

    return masking


@contextmanager
def masking_own_keys(own: OwnKeys) -> Iterator[None]:
    """Makes every mask in the block hide the keys that only a policy knows, and masks its GuardError."""
    outside = _IN_FORCE.set(keys_in_force(own))
    try:
        yield
    except GuardError as error:
        if not any(own):
            raise
        masker = Masker(KeySearch())
        raise type(error)(masker.text(error.message), masker.text(error.fix)) from None
    finally:
        _IN_FORCE.reset(outside)


def shorten(text: str, length: int) -> str:
    """Cuts text that is already masked: a key that was cut first could not be recognised."""
    return text if len(text) <= length else text[: length - 1] + "…"


class Masker:
    """Masks whole keys, and any fragment of one that it or `search` has met: an edit can split a key."""

    def __init__(self, search: KeySearch) -> None:
        self._search = search
        own = keys_in_force(search.own)
        # Apart, so that a file full of decoys cannot spend what the messages need.
        self._file_search, self._text_search = KeySearch(own=own), KeySearch(own=own)
        self._bytes_left = _MAX_BYTES_LEARNED
        self._fragments = Fragments()
        self._texts: dict[str, str] = {}
        # By identity, as in KeySearch. Holding the bytes keeps the id their own.
        self._hidden: dict[tuple[int, int, int], tuple[bytes, dict[bool, list[Span]]]] = {}
        for data, scan in search.earlier_scans():
            self._fragments.learn(data, scan)

    def learn(self, data: bytes) -> None:
        """Notes the keys in bytes of which a fragment may be shown."""
        if self._search.earlier_scan(data) is None:
            self._bytes_left -= len(data)
            affordable = self._bytes_left >= 0
            self._fragments.learn(data, self._file_search.scan(data) if affordable else Scan(complete=False))

    def learn_around(self, data: bytes, offset: int) -> None:
        """Notes the keys near a place that is about to be quoted."""
        self._file_spans(data, offset, offset)

    def text(self, text: str) -> str:
        read = text[: _MAX_TEXT + _READ_PAST]
        if read not in self._texts:
            whole = read.encode(errors="replace").decode()  # No report could carry half a surrogate pair.
            spans = _merged([*self._whole_keys(whole, placeholders=True), *self._fragments.in_prose(whole)])
            shown = _render(whole, spans, 0, min(len(whole), _MAX_TEXT))
            self._texts[read] = shown + ("…" if len(whole) > _MAX_TEXT else "")
        return self._texts[read]

    def holds_key(self, text: str) -> bool:
        """Whether an App's text holds a key or a fragment of one. A placeholder is neither."""
        return any(self._whole_keys(text, placeholders=False)) or self._fragments.any_in(text)

    def overlaps_key(self, data: bytes, start: int, end: int) -> bool:
        return any(_within(self._file_spans(data, start, end)[False], start, end))

    def quote(self, data: bytes, start: int, middle: int, end: int, encoding: str) -> tuple[str, str]:
        """The masked text of a file from `start` to `middle`, and from `middle` to `end`."""

        def index(offset: int) -> int:
            return len(data[start:offset].decode(encoding, "replace"))

        text = data[start:end].decode(encoding, "replace")
        near = self._file_spans(data, middle, middle)
        unfound = _merged(disguised(data, max(start - _LONGEST_TOKEN, 0), end + _LONGEST_TOKEN))
        hidden = [*_within(near[True], start, end), *_within(unfound, start, end)]
        spans = [(index(first), index(last)) for first, last in hidden]
        if near[False]:
            # Beside a key there is often its other half, which has no prefix to know it by.
            spans += [run.span() for run in _BASE64.finditer(text) if _is_mixed(run[0])]
        spans = _merged([*spans, *self._fragments.in_code(text)])
        return _render(text, spans, 0, index(middle)), _render(text, spans, index(middle), len(text))

    def _file_spans(self, data: bytes, start: int, end: int) -> dict[bool, list[Span]]:
        """What may not be shown of a file near a stretch of it, with placeholders (True) and without."""
        scan = self._search.earlier_scan(data)
        if scan or len(data) <= 2 * _AROUND:
            first, last = 0, len(data)
        else:
            # Rounded, so that neighbouring quotes share one search.
            first, last = max(start - start % 4096 - _AROUND, 0), end - end % 4096 + _AROUND
        if (place := (id(data), first, last)) not in self._hidden:
            if scan is None:
                scan = self._file_search.scan(window := data[first:last])
                self._fragments.learn(window, scan)
            spans = {every: _spans(data, scan, every, first) for every in (True, False)}
            self._hidden[place] = data, spans
        return self._hidden[place][1]

    def _whole_keys(self, text: str, placeholders: bool) -> list[Span]:
        data = text.encode("latin-1", "replace")  # A byte for each character, so that offsets are indexes.
        return [*_spans(data, self._text_search.scan(data), placeholders), *disguised(data, 0, len(data))]


def _is_mixed(word: str) -> bool:
    return word not in (word.lower(), word.upper()) and any(map(str.isdigit, word))


def _spans(data: bytes, scan: Scan, placeholders: bool, shift: int = 0) -> list[Span]:
    """What to hide of `data`, given a search that began `shift` bytes into it."""
    if not scan.complete:
        return [(0, len(data))]
    keys = (key for key in scan.keys if placeholders or key.certainty != "placeholder")
    return _merged((shift + key.secret_start, _end_of_word(data, key, shift + key.end)) for key in keys)


def _end_of_word(data: bytes, key: Key, end: int) -> int:
    """Where the word that holds a key ends. All of it is masked, since the rest may be another key."""
    rest = None if key.kind.name == "private_key" else _REST_OF_WORD.match(data, end)
    return rest.end() if rest else end


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _within(spans: list[Span], start: int, end: int) -> Iterator[Span]:
    """The parts of merged spans that lie between two offsets."""
    for index in range(bisect_right(spans, start, key=lambda span: span[1]), len(spans)):
        if spans[index][0] >= end or start >= end:
            return
        yield max(spans[index][0], start), min(spans[index][1], end)


def _render(text: str, spans: list[Span], start: int, end: int) -> str:
    parts = []
    for first, last in _within(spans, start, end):
        parts += [text[start:first], masked(last - first)]
        start = last
    return "".join([*parts, text[start:end]])
