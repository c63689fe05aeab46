"""A tree with some of a Change's operations done."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain, filterfalse

from ..model.change import Operation
from ..model.errors import RequestError
from ..model.tree import File
from .arguments import shape_mistake, written_bytes
from .find import first_two
from .paths import path_mistake


class Fault(Enum):
    """Why an operation does not apply."""

    BAD_OPERATION = auto()
    BAD_PATH = auto()
    PATH_BLOCKED = auto()
    NOTHING_TO_DELETE = auto()
    PASSAGE_MISSING = auto()
    PASSAGE_REPEATED = auto()


@dataclass(slots=True)  # Frozen, it takes four times as long to make.
class Step:
    """An operation and how it goes: its `fault` and the `reason` for it, or where its passage is."""

    operation: Operation
    fault: Fault | None = None
    reason: str = ""
    offset: int = 0
    data: bytes = field(default=b"", repr=False)

    def after(self, before: bytes) -> bytes:
        """What a step that applies makes of its file's bytes. A delete leaves none."""
        if self.operation.op != "edit":
            return self.data
        end = self.offset + len((self.operation.passage or "").encode())
        view = memoryview(before)
        return b"".join((view[: self.offset], (self.operation.replacement or "").encode(), view[end:]))


class Draft(Mapping[str, File]):
    """The files at one point of a Change. The base is never altered."""

    def __init__(self, base: Mapping[str, File]) -> None:
        self._base = base
        self.touched: dict[str, File | None] = {}
        self._sorted: list[str] | None = None

    def __getitem__(self, path: str) -> File:
        file = self.touched[path] if path in self.touched else self._base[path]
        if file is None:
            raise KeyError(path)
        return file

    def __contains__(self, path: object) -> bool:
        return self.touched[path] is not None if path in self.touched else path in self._base

    def __iter__(self) -> Iterator[str]:
        untouched = filterfalse(self.touched.__contains__, self._base)
        return chain(untouched, (path for path, file in self.touched.items() if file is not None))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def applies(self, operation: Operation) -> bool:
        """Whether the operation is sure to apply here: an edit of a file without a body is not."""
        if operation.op == "edit" and self.get(operation.path, File()).data is None:
            return False
        return self.plan(operation).fault is None

    def plan(self, operation: Operation) -> Step:
        """Works out how the operation would go, without changing anything."""
        if reason := shape_mistake(operation):
            return Step(operation, Fault.BAD_OPERATION, reason)
        if reason := path_mistake(operation.path):
            return Step(operation, Fault.BAD_PATH, reason)
        if operation.op == "write":
            return self._plan_write(operation)
        if operation.op == "edit":
            return self._plan_edit(operation)
        return Step(operation, None if operation.path in self else Fault.NOTHING_TO_DELETE)

    def take(self, step: Step) -> None:
        """Does a step that was planned on the files as they are now. A failed one changes nothing."""
        if step.fault:
            return
        operation = step.operation
        old = self[operation.path] if operation.path in self else None  # noqa: SIM401 - `get` raises inside
        if operation.op == "delete":
            new = None
        elif old and operation.op == "edit":
            new = File(step.after(old.data or b""), old.executable)
        elif operation.executable is None:
            new = File(step.data, executable=old is not None and old.executable and not old.symlink)
        else:
            new = File(step.data, operation.executable)
        self.touched[operation.path] = new
        if self._sorted is not None and old is None:
            insort(self._sorted, f"{operation.path}/")
        elif self._sorted is not None and new is None:
            del self._sorted[bisect_left(self._sorted, f"{operation.path}/")]

    def in_the_way(self, path: str) -> str | None:
        """A file that lies below `path`, or one that `path` would lie below."""
        key, keys = f"{path}/", self._keys()
        index = bisect_left(keys, key)
        for neighbour in keys[max(index - 1, 0) : index + 1]:
            if neighbour != key and (neighbour.startswith(key) or key.startswith(neighbour)):
                return neighbour[:-1]
        return None

    def below(self, folder: str, most: int) -> list[str]:
        """The first files that lie anywhere below a folder."""
        key, keys = f"{folder}/", self._keys()
        index = bisect_left(keys, key)
        return [each[:-1] for each in keys[index : index + most] if each.startswith(key)]

    def _keys(self) -> list[str]:
        """With a slash after each path, sorting puts a file right beside those above and below it."""
        if self._sorted is None:
            self._sorted = sorted([f"{other}/" for other in self])
        return self._sorted

    def _plan_write(self, write: Operation) -> Step:
        try:
            data = written_bytes(write)
        except ValueError as mistake:
            return Step(write, Fault.BAD_OPERATION, str(mistake))
        if write.path not in self and (other := self.in_the_way(write.path)):
            is_folder = len(other) > len(write.path)
            reason = f"it is a folder, holding {other}" if is_folder else f"{other} is not a folder"
            return Step(write, Fault.PATH_BLOCKED, reason)
        return Step(write, data=data)

    def _plan_edit(self, edit: Operation) -> Step:
        if edit.path not in self:
            return Step(edit, Fault.PASSAGE_MISSING)
        file = self[edit.path]
        if file.symlink:
            return Step(edit, Fault.BAD_OPERATION, "a symbolic link cannot be edited, only written over")
        if file.data is None:
            raise RequestError(
                f"base_tree lists a file that an edit reads without its body: {edit.path}.",
                "Send its `data` or `content`.",
            )
        if not (offsets := first_two(file.data, (edit.passage or "").encode())):
            return Step(edit, Fault.PASSAGE_MISSING)
        return Step(edit, Fault.PASSAGE_REPEATED if offsets[1:] else None, offset=offsets[0])
