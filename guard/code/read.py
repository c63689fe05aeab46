"""Reads a file, once for each content. Nothing in it is run."""

import hashlib
import threading
from collections import OrderedDict

from .languages.language import Reader
from .languages.table import language_of
from .reading import Reading, TooHardError

MAX_BYTES = 1024 * 1024


class Cache:
    """Keeps the most recently used readings, so that a body is parsed only once.

    `capacity` is roughly in bytes, and even an empty reading takes up some of it.
    """

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._kept: OrderedDict[tuple[Reader, bytes], tuple[Reading, int]] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, reader: Reader, data: bytes) -> Reading:
        key = reader, hashlib.sha256(data).digest()
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key][0]
        try:
            reading = reader(data)
        except TooHardError:
            reading = Reading(unread="it takes too much work to parse")
        weight = _weight(reading)
        with self._lock:
            if key not in self._kept:
                self._kept[key] = reading, weight
                self._room -= weight
            while self._room < 0:
                self._room += self._kept.popitem(last=False)[1][1]
        return reading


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
    return _CACHE.read(language.load_reader(), data)


def _weight(reading: Reading) -> int:
    """Estimates how many bytes of memory a reading takes."""
    texts = [*reading.symbols, *(function.name for function in reading.functions)]
    texts += (text for found in reading.imports for text in (found.specifier, *found.names))
    return 1000 + 150 * len(texts) + sum(map(len, texts))
