"""The life of one reader: it caps itself, and then runs one job after another."""

import mmap
import os
import resource
import signal
import socket
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...engine.containment import Containment, contained_by, digest_of
from ...engine.watch import Watch
from ...model.errors import GuardError, crash_of
from .messages import Caps, Reply, receive, send

# The exit status of a reader that was refused more memory.
OUT_OF_MEMORY = 77
# A timer ends the process by its signal, which not even native code can put off.
CALL_TOO_LONG, FILE_TOO_LONG = -signal.SIGPROF, -signal.SIGVTALRM
# What a reader's slate holds while it reads no file.
NO_FILE = bytes(len(digest_of(b"")))


def live(connection: socket.socket, slate: mmap.mmap, caps: Caps) -> None:
    """Runs jobs until the worker hangs up. The `slate` outlasts the process, and names its last file."""
    _cap(caps)
    try:
        while connection.recv(1, socket.MSG_PEEK):
            signal.setitimer(signal.ITIMER_PROF, caps.seconds)
            send(connection, _next_job(connection, slate, caps))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


def _cap(caps: Caps) -> None:
    # A core file would hold the App's keys.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    inherited = resource.getrlimit(resource.RLIMIT_DATA)[1]
    most = caps.bytes if inherited == resource.RLIM_INFINITY else min(caps.bytes, inherited)
    # macOS may refuse the limit, and has no /proc.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))
    with suppress(OSError):
        # When the machine itself runs out of memory, the kernel is to choose a reader and not the server.
        Path("/proc/self/oom_score_adj").write_text("1000")


def _next_job(connection: socket.socket, slate: mmap.mmap, caps: Caps) -> Reply:
    job, fatal = receive(connection)
    watch, result, failure = Watch(), None, None
    try:
        with contained_by(_Naming(slate, fatal, caps.seconds_for_a_file)):
            result = job.run(watch)
    except BaseException as error:
        if _is_for_want_of_memory(error):
            raise MemoryError from None
        # A copy, since the traceback would keep the App's files.
        known = error if isinstance(error, GuardError) else crash_of(error)
        failure = type(known)(known.message, known.fix)
    return Reply(result, failure, watch.seconds, watch.record)


def _is_for_want_of_memory(error: BaseException | None) -> bool:
    """Looks behind the error too, since the engine words any crash of a rule as an error of its own."""
    while error and not isinstance(error, MemoryError):
        error = error.__context__
    return error is not None


class _Naming(Containment):
    """Writes each body's digest on the slate before it is read, and gives it a bounded time."""

    def __init__(self, slate: mmap.mmap, fatal: Container[bytes], seconds: float) -> None:
        self.fatal = fatal
        self._slate, self._seconds = slate, seconds

    @contextmanager
    def reading(self, digest: bytes) -> Iterator[None]:
        # One reading may call for another.
        outer, self._slate[:] = self._slate[:], digest
        outer_seconds, _ = signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds)
        try:
            yield
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, outer_seconds)
            self._slate[:] = outer
