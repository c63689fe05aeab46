from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2_grpc

from guard import Guard
from guard.server.health import Health
from guard.server.serve import running
from guard.server.service import NAME
from tests.support.command import guard
from tests.support.tls import certificates


@pytest.mark.parametrize(("service", "draining", "status"), [(NAME, 0, 0), (NAME, 1, 2), ("other", 0, 2)])
def test_only_a_guard_that_is_serving_passes(service, draining, status):
    server, health = grpc.server(ThreadPoolExecutor(1)), Health(service)
    health_pb2_grpc.add_HealthServicer_to_server(health, server)
    port = server.add_insecure_port("127.0.0.1:0")
    if draining:
        health.enter_graceful_shutdown()
    server.start()
    try:
        done = guard("health", "--server", f"127.0.0.1:{port}")
    finally:
        server.stop(0)
    assert (done.status, done.out) == (status, "" if status else "SERVING\n")


def test_the_server_must_be_named():
    done = guard("health")
    assert done.status == 2
    assert "--server" in done.err


def test_the_name_is_checked_and_a_client_certificate_is_shown(tmp_path):
    tls = certificates(tmp_path)
    mine = ("--tls-cert", tls.client_cert, "--tls-key", tls.client_key)
    with running(Guard(), "127.0.0.1:0", **tls.mutual) as address:
        probe = ("health", "--server", address, "--tls-ca", tls.ca, "--tls-name")
        assert guard(*probe, "localhost", *mine).status == 0
        assert guard(*probe, "other.invalid", *mine).status == 2
        assert guard(*probe, "localhost").status == 2
