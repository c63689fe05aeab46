"""Reads a file, once for each content. Nothing in it is run."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from .languages.table import language_of
from .reading import TOO_HARD, Reading, TooHardError

T = TypeVar("T")

MAX_BYTES = 1024 * 1024

_TEXTS = (str, bytes)
_GROUPS = (tuple, list, frozenset, dict)


class Cache:
    """Keeps the most recently used results of reading a body, so that each is worked out only once.

    `capacity` is roughly in bytes, and even an empty result takes up some of it.
    """

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, reader: Callable[..., T], data: bytes, *settings: Hashable) -> T:
        """What `reader(data, *settings)` gives. An error is not kept: a busy machine may be its cause."""
        key = reader, hashlib.blake2b(data).digest(), settings
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                kept: T = self._kept[key][0]
                return kept
        result = reader(data, *settings)
        weight = 1000 + _weight(result)
        with self._lock:
            if key not in self._kept:
                self._kept[key] = result, weight
                self._room -= weight
            while self._room < 0:
                self._room += self._kept.popitem(last=False)[1][1]
        return result


_CACHE = Cache(64 * 1024 * 1024)


def read(path: str, data: bytes) -> Reading | None:
    """Reads a file in the language that its name gives. None if the guard does not read that language."""
    if (language := language_of(path)) is None:
        return None
    if len(data) > MAX_BYTES:
        return Reading(unread="it is larger than 1 MiB")
    # Video and Qt's translations have the same suffix as TypeScript.
    if b"\0" in data[:256] or data.startswith(b"<?xml"):
        return Reading(unread="it is not source code in UTF-8")
    return analyse(language.load_reader(), data) or Reading(unread=TOO_HARD)


def analyse(reader: Callable[..., T], data: bytes, *settings: Hashable) -> T | None:
    """What `reader(data, *settings)` gives, kept between calls. None if the body takes too much work.

    The result must be plain data that nobody changes: text, numbers, and tuples, sets and dicts of those.
    """
    try:
        return _CACHE.read(reader, data, *settings)
    except TooHardError:
        return None


def _weight(result: object) -> int:
    """Estimates how many bytes of memory a result takes."""
    weight, waiting = 0, [result]
    for value in waiting:
        if not value:
            continue
        if isinstance(value, _TEXTS):
            weight += 50 + len(value)
        elif isinstance(value, _GROUPS):
            weight += 60 + 8 * len(value)
            waiting += value.items() if isinstance(value, dict) else value
    return weight
