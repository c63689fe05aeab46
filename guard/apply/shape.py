"""Which fields each kind of operation takes."""

import base64

from ..model.change import MalformedOperation, Operation
from .arguments import is_unicode

_FOREIGN_FIELDS = {
    "write": ("passage", "replacement"),
    "edit": ("content", "base64", "executable"),
    "delete": ("content", "base64", "executable", "passage", "replacement"),
}
_NO_CHARACTER = "holds half of a surrogate pair, which is no character"


def shape_mistake(operation: Operation) -> str | None:
    """Says why an operation is no valid write, edit or delete. `written_bytes` checks a write's body."""
    if isinstance(operation, MalformedOperation):
        return operation.mistake
    if operation.op not in _FOREIGN_FIELDS:
        # Not its repr, whose escapes would hide a key from the masker.
        return f"'{operation.op}' is not a known `op`" if operation.op else "it has no `op`"
    for name in _FOREIGN_FIELDS[operation.op]:
        if getattr(operation, name) is not None:
            return f"`{operation.op}` takes no `{name}`"
    for name in ("path", "passage", "replacement") if operation.op == "edit" else ("path",):
        if not is_unicode(getattr(operation, name) or ""):
            return f"`{name}` {_NO_CHARACTER}"
    return _missing_field(operation)


def _missing_field(operation: Operation) -> str | None:
    if operation.op == "write" and (operation.content is None) == (operation.base64 is None):
        return "a write takes exactly one of `content` and `base64`"
    if operation.op == "edit" and not operation.passage:
        return "an edit needs a `passage` that is not empty"
    if operation.op == "edit" and operation.replacement is None:
        return "an edit needs a `replacement`, which may be empty"
    return None


def written_bytes(write: Operation) -> bytes:
    """The file that a write brings, or a ValueError that says what is wrong with it."""
    try:
        if write.base64 is None:
            return (write.content or "").encode()
        return base64.b64decode(write.base64.replace("\r", "").replace("\n", ""), validate=True)
    except ValueError:
        bad_base64 = "`base64` is not standard base64 with its padding"
        raise ValueError(f"`content` {_NO_CHARACTER}" if write.base64 is None else bad_base64) from None
