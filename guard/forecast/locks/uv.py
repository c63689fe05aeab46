"""uv.lock, as `uv sync --locked` reads it.

uv asks that each of the App's projects is recorded with its version and with requirements that mean the same.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...imports.graph import Graph
from ...project.values import MAX_NAME, at, items, load_toml, load_toml_lock, normalised, table, texts
from ..deploy.recipe import recipe_of
from .drift import Drift, member_files
from .requirements import Need, differences, is_other_python, is_other_version, needs_of

# The addresses and hashes of files are nearly all of a lock file.
_FILES = re.compile(rb'(?m)^(?:    \{ url = "|sdist = \{)[^\n]*+\n')
_PROJECT = "pyproject.toml"
_EXTRA = re.compile(r"extra == '([^']*+)'")
_OF_PLATFORM = re.compile("platform|os_name")
_MAX_GROUPS = 100


def names(code: Graph) -> frozenset[str] | None:
    """What the project needs, directly or not, without its groups and its own extras."""
    lock = code.parsed(recipe_of(code).lock_file, _read)
    if lock is None:
        return None
    # By package and extra, the same of all that it needs.
    needs: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    local = {}
    for package in items(lock, "package"):
        name = local[_folder(package)] = normalised(at(package, "name"))
        lists = {**table(package, "optional-dependencies"), "": at(package, "dependencies")}
        for extra in lists:
            needs[name, extra].update(
                (other, each)
                for need in items(lists, extra)
                for other in [normalised(at(need, "name"))]
                for each in ("", *texts(need, "extra"))
            )
    # A workspace whose root is no project installs all of its members.
    roots = [local["."]] if "." in local else texts(lock, "manifest", "members")
    queue = [(name, "") for name in roots]
    seen = set(queue)
    for each in queue:
        queue += needs[each] - seen
        seen |= needs[each]
    return frozenset(name for name, _ in seen) or None


def drifts(code: Graph) -> Iterator[Drift]:
    """Yields each reason why the install surely stops."""
    lock, root = code.parsed(recipe_of(code).lock_file, _read), code.parsed(_PROJECT, load_toml)
    if lock is None or root is None:
        return
    settings = table(root, "tool", "uv")
    globs = texts(settings, "workspace", "members") + [
        f"!{g}" for g in texts(settings, "workspace", "exclude")
    ]
    files = {path: code.parsed(path, load_toml) for path in (_PROJECT, *member_files(code, globs, _PROJECT))}
    local = {_folder(package): package for package in items(lock, "package")}
    of_root = _sourced(root)
    for path, values in files.items():
        if values and table(values, "project") and at(values, "tool", "uv", "managed") is not False:
            code.spend(5 * len(of_root))
            package = local.get(posixpath.dirname(path) or ".")
            found = _project(values, package, of_root | _sourced(values))
            yield from (Drift(path, *each) for each in found)
    members = set(texts(lock, "manifest", "members"))
    for folder, package in local.items():
        if (
            folder not in ("", ".")
            and str(at(package, "name")) in members
            and f"{folder}/{_PROJECT}" not in code.files
        ):
            yield Drift(_PROJECT, str(package.get("name")), f"still has the workspace member {folder}")
    pythons = [at(values, "project", "requires-python") for values in files.values()]
    is_every_member = len(files) >= len(members) and None not in files.values()
    if is_every_member and is_other_python(pythons, lock.get("requires-python")):
        yield Drift(_PROJECT, "requires-python", f"is for Python {lock['requires-python']}")
    for kind in () if "uv.toml" in code.files else ("override", "constraint"):
        wanted = needs_of(texts(settings, f"{kind}-dependencies"), f"the {kind}s")
        locked = _recorded(items(lock, "manifest", f"{kind}s"), f"the {kind}s")
        if len(wanted) == len(items(settings, f"{kind}-dependencies")):
            yield from (Drift(_PROJECT, *each) for each in differences(wanted, locked, of_root))


def _sourced(values: dict[str, Any]) -> set[str]:
    """A requirement with a source of its own is recorded without its range, or several times."""
    return set(map(normalised, table(values, "tool", "uv", "sources")))


def _project(values: dict[str, Any], package: Any, sourced: set[str]) -> Iterator[tuple[str, str]]:
    """Yields the name of each thing that the lock file's entry for a project has otherwise, and how."""
    project = values["project"]
    name = normalised(project.get("name"))
    if package is None or at(package, "name") != name:
        yield name, f"lacks the project {name}"
        return
    if is_other_version(project.get("version"), package.get("version")):
        yield "version", f"has the project at version {package['version']}"
    if "metadata" not in package and any(key.endswith("dependencies") for key in package):
        return  # It does not record what was asked for.
    lines = texts(project, "dependencies")
    wanted = needs_of(lines, "")
    # One whose own marker names an extra is recorded as if it belonged to that extra.
    marked = needs_of((line for line in lines if "extra" in line.partition(";")[2]), "")
    for extra in table(project, "optional-dependencies"):
        wanted += needs_of(texts(project, "optional-dependencies", extra), f"the extra {normalised(extra)}")
    locked = _recorded(items(package, "metadata", "requires-dist"), "")
    if {"dependencies", "optional-dependencies"} & {*texts(project, "dynamic")}:
        wanted, locked = [], []  # Only a build would tell.
    elif any(need.name == name for need in wanted):  # Extras that name one another may have been flattened.
        wanted, locked = ([need for need in side if not need.part] for side in (wanted, locked))
    wanted += _groups(values)
    for group in table(package, "metadata", "requires-dev"):
        locked += _recorded(
            items(package, "metadata", "requires-dev", group), f"the group {group[:MAX_NAME]}"
        )
    yield from differences(wanted, locked, sourced | {need.name for need in marked})


def _groups(values: dict[str, Any]) -> Iterator[Need]:
    groups = {
        normalised(name): items(entries) for name, entries in table(values, "dependency-groups").items()
    }
    yield from needs_of(texts(values, "tool", "uv", "dev-dependencies"), "the group dev")
    for position, group in enumerate(groups):
        included, seen = [group], {group}
        for each in included:
            lines = texts(groups[each])
            Graph.spend(60 * (1 + len(groups[each])) + sum(map(len, lines)))
            yield from needs_of(lines, f"the group {group}")
            more = {normalised(at(entry, "include-group")) for entry in groups[each]} - seen
            included += sorted(name for name in more if name in groups and position < _MAX_GROUPS)
            seen |= more


def _recorded(entries: list[Any], part: str) -> list[Need]:
    needs = []
    for entry in entries:
        marker, name = str(at(entry, "marker") or ""), normalised(at(entry, "name"))
        extras, spec = frozenset(texts(entry, "extras")), str(at(entry, "specifier") or "")
        need = Need(part, name, extras, spec, bool(_OF_PLATFORM.search(marker)))
        own = [] if part else _EXTRA.findall(marker)
        needs += [need._replace(part=f"the extra {extra}") if extra else need for extra in own] or [need]
    return needs


def _read(data: bytes) -> dict[str, Any] | None:
    values = load_toml_lock(_FILES.sub(b"", data))
    return values if at(values, "version") == 1 else None


def _folder(package: Any) -> str:
    """The folder of one of the App's own packages. It is empty for any other."""
    source = table(package, "source")
    return str(source.get("virtual") or source.get("editable") or source.get("directory") or "")
