"""A worker's end of its forker, which `__main__.py` describes: it has readers started and ended."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, NamedTuple

from ...engine.ruleset import RuleSet
from .messages import Caps, receive, send
from .reader import NO_FILE

# How talking to another process fails once it is gone.
GONE = (OSError, EOFError, UnpicklingError)
_PATIENCE_SECONDS = 60
# glibc would hand a call's files back to the kernel, and the next call would pay for each page again.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(4 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20)}


class Ending(NamedTuple):
    """How a reader ended. `status` is None if nobody saw it, and `digest` names the body that it was on."""

    status: int | None = None
    digest: bytes = NO_FILE


class Forker:
    """One forker process. Any number of threads may share it."""

    def __init__(self, caps: Caps, ruleset: RuleSet) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_PATIENCE_SECONDS)
        self._lock = threading.Lock()
        self._is_ready = False
        # It imports from where this process does, and -P keeps it from adding the working folder.
        environment = _KEEP_FREED_MEMORY | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(sys.path)}
        with theirs:
            command = [sys.executable, "-P", "-m", str(__package__)]
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), env=environment)
        with suppress(*GONE):
            send(self._socket, (caps, ruleset))

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def start_reader(self) -> "Reader":
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                pid = self._order(b"start", [theirs.fileno()])
                if isinstance(pid, OSError):
                    raise pid
            except GONE:
                ours.close()
                raise
        return Reader(pid, ours, self)

    def end_reader(self, pid: int) -> Ending:
        try:
            return Ending(*self._order(b"%d" % pid))
        except GONE:
            return Ending()

    def close(self) -> None:
        """Ends the process, which first ends its readers."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1 if self._is_ready else 0)
        self._process.kill()
        self._process.wait()
        self._socket.close()

    def _order(self, text: bytes, descriptors: Sequence[int] = ()) -> Any:
        with self._lock:
            try:
                if not self._is_ready:
                    self._is_ready = bool(receive(self._socket))
                socket.send_fds(self._socket, [text], descriptors)
                return receive(self._socket)
            except GONE:
                self.close()
                raise


class Reader(NamedTuple):
    """A reader, as its worker knows it."""

    pid: int
    connection: socket.socket
    forker: Forker

    def end(self) -> Ending:
        with self.connection:
            return self.forker.end_reader(self.pid)
