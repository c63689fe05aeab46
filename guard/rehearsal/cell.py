"""The guard's side of a cell. The supervisor shares its user with the App, so nothing that it says is trusted."""

import ipaddress
import json
import os
import select
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from pathlib import Path
from typing import NamedTuple

from . import supervisor
from .sandbox import CapError, Caps, Clock, Exit, Room
from .usage import Meter

_TICK_SECONDS = 0.05
_MAX_ANSWER_BYTES = 4096
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
_LOST = "its sandbox stopped answering"


class Layout(NamedTuple):
    """How a sandbox shows a room."""

    # The command that runs Python in the cell.
    python: Sequence[str]
    # The host's paths that have another name inside.
    names: Mapping[Path, str]
    # The cell's own folder, which holds `tmp` and `home`.
    scratch: Path


class Log:
    """Reads a pipe to its end, so that no writer waits, and keeps the start and the end of what came."""

    def __init__(self, pipe: int, limit: int) -> None:
        self._half = limit // 2
        self._start = self._end = b""
        self._is_cut = False
        self._lock = threading.Lock()
        self._pipe: int | None = pipe
        os.set_blocking(pipe, False)
        threading.Thread(target=self._follow, args=(pipe,), daemon=True).start()

    def text(self) -> str:
        self._read()
        with self._lock:
            gap = b"\n[...]\n" if self._is_cut else b""
            return (self._start + gap + self._end).decode(errors="replace")

    def _follow(self, pipe: int) -> None:
        while self._read():
            _is_readable(pipe, None)
        with self._lock:
            self._pipe = None
            os.close(pipe)

    def _read(self) -> bool:
        """Takes all that the pipe holds, and says whether more may come."""
        with self._lock:
            try:
                data = b"" if self._pipe is None else os.read(self._pipe, 2**20)
            except BlockingIOError:
                return True
            space = self._half - len(self._start)
            self._start += data[:space]
            end = self._end + data[space:]
            self._is_cut |= len(end) > self._half
            self._end = end[-self._half :]
            return bool(data)


class Command:
    """A `Process` in a `SupervisedCell`."""

    def __init__(self, cell: "SupervisedCell", pid: int, status_pipe: int, log: Log) -> None:
        self._cell, self._pid, self._status_pipe = cell, pid, status_pipe
        self._status: int | None = None
        self.log = log.text

    def poll(self, seconds: float = 0) -> int | None:
        self._cell.check()
        if self._status is None and _is_readable(self._status_pipe, seconds):
            if not (written := os.read(self._status_pipe, 1)):
                raise self._cell.end(CapError(_LOST))
            self._status = written[0]
        return self._status

    def wait(self) -> int:
        while (status := self.poll(_TICK_SECONDS)) is None:
            pass
        return status

    def stop(self) -> None:
        # A cell that reached a cap has no process left.
        with suppress(CapError):
            self._cell.ask({"do": "stop", "pid": self._pid})
            self.wait()


