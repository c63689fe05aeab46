"""Shows the progress of long work in one line, on a terminal and nowhere else."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import suppress
from typing import TextIO, TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_ERASE = "\r\x1b[K"


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yields `items`, and counts them on standard error once they take a while.

    `label` must be our own text, never an App's. Loop over the result without keeping it in a variable, and
    the line is erased even if the loop raises.
    """
    if sys.stderr is None or not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        return iter(items)
    if total is None and isinstance(items, Sized):
        total = len(items)
    return _counted(items, label, total, sys.stderr)


def _counted(items: Iterable[Item], label: str, total: int | None, terminal: TextIO) -> Iterator[Item]:
    due, drawn = time.monotonic() + _QUIET_SECONDS, False
    try:
        for done, item in enumerate(items):
            if (now := time.monotonic()) >= due:
                due, drawn = now + _REDRAW_SECONDS, True
                _draw(terminal, f"{label}: {done:,}" + (f" of {total:,}" if total else ""))
            yield item
    finally:
        if drawn:
            _draw(terminal, "")


def _draw(terminal: TextIO, line: str) -> None:
    with suppress(OSError):  # A terminal that has gone is no reason to stop the work.
        # A line that wraps cannot be erased.
        width = os.get_terminal_size(terminal.fileno()).columns or 80
        terminal.write(_ERASE + line[: width - 1])
        terminal.flush()
