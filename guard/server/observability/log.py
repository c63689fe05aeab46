"""The decision log. A line is one write(), short enough to be atomic, so writers need no lock."""

import errno
import logging
import os
import select
import stat
import time
from typing import Any

from ...keys.mask import mask
from ...model.errors import InputError
from .decision import as_line

MAX_FILE_LINE = 64 * 1024
# How long a call waits for a reader that has fallen behind. Once a line is lost, calls do not wait.
PATIENCE_SECONDS = 0.5
COMPLAINT_SECONDS = 60

_STANDARD_OUTPUT = "-"
_log = logging.getLogger("guard.server")


class DecisionLog:
    """Appends a line for each verdict. The first process makes it, and each worker calls `reopen`."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._failing = self._torn = False
        self._quiet_until = 0.0
        try:
            self._descriptor = os.dup(1) if name == _STANDARD_OUTPUT else self._open()
        except OSError as error:
            raise InputError(
                mask(f"Cannot open the decision log {name}: {error.strerror}."),
                "Give --decision-log a file in a folder that can be written, or - for standard output.",
            ) from None
        is_file = stat.S_ISREG(os.fstat(self._descriptor).st_mode)
        # One byte less, for the newline that follows a torn line.
        self._limit = (MAX_FILE_LINE if is_file else select.PIPE_BUF) - 1
        self._was_blocking = os.get_blocking(self._descriptor)
        if not is_file and not os.isatty(self._descriptor):
            os.set_blocking(self._descriptor, False)
        if is_file and name != _STANDARD_OUTPUT:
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

    def _send(self, line: bytes) -> None:
        line = b"\n" + line if self._torn else line
        deadline = time.monotonic() + (0 if self._failing else PATIENCE_SECONDS)
        while True:
            try:
                self._torn = os.write(self._descriptor, line) < len(line)
                break
            except BlockingIOError:
                if (left := deadline - time.monotonic()) <= 0:
                    raise OSError(errno.EAGAIN, "Its reader is not keeping up") from None
                select.select([], [self._descriptor], [], left)
        if self._torn:
            raise OSError(errno.ENOSPC, "There was room for only part of a line")

    def _complain(self, verb: str, error: OSError, sequel: str) -> None:
        _log.error("%s", mask(f"Cannot {verb} the decision log {self._name}: {error.strerror}. {sequel}"))
