"""Records each call and each verdict of one worker in the decision log, the metrics and the traces."""

import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any

import grpc
from google.protobuf import descriptor_pool
from google.protobuf.message import Message

from ...engine.guard import Guard
from ...engine.watch import Watch
from ...model.request import Request
from ...model.verdict import Verdict
from ...v1 import guard_pb2 as pb
from ...wire.transport import CODE_TRAILER
from ..status import refusal, why_ended
from .decision import Caller, decision, failure
from .log import DecisionLog

if TYPE_CHECKING:
    from .metrics import Metrics
    from .traces import Traces

# By whether the request and the response are streams.
_KINDS = (("unary_unary", "unary_stream"), ("stream_unary", "stream_stream"))
_PROBES = "grpc.health."
# gRPC would answer the same by itself, unrecorded.
_NO_SUCH_METHOD: Any = refusal(grpc.StatusCode.UNIMPLEMENTED, "Method not found!")

_NOBODY = Caller()
# Who made the call that this thread is answering, once its request is parsed.
_caller = ContextVar("caller", default=_NOBODY)


class Recorder(grpc.ServerInterceptor):
    """Sees each call as an interceptor, and is told of each verdict by the services."""

    def __init__(
        self, log: DecisionLog | None = None, metrics: "Metrics | None" = None, traces: "Traces | None" = None
    ) -> None:
        self._log, self._metrics, self._traces = log, metrics, traces
        self.is_on = bool(log or metrics or traces)

    def asked(self, guard: Guard, message: Message) -> None:
        """Notes whose call this is, in case it ends in an error."""
        if not (self._log or self._traces):
            return
        if isinstance(message, pb.ListRulesRequest):
            _caller.set(Caller(guard, message.app, message.workspace))
        else:
            asked = getattr(message, "request", message)
            app, actor = getattr(asked, "app", pb.App()), getattr(asked, "actor", pb.Actor())
            _caller.set(Caller(guard, getattr(asked, "app_id", app.id), app.workspace, actor.id))

    def judged(
        self, method: str, guard: Guard, request: Request, verdict: Verdict, seconds: float, watch: Watch
    ) -> None:
        """Records a verdict. Call it before answering, so that every verdict that was sent is in the log."""
        if self._metrics:
            self._metrics.judged(verdict, watch)
        if self._log or self._traces:
            self._write(decision(method, guard, request, verdict, seconds, watch.record), watch.seconds)

    def reader_died(self, cause: str) -> None:
        if self._metrics:
            self._metrics.reader_deaths.labels(cause).inc()

    def reopen(self) -> None:
        """Follows a log that was rotated."""
        if self._log:
            self._log.reopen()

    def intercept_service(self, continuation: Callable[..., Any], details: grpc.HandlerCallDetails) -> Any:
        handler, method = continuation(details), _known_method(details.method)
        if self._metrics:
            self._metrics.arrived(method)
        handler = handler or _NO_SUCH_METHOD
        kind = _KINDS[handler.request_streaming][handler.response_streaming]
        return handler._replace(**{kind: self._recorded(getattr(handler, kind), method)})

    def _recorded(self, answer: Callable[..., Any], method: str) -> Callable[..., Any]:
        """Wraps a handler to count, trace and log its calls. A stream is counted when it opens."""
        metrics, started = self._metrics, time.perf_counter()
        traces = None if method.startswith(_PROBES) else self._traces

        # gRPC reads attributes of the function to learn how to call it.
        @wraps(answer, assigned=())
        def recorded(request: Any, context: Any, *rest: Any) -> Any:
            with traces.span(method, context) if traces else nullcontext():
                code = grpc.StatusCode.UNKNOWN
                _caller.set(_NOBODY)
                if metrics:
                    metrics.in_flight.inc()
                try:
                    response = answer(request, context, *rest)
                    code = grpc.StatusCode.OK
                    return response
                finally:
                    code = context.code() or (code if context.is_active() else why_ended(context))
                    if code != grpc.StatusCode.OK and not method.startswith(_PROBES):
                        self._failed(method, code, context, time.perf_counter() - started)
                    if traces:
                        traces.answered(code)
                    if metrics:
                        metrics.in_flight.dec()
                        metrics.answered(method, code.name, time.perf_counter() - started)

        return recorded

    def _failed(self, method: str, status: grpc.StatusCode, context: Any, seconds: float) -> None:
        if not (self._log or self._traces):
            return
        code = dict(context.trailing_metadata() or ()).get(CODE_TRAILER, "")
        text = (context.details() or b"").decode(errors="replace")
        self._write(failure(method.rpartition("/")[2], _caller.get(), status.name, code, text, seconds), {})

    def _write(self, record: dict[str, Any], by_rule: Mapping[str, float]) -> None:
        if self._traces:
            record |= self._traces.judged(record, by_rule)
        if self._log and not self._log.write(record) and self._metrics:
            self._metrics.lost_lines.inc()


@lru_cache(maxsize=64)
def _known_method(path: str) -> str:
    """Names the method for a label, or says "unknown", since a caller may put anything in the path."""
    try:
        method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
    except (KeyError, TypeError):
        return "unknown"
    return f"{method.containing_service.full_name}/{method.name}"
