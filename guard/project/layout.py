"""Looks up an App's files and folders for the resolvers."""

from collections.abc import Callable, Iterator, Mapping
from posixpath import normpath, relpath
from typing import Any, Protocol, TypeVar

from ..model.lazy import lazy
from ..model.tree import File
from ..syntax.read import analyse
from ..syntax.work import note_settings
from ..text.json_text import plain_json
from .roles import is_media
from .values import load_json

T = TypeVar("T")


class Files(Protocol):
    """What the readers of settings need of a tree. Both a `Project` and a `Layout` have it."""

    @property
    def files(self) -> Mapping[str, File]: ...

    def parsed(self, path: str, parser: Callable[[bytes], T]) -> T | None: ...


class Layout:
    """An index of one tree's files and folders.

    `given` gathers the bodies that were asked for, and `lacking` the files whose bodies were not sent.
    """

    def __init__(self, files: Mapping[str, File]) -> None:
        self.files = files
        self.given: set[bytes] = set()
        self.lacking: set[str] = set()
        self._settings: dict[str, dict[str, Any] | None] = {}

    @lazy
    def paths(self) -> Mapping[str, str]:
        """Maps each path, as it is looked up, to the path as the App spells it."""
        return {path: path for path in self.files}

    @lazy
    def folders(self) -> Mapping[str, list[str]]:
        """The names of the files in each folder."""
        folders: dict[str, list[str]] = {"": []}
        for path in self.paths:
            folder, _, name = path.rpartition("/")
            for above in () if folder in folders else upwards(folder):
                if above in folders:
                    break
                folders[above] = []
            folders[folder].append(name)
        return folders

    def find(self, path: str) -> str | None:
        """The path as the App spells it. None if there is no such file."""
        return self.paths.get(path)

    def names(self, folder: str) -> list[str] | None:
        """The names of the files directly in a folder. None if there is no such folder."""
        return self.folders.get(folder)

    def nearest(self, folder: str, *names: str) -> str | None:
        """The closest file with one of these names, in the folder or above it."""
        found = (self.find(join(above, name)) for above in upwards(folder) for name in names)
        return next(filter(None, found), None)

    def data(self, path: str) -> bytes | None:
        """The file's body. None if it is a link, came without one, or is media and so holds no settings."""
        if is_media(path):
            return None
        note_settings(path)
        file = self.files[path]
        if file.data is None:
            self.lacking.add(path)
        else:
            self.given.add(file.data)
        return None if file.symlink else file.data

    def parsed(self, path: str, parser: Callable[[bytes], T]) -> T | None:
        """What `parser` makes of the file's `data`, or None. It is kept by content, so never change it."""
        found = self.find(path)
        data = self.data(found) if found else None
        return None if data is None else analyse(parser, data)

    def settings(self, path: str) -> dict[str, Any] | None:
        """The object in a JSON file, which may have comments. None if it cannot be read."""
        if path not in self._settings:
            data = self.data(path)
            self._settings[path] = None if data is None else analyse(_parse, data)
        return self._settings[path]


class AnyCaseLayout(Layout):
    """Ignores letter case, as macOS and Windows do, where the App may have been written."""

    @lazy
    def paths(self) -> Mapping[str, str]:
        return {path.lower(): path for path in sorted(self.files)}

    def find(self, path: str) -> str | None:
        return super().find(path.lower())

    def names(self, folder: str) -> list[str] | None:
        return super().names(folder.lower())


def join(folder: str, path: str) -> str:
    """Joins and normalises a path. The App's root is "", and what lies outside it starts with `..`."""
    joined = normpath(f"{folder or '.'}/{path}")
    return "" if joined == "." else joined


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def upwards(folder: str) -> Iterator[str]:
    """Yields the folder, and then each one above it up to the root."""
    while folder:
        yield folder
        folder = parent(folder)
    yield ""


def _parse(data: bytes) -> dict[str, Any] | None:
    return load_json(plain_json(data).strip() or b"{}")


def relative_to(importer: str, path: str) -> str:
    """A path as a file names it from its own folder. It starts with `./` unless it is or leaves that."""
    relative = relpath(f"/{path}", f"/{parent(importer)}")
    return relative if relative.partition("/")[0] in (".", "..") else f"./{relative}"
