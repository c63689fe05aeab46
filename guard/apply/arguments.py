"""Reads the `change` tool's JSON arguments strictly, and checks the fields of each operation."""

import base64
import json
from collections.abc import Iterator, Mapping
from itertools import islice

from ..model.change import Change, MalformedOperation, Operation
from ..text.encoding import without_bom
from ..text.json_text import JsonObject, parse
from ..text.words import closest

_ARGUMENTS = {
    "app": str,
    "base": str,
    "description": str,
    "operations": list,
    "approval": str,
    "allow_public": bool,
}
_FIELDS = {
    "op": str,
    "path": str,
    "content": str,
    "base64": str,
    "executable": bool,
    "passage": str,
    "replacement": str,
}
# Far more than a verdict lists. Each costs a search for the nearest name.
_MOST_MISTAKES = 1000
_FOREIGN_FIELDS = {
    "write": ("passage", "replacement"),
    "edit": ("content", "base64", "executable"),
    "delete": ("content", "base64", "executable", "passage", "replacement"),
}
_NO_CHARACTER = "holds half of a surrogate pair, which is no character"


def read_change(text: str) -> tuple[Change, list[str]]:
    """The Change and, if its arguments are wrong, what is wrong with each."""
    try:
        arguments = parse(without_bom(text))
    except json.JSONDecodeError as error:
        return Change(), [f"the arguments are not JSON: {error}"]
    except (RecursionError, ValueError):
        return Change(), ["the arguments are nested too deeply, or hold a number that is too long"]
    return change_of(arguments)


def change_of(arguments: object) -> tuple[Change, list[str]]:
    """What `read_change` gives, for arguments that are parsed already."""
    if not isinstance(arguments, JsonObject):
        return Change(), [f"the arguments are {_describe(type(arguments))}, not an object"]
    if mistakes := list(islice(_mistakes(arguments, _ARGUMENTS), _MOST_MISTAKES)):
        return Change(), mistakes
    given = {name: value for name, value in arguments.items() if value is not None and name != "app"}
    given["operations"] = [_read_operation(item) for item in given.get("operations", ())]
    return Change(**given), []


def _read_operation(item: object) -> Operation:
    if not isinstance(item, JsonObject):
        return MalformedOperation("", "", mistake=f"it is {_describe(type(item))}, not an object")
    fields = {name: value for name, value in item.items() if value is not None}
    if mistake := next(_mistakes(item, _FIELDS), None):
        path = fields.get("path")
        return MalformedOperation("", path if isinstance(path, str) else "", mistake=mistake)
    if "path" not in fields:
        return MalformedOperation("", "", mistake="it has no `path`")
    return Operation(**{"op": "", **fields})


def _mistakes(given: JsonObject, types: Mapping[str, type]) -> Iterator[str]:
    for name in given.repeated:
        yield f"`{_spelled(name)}` is given twice"
    for name, value in given.items():
        if value is None:
            continue
        if name not in types:
            near = closest(name, types)
            yield f"`{_spelled(name)}` is unknown" + (f" (did you mean `{near}`?)" if near else "")
        elif not isinstance(value, types[name]):
            yield f"`{name}` must be {_describe(types[name])}, not {_describe(type(value))}"
        elif isinstance(value, str) and not is_unicode(value):
            yield f"`{name}` holds half of a surrogate pair, which is no character"


def is_unicode(text: str) -> bool:
    """Whether UTF-8 can hold it. JSON and Python's strings can hold lone surrogates; a file cannot."""
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def _spelled(name: str) -> str:
    """Writes any lone surrogate in a name as its escape, so that a verdict can carry it."""
    return name.encode(errors="backslashreplace").decode()


def _describe(kind: type) -> str:
    names = {str: "text", bool: "true or false", list: "a list", JsonObject: "an object", type(None): "null"}
    return names.get(kind, "a number")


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
