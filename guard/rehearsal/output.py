"""Keeps a bounded part of what a process writes."""

import os
import select
import threading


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
            is_readable(pipe, None)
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


def is_readable(descriptor: int, seconds: float | None) -> bool:
    waiting = select.poll()
    waiting.register(descriptor, select.POLLIN)
    return bool(waiting.poll(None if seconds is None else 1000 * seconds))
