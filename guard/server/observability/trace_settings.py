"""Whether traces are wanted, and how they leave. Imports nothing of OpenTelemetry unless they are."""

from collections.abc import Callable, Mapping
from importlib.metadata import entry_points
from typing import Any

from ...keys.mask import mask
from ...model.errors import InputError

_OTLP = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}
_BUILT_IN = ("otlp", "console")


def chosen_exporter(environment: Mapping[str, str]) -> Callable[[], Any] | None:
    """The exporter's class. An instance has threads and sockets, so each worker makes its own."""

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
