"""Bounds the calls in flight, and hands their requests and answers to `SlowCallers`.

gRPC's own bound counts health checks too, and lets a silent caller keep its place for ever.
"""

import threading
from collections.abc import Callable, Iterator
from typing import Any

import grpc

from .control import NAME as CONTROL
from .health import is_health
from .slow_callers import SlowCallers
from .status import BusyError

_HEALTH_SLOTS = 64
_THREADS_TO_REFUSE = 4
_TRY_AGAIN = "Try again."


class Admission(grpc.ServerInterceptor):
    """Gives health, change control and rehearsals slots of their own.

    So a busy server is not taken for a dead one, and calls that wait for the store keep out no Check.
    """

    def __init__(self, max_calls: int, max_rehearsals: int, slow_callers: SlowCallers) -> None:
        self.threads = 2 * max_calls + max_rehearsals + _HEALTH_SLOTS + _THREADS_TO_REFUSE
        self._slots, self._control_slots = _Slots(max_calls), _Slots(max_calls)
        self._health_slots = _Slots(_HEALTH_SLOTS)
        self._rehearsal_slots = _Slots(max_rehearsals, "rehearsals")
        # Its `slots` are those of which the call that this thread is answering has one.
        self._held = threading.local()
        self._slow_callers = slow_callers
        self._handlers: dict[str, Any] = {}

    def intercept_service(self, continuation: Callable[[Any], Any], details: grpc.HandlerCallDetails) -> Any:
        method = details.method
        if method not in self._handlers and (handler := continuation(details)):
            self._handlers[method] = self._admitting(handler, self._slots_for(method))
        return self._handlers.get(method)

    def move_to_rehearsals(self) -> None:
        """Changes this thread's slot for a rehearsal's. Only its request shows that a call is one."""
        slots = self._rehearsal_slots
        if not slots.take():
            raise BusyError(slots.full, _TRY_AGAIN)
        self._held.slots.give_back()
        self._held.slots = slots

    def _slots_for(self, method: str) -> "_Slots":
        if is_health(method):
            return self._health_slots
        return self._control_slots if method.startswith(f"/{CONTROL}/") else self._slots

    def _admitting(self, handler: Any, slots: "_Slots") -> Any:
        """Makes a handler take its request as a stream, or gRPC would read it before there is a slot."""
        behave = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
        read = self._each if handler.request_streaming else self._one

        def answer(requests: Iterator[Any], context: grpc.ServicerContext, *send: Any) -> Any:
            slots.take_or_abort(context)
            self._held.slots = slots
            try:
                response = behave(read(requests, context), context, *send)
                # Only the guard's own services answer in bytes. Health's answers are tiny.
                if isinstance(response, bytes):
                    self._slow_callers.answered(context, len(response))
                return response
            finally:
                self._held.slots.give_back()

        def stream(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            slots.take_or_abort(context)
            try:
                for response in behave(read(requests, context), context):
                    with self._slow_callers.waiting_for(context):
                        yield response
            finally:
                slots.give_back()

        codecs = handler.request_deserializer, handler.response_serializer
        if not handler.response_streaming:
            return grpc.stream_unary_rpc_method_handler(answer, *codecs)
        if not getattr(behave, "experimental_non_blocking", False):
            return grpc.stream_stream_rpc_method_handler(stream, *codecs)
        # Health's Watch returns at once, and sends through a callback from then on.
        vars(answer)["experimental_non_blocking"] = True
        return grpc.stream_stream_rpc_method_handler(answer, *codecs)

    def _each(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        while (request := self._slow_callers.next_request(requests, context)) is not None:
            yield request

    def _one(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        if (request := self._slow_callers.next_request(requests, context)) is None:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "The call ended without a request. Send one.")
        return request


class _Slots:
    """Counts calls in flight. Nobody waits for a slot, so it needs no semaphore, which is much slower."""

    def __init__(self, count: int, kind: str = "calls") -> None:
        self._free, self._lock = count, threading.Lock()
        self.full = f"The server is at its limit of {count} {kind} in flight. Nothing was judged."

    def take(self) -> bool:
        with self._lock:
            if not self._free:
                return False
            self._free -= 1
            return True

    def take_or_abort(self, context: grpc.ServicerContext) -> None:
        if not self.take():
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, f"{self.full} {_TRY_AGAIN}")

    def give_back(self) -> None:
        with self._lock:
            self._free += 1
