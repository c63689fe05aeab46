"""Opens the decision log, metrics and traces, first for a server and then for each of its workers."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from importlib.metadata import entry_points
from typing import Any, Self

from ...keys.mask import mask
from ...model.errors import InputError
from .log import DecisionLog
from .recorder import Recorder

_OTLP = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}
_BUILT_IN = ("otlp", "console")


class Observability:
    """Owns a server's log, metrics and traces. It starts no thread, so the server can fork after it."""

    def __init__(self, decision_log: str | None = None, metrics_listen: str | None = None) -> None:
        self._pid = os.getpid()
        self._exporter = _chosen_exporter(os.environ)
        self._log = self._endpoint = None
        with ExitStack() as opened:
            if decision_log:
                self._log = opened.enter_context(closing(DecisionLog(decision_log)))
            if metrics_listen:
                from .endpoint import Endpoint

                self._endpoint = opened.enter_context(closing(Endpoint(metrics_listen)))
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # A worker that unwinds through here must not take the others' metrics with it.
        if os.getpid() == self._pid:
            self._opened.close()

    def serve_metrics(self) -> None:
        if self._endpoint:
            self._endpoint.start()

    def reloaded(self, worked: bool) -> None:
        if self._endpoint:
            self._endpoint.reloads.counts["ok" if worked else "failed"] += 1

    def worker_gone(self, pid: int) -> None:
        if self._endpoint:
            self._endpoint.worker_gone(pid)

    @contextmanager
    def in_worker(self) -> Iterator[Recorder]:
        """Gives the Recorder of one process that answers calls, and closes its outputs afterwards."""
        metrics = traces = None
        with ExitStack() as opened:
            if self._endpoint:
                from .metrics import metrics_in

                if os.getpid() != self._pid:
                    self._endpoint.release_port()
                metrics = opened.enter_context(metrics_in(self._endpoint.folder))
            if self._exporter:
                from .traces import Traces

                traces = opened.enter_context(closing(Traces(self._exporter)))
            recorder = Recorder(self._log, metrics, traces)
            recorder.reopen()
            yield recorder


def _chosen_exporter(environment: Mapping[str, str]) -> Callable[[], Any] | None:
    """Gives the class of the trace exporter, if any. It has threads, so each worker makes its own."""

    def setting(*names: str) -> str:
        return next(filter(None, (environment.get(f"OTEL_{name}", "").strip() for name in names)), "").lower()

    endpoint = setting("EXPORTER_OTLP_TRACES_ENDPOINT", "EXPORTER_OTLP_ENDPOINT")
    name = setting("TRACES_EXPORTER") or ("otlp" if endpoint else "none")
    if name == "none" or setting("SDK_DISABLED") == "true":
        return None
    if name not in _BUILT_IN:
        raise InputError(mask(f"OTEL_TRACES_EXPORTER is {name!r}."), "Set it to otlp, console or none.")
    if name == "otlp":
        protocol = setting("EXPORTER_OTLP_TRACES_PROTOCOL", "EXPORTER_OTLP_PROTOCOL") or "http/protobuf"
        if protocol not in _OTLP:
            raise InputError(
                mask(f"Traces cannot be sent as {protocol!r}."),
                "Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or grpc.",
            )
        name = _OTLP[protocol]
    try:
        exporter: Callable[[], Any] = entry_points(group="opentelemetry_traces_exporter")[name].load()
    except (KeyError, ImportError):
        raise InputError(
            "The OTEL_ variables ask for traces, and OpenTelemetry is not installed.",
            "Install basemodo-guard[otel], or set OTEL_TRACES_EXPORTER=none.",
        ) from None
    return exporter
