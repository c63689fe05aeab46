"""uv.lock, as `uv sync --locked` reads it."""

import re
from collections import defaultdict
from typing import Any

from guard import Codebase, load_toml

from .values import at, items, normalised, table, texts

# The addresses and hashes of files are nearly all of a lock file.
_FILES = re.compile(rb'(?m)^(?:    \{ url = "|sdist = \{)[^\n]*+\n')


def names(code: Codebase) -> frozenset[str] | None:
    """What the project needs, directly or not, without its groups and its own extras."""
    lock = code.parsed(code.recipe.lock_file, _read)
    if lock is None:
        return None
    packages = defaultdict(list)
    for package in items(lock, "package"):
        packages[normalised(at(package, "name"))].append(package)
    local = {_folder(package): name for name, each in packages.items() for package in each}
    # A workspace whose root is no project installs all of its members.
    roots = [local["."]] if "." in local else texts(lock, "manifest", "members")
    queue = [(name, "") for name in roots]
    seen = set(queue)
    for name, extra in queue:
        keys = ("optional-dependencies", extra) if extra else ("dependencies",)
        needs = (need for package in packages[name] for need in items(package, *keys))
        found = {(normalised(at(need, "name")), e) for need in needs for e in ("", *texts(need, "extra"))}
        queue += found - seen
        seen |= found
    return frozenset(name for name, _ in seen) or None


def _read(data: bytes) -> dict[str, Any] | None:
    values = load_toml(_FILES.sub(b"", data))
    return values if at(values, "version") == 1 else None


def _folder(package: Any) -> str:
    """The folder of one of the App's own packages. It is empty for any other."""
    source = table(package, "source")
    return str(source.get("virtual") or source.get("editable") or "")
