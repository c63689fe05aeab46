"""bun.lock, as `bun install --frozen-lockfile` reads it. The binary bun.lockb is not read."""

import re
from typing import Any, NamedTuple

from guard import Codebase

from .values import load_json, table, text_of

# Bun writes JSON with a comma after each last entry, and always at the end of a line.
_LAST_COMMA = re.compile(r",(?=[ \t]*+\n\s*+[}\]])")


class _Lock(NamedTuple):
    # By folder, a copy of the dependencies in each package.json. The root's folder is empty.
    workspaces: dict[str, Any]
    # By the path of names under which a package is installed, its version or its source.
    versions: dict[str, str]
    overrides: dict[str, Any]


def names(code: Codebase) -> frozenset[str] | None:
    """The packages that are hoisted to the root."""
    lock = code.parsed(code.recipe.lock_file, _read)
    return lock and frozenset(key for key in lock.versions if key.count("/") == key.startswith("@"))


def _read(data: bytes) -> _Lock | None:
    values = load_json(_LAST_COMMA.sub("", text_of(data)))
    if values is None or not table(values, "workspaces"):
        return None
    versions = {
        key: entry[0][1:].partition("@")[2]
        for key, entry in table(values, "packages").items()
        if isinstance(entry, list) and entry and isinstance(entry[0], str)
    }
    return _Lock(values["workspaces"], versions, table(values, "overrides"))
