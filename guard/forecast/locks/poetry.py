"""poetry.lock, as `poetry install` reads it.

Poetry asks that the hash in the lock file is that of what pyproject.toml says about dependencies.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from ...imports.graph import Graph
from ...project.values import at, items, load_toml, load_toml_lock, normalised, table, texts
from ..deploy.recipe import recipe_of
from .drift import Drift

# The names and hashes of files are nearly all of a lock file.
_FILES = re.compile(rb'(?m)^    \{file = "[^\n]*+\n')
_NAME = re.compile(r"\s*+([\w.-]*+)")
_WRITER = re.compile(rb"[^\n]{0,100}Poetry (\d{1,3})\.(\d{1,3})")
_PROJECT = "pyproject.toml"
_PROJECT_KEYS = ("requires-python", "dependencies", "optional-dependencies")
_FIRST_KEYS = ("dependencies", "source", "extras", "dev-dependencies")


def names(code: Graph) -> frozenset[str] | None:
    """The packages of the main group."""
    lock = code.parsed(recipe_of(code).lock_file, _read)
    if lock is None:
        return None
    packages = [(normalised(at(package, "name")), package) for package in items(lock, "package")]
    if all(texts(package, "groups") for _, package in packages):
        return frozenset(name for name, package in packages if "main" in package["groups"])
    # Before Poetry 2 a lock file does not say which group needs a package.
    needs: dict[str, set[str]] = {}
    for name, package in packages:
        needs.setdefault(name, set()).update(map(normalised, table(package, "dependencies")))
    queue = _listed(code.parsed(_PROJECT, load_toml))
    found = set()
    for name in queue:
        if name in needs:
            found.add(name)
            queue += needs.pop(name)
    return frozenset(found)


def drifts(code: Graph) -> Iterator[Drift]:
    """Yields each reason why the install surely stops."""
    lock, values = code.parsed(recipe_of(code).lock_file, _read), code.parsed(_PROJECT, load_toml)
    if lock is None or values is None:
        return
    writer = _WRITER.match(code.data(recipe_of(code).lock_file) or b"")
    version = (int(writer[1]), int(writer[2])) if writer else (0, 0)
    # Poetry 2.0 began to hash `[project]`, and 2.3 `[dependency-groups]`.
    readings = [values]
    if version < (2, 3):
        readings.append({**values, "dependency-groups": {}})
    if version < (2, 0):
        readings.append({"tool": values.get("tool")})
    if lock["metadata"]["content-hash"] not in map(_content_hash, readings):
        locked = {normalised(at(package, "name")) for package in items(lock, "package")}
        lacking = [Drift(_PROJECT, name, f"lacks {name}") for name in _listed(values) if name not in locked]
        yield from lacking or [Drift(_PROJECT, "", "has the `content-hash` of other dependencies")]


def _listed(values: Any) -> list[str]:
    """The names in the main group."""
    standard = [_NAME.findall(line)[0] for line in texts(values, "project", "dependencies")]
    own = table(values, "tool", "poetry", "dependencies")
    return [normalised(name) for name in (*standard, *own) if name != "python"]


def _content_hash(values: dict[str, Any]) -> str:
    project = {key: value for key, value in table(values, "project").items() if key in _PROJECT_KEYS}
    own = {key: v for key, v in table(values, "tool", "poetry").items() if key in (*_FIRST_KEYS, "group")}
    standard = {"project": project, "dependency-groups": values.get("dependency-groups")}
    content: dict[str, Any] = {key: value for key, value in standard.items() if value}
    content = {**content, "tool": {"poetry": own}} if content else dict.fromkeys(_FIRST_KEYS) | own
    try:
        return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()
    except RecursionError:
        return ""


def _read(data: bytes) -> dict[str, Any] | None:
    values = load_toml_lock(_FILES.sub(b"", data))
    return values if isinstance(at(values, "metadata", "content-hash"), str) else None
