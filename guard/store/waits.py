"""Ends each wait on the store when its caller's time is up, or else after WAIT_SECONDS.

A driver waits far below the call that has the deadline, so the deadline travels in a context variable.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

WAIT_SECONDS = 20
# A wait is cut into steps, so that it notices a cancellation.
STEP_SECONDS = 0.05
TOO_LATE = "it did not answer in time"

_time_left: ContextVar[Callable[[], float]] = ContextVar("time_left", default=lambda: math.inf)
_patient = ContextVar("patient", default=False)


def within(time_left: Callable[[], float]) -> AbstractContextManager[None]:
    """Ends this thread's waits once `time_left`, which gives seconds, reaches zero."""
    return _setting(_time_left, time_left)


def patiently() -> AbstractContextManager[None]:
    """Lifts WAIT_SECONDS, for work that is long on a large store. The caller's deadline still holds."""
    return _setting(_patient, True)


def time_left() -> float:
    return _time_left.get()()


class Wait:
    """One wait, which begins when it is made."""

    def __init__(self) -> None:
        self._end = math.inf if _patient.get() else time.monotonic() + WAIT_SECONDS

    def is_over(self) -> bool:
        return time_left() <= 0 or time.monotonic() >= self._end

    def until(self, done: Callable[[float], bool]) -> None:
        """Calls `done`, which may block for the seconds that it is given, until it says yes."""
        while not self.is_over():
            if done(STEP_SECONDS):
                return
        raise TimeoutError(TOO_LATE)

    def acquire(self, places: threading.Semaphore) -> None:
        self.until(lambda seconds: places.acquire(timeout=seconds))


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
