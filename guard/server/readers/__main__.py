"""The forker: a process that loads all that readers need once, and forks one whenever its worker asks.

The worker cannot do that itself, since a process that runs gRPC's threads is not safe to fork. Its standard
input is a socket to the worker. When that closes, it ends every reader and exits.
"""

import gc
import mmap
import os
import pkgutil
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from ... import forecast, imports, syntax
from ...engine.loading import load_contract
from ...keys.search import prepare
from ..signals import CAUGHT
from .messages import Caps, receive, send
from .reader import NO_FILE, live

# Where readers and the worker want the same core, `Check` goes first.
_NICENESS = 10


class _Readers:
    def __init__(self, worker: socket.socket, caps: Caps) -> None:
        self._worker, self._caps = worker, caps
        self._slates: dict[int, mmap.mmap] = {}
        self._folders: dict[int, str | None] = {}

    def tend(self) -> None:
        """Takes orders. One is a socket for a new reader, or else the process id of a reader to end."""
        try:
            while (order := socket.recv_fds(self._worker, 32, 1))[0]:
                text, sockets, *_ = order
                send(self._worker, self._start(sockets[0]) if sockets else self._end(int(text)))
        finally:
            for pid in list(self._slates):
                self._end(pid)

    def _start(self, descriptor: int) -> int | OSError:
        slate, folder = mmap.mmap(-1, len(NO_FILE)), _new_folder()
        with socket.socket(fileno=descriptor) as connection:
            try:
                pid = os.fork()
            except OSError as error:
                _remove(folder)
                return error
            if pid == 0:
                tempfile.tempdir = folder
                self._become_a_reader(connection, slate)
        # In a group of its own, a reader is ended together with any program that it started.
        os.setpgid(pid, pid)
        self._slates[pid], self._folders[pid] = slate, folder
        return pid

    def _become_a_reader(self, connection: socket.socket, slate: mmap.mmap) -> NoReturn:
        try:
            self._worker.close()
            live(connection, slate, self._caps)
        finally:
            # It leaves without a traceback, which could quote an App.
            os._exit(1)

    def _end(self, pid: int) -> tuple[int, bytes]:
        """Gives the reader's exit status and slate. Until it is waited for, its id cannot be another's."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        _remove(self._folders.pop(pid))
        with self._slates.pop(pid) as slate:
            return status, slate[:]


def _new_folder() -> str | None:
    """A folder for one reader's temporary files, so that killing it leaves no App's code behind."""
    try:
        return tempfile.mkdtemp(prefix="guard-reader-")
    except OSError:
        return None


def _remove(folder: str | None) -> None:
    if folder:
        shutil.rmtree(folder, ignore_errors=True)


def _load() -> None:
    prepare()
    load_contract()
    import_module("guard.control.facade")
    for package in (syntax, imports, forecast):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    # What is loaded by now lives for good: the collector need not walk it, and readers can share it.
    gc.freeze()
    # Reading an App makes many objects and few cycles, so frequent collections would find nothing.
    gc.set_threshold(500_000)


def main() -> None:
    # A service manager may signal every process of the server, and calls in flight must still finish.
    for number in CAUGHT:
        signal.signal(number, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, CAUGHT)
    worker = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    with suppress(ConnectionError, EOFError):
        # Receiving the rules imports the policy's plugins, so that their code is read only once.
        caps, _ = receive(worker)
        _load()
        os.nice(_NICENESS)
        send(worker, "ready")
        _Readers(worker, caps).tend()


if __name__ == "__main__":
    main()
