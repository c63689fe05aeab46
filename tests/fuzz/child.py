"""Runs a reader in a child process, under caps on processor time and memory."""

import multiprocessing
import resource
import signal
import subprocess
import sys
import time
import traceback
from contextlib import suppress
from typing import ClassVar, NamedTuple

MB = 1024**2
_ADDRESS_SPACE = 2048 * MB
# A reader may end a process of its own at a cap, but never with one of these.
_CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGFPE)


class Cost(NamedTuple):
    """What one input took. `peak` is the most memory that the child has ever held."""

    seconds: float = 0
    peak: int = 0
    fault: str = ""


class Child:
    """A process that is started when it is needed, and again after an input has ended it."""

    def __init__(self, seconds):
        self._seconds = seconds
        self._process = None

    def run(self, read, files):
        if self._process is None:
            self._start()
        try:
            self._pipe.send((read, files))
            # A reader that waits for something uses no processor time, so the clock has a cap too.
            if self._pipe.poll(60 + 10 * self._seconds):
                return self._pipe.recv()
            fault = "hangs"
        except (EOFError, ConnectionError):
            self._process.join()
            status = self._process.exitcode
            fault = f"takes over {self._seconds} s" if status == -signal.SIGPROF else f"dies with {status}"
        self.close()
        return Cost(fault=fault)

    def close(self):
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None

    def _start(self):
        # A child of this process itself would inherit its threads' locks, and its peak of memory.
        context = multiprocessing.get_context("forkserver")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, self._seconds), daemon=True)
        self._process.start()
        theirs.close()


class _Watched(subprocess.Popen):
    """Notes the crash of a process that a reader starts, which the reader would turn into a mild finding."""

    crashes: ClassVar[list[int]] = []

    def wait(self, timeout=None):
        status = super().wait(timeout)
        if -status in _CRASHES:
            self.crashes.append(status)
        return status


def _serve(pipe, seconds):
    subprocess.Popen = _Watched
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE, _ADDRESS_SPACE))
    with suppress(EOFError):
        while True:
            read, files = pipe.recv()
            # The signal has no handler, so it ends the process even inside a library's C code.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            pipe.send(_measure(read, files))


def _measure(read, files):
    start, fault = _seconds(), ""
    try:
        read(files)
    except Exception as error:
        fault = _described(error)
    if _Watched.crashes:
        fault = f"has a child that dies with {_Watched.crashes[0]}"
        _Watched.crashes.clear()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(_seconds() - start, peak, fault)


def _seconds():
    """The processor time so far, with that of git and of SQLite's process."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _described(error):
    """The first cause of an error, and where it was raised."""
    while error.__cause__ or error.__context__:
        error = error.__cause__ or error.__context__
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    where = " > ".join(f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in frames)
    return f"raises {type(error).__name__} at {where}: {str(error)[:200]!a}"
