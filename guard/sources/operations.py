"""Reads a pre-flight's JSON: operations as `basemodo change` takes them, and the platform's facts."""

import json
from collections.abc import Mapping
from contextlib import suppress

from ..apply.arguments import change_of
from ..model.change import Change, MalformedOperation
from ..model.errors import InputError
from ..model.request import Request
from ..text.json_text import JsonObject, UnwieldyError, dump, load
from .files import read_bytes

_FIELDS = ("app", "actor", "now")
_FIX = "Give an object with a request's `app` and `actor`, and `now` if the clock should be fixed."


def change_json(data: bytes, name: str, flags: Mapping[str, object]) -> str:
    """The tool's arguments, from a list of operations or a whole argument object. `flags` override it.

    Only text that is not JSON is an error. Every other mistake is passed on, for the engine to refuse.
    """
    try:
        return dump(_arguments(data, name, flags))
    except (UnwieldyError, RecursionError):
        # Nested too deeply, or a number too long. No valid Change is, so the flags cannot matter.
        return data.decode(json.detect_encoding(data), "replace")


def change_or_json(data: bytes, name: str, flags: Mapping[str, object]) -> Change | str:
    """Like `change_json`, but sound arguments become their Change, and are not written and parsed again."""
    with suppress(UnwieldyError):
        change, mistakes = change_of(_arguments(data, name, flags))
        if not mistakes and not any(isinstance(each, MalformedOperation) for each in change.operations):
            return change
    return change_json(data, name, flags)


def _arguments(data: bytes, name: str, flags: Mapping[str, object]) -> object:
    given = load(data, name)
    if isinstance(given, list):
        given = JsonObject([("operations", given)])
    return given.overridden(flags) if isinstance(given, JsonObject) else given


def read_facts(path: str) -> Request:
    """A request with the file's facts, and no Change yet."""
    from ..wire import request_from_json

    try:
        facts = load(read_bytes(path), path)
        if not isinstance(facts, JsonObject):
            raise InputError(f"{path} is not a JSON object.", _FIX)
        if others := [name for name in facts if name not in _FIELDS]:
            raise InputError(f"{path} has `{others[0]}`, which --facts does not take.", _FIX)
        text = dump(facts.overridden({"change_json": "{}", "preflight": True}))
    except (RecursionError, ValueError):
        raise InputError(f"{path} is nested too deeply, or holds a number that is too long.", _FIX) from None
    return request_from_json(text.encode(), path)
