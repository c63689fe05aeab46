"""Serves /metrics from the first process, summed over the workers, living and dead."""

import os
import re
import shutil
import socket
import tempfile
import threading
from collections.abc import Iterator
from wsgiref.simple_server import WSGIRequestHandler

from prometheus_client import CollectorRegistry, make_wsgi_app, multiprocess
from prometheus_client.core import CounterMetricFamily
from prometheus_client.exposition import ThreadingWSGIServer
from prometheus_client.registry import Collector

from ...keys.mask import mask
from ...model.errors import InputError
from ...wire.transport import split_address

# Where the disk is full, writing to a mapped file kills the process.
_IN_MEMORY = "/dev/shm"


class Endpoint:
    """Serves /metrics over HTTP. It takes the port at once, and answers from `start` on."""

    def __init__(self, listen: str) -> None:
        self._server = _bind(listen)
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.1,), daemon=True)
        try:
            parent = _IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else None
            self.folder = tempfile.mkdtemp(prefix="guard-metrics-", dir=parent)
        except OSError as error:
            self.release_port()
            raise InputError(
                f"Cannot make a folder for the metrics: {error.strerror}.",
                "Set TMPDIR to a folder that can be written.",
            ) from None
        registry = CollectorRegistry()
        multiprocess.MultiProcessCollector(registry, self.folder)  # type: ignore[no-untyped-call]
        self.reloads = _Reloads()
        registry.register(self.reloads)
        self._server.set_app(make_wsgi_app(registry))

    def start(self) -> None:
        self._thread.start()

    def worker_gone(self, pid: int) -> None:
        """Stops counting a dead worker's calls as in flight. Its other counts stay in the sums."""
        multiprocess.mark_process_dead(pid, self.folder)  # type: ignore[no-untyped-call]

    def release_port(self) -> None:
        self._server.socket.close()

    def close(self) -> None:
        if self._thread.is_alive():
            self._server.shutdown()
        self.release_port()
        shutil.rmtree(self.folder, ignore_errors=True)


class _Reloads(Collector):
    """Counts reloads in the first process, so that each counts once, however many workers there are."""

    def __init__(self) -> None:
        self.counts = {"ok": 0, "failed": 0}

    def collect(self) -> Iterator[CounterMetricFamily]:
        family = CounterMetricFamily("guard_policy_reloads", "Reloads of the policy.", labels=["result"])
        for result, count in self.counts.items():
            family.add_metric([result], count)
        yield family


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, *_: object) -> None:
        """Logs nothing, because a request line is a caller's text."""


class _Server(ThreadingWSGIServer):
    def handle_error(self, *_: object) -> None:
        """Stays silent, because a scraper that hangs up or stalls is no fault of the guard's."""


class _Server6(_Server):
    address_family = socket.AF_INET6


def _bind(listen: str) -> _Server:
    host, port = split_address(listen)
    if not host or not re.fullmatch(r"[0-9]{1,5}", port) or not 0 < int(port) <= 65535:
        raise InputError(
            mask(f"{listen!r} is not HOST:PORT."), "Give --metrics-listen an address such as 127.0.0.1:9090."
        )
    try:
        return (_Server6 if ":" in host else _Server)((host.strip("[]"), int(port)), _Handler)
    except (OSError, TypeError):
        raise InputError(
            mask(f"Cannot serve metrics on {listen}: the port is in use, or the address is not available."),
            "Stop what holds the port, or choose another with --metrics-listen.",
        ) from None
