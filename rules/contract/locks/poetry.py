"""poetry.lock, as `poetry install` reads it."""

import re
from typing import Any

from guard import Codebase, load_toml

from .values import at, items, normalised, table, texts

# The names and hashes of files are nearly all of a lock file.
_FILES = re.compile(rb'(?m)^    \{file = "[^\n]*+\n')
_NAME = re.compile(r"\s*+([\w.-]*+)")


def names(code: Codebase) -> frozenset[str] | None:
    """The packages of the main group."""
    lock = code.parsed(code.recipe.lock_file, _read)
    if lock is None:
        return None
    packages = [(normalised(at(package, "name")), package) for package in items(lock, "package")]
    if all(texts(package, "groups") for _, package in packages):
        return frozenset(name for name, package in packages if "main" in package["groups"])
    # Before Poetry 2 a lock file does not say which group needs a package.
    needs: dict[str, set[str]] = {}
    for name, package in packages:
        needs.setdefault(name, set()).update(map(normalised, table(package, "dependencies")))
    project = code.parsed("pyproject.toml", load_toml)
    listed = [_NAME.findall(line)[0] for line in texts(project, "project", "dependencies")]
    queue = [normalised(name) for name in (*listed, *table(project, "tool", "poetry", "dependencies"))]
    found = set()
    for name in queue:
        if name in needs:
            found.add(name)
            queue += needs.pop(name)
    return frozenset(found)


def _read(data: bytes) -> dict[str, Any] | None:
    values = load_toml(_FILES.sub(b"", data))
    return values if isinstance(at(values, "metadata", "content-hash"), str) else None
