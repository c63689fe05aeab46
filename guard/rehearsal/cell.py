"""The guard's side of a cell. The supervisor shares its user with the App, so it is not trusted."""

import ipaddress
import json
import os
import shlex
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from . import supervisor
from .output import Log, is_readable
from .sandbox import CapError, Caps, Clock, Exit, Room
from .usage import Meter

_TICK_SECONDS = 0.08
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
    # The descriptors that the command reads.
    descriptors: Sequence[int] = ()


class Command:
    """A `Process` in a `SupervisedCell`."""

    def __init__(self, cell: "SupervisedCell", pid: int, status_pipe: int, log: Log) -> None:
        self._cell, self._pid, self._status_pipe = cell, pid, status_pipe
        self._status: int | None = None
        self.log = log.text

    def poll(self, seconds: float = 0) -> int | None:
        self._cell.check()
        if self._status is None and is_readable(self._status_pipe, seconds):
            if not (written := os.read(self._status_pipe, 1)):
                self._cell.fail(_LOST)
            self._status = written[0]
        return self._status

    def wait(self) -> int:
        while (status := self.poll(_TICK_SECONDS)) is None:
            pass
        return status

    def stop(self) -> None:
        # A cell that reached a cap has no process left.
        with suppress(CapError, OSError):
            self._cell.ask({"do": "stop", "pid": self._pid})
            self.wait()


class SupervisedCell:
    """A `Cell` whose commands a supervisor starts, at the other end of `channel`."""

    def __init__(self, room: Room, clock: Clock, caps: Caps, layout: Layout, channel: socket.socket) -> None:
        self.clock = clock
        self.gateway = ""
        python = Path(layout.python[-1])
        libraries = python.parent.with_name(sys.platlibdir)
        self.python = shlex.join(["env", f"LD_LIBRARY_PATH={libraries}", str(python), "-I", "-S"])
        self._room, self._caps, self._layout, self._channel = room, caps, layout, channel
        self._asking = threading.Lock()
        self._ended = threading.Event()
        self._reason = ""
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
            self.fail(f"a command could not be started ({error})")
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
            self.fail(_LOST)
        return made

    def ask(
        self, request: Mapping[str, object], descriptors: Sequence[int] = ()
    ) -> tuple[int, socket.socket | None]:
        """The supervisor's answer, and any socket that came with it. What it cannot do is an OSError."""
        with self._asking:
            self.check()
            line = json.dumps(request).encode() + b"\n"
            try:
                socket.send_fds(self._channel, [line[:1]], descriptors)
                self._channel.sendall(line[1:])
                while not is_readable(self._channel.fileno(), _TICK_SECONDS):
                    self.check()
                data, received, _, _ = socket.recv_fds(self._channel, _MAX_ANSWER_BYTES, 1)
                made = _tcp_socket(received[0]) if received else None
                answer = json.loads(data)
            except (OSError, ValueError, RecursionError):
                self.fail(_LOST)
        if not isinstance(answer, dict):
            self.fail(_LOST)
        if "error" in answer:
            raise OSError(ascii(answer["error"]))
        if not isinstance(answer.get("value"), int):
            self.fail(_LOST)
        return answer["value"], made

    def check(self) -> None:
        """Raises if the time is up, the call is cancelled, or the cell has ended."""
        try:
            self.clock.check()
        except BaseException as error:
            self._end(str(error))
            raise
        if self._ended.is_set():
            raise CapError(self._reason) from None

    def fail(self, reason: str) -> NoReturn:
        """Ends the cell, and raises the first reason that there was to end it."""
        self._end(reason)
        self.clock.check()
        raise CapError(self._reason) from None

    def _end(self, reason: str) -> None:
        self._reason = self._reason or reason
        self._ended.set()
        # At this, the supervisor ends every process.
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def watch(self, check: Callable[[], None], first: "subprocess.Popen[bytes]") -> None:
        """Ends the cell as soon as `check` or the clock raises, whatever the caller is waiting for."""
        try:
            while not self._ended.wait(_TICK_SECONDS):
                self.check()
                check()
        except BaseException as error:
            self._end(str(error))
        _wait_for(first)

    def close(self) -> None:
        self._end("its sandbox was closed")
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
                pass_fds=[their_end.fileno(), *layout.descriptors],
                cwd=room.app,
                env={},
                start_new_session=True,
            )
        stack.callback(_wait_for, first)
        cell = SupervisedCell(room, clock, caps, layout, channel)
        stack.callback(cell.close)
        meter = Meter(caps, first.pid, [layout.scratch, room.app, *room.writable, *filter(None, [room.data])])
        for check in (meter.check_processes, meter.check_disk):
            threading.Thread(target=cell.watch, args=(check, first), daemon=True).start()
        gateway = cell.inside(room.gateway) if room.gateway else ""
        try:
            # The kernel's limits lie above the caps. They only hold until the meter looks again.
            limits = {"file_bytes": 2 * caps.disk_bytes, "processes": 2 * caps.processes}
            port, _ = cell.ask({"do": "prepare", "gateway": gateway, **limits})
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
