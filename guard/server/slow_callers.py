"""Cancels the calls whose callers are slow to send a request, or to read an answer."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import grpc

MAX_UNREAD_BYTES = 64 * 1024 * 1024
# An open call costs about this much, beside its answer.
_CALL_BYTES = 32 * 1024
_SWEEP_SECONDS = 0.5

_log = logging.getLogger("guard.server")


class SlowCallers:
    """Bounds the time that the server waits for a caller, and the answers that it holds meanwhile.

    An unread answer takes no slot, or one caller that reads nothing would keep all the others out.
    """

    def __init__(self, max_calls: int, max_seconds: float) -> None:
        self._max_calls, self._max_seconds = max_calls, max_seconds
        self._since: dict[grpc.ServicerContext, float] = {}
        # The size of each answer that gRPC has yet to send, oldest first.
        self._unread: dict[grpc.ServicerContext, int] = {}

    @contextmanager
    def waiting_for(self, context: grpc.ServicerContext) -> Iterator[None]:
        self._since[context] = time.monotonic()
        try:
            yield
        finally:
            self._forget(context)

    def next_request(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        """Waits for a request, and gives None if there are no more."""
        self._since[context] = time.monotonic()
        try:
            return next(requests, None)
        finally:
            self._forget(context)

    def answered(self, context: grpc.ServicerContext, size: int) -> None:
        """Counts an answer as held until its call ends, and drops the oldest ones if too much is held."""
        self._since[context], self._unread[context] = time.monotonic(), size + _CALL_BYTES
        if not context.add_callback(partial(self._forget, context)):
            self._forget(context)
        if len(self._unread) > self._max_calls:
            self._make_room()

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        """Watches the time from one thread, since a timer for each call costs more."""
        done = threading.Event()
        threading.Thread(target=self._sweep, args=(done,), name="sweep", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _sweep(self, done: threading.Event) -> None:
        while not done.wait(_SWEEP_SECONDS):
            for context, since in self._since.copy().items():
                if time.monotonic() - since > self._max_seconds:
                    self._cancel(context, "past --max-read-seconds")

    def _make_room(self) -> None:
        unread = self._unread.copy()
        held = sum(unread.values())
        for context, size in list(unread.items())[: -self._max_calls]:
            if held <= MAX_UNREAD_BYTES:
                return
            held -= size
            self._cancel(context, "too many answers are unread")

    def _cancel(self, context: grpc.ServicerContext, why: str) -> None:
        _log.warning("Cancelled a call from %s: %s.", context.peer(), why)
        self._forget(context)
        context.cancel()

    def _forget(self, context: grpc.ServicerContext) -> None:
        self._since.pop(context, None)
        self._unread.pop(context, None)
