"""Keeps the readings of one App in a file, so that the next command need not make them again.

A pack is a checksum and then a line for each reading: its name, its work and its result. It is replaced
whole, so two runs never mix their writes. Whatever is wrong with a pack, the files are just read anew.
"""

import hashlib
import os
import sys
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache, reduce
from pathlib import Path
from typing import Any, NamedTuple

from ..keys.env import kind_kept_in
from ..keys.search import KeySearch, OwnKeys
from ..model.cache_folder import trusted_cache_folder
from ..model.lazy import lazy
from ..model.tree import File
from ..model.version import VERSION
from .plain_text import from_line, name_of, to_line
from .work import Work

MAX_PACK_BYTES = 64 * 2**20
MAX_FOLDER_BYTES = 256 * 2**20
# The room for readings that a run did not use, beside a multiple of those that it did.
_SPARE_BYTES, _SPARE_TIMES = 4 * 2**20, 3
# Roughly how much more memory a result takes than its line.
_BYTES_IN_MEMORY = 4
# The units of work that saving takes for each line. It is cheaper to make a few readings again.
_WORK_OF_A_LINE = 10
_NAME_LENGTH = 56
_LIBRARIES = ("tree_sitter", "ruff", "pyyaml", "toml", "packaging", "node_semver", "google_re2")
_NOT_PLAIN = (TypeError, ValueError, KeyError, RecursionError)
_OPEN: ContextVar["Pack | None"] = ContextVar("pack", default=None)

# A reader, the digest of a body, and the reader's settings.
Question = tuple[Callable[..., Any], bytes, tuple[Hashable, ...]]


class Kept(NamedTuple):
    """A reader's result, with the memory that it takes and the work that it cost."""

    result: Any
    weight: int
    work: int


class Pack:
    """The readings of the App in a folder. The cache is not used if it lies in that, or in those `around`."""

    def __init__(self, app: Path, around: Sequence[Path], own_keys: OwnKeys) -> None:
        self._app, self._around, self._own_keys = app, around, own_keys
        self._used: dict[bytes, bytes] = {}
        self._new: list[tuple[Question, bytes, Kept]] = []
        self._new_rows: dict[Question, Sequence[tuple[bytes, Any]]] = {}
        # The work that the next command would be spared.
        self._gain = 0
        # Each call's trees of files, by the identity of their list.
        self._trees: dict[int, list[Mapping[str, File]]] = {}

    def find(self, question: Question) -> Kept | None:
        try:
            if (line := self._lines.get(name := _name(question))) is None:
                return None
            _, work, text = line.split(b" ", 2)
            kept = Kept(from_line(text), _BYTES_IN_MEMORY * len(text), int(work))
        except _NOT_PLAIN:
            return None
        self._used[name] = line
        return kept

    def add(self, question: Question, data: bytes, kept: Kept, work: Work) -> None:
        if self._file:
            self._trees[id(work.file_trees)] = work.file_trees
            self._new.append((question, data, kept))
            self._gain += kept.work

    def add_rows(self, question: Question, rows: Sequence[tuple[bytes, Any]], gain: int, work: Work) -> None:
        """Adds pairs of a body and a result about it, which are found again as one list of the results.

        That list has None for each body that holds a key.
        """
        if self._file:
            self._trees[id(work.file_trees)] = work.file_trees
            self._new_rows[question] = rows
            self._gain += gain

    def save(self) -> None:
        """Writes the pack if that is worth the time. The readings that were longest unused give way."""
        if not (self._new or self._new_rows) or self._gain < _WORK_OF_A_LINE * len(self._lines):
            return
        if not (new := {line[:_NAME_LENGTH]: line for line in self._new_lines()}) or not self._file:
            return
        used = self._used | new
        room = min(MAX_PACK_BYTES, _SPARE_BYTES + (1 + _SPARE_TIMES) * sum(map(len, used.values())))
        lines = []
        for line in (used | self._lines | used).values():
            if (room := room - len(line)) < 0:
                break
            lines.append(line)
        with suppress(OSError):
            _replace(self._file, b"".join([self._checksum(lines), *lines]))
            _evict(self._file.parent)

    def _new_lines(self) -> Iterator[bytes]:
        """A result may quote its file, or join its strings, so neither of the two may hold a key."""
        trees = [tree for trees in self._trees.values() for tree in trees]
        # In a file that is made for secrets, a key need have no known shape.
        secret = {tree[path].data for tree in trees for path in tree if kind_kept_in(path)}
        is_clean = cache(lambda data: data not in secret and self._is_clean(data))
        new = [(question, kept.work, kept.result) for question, data, kept in self._new if is_clean(data)]
        for question, rows in self._new_rows.items():
            new.append((question, 0, [row if is_clean(data) else None for data, row in rows]))
        for question, work, result in new:
            with suppress(*_NOT_PLAIN):
                if self._is_clean(text := to_line(result)):
                    yield b"%b %d %b\n" % (_name(question), work, text)

    def _is_clean(self, data: bytes) -> bool:
        keys, is_complete = KeySearch(own=self._own_keys).scan(data)
        return is_complete and all(key.certainty == "placeholder" for key in keys)

    @lazy
    def _file(self) -> Path | None:
        folder = trusted_cache_folder("readings", [self._app, *self._around])
        return folder and folder / hashlib.sha256(os.fsencode(self._app)).hexdigest()[:32]

    @lazy
    def _lines(self) -> dict[bytes, bytes]:
        with suppress(OSError):
            if self._file and self._file.is_file() and not self._file.is_symlink():
                with self._file.open("rb", buffering=2**20) as stream:
                    checksum, lines = stream.readline(), stream.readlines()
                if checksum == self._checksum(lines):
                    with suppress(OSError):
                        self._file.touch()
                    return {line[:_NAME_LENGTH]: line for line in lines}
        return {}

    def _checksum(self, lines: Iterable[bytes]) -> bytes:
        """It fails for a damaged pack, and for one made by other code or searched for other kinds of key."""
        triggers, detectors = self._own_keys
        kinds = [*(each.own_kinds for each in triggers), *(each.kind.name for each in detectors)]
        maker = hashlib.sha256(ascii((_code_version(), kinds)).encode()).hexdigest()
        return b"%b %d\n" % (maker.encode(), reduce(lambda crc, line: zlib.crc32(line, crc), lines, 0))


