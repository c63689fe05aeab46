"""Records each call and each verdict of one worker in the decision log, the metrics and the traces."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any

import grpc
from google.protobuf import descriptor_pool

from ...engine.watch import Watch
from ...model.request import Request
from ...model.verdict import Verdict
from ..status import why_ended
from .decision import decision
from .log import DecisionLog

if TYPE_CHECKING:
    from .metrics import Metrics
    from .traces import Traces

# By whether the request and the response are streams.
_KINDS = (("unary_unary", "unary_stream"), ("stream_unary", "stream_stream"))
_PROBES = "grpc.health."


class Recorder:
    def __init__(
        self, log: DecisionLog | None = None, metrics: "Metrics | None" = None, traces: "Traces | None" = None
    ) -> None:
        self._log, self._metrics, self._traces = log, metrics, traces
        self.interceptor: grpc.ServerInterceptor = _Interceptor(metrics, traces)

    def judged(self, method: str, request: Request, verdict: Verdict, seconds: float, watch: Watch) -> None:
        """Records a verdict. Call it before answering, so that every verdict that was sent is in the log."""
        if self._metrics:
            self._metrics.judged(verdict, watch)
        if not (self._log or self._traces):
            return
        record = decision(method, request, verdict, seconds, watch.record)
        if self._traces:
            record |= self._traces.judged(record, watch.seconds)
        if self._log and not self._log.write(record) and self._metrics:
            self._metrics.lost_lines.inc()

    def reader_died(self, cause: str) -> None:
        if self._metrics:
            self._metrics.reader_deaths.labels(cause).inc()

    def reopen(self) -> None:
        """Follows a log that was rotated."""
        if self._log:
            self._log.reopen()


class _Interceptor(grpc.ServerInterceptor):
    def __init__(self, metrics: "Metrics | None", traces: "Traces | None") -> None:
        self._metrics, self._traces = metrics, traces

    def intercept_service(self, continuation: Callable[..., Any], details: grpc.HandlerCallDetails) -> Any:
        handler = continuation(details)
        if not (self._metrics or self._traces):
            return handler
        method = _known_method(details.method)
        if self._metrics:
            self._metrics.arrived(method)
        if handler is None:
            if self._metrics:
                self._metrics.answered(method, grpc.StatusCode.UNIMPLEMENTED.name, 0)
            return None
        kind = _KINDS[handler.request_streaming][handler.response_streaming]
        return handler._replace(**{kind: self._recorded(getattr(handler, kind), method)})

    def _recorded(self, answer: Callable[..., Any], method: str) -> Callable[..., Any]:
        """Wraps a handler to count and trace its calls. A stream is counted when it opens."""
        metrics, started = self._metrics, time.perf_counter()
        traces = None if method.startswith(_PROBES) else self._traces

        # gRPC reads attributes of the function to learn how to call it.
        @wraps(answer, assigned=())
        def recorded(request: Any, context: Any, *rest: Any) -> Any:
            with traces.span(method, context) if traces else nullcontext():
                code = grpc.StatusCode.UNKNOWN
                if metrics:
                    metrics.in_flight.inc()
                try:
                    response = answer(request, context, *rest)
                    code = grpc.StatusCode.OK
                    return response
                finally:
                    code = context.code() or (code if context.is_active() else why_ended(context))
                    if traces:
                        traces.answered(code)
                    if metrics:
                        metrics.in_flight.dec()
                        metrics.answered(method, code.name, time.perf_counter() - started)

        return recorded


@lru_cache(maxsize=64)
def _known_method(path: str) -> str:
    """Names the method for a label, or says "unknown", since a caller may put anything in the path."""
    try:
        method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
    except (KeyError, TypeError):
        return "unknown"
    return f"{method.containing_service.full_name}/{method.name}"
