"""Starts a server in its own process, on loopback, and times calls to it."""

import re
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import grpc

from guard.v1 import guard_pb2 as pb

# Each takes its address as one more argument.
FLOOR = (sys.executable, "-m", "tests.benchmarks.floor")
GUARD = (str(Path(sysconfig.get_path("scripts"), "guard")), "serve", "--listen")

HOST = "127.0.0.1"
TIMEOUT_SECONDS = 30


class Server:
    def __init__(self, pid: int, address: str, channel: grpc.Channel) -> None:
        self.pid = pid
        self.address = address
        self.channel = channel
        # Bytes in and bytes out, so that the client's protobuf work stays outside the timed part.
        self._check = channel.unary_unary("/guard.v1.GuardService/Check")

    def check(self, request: bytes) -> tuple[pb.Verdict, float]:
        """The verdict, and the seconds that the round trip took."""
        start = time.perf_counter()
        response = self._check(request, timeout=TIMEOUT_SECONDS)
        seconds = time.perf_counter() - start
        return pb.CheckResponse.FromString(response).verdict, seconds

    def connection(self) -> AbstractContextManager["Server"]:
        """The same server, over a connection of its own."""
        return _connected(self.pid, self.address)

    def memory(self, field: str = "VmHWM") -> float:
        return memory(self.pid, field)


def memory(pid: int, field: str = "VmHWM") -> float:
    """By default the most resident bytes of a process so far. NaN where there is no /proc."""
    # Not ru_maxrss: a child's starts at its parent's, and this parent holds the corpus.
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        return float("nan")
    return int(re.search(rf"{field}:\s*(\d+) kB", status.read_text())[1]) * 1024


@contextmanager
def running(command: Sequence[str]) -> Iterator[Server]:
    port = _free_port()
    address = f"{HOST}:{port}"
    # A file, as a pipe that nobody reads would fill and stall a server that logs each call.
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([*command, address], stdout=log, stderr=log)
        try:
            if not _listens(process, port):
                log.seek(0)
                sys.exit(f"`{' '.join(command)}` did not start:\n{log.read()}")
            with _connected(process.pid, address) as server:
                yield server
        finally:
            process.terminate()
            process.wait()


@contextmanager
def _connected(pid: int, address: str) -> Iterator[Server]:
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    with grpc.insecure_channel(address, options) as channel:
        yield Server(pid, address, channel)


def _free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def _listens(process: subprocess.Popen, port: int) -> bool:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return True
        time.sleep(0.05)
    return False