open_pack = _OPEN.get


@contextmanager
def kept_on_disk(pack: Pack) -> Iterator[None]:
    """Makes the block's readings come from the pack, and go to it afterwards."""
    token = _OPEN.set(pack)
    try:
        yield
    finally:
        _OPEN.reset(token)
    pack.save()


def _name(question: Question) -> bytes:
    reader, digest, settings = question
    return (digest[:16] + _name_of_reader(reader, settings)).hex().encode()


@lru_cache(maxsize=1024)
def _name_of_reader(reader: Hashable, settings: tuple[Hashable, ...]) -> bytes:
    parts = [name_of(part) if callable(part) else part for part in (reader, *settings)]
    return hashlib.sha256(to_line(parts)).digest()[:12]


@cache
def _code_version() -> str:
    """Changes with the versions of the guard, Python and the parsers, and with any edit to the guard."""
    parts = [VERSION, sys.version]
    for folder, folders, names in os.walk(Path(__file__).parents[1]):
        folders[:] = set(folders) - {"__pycache__"}
        for name in names:
            status = Path(folder, name).stat()
            parts.append(f"{name} {status.st_size} {status.st_mtime_ns}")
    for folder in filter(None, sys.path):
        with suppress(OSError):
            installed = (each.name.lower() for each in os.scandir(folder))
            parts += (name for name in installed if name.startswith(_LIBRARIES) and name.endswith("-info"))
    return " ".join(sorted(set(parts)))


def _replace(file: Path, content: bytes) -> None:
    aside = file.with_suffix(f".{os.urandom(8).hex()}")
    try:
        aside.touch(0o600)
        aside.write_bytes(content)
        aside.replace(file)
    finally:
        aside.unlink(missing_ok=True)


def _evict(folder: Path) -> None:
    """Removes the packs that were longest unused, until the rest fit."""
    room = MAX_FOLDER_BYTES
    for file in sorted(folder.iterdir(), key=lambda each: -each.lstat().st_mtime_ns):
        if (room := room - file.lstat().st_size) < 0:
            file.unlink()
