"""The first process of a cell. It starts commands, hands out sockets and forwards the gateway's port.

Its source is run inside the sandbox, so it imports only the standard library. Each request and each answer
is one line of JSON. When the guard's end of the channel closes, it ends every process below it.
"""

import contextlib
import ctypes
import fcntl
import io
import json
import os
import resource
import select
import signal
import socket
import sys
import threading
from typing import Any, NamedTuple

MAX_DESCRIPTORS = 32
PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36


class Running(NamedTuple):
    """A process, as /proc describes it."""

    pid: int
    session: int
    threads: int
    resident_bytes: int


def processes_below(root: int) -> list[Running]:
    """Lists all the descendants of a process. A system without /proc has none to show."""
    children: dict[int, list[Running]] = {}
    pids = filter(str.isdigit, os.listdir("/proc")) if sys.platform == "linux" else ()  # noqa: PTH208
    for pid in pids:
        with contextlib.suppress(OSError, IndexError):
            # This runs many times a second, so it does without pathlib.
            with io.FileIO(f"/proc/{pid}/stat") as stat:
                # A process chooses its own name, which ends at the last bracket. See proc_pid_stat(5).
                fields = stat.read(1024).rpartition(b")")[2].split()
            parent, session, threads, pages = (int(fields[index]) for index in (1, 3, 17, 21))
            process = Running(int(pid), session, threads, pages * resource.getpagesize())
            children.setdefault(parent, []).append(process)
    found = children.pop(root, [])
    for process in found:
        found.extend(children.pop(process.pid, []))
    return found


def kill(pid: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, signal.SIGKILL)


class Supervisor:
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        # For each command that still runs, the pipe that its exit status is written to.
        self._statuses: dict[int, int] = {}

    def serve(self) -> None:
        """Answers requests and reports exits, until the channel closes."""
        woken, wake = socket.socketpair()
        wake.setblocking(False)
        signal.set_wakeup_fd(wake.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while True:
            ready = select.select([self._channel, woken], [], [])[0]
            if woken in ready:
                woken.recv(4096)
                self._reap()
            if self._channel in ready and not self._answer():
                return

    def end_all(self) -> None:
        """Kills until no child is left, since a process may start another as it is being killed."""
        for pid in self._statuses:
            kill(-pid)
        with contextlib.suppress(ChildProcessError):
            while True:
                for process in processes_below(os.getpid()):
                    kill(process.pid)
                os.wait()

    def _answer(self) -> bool:
        line, descriptors, _, _ = socket.recv_fds(self._channel, 2**16, MAX_DESCRIPTORS)
        while not line.endswith(b"\n"):
            if not (more := self._channel.recv(2**16)):
                return False
            line += more
        try:
            self._do(json.loads(line), descriptors)
        except (OSError, ValueError) as error:
            self._reply({"error": str(error)[:200]})
        finally:
            for descriptor in descriptors:
                os.close(descriptor)
        return True

    def _do(self, request: dict[str, Any], descriptors: list[int]) -> None:
        if request["do"] == "prepare":
            self._reply({"value": prepare(request["file_bytes"], request["processes"], request["gateway"])})
        elif request["do"] == "start":
            self._reply({"value": self._start(request["command"], request["environment"], descriptors)})
        elif request["do"] == "stop":
            self._stop(request["pid"])
            self._reply({"value": 0})
        else:
            # A socket stays in the network that it was made in, whoever connects it.
            with socket.socket(request["family"]) as made:
                self._reply({"value": 0}, made.fileno())

    def _reply(self, answer: dict[str, Any], *descriptors: int) -> None:
        socket.send_fds(self._channel, [json.dumps(answer).encode() + b"\n"], descriptors)

    def _start(self, command: str, environment: dict[str, str], descriptors: list[int]) -> int:
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        status, output, *others = descriptors
        # The copies lie above every number that the command gets, so that none is overwritten early.
        copies = [
            fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, 2 * MAX_DESCRIPTORS)
            for each in (output, output, *others)
        ]
        try:
            pid = os.posix_spawn(
                "/bin/sh",
                ["sh", "-c", command],
                environment,
                file_actions=[(os.POSIX_SPAWN_DUP2, copy, number) for number, copy in enumerate(copies, 1)],
                setsid=True,
                setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
            )
        finally:
            for copy in copies:
                os.close(copy)
        self._statuses[pid] = os.dup(status)
        return pid

    def _stop(self, pid: int) -> None:
        started = [process for process in processes_below(os.getpid()) if process.session == pid]
        detached = processes_below(pid) if pid in self._statuses else []
        if started or pid in self._statuses:
            kill(-pid)
        for process in started + detached:
            kill(process.pid)

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                pid, how = ended
                if pid in self._statuses:
                    code = os.waitstatus_to_exitcode(how)
                    with (
                        contextlib.suppress(BrokenPipeError),
                        os.fdopen(self._statuses.pop(pid), "wb") as pipe,
                    ):
                        # As in a shell, a signal counts from 128.
                        pipe.write(bytes([code if code >= 0 else 128 - code]))


def prepare(file_bytes: int, processes: int, gateway: str) -> int:
    """Sets the limits that commands inherit, and returns the gateway's port, or 0 if there is none."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # This fails only where the limit is lower already.
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
        # Outside a sandbox, this would count all the user's processes.
        if os.getpid() == 1:
            resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
    if not gateway:
        return 0
    listener = socket.create_server(("127.0.0.1", 0), backlog=512)
    threading.Thread(target=forward, args=(listener, gateway), daemon=True).start()
    return int(listener.getsockname()[1])


def forward(listener: socket.socket, gateway: str) -> None:
    while True:
        with contextlib.suppress(OSError):
            threading.Thread(target=join, args=(listener.accept()[0], gateway), daemon=True).start()


def join(client: socket.socket, gateway: str) -> None:
    with contextlib.suppress(OSError), client, socket.socket(socket.AF_UNIX) as server:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.connect(gateway)
        answers = threading.Thread(target=pour, args=(server, client), daemon=True)
        answers.start()
        pour(client, server)
        answers.join()


def pour(source: socket.socket, target: socket.socket) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(2**16):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def main() -> None:
    channel = socket.socket(fileno=int(sys.argv[1]))
    channel.set_inheritable(False)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        # Commands share this user, and must not read this process's memory or descriptors.
        prctl = ctypes.CDLL(None).prctl
        prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
        # A process whose parent has ended stays below this one.
        prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    supervisor = Supervisor(channel)
    try:
        supervisor.serve()
    finally:
        # When a sandbox's first process ends, the kernel ends all the others at once.
        if os.getpid() != 1:
            supervisor.end_all()


if __name__ == "__main__":
    main()
