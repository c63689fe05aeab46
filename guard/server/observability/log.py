"""The decision log. A pipe takes a line whole. A full disk may take half, so a file's writers hold a lock."""

import errno
import fcntl
import logging
import os
import select
import stat
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ...keys.mask import mask
from ...model.errors import InputError
from .decision import as_line

MAX_FILE_LINE = 64 * 1024
# How long a call waits for a reader that has fallen behind. Once a line is lost, calls do not wait.
PATIENCE_SECONDS = 0.5
COMPLAINT_SECONDS = 60
_BRIEF_SECONDS, _RETRY_SECONDS = 0.02, 0.001

_STANDARD_OUTPUT = "-"
_log = logging.getLogger("guard.server")


class DecisionLog:
    """Appends a line for each verdict or error. The first process makes it; each worker calls `reopen`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._failing = self._torn = False
        self._quiet_until = 0.0
        self._one_thread = threading.Lock()
        try:
            self._descriptor = os.dup(1) if name == _STANDARD_OUTPUT else self._open()
        except OSError as error:
            raise InputError(
                mask(f"Cannot open the decision log {name}: {error.strerror}."),
                "Give --decision-log a file in a folder that can be written, or - for standard output.",
            ) from None
        self._is_file = is_file = stat.S_ISREG(os.fstat(self._descriptor).st_mode)
        # One byte less, for the newline that follows a torn line.
        self._limit = (MAX_FILE_LINE if is_file else select.PIPE_BUF) - 1
        self._was_blocking = os.get_blocking(self._descriptor)
        if not is_file and not os.isatty(self._descriptor):
            os.set_blocking(self._descriptor, False)
        if is_file and name != _STANDARD_OUTPUT:
            self._end_last_line()
            # Held by the first process, a file would keep its disk space after it is rotated and deleted.
            self._replace_with(os.open(os.devnull, os.O_RDONLY))

    def write(self, record: dict[str, Any]) -> bool:
        """Writes one record, and says whether that worked."""
        try:
            self._send(as_line(record, self._limit))
        except OSError as error:
            self._failing = True
            if (now := time.monotonic()) >= self._quiet_until:
                self._quiet_until = now + COMPLAINT_SECONDS
                self._complain("write", error, "Verdicts are still given, and their lines are lost.")
            return False
        self._failing = False
        return True

    def reopen(self) -> None:
        if self._name == _STANDARD_OUTPUT:
            return
        try:
            self._replace_with(self._open())
        except OSError as error:
            self._complain("reopen", error, "Mend that, and send SIGHUP.")

    def close(self) -> None:
        os.set_blocking(self._descriptor, self._was_blocking)
        os.close(self._descriptor)

    def _open(self) -> int:
        return os.open(self._name, os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NONBLOCK, 0o640)

    def _replace_with(self, descriptor: int) -> None:
        """Swaps the file under the same descriptor, so that a writing thread never meets a closed one."""
        os.dup2(descriptor, self._descriptor, inheritable=False)
        os.close(descriptor)

    def _end_last_line(self) -> None:
        """Ends the half line that a crash may have left. A file that cannot be read is left as it is."""
        with suppress(OSError), Path(self._name).open("rb") as file, self._alone():
            file.seek(-1, os.SEEK_END)
            self._torn = file.read(1) != b"\n"
            if self._torn:
                self._write_whole(b"")

    def _send(self, line: bytes) -> None:
        if self._is_file:
            with self._alone():
                return self._write_whole(line)
        deadline = time.monotonic() + (0 if self._failing else PATIENCE_SECONDS)
        while True:
            try:
                return self._write_whole(line)
            except BlockingIOError:
                if (left := deadline - time.monotonic()) <= 0:
                    raise OSError(errno.EAGAIN, "Its reader is not keeping up") from None
                select.select([], [self._descriptor], [], left)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Keeps other writers from appending, so that half a line is still the file's end when it is cut."""
        # Even a failing log waits a little, or two workers that meet would lose a line after the fault.
        deadline = time.monotonic() + (_BRIEF_SECONDS if self._failing else PATIENCE_SECONDS)
        with self._one_thread:
            while not self._lock(fcntl.LOCK_EX | fcntl.LOCK_NB):
                if time.monotonic() >= deadline:
                    raise OSError(errno.EAGAIN, "Another process keeps it locked")
                time.sleep(_RETRY_SECONDS)
            try:
                yield
            finally:
                self._lock(fcntl.LOCK_UN)

    def _lock(self, command: int) -> bool:
        """False if another process has the lock. A file system without locks is written without one."""
        try:
            fcntl.lockf(self._descriptor, command)
        except OSError as error:
            return error.errno not in (errno.EAGAIN, errno.EACCES)
        return True

    def _write_whole(self, line: bytes) -> None:
        """Writes all of the line, or takes back the part that fitted and raises an OSError."""
        line = b"\n" + line if self._torn else line
        written = os.write(self._descriptor, line)
        if written == len(line):
            self._torn = False
            return
        try:
            start = os.lseek(self._descriptor, 0, os.SEEK_CUR) - written
            os.ftruncate(self._descriptor, start)
            os.lseek(self._descriptor, start, os.SEEK_SET)  # Standard output may not be in append mode.
        except OSError:
            self._torn = True  # It is a socket, or a file that may only grow.
        raise OSError(errno.ENOSPC, "There was room for only part of a line")

    def _complain(self, verb: str, error: OSError, sequel: str) -> None:
        _log.error("%s", mask(f"Cannot {verb} the decision log {self._name}: {error.strerror}. {sequel}"))
