"""Operations JSON, as `basemodo change` takes it, to a request's `change_json`."""

import json
from collections.abc import Mapping

from ..text.json_text import JsonObject, UnwieldyError, dump, load


def change_json(data: bytes, name: str, flags: Mapping[str, object]) -> str:
    """The tool's arguments, from a list of operations or a whole argument object. `flags` override it.

    Only text that is not JSON is an error. Every other mistake is passed on, for the engine to refuse.
    """
    try:
        given = load(data, name)
        if isinstance(given, list):
            given = JsonObject([("operations", given)])
        return dump(given.overridden(flags) if isinstance(given, JsonObject) else given)
    except (UnwieldyError, RecursionError):
        # Nested too deeply, or a number too long. No valid Change is, so the flags cannot matter.
        return data.decode(json.detect_encoding(data), "replace")
