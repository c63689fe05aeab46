"""The one budget of work that a call has for an App's files.

Work is counted, never timed, so a verdict is the same on a busy machine and with a full cache. A unit is
about a microsecond. Code whose work may grow faster than its input calls `spend` before it does that work,
and says how much it will do of which of four kinds.
"""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar, Token
from math import ceil
from typing import Any, NoReturn, TypeVar

from .reading import TooHardError

T = TypeVar("T")

# What every call may spend, and what each file and byte of the base, and each byte that is written, add.
FIXED = 2_500_000
PER_BASE_FILE = 2000
PER_BASE_BYTE = 16
PER_WRITTEN_BYTE = 8

# A parse, for each token, or for each byte where the tokens are not known beforehand.
PARSE = 2
# A walk, for each node or item.
WALK = 1
# A resolution, for each lookup of an import, a path or a package, and for each finding that comes of one.
RESOLUTION = 50
# A load of data, for each byte that a library decodes, or each byte or item that is only searched through.
LOAD = 1 / 8

_BLOCK = 256
_BETWEEN_LOOKS = 5000
_FREE_SETUP = 2000
_UNLIMITED = 2**62
_ACTIVE: ContextVar["Work | None"] = ContextVar("work", default=None)


class Work:
    """Counts what one call spends, and notices when it is cancelled. Inside `with`, `spend` charges it.

    `grants` give the units beyond the fixed ones. Each is asked only when those before it are used up.
    """

    def __init__(self, raise_if_cancelled: Callable[[], object] = bool) -> None:
        self.raise_if_cancelled = raise_if_cancelled
        self.grants: list[Callable[[], int]] = []
        self.spent = 0
        # The part of `spent` that a call pays only once, whichever question comes to need it first.
        self.spent_once = 0
        self.is_used_up = False
        self.has_costly_setup = False
        # What has been made of a body and paid for, or None where that was too hard.
        self.results: dict[Hashable, Any] = {}
        # The bodies that another call may read otherwise: too hard ones, and those read only when written.
        self.unsure: set[bytes] = set()
        # The digest of each body that has been read, and how much of the cache the call has used.
        self.digests: dict[bytes, bytes] = {}
        self.cached = 0
        # The call's trees of files, for a tool that is cheaper when it is given many files at once.
        self.file_trees: list[Mapping[str, Any]] = []
        # The files that the Change writes, and those that have been looked into as settings.
        self.written: Container[str] = ()
        self.settings: set[str] = set()
        # What is to be read before any other file.
        self.first: list[Callable[[], object]] = []
        # The syntax trees that are kept for a closer look, with the number of their nodes, and the latest.
        self.trees: dict[Hashable, Any] = {}
        self.nodes = 0
        self.latest: tuple[Hashable, Any] = None, None
        # By its `reading_name`, what has been paid for a reading that has not been made.
        self._prepaid: dict[str, int] = {}
        self._limit, self._ceiling, self._next_look = FIXED, _UNLIMITED, 0
        self._entered: list[Token[Work | None]] = []

    def __enter__(self) -> None:
        self._entered.append(_ACTIVE.set(self))

    def __exit__(self, *_: object) -> None:
        _ACTIVE.reset(self._entered.pop())

    def spend(self, units: int) -> None:
        """Raises `TooHardError` if the budget, or the share of the file at hand, cannot pay."""
        total = self.spent + units
        if total > self._ceiling:
            raise TooHardError
        if total > self._limit:
            self.require(units)
        self.spent = total
        if total >= self._next_look:
            self._next_look = total + _BETWEEN_LOOKS
            self.raise_if_cancelled()

    def require(self, units: int) -> None:
        """Gives up for the rest of the call, with `TooHardError`, unless so many units are left."""
        while self.spent + units > self._limit and self.grants and not self.is_used_up:
            self._limit += self.grants.pop()()
        if self.spent + units > self._limit:
            self.is_used_up, self._limit = True, -1
            raise TooHardError

    def prepay(self, readings: Mapping[str, int]) -> None:
        """Pays for those of these readings that are not paid yet. They may never be made."""
        unpaid = {name: units for name, units in readings.items() if name not in self._prepaid}
        self._prepaid |= unpaid
        self.spent_once += sum(unpaid.values())
        self.spend(sum(unpaid.values()))

    def settle(self, reading: str) -> int:
        """Notes that a reading is being made, and gives what has been paid for it in advance."""
        paid, self._prepaid[reading] = self._prepaid.get(reading, 0), 0
        return paid

    def share(self, price: int, units: int, task: Callable[..., T], *arguments: object) -> T:
        """Pays a price and runs a task on one file, within `units` more. Junk in it then leaves the rest."""
        start, outer, self._ceiling = self.spent, self._ceiling, self.spent + price + units
        token = _ACTIVE.set(self)
        try:
            self.spend(price)
            return task(*arguments)
        finally:
            _ACTIVE.reset(token)
            self._ceiling = outer
            self.spent_once += self.spent - start


# The budget that `spend` charges, if there is one.
active = _ACTIVE.get


def cost(price: float, count: int) -> int:
    """The units for so much of one kind of work."""
    return ceil(price * count)


def blocks(length: int) -> int:
    """How many items a plain search in C counts as. It passes over a whole block in the time of one."""
    return length // _BLOCK


def spend(price: float, count: int = 1) -> None:
    """Charges the active budget, if there is one, for so much of one kind of work."""
    if work := _ACTIVE.get():
        work.spend(ceil(price * count))


def spend_units(units: int) -> None:
    """Charges for work that has its price already: a kept answer's, or a plugin's."""
    if work := _ACTIVE.get():
        work.spend(units)


def note_settings(path: str) -> None:
    """Records that the call looks into a file for settings, which may then explain a budget that runs out."""
    if work := _ACTIVE.get():
        work.settings.add(path)


def give_up() -> NoReturn:
    """Ends the reading for the rest of the call, over something on which any file's imports may depend."""
    spend_units(_UNLIMITED // 2)
    raise TooHardError


def spend_on_setup(price: float, count: int) -> None:
    """Charges for work that the answers about many imports share, such as merging a tsconfig.json.

    A call that finds those answers in the cache skips that work. So a little of it is free, and after
    more the answers are no longer kept for other calls.
    """
    units = cost(price, count)
    if units > _FREE_SETUP and (work := _ACTIVE.get()):
        work.has_costly_setup = True
        work.spend(units)
        work.spent_once += units


@contextmanager
def paid_for() -> Iterator[None]:
    """Runs work that has been charged in advance. It can still be cancelled."""
    outer = _ACTIVE.get()
    inner = Work(outer.raise_if_cancelled if outer else bool)
    inner.grants.append(lambda: _UNLIMITED)
    with inner:
        yield
