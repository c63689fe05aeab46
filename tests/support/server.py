"""Runs the real `guard serve` in its own process, on loopback."""

import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from guard.v1.guard_pb2 import CheckResponse

CHECK, LIST_RULES = "/guard.v1.GuardService/Check", "/guard.v1.GuardService/ListRules"
COMMAND = (sys.executable, "-m", "guard", "serve")
# A server that only checks starts no forker, which would more than double what it costs to start.
CHECK_ONLY = "--services=check"
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Server:
    address: str
    process: subprocess.Popen
    log: Path


def serve(*arguments: object, env: Mapping[str, str] | None = None) -> AbstractContextManager[Server]:
    """A server that is ready, on a free port. `log` gets all that it prints."""
    return start([*COMMAND, "--listen", "127.0.0.1:0", *map(str, arguments)], env)


def serve_patched(patch: str, *arguments: object, env: Mapping[str, str] | None = None):
    """Like `serve`, after the Python in `patch` has run in the server's process."""
    program = f"{patch}\nimport runpy; runpy.run_module('guard', run_name='__main__')"
    return start(
        [sys.executable, "-c", program, "serve", "--listen", "127.0.0.1:0", *map(str, arguments)], env
    )


@contextmanager
def start(command: list[str], env: Mapping[str, str] | None = None) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, cwd=folder, env=env)
        try:
            log = Path(output.name)
            yield Server(_address(process, log), process, log)
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE_SECONDS)
            finally:
                process.kill()


def free_address() -> str:
    """For a listener that cannot be given port 0."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


def channel(address: str, tls: grpc.ChannelCredentials | None = None, options=()) -> grpc.Channel:
    """For calls that guard.Client does not make. Each has a connection of its own."""
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1), *options]
    return grpc.secure_channel(address, tls, options) if tls else grpc.insecure_channel(address, options)


def failed_start(*arguments: object) -> str:
    """What a server says that must not start."""
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    return done.stderr


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)


def serving(open_channel: grpc.Channel) -> bool:
    try:
        answer = HealthStub(open_channel).Check(HealthCheckRequest(), timeout=PATIENCE_SECONDS)
    except grpc.RpcError:
        return False
    return answer.status == HealthCheckResponse.SERVING


def status(open_channel: grpc.Channel, method: str = LIST_RULES, data: bytes = b"", **options) -> str:
    """The name of the status with which a call ends."""
    return open_channel.unary_unary(method).future(data, timeout=PATIENCE_SECONDS, **options).code().name


@contextmanager
def held(open_channel: grpc.Channel, data: bytes = b"") -> Iterator[tuple[grpc.Future, Callable[[], None]]]:
    """A Check that is in flight but has sent nothing, and the function that sends its request."""
    go = threading.Event()

    def requests() -> Iterator[bytes]:
        go.wait()
        yield data

    call = open_channel.stream_unary(CHECK, response_deserializer=CheckResponse.FromString).future(requests())
    try:
        # A connection keeps its order, so the server has the call once it has answered a later one.
        assert serving(open_channel)
        yield call, go.set
    finally:
        call.cancel()
        go.set()


def _address(process: subprocess.Popen, log: Path) -> str:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if ready := re.search(r"listening on (\S+)\n", log.read_text()):
            return ready[1]
        time.sleep(0.02)
    raise AssertionError(f"guard serve did not start:\n{log.read_text()}")
