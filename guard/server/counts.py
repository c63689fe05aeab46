"""Turns away a request with too many parts, before an object is built for each."""

from ..v1 import guard_pb2 as pb
from .status import LimitError

MAX_FILES = 100_000
# An operation has at most seven fields.
_FIELDS = 8


def require_within(message: pb.CheckRequest, most: int) -> None:
    counts = {
        "files in base_tree": len(message.base_tree),
        "paths in latest_changes": len(message.latest_changes.files) + len(message.latest_changes.deleted),
        "entries in history": sum(len(entries) for _, entries in message.history.ListFields()),
        "operations": len(message.change.operations),
    }
    for what, count in counts.items():
        if count > most:
            raise _past(f"{count:,} {what}", most)
    # Not held to a lower limit, which is meant for files.
    if (facts := max(len(message.app.deploys), len(message.app.recent_changes))) > max(most, MAX_FILES):
        raise _past(f"{facts:,} deploys or recent Changes", max(most, MAX_FILES))
    if _holds_more(message.change_json, most):
        raise _past("too many operations or values in change_json", most)


def require_files_within(count: int, most: int) -> None:
    if count > most:
        raise _past(f"{count:,} files in tree", most)


def _past(what: str, most: int) -> LimitError:
    return LimitError(
        f"The request has {what}; the limit is {most:,}.", "Send fewer, or raise the server's --max-files."
    )


def _holds_more(text: str, most: int) -> bool:
    """Whether the JSON has too many items. It counts punctuation, since parsing could take gigabytes."""
    if len(text) <= most or sum(map(text.count, ",[{")) <= most:
        return False
    fields = _FIELDS * (most + 1)
    # Without its escapes, the text alternates between structure and strings at each quote.
    pieces = text.replace("\\\\", "").replace('\\"', "").split('"', 4 * fields)
    if len(pieces) > 4 * fields:
        return True
    commas, colons, lists, objects = map("".join(pieces[::2]).count, ",:[{")
    # A list or an object has one member more than it has commas, and an object's members have colons.
    items = commas + lists + objects - colons
    return items > most or max(commas, lists + objects) > fields
