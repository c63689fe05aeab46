"""Applies operations to the files of a folder: to all of them, or to none."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from ..apply.draft import Draft
from ..apply.paths import path_mistake
from ..model.change import Operation
from ..model.errors import InputError
from ..model.tree import File
from ..text.lines import runs_between
from .difference import Difference
from .folder import read_file

_AGAIN = "Run it again. If that does not help, make the edits by hand."


class _Swap(NamedTuple):
    """A file's bytes on disk, and those that it is to have. None is no file."""

    path: str
    old: bytes | None
    new: bytes | None


def rewrite(tree: str, judged: Difference, operations: Sequence[Operation]) -> str:
    """Applies operations that were made for the files as `judged` leaves them.

    If one deletes or writes over a file that git has no copy of, this gives the folder that keeps one.
    """
    folder = Path(tree).resolve()
    try:
        swaps = list(_planned(folder, judged, operations))
        lost = {each.path for each in operations if each.op != "edit" and judged.changed.get(each.path)}
        kept = mkdtemp(prefix="guard-fix-") if lost else ""
        for swap in swaps:
            if swap.path in lost:
                _set_aside(folder / swap.path, {Path(kept, swap.path): swap.old})
        # Beside the files, since a rename does not cross file systems.
        spare = Path(mkdtemp(prefix=".guard-fix-", dir=folder))
        _swap_all(folder, swaps, spare)
    except OSError as error:
        message = f"Nothing was mended: {error.filename2 or error.filename or tree}: {error.strerror}."
        raise InputError(message, "Check its permissions, and the room on the disk.") from None
    shutil.rmtree(spare, ignore_errors=True)
    return kept


def _planned(folder: Path, judged: Difference, operations: Sequence[Operation]) -> Iterator[_Swap]:
    before: dict[str, File] = {}
    for path in {each.path for each in operations}:
        if file := judged.changed[path] if path in judged.changed else judged.base.get(path):
            before[path] = file
    draft = Draft(before)
    for operation in operations:
        if (step := draft.plan(operation)).fault:
            raise _changed_meanwhile(operation.path)
        draft.take(step)
    for path, after in draft.touched.items():
        on_disk = _read(folder, path)
        old, new = before[path].data if path in before else None, after.data if after else None
        if on_disk != old:
            # git may have turned CRLF into LF on the way to the judgement.
            if on_disk is None or on_disk.replace(b"\r\n", b"\n") != old:
                raise _changed_meanwhile(path)
            new = new and _with_line_ends_of(on_disk, new)
        if new != on_disk:
            yield _Swap(path, on_disk, new)


def _read(folder: Path, path: str) -> bytes | None:
    file = folder / path
    if path_mistake(path) or os.path.realpath(file) != str(file):
        message = f"Nothing was mended: {path} is a symbolic link, or lies behind one."
        raise InputError(message, "Make the edits by hand.")
    return read_file(str(file)).data if file.exists() else None


def _changed_meanwhile(path: str) -> InputError:
    return InputError(f"Nothing was mended: {path} is not on disk as it was judged.", _AGAIN)


def _with_line_ends_of(on_disk: bytes, new: bytes) -> bytes:
    """Gives each line that stays the end that it has on disk, and each new one CRLF."""
    olds, news = BytesIO(on_disk).readlines(), BytesIO(new).readlines()
    lines = []
    for run in runs_between([line.replace(b"\r\n", b"\n") for line in olds], news):
        if run.is_same:
            lines += olds[run.old]
        else:
            lines += [line.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for line in news[run.new]]
    return b"".join(lines)


def _swap_all(folder: Path, swaps: Sequence[_Swap], spare: Path) -> None:
    """Writes both versions of every file aside first, so that a swap and its undoing are each one rename."""
    done: list[_Swap] = []
    try:
        (spare / ".gitignore").write_text("*\n")
        for swap in swaps:
            _set_aside(
                folder / swap.path, {spare / "old" / swap.path: swap.old, spare / "new" / swap.path: swap.new}
            )
        for swap in swaps:
            if _read(folder, swap.path) != swap.old:
                raise _changed_meanwhile(swap.path)
            _put(spare / "new" / swap.path, folder / swap.path)
            done.append(swap)
    except BaseException:
        try:
            for swap in reversed(done):
                _put(spare / "old" / swap.path, folder / swap.path)
        except OSError as error:
            message = f"Only some files were mended, and they cannot be put back: {error.strerror}."
            raise InputError(message, f"Copy them from {spare / 'old'}.") from None
        shutil.rmtree(spare, ignore_errors=True)
        raise


def _set_aside(file: Path, copies: Mapping[Path, bytes | None]) -> None:
    """Writes each copy with the file's mode and, if this user may give it, its owner."""
    for copy, data in copies.items():
        if data is None:
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(data)
        if file.exists():
            with suppress(OSError, AttributeError):  # Windows has no chown.
                os.chown(copy, file.stat().st_uid, file.stat().st_gid)
            shutil.copymode(file, copy)


def _put(copy: Path, file: Path) -> None:
    """Puts a copy in the file's place. Where there is no copy, the file goes."""
    if copy.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        copy.replace(file)
    else:
        file.unlink()
