"""An App's files."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple


class File(NamedTuple):
    """A file of an App. `data` is None when it was listed without its body."""

    data: bytes | None = None
    executable: bool = False
    symlink: bool = False

    def __repr__(self) -> str:
        # A body may hold a key, and reprs end up in logs.
        body = "no body" if self.data is None else f"{len(self.data)} bytes"
        return f"File(<{body}>, executable={self.executable}, symlink={self.symlink})"


class Tree(Mapping[str, File]):
    """Files by their path from the App's root. A subclass may read them only when asked."""

    def __init__(self, files: Mapping[str, File]) -> None:
        self._files = files

    def __getitem__(self, path: str) -> File:
        return self._files[path]

    def __contains__(self, path: object) -> bool:
        return path in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)

    def bodies(self) -> Iterator[tuple[str, bytes]]:
        """Yields the path and bytes of each file that has a body, one at a time."""
        return ((path, file.data) for path, file in self.items() if file.data is not None)


def blob_id(data: bytes) -> str:
    """Gives the id that `git hash-object` prints for these bytes."""
    digest = hashlib.sha1(b"blob %d\0" % len(data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()
