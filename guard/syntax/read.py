"""Reads a file, once for each content. Nothing in it is run."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from ..engine.containment import containment, digest_of, short
from .language import load
from .pack import Kept, open_pack
from .reading import TOO_HARD, Cause, Reading, SyntaxFault, TooHardError
from .table import STRICT_JSON, STRICT_TOML, language_of
from .work import LOAD, Work, active, spend

T = TypeVar("T")

# The most that a Change holds by default. A larger file is read only by a call that writes it.
MAX_BYTES = 2 * 1024 * 1024
# The most that one reading of a file may spend. For each byte, minified code takes one unit and asm.js three.
_SHARE, _SHARE_PER_BYTE = 400_000, 3
# A closer look may parse a broken file several times.
_SHARES_OF_A_LOOK = 3

# The bytes that any result takes in the cache.
_OVERHEAD = 1000
_TEXTS = (str, bytes)
_GROUPS = (tuple, list, set, frozenset, dict)


class Cache:
    """Keeps the most recently used results of reading a body, so that each is worked out only once.

    `capacity` is roughly in bytes, and even an empty result takes up some of it. A call that needs more
    keeps only what it read first. Otherwise each result would be pushed out before the next call came to it.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = self._room = capacity
        self._kept: OrderedDict[Hashable, Kept] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, reader: Callable[..., T], data: bytes, *settings: Hashable) -> T:
        """What `reader(data, *settings)` gives. A kept result costs the work that it cost at first.

        An error is not kept: a busy machine may be its cause.
        """
        work = active() or Work()
        digest, surroundings = _digest(data, work), containment()
        if digest in surroundings.fatal:
            raise TooHardError
        key = reader, digest, settings
        with self._lock:
            if kept := self._kept.get(key):
                self._kept.move_to_end(key)
        if not kept and (pack := open_pack()) and (kept := pack.find(key)):
            self._keep(key, kept, work)
        if kept:
            work.cached += _OVERHEAD + kept.weight
            work.spend(kept.work)
            return cast(T, kept.result)
        start = work.spent
        with surroundings.reading(digest):
            result = reader(data, *settings)
        kept = Kept(result, _weight(result), work.spent - start)
        self._keep(key, kept, work)
        work.cached += _OVERHEAD + kept.weight
        if pack := open_pack():
            pack.add(key, data, kept, work)
        return result

    def _keep(self, key: Hashable, kept: Kept, work: Work) -> None:
        if work.cached + _OVERHEAD + kept.weight > self._capacity:
            return
        with self._lock:
            if key not in self._kept:
                self._kept[key] = kept
                self._room -= _OVERHEAD + kept.weight
            while self._room < 0:
                self._room += _OVERHEAD + self._kept.popitem(last=False)[1].weight


# An App of 20,000 files fits.
_CACHE = Cache(192 * 1024 * 1024)


def read(path: str, data: bytes, is_written: bool = False) -> Reading | None:
    """Reads a file in the language that its name gives. None if the guard does not read that language.

    A file that the Change writes (`is_written`) is read whatever its size, within the bounds on work.
    """
    if (language := language_of(path)) is None:
        return None
    work = active() or Work()
    if is_large := len(data) > MAX_BYTES:
        work.unsure.add(data)
        if not is_written:
            return Reading(unread="it is larger than 2 MiB")
    if language in (STRICT_JSON, STRICT_TOML) and b"\0" in data[:4]:
        return Reading(fault=SyntaxFault(0, "it is not in UTF-8", sure=True, cause=Cause.ENCODING))
    # Video and Qt's translations have the same suffix as TypeScript.
    if b"\0" in data[:256] or data.startswith(b"<?xml"):
        return Reading(unread="it is not source code in UTF-8")
    # A pass over the whole tree may have paid for this reading already.
    refund = work.settle(reading_name(path, short(_digest(data, work))))
    reading = analyse(_priced, data, load(language.reader), price=-refund, shares=1)
    return reading or Reading(unread="it is too large to parse" if is_large else TOO_HARD)


def reading_name(path: str, digest: str) -> str:
    """Names the reading of a body. The files of one language that have that body share it."""
    language = language_of(path)
    return digest + language.name if language else ""


def _digest(data: bytes, work: Work) -> bytes:
    if (digest := work.digests.get(data)) is None:
        digest = work.digests[data] = digest_of(data)
    return digest


def _priced(data: bytes, reader: Callable[[bytes], Reading]) -> Reading:
    work = active() or Work()
    start = work.spent
    spend(LOAD, len(data))
    return reader(data)._replace(work=work.spent - start)


def analyse(
    reader: Callable[..., T],
    data: bytes,
    *settings: Hashable,
    price: int = 0,
    shares: int = _SHARES_OF_A_LOOK,
) -> T | None:
    """What `reader(data, *settings)` gives, kept between calls. None if the body takes too much work.

    A call pays once for it: the `price`, and what the reader spends.
    The result must be plain data that nobody changes: text, numbers, and tuples, sets and dicts of those.
    """
    work, key = active() or Work(), (reader, data, settings)
    if (found := work.results.get(key, key)) is key:
        try:
            units = shares * (_SHARE + _SHARE_PER_BYTE * len(data))
            found = work.share(price, units, _CACHE.read, reader, data, *settings)
        except TooHardError:
            found = None
            work.unsure.add(data)
        work.results[key] = found
    return cast("T | None", found)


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
