"""Turns a difference into operations: those of a push, or those of the smallest Change."""

import base64
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..model.change import Operation
from ..model.errors import InputError
from ..model.tree import File
from .difference import Difference
from .edits import edits


def as_push(difference: Difference) -> list[Operation]:
    """Gives the difference as deletes and whole writes.

    Deletes come first, so that a file can take a folder's place and a folder a file's.
    """
    changed = sorted(difference.changed.items())
    deletes = [Operation("delete", path) for path, file in changed if file is None]
    return deletes + [_write(path, file, difference.base.get(path, File())) for path, file in changed if file]


def as_change(difference: Difference, limits: Mapping[str, int]) -> list[Operation]:
    """Gives the operations, with edits wherever they are smaller and fit `change_size`'s limits."""
    if difference.uncarried:
        raise InputError(
            f"{next(iter(difference.uncarried.values()))}, which no Change can do.",
            "Send it with `basemodo deploy` or `git push`. `guard check` without --as-change judges that.",
        )
    names = difference.true_names
    whole = [replace(each, path=names.get(each.path, each.path)) for each in as_push(difference)]
    edited = dict(_edited(difference.base, whole, limits))
    return [each for operation in whole for each in edited.get(operation.path, [operation])]


def _write(path: str, file: File, old: File) -> Operation:
    executable = None if file.executable == old.executable else file.executable
    if (text := _text(file)) is not None:
        return Operation("write", path, content=text, executable=executable)
    return Operation("write", path, base64=base64.b64encode(file.data or b"").decode(), executable=executable)


def _text(file: File) -> str | None:
    if file.data is None or file.symlink or b"\0" in file.data:
        return None
    try:
        return file.data.decode()
    except UnicodeDecodeError:
        return None


def _edited(
    base: Mapping[str, File], whole: list[Operation], limits: Mapping[str, int]
) -> Iterator[tuple[str, list[Operation]]]:
    """Gives the edits that can take the place of each write, by path.

    Each file gets an even share of what is left of the limits. The small go first, and leave what they do not
    use to the large.
    """
    # An edit keeps its file's mode, so a new mode takes a write.
    writes = [each for each in whole if each.content and each.executable is None and each.path in base]
    operations, searched = limits["max_operations"] - len(whole), limits["max_searched_bytes"]
    for done, write in enumerate(sorted(writes, key=lambda each: each.size)):
        old, left = base[write.path], len(writes) - done
        # One edit may take more than its share, since a write in its place could be far too large.
        share = min(searched, max(searched // left, len(old.data or b"") + write.size))
        found, cost = _edits_within(write, old, 1 + operations // left, share)
        if found:
            operations, searched = operations - len(found) + 1, searched - cost
            yield write.path, found


def _edits_within(write: Operation, old: File, most: int, searched: int) -> tuple[list[Operation], int]:
    """Gives edits for a write that keep within both limits, and the bytes that they search.

    Fewer edits bring more text, so it may take a few tries.
    """
    text, size = _text(old), len(old.data or b"")
    each_searches = size
    while text and (most := min(most, searched // each_searches)) > 0:
        found = edits(write, text, most)
        each_searches = size + sum(each.written_size for each in found)
        if len(found) * each_searches <= searched:
            return found, len(found) * each_searches
    return [], 0
