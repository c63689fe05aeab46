"""The variables of a custom rule's `when`. Each is worked out only if the expression names it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel

from ..manifest.read import ManifestFile, read_manifest
from ..manifest.schema import Manifest
from ..model.tree import File
from ..model.verdict import Status
from ..toml import load_toml
from .proposal import Proposal

_NO_FILE = File(b"")
_INTEGERS = range(-(2**63), 2**63)
_MAX_DEPTH = 64
# Handing CEL one item of a list or a map costs about as much as reading so many characters.
_SIZE_OF_AN_ITEM = 64


class Variable(NamedTuple):
    """A variable's type as CEL spells it, and how to get its value for a proposal and a changed path."""

    type: str
    value: Callable[[Proposal, str], Any]


OF_THE_CHANGE = {
    "actor.id": Variable("string", lambda proposal, _: _text(proposal.actor.id)),
    "actor.role": Variable("string", lambda proposal, _: _text(proposal.actor.role)),
    "actor.agent": Variable("bool", lambda proposal, _: bool(proposal.actor.agent)),
    "app.id": Variable("string", lambda proposal, _: _text(proposal.app.id)),
    "app.workspace": Variable("string", lambda proposal, _: _text(proposal.app.workspace)),
    "app.plan": Variable("string", lambda proposal, _: _text(proposal.app.billing.plan)),
    "change.description": Variable("string", lambda proposal, _: _text(proposal.change.description)),
    "change.allow_public": Variable("bool", lambda proposal, _: bool(proposal.change.allow_public)),
    "change.paths": Variable("list<string>", lambda proposal, _: list(map(_text, proposal.changed))),
    "manifest": Variable("map<string,dyn>", lambda proposal, _: _manifest(proposal.manifest)),
    "live": Variable("map<string,dyn>", lambda proposal, _: _manifest(proposal.live_manifest)),
    "now": Variable("google.protobuf.Timestamp", lambda proposal, _: proposal.now.astimezone(UTC)),
}
OF_A_FILE = {
    "file.path": Variable("string", lambda _, path: _text(path)),
    "file.status": Variable("string", lambda proposal, path: _status(proposal, path).value),
    "file.size": Variable("int", lambda proposal, path: len(proposal.written.get(path, b""))),
    "file.executable": Variable(
        "bool", lambda proposal, path: bool((proposal.changed[path] or _NO_FILE).executable)
    ),
    "file.text": Variable("string", lambda proposal, path: _decoded(proposal.written.get(path))),
    "file.added": Variable("string", lambda proposal, path: _added(proposal, path)),
    "file.data": Variable("dyn", lambda proposal, path: _data(path, proposal.written.get(path, b""))),
}


class Values:
    """The variables of one check. Each is worked out once, however many rules read it."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[Any, int]] = {}

    def of(self, names: Iterable[str], proposal: Proposal, path: str) -> tuple[dict[str, Any], int]:
        """The values of these variables, and their size in all. `path` is a changed file's, or empty."""
        values, total = {}, 0
        for name in names:
            key = name, path if name in OF_A_FILE else ""
            if key not in self._known:
                value = (OF_THE_CHANGE.get(name) or OF_A_FILE[name]).value(proposal, path)
                self._known[key] = value, _size(value)
            values[name], size = self._known[key]
            total += size
        return values, total


def _size(value: object) -> int:
    if isinstance(value, dict):
        return _size([*value, *value.values()])
    if isinstance(value, list):
        return _SIZE_OF_AN_ITEM * len(value) + sum(map(_size, value))
    return len(value) if isinstance(value, str) else 0


def _status(proposal: Proposal, path: str) -> Status:
    if proposal.changed[path] is None:
        return Status.DELETED
    return Status.MODIFIED if path in proposal.base else Status.ADDED


def _text(text: str | None) -> str:
    """CEL's library ends a text at a zero, which would hide the rest, and rejects half a surrogate pair."""
    text = str(text or "").replace("\0", "\ufffd")
    return text if text.isascii() else text.encode(errors="replace").decode()


def _decoded(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\0", "\ufffd")


def _added(proposal: Proposal, path: str) -> str:
    """The lines that the file has more often than it had. A line that only moved is not new."""
    old, added = Counter(_decoded(proposal.base.get(path, _NO_FILE).data).split("\n")), []
    for line in _decoded(proposal.written.get(path)).removesuffix("\n").split("\n"):
        old[line] -= 1
        if old[line] < 0:
            added.append(line)
    return "\n".join(added)


def _data(path: str, data: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        if path.lower().endswith(".json"):
            return _plain(json.loads(data))
        if path.lower().endswith(".toml"):
            return _plain(load_toml(data) or {})
    return {}


def _plain(value: Any, depth: int = 0) -> Any:
    """The value in types that CEL has. A date becomes its text, and what is nested too deeply null."""
    if depth > _MAX_DEPTH:
        return None
    if isinstance(value, dict):
        return {_text(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth + 1) for item in value]
    is_kept = (
        value is None or isinstance(value, bool | float) or (isinstance(value, int) and value in _INTEGERS)
    )
    return value if is_kept else _text(str(value))


def _manifest(file: ManifestFile) -> dict[str, Any]:
    return _filled_manifest(file.data)


@lru_cache(maxsize=32)
def _filled_manifest(data: bytes) -> dict[str, Any]:
    return _filled(Manifest, _plain(read_manifest(data).get()))


def _filled(model: type[BaseModel], given: object) -> dict[str, Any]:
    """A table with every key of the model. A value of the wrong type is left to the rule that refuses it."""
    table = dict(given) if isinstance(given, dict) else {}
    for name, field in model.model_fields.items():
        value, kind = table.get(name), field.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            table[name] = _filled(kind, value)
        elif getattr(kind, "__origin__", None) is list:
            [item], items = get_args(kind), value if isinstance(value, list) else []
            is_table = isinstance(item, type) and issubclass(item, BaseModel)
            table[name] = [_filled(item, each) if is_table else str(each) for each in items]
        elif bool in get_args(kind):
            table[name] = value if isinstance(value, bool) else None
        else:
            table[name] = value if isinstance(value, str) else ""
    return table
