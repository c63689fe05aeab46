"""Loads JSON, TOML and YAML, and picks values out of data that may have any shape."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..syntax.work import give_up
from ..text.encoding import decoded
from ..text.toml import load_toml

_MAX_DEPTH = 20
_MAX_DIRECTIVES = 100
# The files of the largest real workspaces have a fraction of this, beside the parts that are not read.
_MAX_VALUES = 150_000
MAX_NAME = 300


def at(value: Any, *keys: str) -> Any:
    """The value under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The table under these keys. It is empty if there is anything else."""
    return found if isinstance(found := at(value, *keys), dict) else {}


def items(value: Any, *keys: str) -> list[Any]:
    """The list under these keys. It is empty if there is anything else."""
    return found if isinstance(found := at(value, *keys), list) else []


def text(value: Any, *keys: str) -> str:
    """The text under these keys. It is empty if there is anything else."""
    return found if isinstance(found := at(value, *keys), str) else ""


def texts(value: Any, *keys: str) -> list[str]:
    """The texts under these keys, where there may be one text or a list of them."""
    found = at(value, *keys)
    return [entry for entry in (found if isinstance(found, list) else [found]) if isinstance(entry, str)]


def text_table(value: Any, *keys: str) -> dict[str, str]:
    """The entries of the table under these keys whose values are texts."""
    return {key: entry for key, entry in table(value, *keys).items() if isinstance(entry, str)}


def text_of(data: bytes) -> str:
    """A body as text, without a byte order mark or carriage returns."""
    return decoded(data).replace("\r\n", "\n")


def load_json(data: bytes | str) -> dict[str, Any] | None:
    """The object in a JSON text. None if it holds anything else."""
    try:
        values = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None


def load_toml_lock(data: bytes) -> dict[str, Any] | None:
    """The table in a TOML text, or None. It gives up on more values than a lock file has."""
    if data.count(b",") + data.count(b"\n") > 2 * _MAX_VALUES:
        give_up()
    return load_toml(data)


def load_yaml(data: bytes | str, *, is_lock: bool = False) -> dict[str, Any] | None:
    """The mapping in the last document, with every scalar as text. None if it is not YAML.

    It is built from the parser's events, because the library's own builder recurses without a limit. An alias
    of a scalar is followed. Any other could multiply the data, and gives None. No lock file has an alias, so
    one that does is given up on.
    """
    import yaml

    stack: list[list[Any]] = [[]]
    scalars: dict[str | None, str] = {}
    try:
        for event in _events(data if isinstance(data, str) else text_of(data)):
            if len(stack) > _MAX_DEPTH or (is_lock and isinstance(event, yaml.AliasEvent)):
                give_up()
            if isinstance(event, yaml.AliasEvent):
                stack[-1].append(scalars[event.anchor])
            elif isinstance(event, yaml.ScalarEvent):
                scalars[event.anchor] = event.value
                stack[-1].append(event.value)
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                done = stack.pop()
                is_list = isinstance(event, yaml.SequenceEndEvent)
                stack[-1].append(done if is_list else dict(zip(done[::2], done[1::2], strict=True)))
    except (yaml.YAMLError, KeyError, TypeError, ValueError) as error:
        if "nesting depth" in str(error):  # The parser looks ahead, and so may reach its own limit first.
            give_up()
        return None
    last = stack[0][-1] if stack[0] else {}
    return last if isinstance(last, dict) else None


def _events(source: str) -> Iterator[object]:
    import yaml

    # The parser compares each directive with all of those before it.
    if source.count("%TAG") > _MAX_DIRECTIVES:
        give_up()
    events = yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    yield from islice(events, _MAX_VALUES)
    if next(events, None):
        give_up()
