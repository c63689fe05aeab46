"""The platform's facts, for a pre-flight that has them."""

from ..model.errors import InputError
from ..model.request import Request
from ..text.json_text import JsonObject, dump, load
from .files import read_bytes

_FIELDS = ("app", "actor", "now")
_FIX = "Give an object with a request's `app` and `actor`, and `now` if the clock should be fixed."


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
