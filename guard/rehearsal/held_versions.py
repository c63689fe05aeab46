"""Tells which of a Node App's locked versions a renewed lock file must keep, and pins them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..project.package_json import SECTIONS, PackageJson
from ..project.ranges import is_range, mentioned, misses
from ..project.values import table
from ..tools.relocking import Need, Relocking

RELEASE = re.compile(r"\d+\.\d+\.\d[\w.+-]*", re.ASCII)
# By the folder of a package.json and the name of a package that it lists, a version.
Versions = Mapping[tuple[str, str], str]


def held_versions(relocking: Relocking, lock: bytes, packages: Sequence[PackageJson]) -> Versions:
    """The locked version of each listed package whose range allows that, and that nothing overrides."""
    held, overridden = {}, _overridden(relocking, packages[0])
    for package in packages:
        wanted = package.wanted()
        ranges = {name: spec for name, spec in wanted.items() if is_range(spec) and name not in overridden}
        for name, version in relocking.direct(lock, package.folder, ranges).items():
            if RELEASE.fullmatch(version) and not misses(version, ranges[name]):
                held[package.folder, name] = version
    return held


def still_held(relocking: Relocking, lock: bytes, held: Versions) -> Versions:
    """Those of the held versions that no peer's range in the renewed lock file rules out."""
    peers = set(relocking.peers(lock))
    return {
        (folder, name): version
        for (folder, name), version in held.items()
        if not any(misses(version, spec) for peer, spec in peers if peer == name)
    }


def needless_moves(relocking: Relocking, old: bytes, new: bytes, root: PackageJson) -> Iterator[Need]:
    """Yields each demand that has lost its version to one that nothing calls for, with the version it had.

    This sees every package, listed or not. A demand calls for its version if its range rules out the lost
    one. Without a range, it does so if it is new.
    """
    had: dict[tuple[str, str], set[str]] = defaultdict(set)
    has: dict[tuple[str, str], set[str]] = defaultdict(set)
    sharing: dict[tuple[str, str], list[Need]] = defaultdict(list)
    for need in relocking.needs(old):
        had[need.asker, need.name].add(need.version)
    needs = [need for need in relocking.needs(new) if RELEASE.fullmatch(need.version)]
    for need in needs:
        has[need.asker, need.name].add(need.version)
        sharing[need.name, need.version].append(need)

    def rules_out(need: Need, version: str) -> bool:
        if is_range(need.spec):
            return misses(version, need.spec)
        return not need.asker or (need.asker, need.name) not in had

    overridden = _overridden(relocking, root)
    for need in needs:
        was = had.get((need.asker, need.name), set())
        if need.asker and need.version not in was and need.name not in overridden:
            for lost in filter(RELEASE.fullmatch, sorted(was - has[need.asker, need.name])):
                if not any(rules_out(each, lost) for each in sharing[need.name, need.version]):
                    yield need._replace(version=lost)


def _overridden(relocking: Relocking, root: PackageJson) -> set[str]:
    overrides = table(root.values, "overrides"), table(root.values, "resolutions"), *relocking.overrides
    return {name for each in overrides for name in mentioned(each)}


def pinned(package: dict[str, Any], versions: Mapping[str, str]) -> bytes:
    """A package.json that asks for exactly these versions."""
    sections = {
        section: {name: versions.get(name, spec) for name, spec in table(package, section).items()}
        for section in SECTIONS
        if section in package
    }
    return json.dumps(package | sections).encode()
