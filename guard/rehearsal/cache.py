"""Folders that are kept between rehearsals, each under a key that says all that decided it."""

import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from ..model.errors import GuardError
from .files import remove

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Cache:
    """An entry is made aside and then renamed into place, so that no run ever sees half of one.

    Its name is its key's digest and the time of its making. It holds `content`, and a file `size` whose own
    time is that of the entry's last use.
    """

    root: Path
    limit_bytes: int = 10 * 2**30
    # An entry that was handed out so recently may still be read, and so is not evicted.
    busy_seconds: float = 15 * 60

    @classmethod
    def default(cls) -> "Cache":
        usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "basemodo-guard")
        return cls(Path(os.environ.get("GUARD_CACHE") or usual, "rehearsal").resolve())

    def folder(self, key: str, make: Callable[[Path], object], max_age: float | None = None) -> Path:
        """The folder kept under `key`, which nobody may write to. `max_age` is in seconds.

        If there is none, `make` fills an empty one, which then moves. Nothing is kept if `make` raises.
        """
        if found := self.find(key, max_age):
            return found
        with self.scratch() as aside:
            entry = aside / "entry"
            (entry / "content").mkdir(parents=True)
            make(entry / "content")
            (entry / "size").write_text(str(_size(entry)))
            kept = entry.rename(self._part("entries") / f"{_digest(key)}-{time.time_ns()}")
        self._evict()
        # If another run made it meanwhile, both use the first.
        return self.find(key, max_age) or kept / "content"

    def find(self, key: str, max_age: float | None = None) -> Path | None:
        """The folder kept under `key`, if there is one."""
        for entry in sorted(self._part("entries").glob(f"{_digest(key)}-*")):
            age = time.time() - int(entry.name.rpartition("-")[2]) / 1e9
            if max_age is None or age <= max_age:
                with suppress(FileNotFoundError):
                    os.utime(entry / "size", (time.time(),) * 2)
                    return entry / "content"
        return None

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder on the cache's own disk, which is removed afterwards."""
        folder = Path(tempfile.mkdtemp(dir=self._part("scratch")))
        try:
            yield folder
        finally:
            remove(folder)

    def _part(self, name: str) -> Path:
        """One of the cache's two folders, which only their owner can enter."""
        fix = "Set GUARD_CACHE to a folder of your own."
        try:
            self.root.mkdir(0o700, parents=True, exist_ok=True)
            if self.root.stat().st_uid != os.geteuid():
                raise GuardError(f"The cache {self.root} belongs to another user.", fix)
            self.root.chmod(0o700)
            (self.root / name).mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise GuardError(f"The cache {self.root} cannot be written: {error.strerror}.", fix) from None
        return self.root / name

    def _evict(self) -> None:
        """Removes the entries that were used longest ago until the rest fit, and what killed runs left."""
        now, total = time.time(), 0
        for used, size, entry in sorted(self._entries(), reverse=True):
            total += size
            if total > self.limit_bytes and now - used >= self.busy_seconds:
                self._discard(entry)
        for folder in self._part("scratch").iterdir():
            with suppress(FileNotFoundError):
                if now - folder.stat().st_mtime > DAY:
                    self._discard(folder)

    def _entries(self) -> Iterator[tuple[float, int, Path]]:
        for file in self._part("entries").glob("*/size"):
            with suppress(FileNotFoundError, ValueError):
                yield file.stat().st_mtime, int(file.read_text()), file.parent

    def _discard(self, folder: Path) -> None:
        with self.scratch() as aside, suppress(FileNotFoundError):
            folder.rename(aside / "discarded")


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()


def _size(folder: Path) -> int:
    """The bytes that a folder takes on the disk. No link is followed."""
    paths = (Path(parent, name) for parent, inner, files in os.walk(folder) for name in inner + files)
    return sum(path.lstat().st_blocks * 512 for path in paths)
