"""Turns away a request with too many parts, before an object is built for each."""

from collections.abc import Iterator

from google.protobuf.message import Message

from ..v1 import guard_pb2 as pb
from .status import LimitError

MAX_FILES = 100_000
# One emoji makes Python keep four bytes for each character, in the text and again in what is read from it.
MAX_JSON_CHARACTERS = 64_000_000
# A request may have this many lists of the greatest length.
_FULL_LISTS = 5
# An operation has at most seven fields.
_FIELDS = 8
_NO_MARKS = bytes(set(range(256)) - set(b'",:[{'))
_CHUNK = 65_536


def most_items(max_files: int) -> int:
    """How many items all of a request's lists may have together."""
    return _FULL_LISTS * max(max_files, MAX_FILES)


def needs_counting(size: int, max_files: int) -> bool:
    """Whether a request of this many bytes has room for too many parts. Each takes two bytes at least."""
    return size > 2 * min(max_files, MAX_FILES)


def require_within(message: pb.CheckRequest, most: int) -> None:
    counts = {
        "files in base_tree": len(message.base_tree),
        "paths in latest_changes": len(message.latest_changes.files) + len(message.latest_changes.deleted),
        "entries in history": sum(len(entries) for _, entries in message.history.ListFields()),
        "operations": len(message.change.operations),
    }
    for what, count in counts.items():
        if count > most:
            raise past(f"{count:,} {what}", most)
    app = message.app
    facts = max(len(app.deploys), len(app.recent_changes), len(app.secrets.names))
    # Not held to a lower limit, which is meant for files.
    if facts > max(most, MAX_FILES):
        raise past(f"{facts:,} deploys, recent Changes or Secrets", max(most, MAX_FILES))
    if len(text := message.change_json) > MAX_JSON_CHARACTERS:
        size = f"change_json has {len(text):,} characters; the limit is {MAX_JSON_CHARACTERS:,}."
        raise LimitError(size, "Send a smaller Change.")
    # A value in JSON takes twice the memory of an item in a list.
    if _holds_more(text, most, room=(most_items(most) - sum(counts.values()) - facts) // 2):
        raise past("too many operations or values in change_json", most)


def require_lists_within(message: Message, max_files: int) -> None:
    """Bounds each list in a request of change control."""
    for field, value in message.ListFields():
        if field.is_repeated:
            most = max_files if field.name == "tree" else max(max_files, MAX_FILES)
            if len(value) > most:
                raise past(f"{len(value):,} items in {field.name}", most)
        elif isinstance(value, pb.CheckRequest):
            require_within(value, max_files)
        elif isinstance(value, Message):
            require_lists_within(value, max_files)


def past(what: str, most: int) -> LimitError:
    return LimitError(
        f"The request has {what}; the limit is {most:,}.", "Send fewer, or raise the server's --max-files."
    )


def _holds_more(text: str, most: int, room: int) -> bool:
    """Whether the JSON has too many items. It counts punctuation, since parsing could take gigabytes."""
    if len(text) <= most or sum(map(text.count, ",[{")) <= most:
        return False
    commas, colons, lists, objects = map(b"".join(_structure(text)).count, b",:[{")
    # A list or an object has one member more than it has commas, and an object's members have colons.
    items = commas + lists + objects - colons
    # Beside its operations, a Change has one object and one list.
    return items > most or lists + objects > most + 2 or commas > min(_FIELDS * (most + 1), room)


def _structure(text: str) -> Iterator[bytes]:
    """Gives the punctuation that is outside strings, a piece at a time."""
    # Without its escapes, the text alternates between structure and strings at each quote.
    marks = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NO_MARKS)
    quotes = 0
    for at in range(0, len(marks), _CHUNK):
        pieces = marks[at : at + _CHUNK].split(b'"')
        yield b"".join(pieces[quotes % 2 :: 2])
        quotes += len(pieces) - 1
