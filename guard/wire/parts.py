"""What requests and responses share: operations and files."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, repeat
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
    has = message.HasField
    return Operation(
        message.op,
        message.path,
        message.content if has("content") else None,
        message.base64 if has("base64") else None,
        message.executable if has("executable") else None,
        message.passage if has("passage") else None,
        message.replacement if has("replacement") else None,
    )


def file_from_proto(message: pb.File) -> File:
    return File(_body(message) if message.HasField("body") else None, message.executable, message.symlink)


def files_to_proto(files: Mapping[str, File]) -> Iterator[pb.File]:
    for path, file in files.items():
        yield pb.File(path=path, data=file.data, executable=file.executable, symlink=file.symlink)


def add_files(files: Mapping[str, File], field: Any) -> None:
    """Fills a field in place. A message that is passed to another gets copied, and a tree is large."""
    for path, file in files.items():
        field.add(path=path, data=file.data, executable=file.executable, symlink=file.symlink)


class BaseTree(Tree):
    """A request's `base_tree`, read in place: a body is copied out only when it is asked for."""

    def __init__(self, messages: Sequence[pb.File], field: str = "base_tree") -> None:
        # protobuf makes a Python object each time that a file is reached, unless the last one is still held.
        files = messages[:]
        self._messages = {file.path: file for file in files}
        self._read: dict[str, File] = {}
        if "" in self._messages:
            index = files.index(self._messages[""])
            raise RequestError(f"{field}[{index}].path is empty.", "Send each file's path.")
        if len(self._messages) < len(files):
            twice = next(file.path for file in files if self._messages[file.path] is not file)
            raise RequestError(f"{field} lists {quoted(twice)} twice.", "List each file once.")

    def __getitem__(self, path: str) -> File:
        if path not in self._read:
            self._read[path] = file_from_proto(self._messages[path])
        return self._read[path]

    def __contains__(self, path: object) -> bool:
        return path in self._messages

    def __iter__(self) -> Iterator[str]:
        return iter(self._messages)

    def __len__(self) -> int:
        return len(self._messages)

    def bodies(self) -> Iterator[tuple[str, bytes]]:
        # No Python runs for a file that is only listed.
        have_bodies = map(pb.File.HasField, self._messages.values(), repeat("body"))
        # Not kept, so that a search of the whole tree holds one copied body at a time.
        for path, message in compress(self._messages.items(), have_bodies):
            yield path, _body(message)


def _body(message: pb.File) -> bytes:
    return message.data or message.content.encode()
