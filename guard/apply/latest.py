"""Tries a stale Change on the App's latest code."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..model.change import Operation
from ..model.request import LatestChanges
from ..model.tree import File
from .draft import Draft

# A shorter line may have been added elsewhere by chance.
_TELLING_LENGTH = 8
_LINES_COMPARED = 3


class Rebase(NamedTuple):
    """Whether the same operations would do on the latest code, and the changed files where they would not."""

    still_applies: bool
    clashes: list[str]


def rebase(
    operations: Sequence[Operation],
    base: Mapping[str, File],
    latest: LatestChanges,
    raise_if_cancelled: Callable[[], object],
) -> Rebase:
    """Whatever cannot be told, such as an edit of a changed file that came without its body, is a clash."""
    moved: dict[str, File | None] = {**dict.fromkeys(latest.deleted), **latest.files}
    code = Draft(base)
    code.touched.update(moved)
    draft, clashes, has_failed = Draft(code), set(), False
    for operation in operations:
        raise_if_cancelled()
        path = operation.path
        if path in moved and not _may_edit(operation, base.get(path), moved[path]):
            clashes.add(path)
        elif (step := draft.plan(operation)).fault:
            has_failed = True
            clashes.update({path, draft.in_the_way(path) or path} & moved.keys())
        else:
            draft.take(step)
    return Rebase(not clashes and not has_failed, sorted(clashes))


def _may_edit(operation: Operation, before: File | None, now: File | None) -> bool:
    """Whether it is an edit of a file that is still there, and has not landed in it already."""
    if operation.op != "edit" or now is None or now.data is None:
        return False
    old, new = (text or "" for text in (operation.passage, operation.replacement))
    if old not in new:
        return True
    # An edit that only adds keeps its passage, and so would apply a second time.
    lines = sorted((line.strip() for line in new.replace(old, "\n", 1).splitlines()), key=len, reverse=True)
    signs = [[new], [line for line in lines[:_LINES_COMPARED] if len(line) >= _TELLING_LENGTH]]
    was = (before and before.data) or b""
    return not any(
        texts
        and all(now.data.count(sign := text.encode(errors="replace")) > was.count(sign) for text in texts)
        for texts in signs
    )
