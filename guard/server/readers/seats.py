"""Decides which call gets which reader, and when."""

import threading
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...engine.watch import Watch
from .forker import Reader

# A wait is cut into steps, so that it notices a cancellation.
STEP_SECONDS = 0.02
_APPS_REMEMBERED = 64


@dataclass(eq=False)
class Seat:
    """A place for one reader. `apps` are those whose readings it may still have."""

    reader: Reader | None = None
    apps: deque[str] = field(default_factory=lambda: deque(maxlen=_APPS_REMEMBERED))


@dataclass(eq=False)
class _Call:
    app_id: str


class Seats:
    """Gives each call a seat. The App with the fewest seats goes first, so none can crowd the others out."""

    def __init__(self, count: int) -> None:
        self._free = [Seat() for _ in range(count)]
        self._waiting: list[_Call] = []
        self._seated: Counter[str] = Counter()
        self._changed = threading.Condition()

    @contextmanager
    def taken(self, app_id: str, watch: Watch) -> Iterator[Seat]:
        with self._changed:
            self._wait_for_the_turn(_Call(app_id), watch)
            # The one that knows the App, or else the one that has been idle longest.
            seat = next((each for each in reversed(self._free) if app_id in each.apps), self._free[0])
            self._free.remove(seat)
            self._seated[app_id] += 1
        try:
            yield seat
        finally:
            with self._changed:
                self._seated -= Counter([app_id])
                self._free.append(seat)
                self._changed.notify_all()

    def _wait_for_the_turn(self, call: _Call, watch: Watch) -> None:
        self._waiting.append(call)
        try:
            while not (self._free and call is min(self._waiting, key=lambda each: self._seated[each.app_id])):
                self._changed.wait(STEP_SECONDS)
                watch.raise_if_cancelled()
        finally:
            self._waiting.remove(call)
            self._changed.notify_all()
