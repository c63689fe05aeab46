"""Measures what a whole cell uses, from outside it, and says when that passes a cap.

The kernel's own limits do not serve: they count for one process at a time, and miss shared memory or break
WebAssembly. Control groups would, but few users may make one.
"""

import os
import re
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .sandbox import CapError, Caps
from .supervisor import Running, processes_below

# An empty file takes room too.
_SMALLEST_FILE_BYTES = 1024
_SECONDS_BETWEEN_WALKS = 5
_SHARES = re.compile(rb"^(?:Pss|SwapPss): +(\d+) kB", re.MULTILINE)


class Meter:
    """Holds the processes below `root`, and the folders that they can write to, against the caps."""

    def __init__(self, caps: Caps, root: int, folders: Sequence[Path]) -> None:
        self._caps, self._root, self._folders = caps, root, folders
        self._disk_bytes = 0
        self._walked_at, self._free_then = time.monotonic(), self._free_bytes()

    def check_processes(self) -> None:
        processes = processes_below(self._root)
        if sum(process.threads for process in processes) > self._caps.processes:
            raise CapError(f"it ran more than {self._caps.processes} processes and threads")
        cap = self._caps.memory_bytes
        unnamed = sum(dict(_unnamed_files(processes)).values())
        # Resident sizes are quick to read, but count a shared page once for each process.
        if unnamed + sum(process.resident_bytes for process in processes) <= cap:
            return
        if unnamed + sum(map(_own_share, processes)) > cap:
            raise CapError(f"it used more than {cap // 2**20} MB of memory")

    def check_disk(self) -> None:
        """Walks the folders, which is slow, when that is due or the disk has filled enough to matter."""
        free = self._free_bytes()
        may_be_over = self._disk_bytes + self._free_then - free > self._caps.disk_bytes
        if not may_be_over and time.monotonic() < self._walked_at + _SECONDS_BETWEEN_WALKS:
            return
        self._disk_bytes = sum(dict(_files(self._folders)).values())
        self._walked_at, self._free_then = time.monotonic(), free
        if self._disk_bytes > self._caps.disk_bytes:
            raise CapError(f"it used more than {self._caps.disk_bytes // 2**20} MB of disk")

    def _free_bytes(self) -> int:
        disks = {folder.stat().st_dev: folder for folder in self._folders if folder.exists()}
        return sum(shutil.disk_usage(folder).free for folder in disks.values())


def _own_share(process: Running) -> int:
    """A process's memory, with each shared page divided among those that share it."""
    try:
        return 1024 * sum(map(int, _SHARES.findall(Path(f"/proc/{process.pid}/smaps_rollup").read_bytes())))
    except PermissionError:
        return process.resident_bytes
    except OSError:
        return 0


def _size(status: os.stat_result) -> tuple[tuple[int, int], int]:
    """A file's identity, so that it counts once under many names, and the room that it takes."""
    return (status.st_dev, status.st_ino), max(512 * status.st_blocks, _SMALLEST_FILE_BYTES)


def _unnamed_files(processes: Sequence[Running]) -> Iterator[tuple[tuple[int, int], int]]:
    """The open files that are in no folder, as those of memfd_create(2). They count as memory."""
    for process in processes:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as entries:
            for entry in entries:
                with suppress(OSError):
                    status = entry.stat()
                    if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                        yield _size(status)


def _files(folders: Sequence[Path]) -> Iterator[tuple[tuple[int, int], int]]:
    waiting = [str(folder) for folder in folders]
    while waiting:
        try:
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        yield _size(entry.stat(follow_symlinks=False))
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(entry.path)
        except OSError as error:
            raise CapError(f"it made a folder whose size cannot be measured ({error.strerror})") from None
