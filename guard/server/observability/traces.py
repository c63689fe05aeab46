"""A span for each call. The SDK reads the OTEL_ variables for the sampler, the batches and the exporter."""

import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any

import grpc
from opentelemetry import trace
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from ...model.errors import InputError

# A collector that is down must not hold up the exit.
FLUSH_SECONDS = 3

_ATTRIBUTES = ("id", "app", "allowed", "codes", "policy_digest", "error")
# By OpenTelemetry's conventions, the other statuses are the caller's doing.
_FAULTS = {"UNKNOWN", "DEADLINE_EXCEEDED", "UNIMPLEMENTED", "INTERNAL", "UNAVAILABLE", "DATA_LOSS"}
_PROPAGATOR = TraceContextTextMapPropagator()


class Traces:
    def __init__(self, exporter: Callable[[], SpanExporter]) -> None:
        resource = Resource.create({"service.name": "basemodo-guard"}).merge(OTELResourceDetector().detect())
        try:
            self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
            self._provider.add_span_processor(BatchSpanProcessor(exporter()))
        except Exception as error:
            # Not the error's own text: it may quote a header, which holds the collector's token.
            raise InputError(
                f"OpenTelemetry refused its settings, with {type(error).__name__}.",
                "Check the values of the OTEL_ variables.",
            ) from None
        self._tracer = self._provider.get_tracer("guard")

    def span(self, method: str, context: grpc.ServicerContext) -> AbstractContextManager[object]:
        # Not `tracestate`, which is free text and would be exported as it came.
        parent = {key: value for key, value in context.invocation_metadata() if key == "traceparent"}
        return self._tracer.start_as_current_span(
            method,
            _PROPAGATOR.extract(parent),
            trace.SpanKind.SERVER,
            {"rpc.system.name": "grpc", "rpc.method": method},
            record_exception=False,
            set_status_on_exception=False,
        )

    def judged(self, record: Mapping[str, Any], by_rule: Mapping[str, float]) -> dict[str, str]:
        """Puts a verdict or an error on the call's span, and returns what leads from the log's line to it."""
        span = trace.get_current_span()
        if not span.is_recording():
            return {}
        span.set_attributes({f"guard.{name}": record[name] for name in _ATTRIBUTES if name in record})
        span.set_attributes({f"guard.rule_seconds.{rule}": seconds for rule, seconds in by_rule.items()})
        return {"trace_id": trace.format_trace_id(span.get_span_context().trace_id)}

    def answered(self, code: grpc.StatusCode) -> None:
        span = trace.get_current_span()
        span.set_attribute("rpc.status_code", code.name)
        if code.name in _FAULTS:
            span.set_attribute("error.type", code.name)
            span.set_status(trace.StatusCode.ERROR, code.name)

    def close(self) -> None:
        flush = threading.Thread(target=self._provider.shutdown, daemon=True)
        flush.start()
        flush.join(FLUSH_SECONDS)
