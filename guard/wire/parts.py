"""What requests and responses share: operations and files."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from operator import attrgetter
from typing import Any

from ..keys.mask import mask, shorten
from ..model.change import Operation
from ..model.errors import RequestError
from ..model.tree import File, Tree
from ..v1 import guard_pb2 as pb


def quoted(text: str) -> str:
    """Quotes a caller's text for an error. It masks before it cuts, since a cut key is not recognised."""
    return repr(shorten(mask(text), 200))


def operation_from_proto(message: pb.Operation) -> Operation:
    fields: dict[str, Any] = {"op": "", "path": ""}
    for field, value in message.ListFields():
        fields[field.name] = value
    return Operation(**fields)


def file_from_proto(message: pb.File) -> File:
    return File(_body(message), message.executable, message.symlink)


def files_to_proto(files: Mapping[str, File]) -> Iterator[pb.File]:
    for path, file in files.items():
        yield pb.File(path=path, data=file.data, executable=file.executable, symlink=file.symlink)


class BaseTree(Tree):
    """A request's `base_tree`, read in place: a body is copied out only when it is asked for."""

    def __init__(self, messages: Sequence[pb.File], field: str = "base_tree") -> None:
        self._messages = messages
        self._index: dict[str, int] = dict(zip(map(attrgetter("path"), messages), count()))
        self._read: dict[str, File] = {}
        if "" in self._index:
            raise RequestError(f"{field}[{self._index['']}].path is empty.", "Send each file's path.")
        if len(self._index) < len(messages):
            twice = next(file.path for index, file in enumerate(messages) if self._index[file.path] != index)
            raise RequestError(f"{field} lists {quoted(twice)} twice.", "List each file once.")

    def __getitem__(self, path: str) -> File:
        if path not in self._read:
            self._read[path] = file_from_proto(self._messages[self._index[path]])
        return self._read[path]

    def __contains__(self, path: object) -> bool:
        return path in self._index

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)

    def bodies(self) -> Iterator[tuple[str, bytes]]:
        # Not kept, so that a search of the whole tree holds one copied body at a time.
        for path, message in zip(self._index, self._messages, strict=True):
            if (data := _body(message)) is not None:
                yield path, data


def _body(message: pb.File) -> bytes | None:
    form = message.WhichOneof("body")
    if form is None:
        return None
    return message.data if form == "data" else message.content.encode()
