"""One process that answers calls: its services, what a call passes on the way to them, and its drain."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import grpc
from grpc_health.v1 import health_pb2_grpc
from grpc_health.v1.health import SERVICE_NAME as HEALTH
from grpc_reflection.v1alpha import reflection

from ..engine.guard import Guard
from . import control
from .admission import Admission
from .control import ControlService
from .credentials import Bearer, Credentials
from .health import Health
from .listen import bind
from .observability import Observability, Recorder
from .service import NAME, Service
from .settings import Settings
from .slow_callers import SlowCallers

if TYPE_CHECKING:
    from ..store.database import Store

DRAIN_SECONDS = 25
# This leaves time to flush the traces, within the 30 seconds after which Kubernetes kills a process.
EXIT_SECONDS = DRAIN_SECONDS + 4
# It is half of the time between our clients' pings. By default gRPC hangs up on more than one in 5 minutes.
MIN_PING_SECONDS = 5


@dataclass(frozen=True)
class Setup:
    """What every worker starts from."""

    settings: Settings
    credentials: Credentials
    observability: Observability
    store: "Store | None"
    # Whether the readers' code is loaded at the start, and not at the first call that needs it.
    loads_ahead: bool


@dataclass(frozen=True)
class Worker:
    address: str
    service: Service
    recorder: Recorder

    def reload(self, guard: Guard | None) -> None:
        """Opens the decision log again, and judges later calls by `guard`, if there is one."""
        self.recorder.reopen()
        if guard:
            self.service.guard = guard


@contextmanager
def answering(guard: Guard, setup: Setup, address: str) -> Iterator[Worker]:
    """Starts answering calls. On the way out, health says NOT_SERVING and calls in flight finish."""
    settings, token = setup.settings, setup.credentials.token
    slow_callers = SlowCallers(settings.max_calls, settings.max_read_seconds)
    admission = Admission(settings.max_calls, settings.max_rehearsals, slow_callers)
    threads = ThreadPoolExecutor(admission.threads, thread_name_prefix="guard")
    options = [
        ("grpc.max_receive_message_length", settings.max_request_bytes),
        # On by default, which lets a second server, with another policy, take half of the calls in silence.
        ("grpc.so_reuseport", int(settings.workers > 1)),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.min_ping_interval_without_data_ms", int(MIN_PING_SECONDS * 1000)),
    ]
    with setup.observability.in_worker() as recorder, slow_callers.sweeping():
        # In this order, a call that is turned away is counted, and one without the token takes no slot.
        interceptors = [
            *([recorder] if recorder.is_on else []),
            *([Bearer(token)] if token else []),
            admission,
        ]
        server = grpc.server(threads, interceptors=interceptors, options=options)
        service = Service(guard, recorder, max_files=settings.max_files)
        service.add_to(server, with_check=settings.serves("check"))
        # A service named here gets health and reflection.
        services = [NAME]
        change_control = ControlService(
            service, recorder, settings, setup.store, admission.move_to_rehearsals
        )
        if settings.serves_change_control:
            change_control.add_to(server)
            services.append(control.NAME)
        health = Health(*services)
        health_pb2_grpc.add_HealthServicer_to_server(health, server)
        reflection.enable_server_reflection([*services, HEALTH, reflection.SERVICE_NAME], server)
        address = bind(server, address, setup.credentials.tls())
        server.start()
        try:
            if setup.loads_ahead and settings.serves_change_control:
                change_control.readers.forker()
            yield Worker(address, service, recorder)
        finally:
            health.enter_graceful_shutdown()
            server.stop(DRAIN_SECONDS).wait(DRAIN_SECONDS + 0.5)
            threads.shutdown(wait=False, cancel_futures=True)
            change_control.readers.close()


def limit_the_exit() -> None:
    """Ends the process in EXIT_SECONDS. Python would wait for ever for a thread that does not return."""
    timer = threading.Timer(EXIT_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()
