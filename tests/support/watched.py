"""A watched service in this process, and the other ends of its log, metrics and traces."""

import json
import socket
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import grpc
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2_grpc as otlp_grpc
from prometheus_client.parser import text_string_to_metric_families

from guard import Guard
from guard.server.observability import Observability
from guard.server.service import Service
from guard.v1.guard_pb2 import CheckResponse
from guard.wire import request_to_proto
from tests.support.server import channel

CHECK = "guard.v1.GuardService/Check"
GUARD = Guard()


@contextmanager
def watched(log=None, metrics=None, guard=GUARD, inner=(), **limits):
    """Gives a channel to the service."""
    with (
        Observability(log and str(log), metrics) as observability,
        observability.in_worker() as recorder,
        ThreadPoolExecutor(8) as threads,
    ):
        server = grpc.server(threads, interceptors=[recorder, *inner])
        Service(guard, recorder, **limits).add_to(server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        observability.serve_metrics()
        try:
            with channel(f"127.0.0.1:{port}") as open_channel:
                yield open_channel
        finally:
            server.stop(30).wait()


def check(open_channel, request, method=CHECK, timeout=30, **options):
    """The verdict, or the name of the status."""
    data = request if isinstance(request, bytes) else request_to_proto(request).SerializeToString()
    try:
        answer = open_channel.unary_unary(f"/{method}")(data, timeout=timeout, **options)
    except grpc.RpcError as error:
        return error.code().name
    return CheckResponse.FromString(answer).verdict


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def scrape(address):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://{address}/metrics", timeout=30) as answer:
        return answer.read().decode()


def total(address, name, **labels):
    samples = (each for family in text_string_to_metric_families(scrape(address)) for each in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


@contextmanager
def collector(protocol="http/protobuf"):
    """An OTLP receiver on loopback: the variables that lead to it, and the exports that it gets."""
    exports = []
    with (_grpc_receiver if protocol == "grpc" else _http_receiver)(exports) as port:
        variables = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}",
            "OTEL_EXPORTER_OTLP_PROTOCOL": protocol,
            "no_proxy": "127.0.0.1",
        }
        yield variables, exports


def spans(exports):
    scopes = (scope for export in exports for each in export.resource_spans for scope in each.scope_spans)
    return [span for scope in scopes for span in scope.spans]


@contextmanager
def _http_receiver(exports):
    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/v1/traces":
                exports.append(otlp.ExportTraceServiceRequest.FromString(body))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@contextmanager
def _grpc_receiver(exports):
    class Receiver(otlp_grpc.TraceServiceServicer):
        def Export(self, request, context):  # noqa: N802
            exports.append(request)
            return otlp.ExportTraceServiceResponse()

    server = grpc.server(ThreadPoolExecutor(1))
    otlp_grpc.add_TraceServiceServicer_to_server(Receiver(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield port
    finally:
        server.stop(None).wait()
