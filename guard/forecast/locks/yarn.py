"""yarn.lock, as yarn 1 reads it with `--frozen-lockfile`, and later ones (Berry) with `--immutable`.

yarn 1 asks only that each range of the root has an entry. Berry asks that it would write the same file.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...imports.graph import Graph
from ...project.values import at, load_yaml, table, text_of, text_table
from ..deploy.recipe import recipe_of
from .drift import Drift
from .node import PACKAGE, SECTIONS, Project, is_range, mentioned, projects

# An entry is a line of `name@range` patterns and the indented lines below it. YAML marks a long key with `?`.
_ENTRY = re.compile(r"^(?:\? )?([^\s#:][^\n]*+)\n((?:[ :][^\n]*+\n?)*+)", re.MULTILINE)
_VERSION = re.compile(r'^[ :] version:? "?([^\s"]++)', re.MULTILINE)
_MEMBER = re.compile(r'^[ :] resolution: "[^\s"][^\s"@]*+@workspace:([^"\n]*+)', re.MULTILINE)


class _Lock(NamedTuple):
    is_berry: bool
    # By package and range, the version that it is locked to.
    versions: dict[str, dict[str, str]]
    # By folder, the YAML of each member of the workspace. Only Berry has these.
    members: dict[str, str]


def names(code: Graph) -> frozenset[str] | None:
    """Every package, since one version of each is hoisted."""
    lock = code.parsed(recipe_of(code).lock_file, _read)
    return lock and frozenset(lock.versions)


def drifts(code: Graph) -> Iterator[Drift]:
    """Yields each reason why the install surely stops."""
    lock, found = code.parsed(recipe_of(code).lock_file, _read), projects(code)
    if lock is None or not found:
        return
    if not lock.is_berry:
        yield from _classic(lock, found)
        return
    root = found[0]
    extended = mentioned(at(code.parsed(".yarnrc.yml", load_yaml), "packageExtensions"))
    for project in found:
        text = lock.members.get(project.folder or ".")
        code.spend(6 * len(text or ""))
        if text is None:
            yield project.unlisted()
        elif entry := load_yaml(text, is_lock=True):
            yield from (drift for drift in _member(entry, project) if drift.package not in extended)
    for folder in lock.members:
        if folder != "." and posixpath.join(folder, PACKAGE) not in code.files:
            yield root.drift(folder, f"still has the workspace {folder}")
    for name, spec in text_table(root.values, "resolutions").items():
        locked = lock.versions.get(name, {})
        is_plain = all(each.startswith("npm:") for each in locked)
        if locked and is_plain and is_range(spec) and f"npm:{spec}" not in locked:
            yield root.drift(name, f"records another resolution for {name}")


def _classic(lock: _Lock, found: list[Project]) -> Iterator[Drift]:
    root = found[0]
    exempt = {member.name for member in found[1:]} | mentioned(root.values.get("resolutions"))
    for name, spec in root.wanted().items():
        locked = lock.versions.get(name, {})
        is_recorded = any(str(at(root.values, section, name)) in locked for section in SECTIONS)
        if name not in exempt and not is_recorded and (not locked or is_range(spec)):
            yield root.drift(name, f"lacks {name}@{spec}")


def _member(entry: dict[str, Any], project: Project) -> Iterator[Drift]:
    if project.name and not str(entry.get("resolution")).startswith(f"{project.name}@"):
        yield project.drift(project.name, "has the project under another name")
    locked, wanted = text_table(entry, "dependencies"), project.wanted()
    for name, spec in wanted.items():
        if name not in locked:
            yield project.drift(name, f"lacks {name}")
        elif is_range(spec) and locked[name].removeprefix("npm:") != spec:
            yield project.drift(name, f"records {name} as {locked[name]}, not {spec}")
    yield from (project.drift(name, f"still has {name}") for name in locked if name not in wanted)
    for name in table(project.values, "peerDependencies"):
        if name not in table(entry, "peerDependencies"):
            yield project.drift(name, f"lacks the peer {name}")


def _read(data: bytes) -> _Lock | None:
    text = text_of(data)
    lock = _Lock("\n__metadata:" in f"\n{text}", {}, {})
    for header, body in _ENTRY.findall(text):
        if not (version := _VERSION.search(body)):
            return None
        Graph.spend(50 * header.count(","))
        for pattern in header.rstrip(": ").split(","):
            pattern = pattern.strip(' "')
            name, _, wanted = pattern[1:].partition("@")
            if pattern != "__metadata":
                lock.versions.setdefault(pattern[:1] + name, {})[wanted] = version[1]
        if member := _MEMBER.search(body):
            lock.members[member[1]] = f" {body[1:]}"
    return lock if lock.versions or "yarn lockfile v1" in text else None