class SupervisedCell:
    """A `Cell` whose commands a supervisor starts, at the other end of `channel`."""

    def __init__(self, room: Room, clock: Clock, caps: Caps, layout: Layout, channel: socket.socket) -> None:
        self.clock = clock
        self.gateway = ""
        self._room, self._caps, self._layout, self._channel = room, caps, layout, channel
        self._asking = threading.Lock()
        self._ended = threading.Event()
        self._reason: BaseException | None = None
        self._status_pipes: list[int] = []

    def inside(self, path: Path) -> str:
        for folder in (path, *path.parents):
            if folder in self._layout.names:
                return str(self._layout.names[folder] / path.relative_to(folder))
        return str(path)

    def start(
        self, command: str, environment: Mapping[str, str] | None = None, descriptors: Sequence[int] = ()
    ) -> Command:
        variables = {
            "PATH": os.pathsep.join([*map(self.inside, self._room.programs), *_SYSTEM_PATH]),
            "HOME": self.inside(self._layout.scratch / "home"),
            "TMPDIR": self.inside(self._layout.scratch / "tmp"),
            "LANG": "C.UTF-8",
            **self._room.environment,
            **(environment or {}),
        }
        (status, status_end), (output, output_end) = os.pipe(), os.pipe()
        self._status_pipes.append(status)
        log = Log(output, self._caps.output_bytes)
        request = {"do": "start", "command": command, "environment": variables}
        try:
            return Command(self, self.ask(request, [status_end, output_end, *descriptors])[0], status, log)
        except OSError as error:
            raise self.end(CapError(f"a command could not be started ({error})")) from None
        finally:
            os.close(status_end)
            os.close(output_end)

    def run(self, command: str, environment: Mapping[str, str] | None = None) -> Exit:
        process = self.start(command, environment)
        return Exit(process.wait(), process.log())

    def connect(self, host: str, port: int) -> socket.socket:
        try:
            address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
        except ValueError:
            address = None
        if not address or not address.is_loopback:
            raise OSError(f"{host} is not on the cell's loopback.")
        with ExitStack() as on_failure:
            connection = on_failure.enter_context(
                self._socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
            )
            connection.settimeout(1)
            connection.connect((str(address), port))
            connection.settimeout(None)
            on_failure.pop_all()
        return connection

    def free_port(self) -> int:
        with self._socket(socket.AF_INET) as probe:
            probe.bind(("127.0.0.1", 0))
            return int(probe.getsockname()[1])

    def _socket(self, family: socket.AddressFamily) -> socket.socket:
        made = self.ask({"do": "socket", "family": family})[1]
        if made is None:
            raise self.end(CapError(_LOST))
        return made

    def ask(
        self, request: Mapping[str, object], descriptors: Sequence[int] = ()
    ) -> tuple[int, socket.socket | None]:
        """The supervisor's answer, with the socket that came with it. A request that it could not do is an OSError."""
        with self._asking:
            self.check()
            line = json.dumps(request).encode() + b"\n"
            try:
                socket.send_fds(self._channel, [line[:1]], descriptors)
                self._channel.sendall(line[1:])
                while not _is_readable(self._channel.fileno(), _TICK_SECONDS):
                    self.check()
                data, received, _, _ = socket.recv_fds(self._channel, _MAX_ANSWER_BYTES, 1)
                made = _tcp_socket(received[0]) if received else None
                answer = json.loads(data)
            except (OSError, ValueError, RecursionError):
                raise self.end(CapError(_LOST)) from None
        match answer:
            case {"value": int(value)}:
                return value, made
            case {"error": str(error)}:
                raise OSError(error)
        raise self.end(CapError(_LOST))

    def check(self) -> None:
        """Raises the reason why the cell ended, if it has."""
        if self._reason:
            raise copy(self._reason)
        try:
            self.clock.check()
        except BaseException as error:
            self.end(error)
            raise

    def end(self, reason: BaseException) -> BaseException:
        """Has the supervisor end every process, and returns the first reason that was given for it."""
        # A copy has no traceback, which would lead back to this cell.
        self._reason = self._reason or copy(reason)
        self._ended.set()
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)
        return copy(self._reason)

    def watch(self, check: Callable[[], None]) -> None:
        """Ends the cell as soon as `check` raises, whatever the caller is waiting for."""
        try:
            while not self._ended.wait(_TICK_SECONDS):
                self.check()
                check()
        except BaseException as error:
            self.end(error)

    def close(self) -> None:
        self.end(CapError("its sandbox was closed"))
        while self._status_pipes:
            os.close(self._status_pipes.pop())


@contextmanager
def open_cell(room: Room, clock: Clock, caps: Caps, layout: Layout) -> Iterator[SupervisedCell]:
    """Runs a supervisor and watches it. When this ends, so has every process of the cell."""
    with ExitStack() as stack:
        channel, their_end = socket.socketpair()
        stack.enter_context(channel)
        errors, errors_end = os.pipe()
        log = Log(errors, _MAX_ANSWER_BYTES)
        with their_end, os.fdopen(errors_end, "wb") as stderr:
            first = subprocess.Popen(
                [
                    *layout.python,
                    "-I",
                    "-S",
                    "-c",
                    Path(supervisor.__file__).read_text(),
                    str(their_end.fileno()),
                ],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=stderr,
                pass_fds=[their_end.fileno()],
                cwd=room.app,
                env={},
                start_new_session=True,
            )
        stack.callback(_wait_for, first)
        cell = SupervisedCell(room, clock, caps, layout, channel)
        stack.callback(cell.close)
        meter = Meter(caps, first.pid, [layout.scratch, room.app, *room.writable, *filter(None, [room.data])])
        for check in (meter.check_processes, meter.check_disk):
            threading.Thread(target=cell.watch, args=(check,), daemon=True).start()
        gateway = cell.inside(room.gateway) if room.gateway else ""
        try:
            # One file may pass the cap, so that the meter names the cause.
            port, _ = cell.ask({"do": "prepare", "file_bytes": 2 * caps.disk_bytes, "gateway": gateway})
        except CapError:
            clock.check()
            _wait_for(first)
            raise CapError(f"its sandbox did not start ({' '.join(log.text().split())[-300:]})") from None
        cell.gateway = f"127.0.0.1:{port}" if gateway else ""
        yield cell


def _wait_for(first: "subprocess.Popen[bytes]") -> None:
    """Gives the supervisor a moment to end its processes, and then ends them from outside."""
    try:
        first.wait(0.5)
    except subprocess.TimeoutExpired:
        for process in supervisor.processes_below(first.pid):
            supervisor.kill(process.pid)
        first.kill()
        first.wait()


def _tcp_socket(descriptor: int) -> socket.socket:
    try:
        made = socket.socket(fileno=descriptor)
    except OSError:
        os.close(descriptor)
        raise
    made.set_inheritable(False)
    if made.family not in (socket.AF_INET, socket.AF_INET6) or made.type != socket.SOCK_STREAM:
        made.close()
        raise OSError("That is no TCP socket.")
    return made


def _is_readable(descriptor: int, seconds: float | None) -> bool:
    waiting = select.poll()
    waiting.register(descriptor, select.POLLIN)
    return bool(waiting.poll(None if seconds is None else 1000 * seconds))
