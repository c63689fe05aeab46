"""Asks git about the files on disk. It changes neither the index nor the repository."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from ..model.errors import unreadable
from ..model.tree import File
from .folder import read_file
from .objects import (
    ABSENT,
    EXECUTABLE,
    RAW,
    SUBMODULE,
    SYMLINK,
    Entry,
    list_records,
    path_inside,
    require_index,
)
from .repository import Repository

# The id of an entry whose content is on the disk alone.
ON_DISK = ""
_FILE = "100644"


def list_disk_changes(repository: Repository, base: str, root: str) -> dict[str, Entry | None]:
    """What the disk has at each path where it may differ from `base`, less what git ignores.

    git goes by the files' times here, so some of them will turn out to be the same.
    """
    require_index(repository)
    records = list_records(repository, root, "", "diff-index", *RAW, "--ignore-submodules=dirty", base)
    changes: dict[str, Entry | None] = {}
    for about, path in zip(records[::2], records[1::2], strict=True):
        _, mode, _, blob, _ = about.split()
        changes[path] = None if mode == ABSENT else Entry(mode, blob if blob.strip("0") else ON_DISK)
    for path in list_records(repository, root, "", "ls-files", "-z", "--others", "--exclude-standard"):
        changes[path.rstrip("/")] = Entry(_mode_of(repository.top / path), ON_DISK)
    return {inside: entry for path, entry in changes.items() if (inside := path_inside(root, path))}


def read_disk(repository: Repository, root: str, entries: Mapping[str, Entry]) -> dict[str, File]:
    """Reads files with the line ends that git would commit."""
    folder = repository.top / root
    try:
        files = {path: read_file(str(folder / path)).data or b"" for path in entries}
    except OSError as error:
        raise unreadable(os.fsdecode(error.filename or folder), error) from None
    with_crlf = [path for path, data in files.items() if b"\r\n" in data and b"\0" not in data]
    for path in _converted(repository, root, with_crlf):
        files[path] = files[path].replace(b"\r\n", b"\n")
    return {path: File(data, executable=entries[path].mode == EXECUTABLE) for path, data in files.items()}


def has_uncommitted(repository: Repository, root: str, staged_too: bool) -> bool:
    """Whether the disk differs from the index, or with `staged_too` from HEAD."""
    words = (
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=normal",
        "--ignore-submodules=all",
    )
    listed = repository.ask(*words, "--", *filter(None, [root])) or ""
    entries = (each for each in listed.split("\0") if each and path_inside(root, each[3:]) is not None)
    return any(staged_too or each[1] != " " for each in entries)


def list_tracked(repository: Repository, root: str) -> dict[str, Entry]:
    """The index's files. One that a sparse checkout leaves out keeps its id; the rest are ON_DISK."""
    entries = {}
    for record in list_records(repository, root, "", "ls-files", "-z", "--stage", "-t"):
        about, _, path = record.partition("\t")
        tag, mode, blob, _ = about.split()
        if inside := path_inside(root, path):
            entries[inside] = Entry(mode, blob if tag == "S" else ON_DISK)
    return {path: entry for path, entry in entries.items() if entry.is_file}


def _mode_of(path: Path) -> str:
    if path.is_symlink():
        return SYMLINK
    # git lists a folder only if it is a repository of its own.
    return SUBMODULE if path.is_dir() else EXECUTABLE if os.access(path, os.X_OK) else _FILE


def _converted(repository: Repository, root: str, paths: Collection[str]) -> list[str]:
    """Those of these text files whose CRLF git turns into LF: by `core.autocrlf`, or by their attributes."""
    if not paths:
        return []
    automatic = repository.ask("config", "--type=bool-or-str", "core.autocrlf") in ("true", "input")
    asked = b"".join(os.fsencode(Path(root, path)) + b"\0" for path in paths)
    values = repository.run("check-attr", "-z", "--stdin", "text", "eol", stdin=asked).split(b"\0")[2::3]
    return [
        path
        for path, text, eol in zip(paths, values[::2], values[1::2], strict=True)
        if text != b"unset" and (automatic or text != b"unspecified" or eol != b"unspecified")
    ]
