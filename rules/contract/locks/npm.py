"""package-lock.json and npm-shrinkwrap.json, as `npm ci` reads them."""

from typing import NamedTuple

from guard import Codebase

from .values import at, load_json, table

_MODULES = "node_modules/"


class _Lock(NamedTuple):
    # By the folder that a package is installed in, its version. That is empty for a link.
    versions: dict[str, str]
    # The lock file's format, 1 to 3.
    format: int


def names(code: Codebase) -> frozenset[str] | None:
    """The packages that are hoisted to the root, or to a member of the workspace."""
    lock = code.parsed(code.recipe.lock_file, _read)
    return lock and frozenset(
        folder.partition(_MODULES)[2] for folder in lock.versions if folder.count(_MODULES) == 1
    )


def _read(data: bytes) -> _Lock | None:
    values = load_json(data)
    if values is None or (format := values.get("lockfileVersion")) not in (1, 2, 3):
        return None
    first = {_MODULES + name: entry for name, entry in table(values, "dependencies").items()}
    entries = table(values, "packages") or first
    return _Lock({folder: str(at(entry, "version") or "") for folder, entry in entries.items()}, format)
