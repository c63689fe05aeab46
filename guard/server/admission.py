"""Bounds the calls in flight, and the time that a caller may take to send a request.

gRPC's own bound counts health checks too, and lets a silent caller keep its place for ever.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import grpc

from .health import is_health

# Health has slots of its own, so that a busy server is not taken for a dead one.
_HEALTH_SLOTS = 64
_THREADS_TO_REFUSE = 4
_SWEEP_SECONDS = 0.5

_log = logging.getLogger("guard.server")


class Admission(grpc.ServerInterceptor):
    def __init__(self, max_calls: int, max_read_seconds: float) -> None:
        self.threads = max_calls + _HEALTH_SLOTS + _THREADS_TO_REFUSE
        self._slots, self._health_slots = _Slots(max_calls), _Slots(_HEALTH_SLOTS)
        self._max_read_seconds = max_read_seconds
        self._reading_since: dict[grpc.ServicerContext, float] = {}
        self._handlers: dict[str, Any] = {}

    def intercept_service(self, continuation: Callable[[Any], Any], details: grpc.HandlerCallDetails) -> Any:
        method = details.method
        if method not in self._handlers and (handler := continuation(details)):
            slots = self._health_slots if is_health(method) else self._slots
            self._handlers[method] = self._admitting(handler, slots)
        return self._handlers.get(method)

    @contextmanager
    def sweeping(self) -> Iterator[None]:
        """Cancels the calls that are slow to send, from one thread, since a timer for each costs more."""
        done = threading.Event()
        threading.Thread(target=self._sweep, args=(done,), name="sweep", daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _sweep(self, done: threading.Event) -> None:
        while not done.wait(_SWEEP_SECONDS):
            for context, since in self._reading_since.copy().items():
                if time.monotonic() - since > self._max_read_seconds:
                    _log.warning("Cancelled a call from %s: past --max-read-seconds.", context.peer())
                    context.cancel()

    def _admitting(self, handler: Any, slots: "_Slots") -> Any:
        """Makes a handler take its request as a stream, or gRPC would read it before there is a slot."""
        behave = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
        read = self._each if handler.request_streaming else self._one

        def answer(requests: Iterator[Any], context: grpc.ServicerContext, *send: Any) -> Any:
            with slots.taken(context):
                return behave(read(requests, context), context, *send)

        def stream(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            with slots.taken(context):
                yield from behave(read(requests, context), context)

        codecs = handler.request_deserializer, handler.response_serializer
        if not handler.response_streaming:
            return grpc.stream_unary_rpc_method_handler(answer, *codecs)
        if not getattr(behave, "experimental_non_blocking", False):
            return grpc.stream_stream_rpc_method_handler(stream, *codecs)
        # Health's Watch returns at once, and sends through a callback from then on.
        vars(answer)["experimental_non_blocking"] = True
        return grpc.stream_stream_rpc_method_handler(answer, *codecs)

    def _next(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        self._reading_since[context] = time.monotonic()
        try:
            return next(requests, None)
        finally:
            del self._reading_since[context]

    def _each(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        while (request := self._next(requests, context)) is not None:
            yield request

    def _one(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        if (request := self._next(requests, context)) is None:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "The call ended without a request. Send one.")
        return request


class _Slots:
    def __init__(self, count: int) -> None:
        self._free = threading.Semaphore(count)
        self._full = f"The server is at its limit of {count} calls in flight. Nothing was judged. Try again."

    @contextmanager
    def taken(self, context: grpc.ServicerContext) -> Iterator[None]:
        if not self._free.acquire(blocking=False):
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, self._full)
        try:
            yield
        finally:
            self._free.release()
