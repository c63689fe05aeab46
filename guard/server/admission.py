"""Bounds the calls in flight, and hands their requests and answers to `SlowCallers`.

gRPC's own bound counts health checks too, and lets a silent caller keep its place for ever.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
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
        # What gives back the slot of the call that each thread is answering.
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
        slots, held = self._rehearsal_slots, self._held.slot
        if not slots.free.acquire(blocking=False):
            raise BusyError(slots.full, _TRY_AGAIN)
        held.close()
        held.callback(slots.free.release)

    def _slots_for(self, method: str) -> "_Slots":
        if is_health(method):
            return self._health_slots
        return self._control_slots if method.startswith(f"/{CONTROL}/") else self._slots

    def _admitting(self, handler: Any, slots: "_Slots") -> Any:
        """Makes a handler take its request as a stream, or gRPC would read it before there is a slot."""
        behave = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
        read = self._each if handler.request_streaming else self._one

        def answer(requests: Iterator[Any], context: grpc.ServicerContext, *send: Any) -> Any:
            with ExitStack() as self._held.slot:
                self._held.slot.enter_context(slots.taken(context))
                response = behave(read(requests, context), context, *send)
                # Only the guard's own services answer in bytes. Health's answers are tiny.
                if isinstance(response, bytes):
                    self._slow_callers.answered(context, len(response))
                return response

        def stream(requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
            with slots.taken(context):
                for response in behave(read(requests, context), context):
                    with self._slow_callers.waiting_for(context):
                        yield response

        codecs = handler.request_deserializer, handler.response_serializer
        if not handler.response_streaming:
            return grpc.stream_unary_rpc_method_handler(answer, *codecs)
        if not getattr(behave, "experimental_non_blocking", False):
            return grpc.stream_stream_rpc_method_handler(stream, *codecs)
        # Health's Watch returns at once, and sends through a callback from then on.
        vars(answer)["experimental_non_blocking"] = True
        return grpc.stream_stream_rpc_method_handler(answer, *codecs)

    def _next(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        with self._slow_callers.waiting_for(context):
            return next(requests, None)

    def _each(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Iterator[Any]:
        while (request := self._next(requests, context)) is not None:
            yield request

    def _one(self, requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
        if (request := self._next(requests, context)) is None:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, "The call ended without a request. Send one.")
        return request


class _Slots:
    def __init__(self, count: int, kind: str = "calls") -> None:
        self.free = threading.Semaphore(count)
        self.full = f"The server is at its limit of {count} {kind} in flight. Nothing was judged."

    @contextmanager
    def taken(self, context: grpc.ServicerContext) -> Iterator[None]:
        if not self.free.acquire(blocking=False):
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, f"{self.full} {_TRY_AGAIN}")
        try:
            yield
        finally:
            self.free.release()
