"""Reads and writes JSON without losing repeated keys, which two parsers might read differently."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..model.errors import InputError

COMMENT = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_STRING_OR = rb'("(?:[^"\\\n]|\\.)*+"?)|'


class UnwieldyError(InputError):
    """The text may be JSON, but is nested too deeply or has a number that is too long."""


class JsonObject(dict[str, Any]):
    """A JSON object. A key that was given twice has its last value, and is listed in `repeated`."""

    repeated: Sequence[str] = ()
    _written: Sequence[tuple[str, Any]] = ()

    def __init__(self, pairs: Sequence[tuple[str, Any]] = ()) -> None:
        super().__init__(pairs)
        if len(self) < len(pairs):
            self.repeated = [key for key, count in Counter(key for key, _ in pairs).items() if count > 1]
            self._written = pairs

    def pairs(self) -> Iterable[tuple[str, Any]]:
        """The keys and values as they were written, repeats included."""
        return self._written or self.items()

    def overridden(self, values: Mapping[str, object]) -> "JsonObject":
        """A copy that has these values, in which a repeated key is still repeated."""
        added = [(name, value) for name, value in values.items() if name not in self]
        return JsonObject([*((name, values.get(name, value)) for name, value in self.pairs()), *added])


def parse(text: str | bytes) -> object:
    """Reads JSON with each object as a JsonObject. It raises what `json.loads` raises."""
    return json.loads(text, object_pairs_hook=JsonObject)


def load(data: bytes, name: str) -> object:
    """Parses the file that is called `name`. If it is not JSON, an InputError says where."""
    try:
        return parse(data)
    except UnicodeDecodeError as error:
        raise undecodable(name, error) from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InputError(
                f"{name}, line 1: it is empty, which is not JSON.", "Check what was meant to write it."
            ) from None
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: not JSON ({error.msg.removesuffix(' at')}).",
            "Mend it there. JSON takes double quotes, and has no comments or trailing commas.",
        ) from None
    except RecursionError:
        raise UnwieldyError(f"{name}: the JSON is nested too deeply.", "Check what wrote it.") from None
    except ValueError:
        raise UnwieldyError(f"{name}: a number has too many digits.", "Check what wrote it.") from None


def plain_json(data: bytes) -> bytes:
    """Replaces comments and trailing commas with spaces, so that a strict parser can read the rest."""
    for unwanted in (COMMENT, rb",(?=\s*+[\]}])"):
        data = re.sub(_STRING_OR + unwanted, lambda match: match[1] or b" " * len(match[0]), data)
    return data


def dump(value: object) -> str:
    """Writes JSON in ASCII, so that half a surrogate pair reaches the engine, over gRPC too."""
    if isinstance(value, JsonObject):
        return "{" + ",".join(f"{json.dumps(name)}:{dump(item)}" for name, item in value.pairs()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(dump, value)) + "]"
    return json.dumps(value)


def undecodable(name: str, error: UnicodeDecodeError) -> InputError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return InputError(f"{name}, line {line}: the text is not {error.encoding.upper()}.", "Save it as UTF-8.")
