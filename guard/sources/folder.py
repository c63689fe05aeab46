"""An App's folder, as a base tree."""

import os
import stat
from collections.abc import Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ..model.errors import InputError, unreadable
from ..model.tree import File
from ..model.verdict import Skipped
from ..text.ignore import INHERITED, KINDS, Ignores
from .difference import SEARCH
from .layout import top_of
from .progress import progress

# The rule whose promise, that every file was searched, an unopened file breaks.
_NAMED = 50
NO_FILES = Skipped(SEARCH, "The folder has no file that a deploy would upload: it is empty, or all ignored.")
# In case a file becomes a link or a pipe between being listed and being opened.
_CAREFULLY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class Folder(NamedTuple):
    """Files by their path from the App's root, and what was not opened."""

    files: dict[str, File]
    skipped: list[Skipped]


def read_folder(root: str) -> Folder:
    """The files that a deploy would upload. A link is listed as git would list it, and never followed."""
    files: dict[str, File] = {}
    unopened: list[str] = []
    try:
        if not root or not Path(root).is_dir():
            raise InputError(f"There is no folder `{root}`.", "Name the App's folder with --tree DIR.")
        found = sorted(progress(_walk(root), "Listing files"), key=itemgetter(0))
        for path, entry in progress(found, "Reading files"):
            if entry.is_symlink():
                files[path] = File(os.fsencode(Path(entry).readlink()), symlink=True)
                unopened.append(f"{path} is a link, and was not followed.")
            elif entry.is_file(follow_symlinks=False):
                files[path] = read_file(entry.path)
            else:
                unopened.append(f"{path} is a pipe, socket or device, and was not opened.")
        surprises = list(_surprises(Path(root), files))
    except OSError as error:
        raise unreadable(error.filename or root, error) from None
    if (more := len(unopened) - _NAMED) > 0:
        unopened[_NAMED:] = [f"Nor were {more} more links, pipes, sockets or devices opened."]
    return Folder(files, [*(Skipped(SEARCH, reason) for reason in unopened), *surprises])


def _walk(root: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All that is not a folder. A folder that is left out is not entered."""
    pending = [("", root, _ignores_above(Path(root).resolve()))]
    while pending:
        prefix, folder, ignores = pending.pop()
        with os.scandir(folder) as listing:
            entries = list(listing)
        ignores = _with_files(ignores, (Path(entry) for entry in entries if entry.name in KINDS))
        for entry in entries:
            path = prefix + listed_name(entry.name)
            is_folder = entry.is_dir(follow_symlinks=False)
            if entry.name == ".git" or path == ".basemodo" or ignores.exclude(entry.name, is_folder):
                continue
            if is_folder:
                pending.append((f"{path}/", entry.path, ignores.inside(entry.name)))
            else:
                yield path, entry


def listed_name(name: str) -> str:
    """A name on the disk as a request's path, which is text.

    Other bytes become escapes, which no valid operation can name. So does a backslash that looks like one,
    or two files could share a path.
    """
    return os.fsencode(name).replace(b"\\x", b"\\x5cx").decode(errors="backslashreplace")


def _ignores_above(app: Path) -> Ignores:
    """Those from the root of the App's repository, if it has one. They never leave out its folder itself."""
    folder = top_of(app) or app
    ignores = Ignores()
    for name in app.relative_to(folder).parts:
        ignores = _with_files(ignores, (folder / kind for kind in INHERITED)).inside(name)
        folder /= name
    return ignores


def _with_files(ignores: Ignores, paths: Iterable[Path]) -> Ignores:
    for path in paths:
        if not path.is_symlink() and path.is_file():  # Nor does git follow a link to an ignore file.
            ignores = ignores.with_file(path, read_file(str(path)).data or b"")
    return ignores


def _surprises(root: Path, files: dict[str, File]) -> Iterator[Skipped]:
    """What ignore files took away that a reader would take to have been judged."""
    from ..manifest.read import MANIFEST  # Brings pydantic, which `--help` should not wait for.

    if not files:
        yield NO_FILES
    if MANIFEST not in files and (root / MANIFEST).is_file():
        yield Skipped("manifest", f"An ignore file leaves out {MANIFEST}, so a deploy would go without it.")


def read_file(path: str) -> File:
    """Reads an ordinary file, and follows no link."""
    with open(path, "rb", buffering=0, opener=lambda name, flags: os.open(name, flags | _CAREFULLY)) as file:
        return File(file.readall(), executable=bool(os.fstat(file.fileno()).st_mode & stat.S_IXUSR))
