"""How pnpm renews its lock file, and keeps the versions that it has locked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..model.lazy import lazy_regex
from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.values import at, load_json, load_yaml, table, text_table
from ..project.workspace import PNPM_WORKSPACE
from .fetching import Read
from .pnpm_lock import SECTIONS, head_of, ranges_of
from .relocking import Holding, Need, Relocking, format_of

# The last release that writes each earlier format of the lock file.
_RELEASE_OF_FORMAT = {"5.4": "7.33.7", "6.0": "8.15.9", "6.1": "8.15.9"}
_LATEST = lazy_regex(rb"specifier: latest(?=\n +version: (\d[\w.+-]*))")
# An entry's key as far as its version. What follows that names its peers.
_NAME_AND_VERSION = lazy_regex(r"/?(?:@[^/]++/)?[^/@]*+.?[^(_]*+")
_HELD = lazy_regex(rb"specifier: (\S+) \|\| \1$", re.MULTILINE)
_RESOLUTION = lazy_regex(rb"resolution: \{integrity: ([^\s,}]++)[^\n]*+")


def relocking(lock: bytes, read: Read) -> Relocking:
    release = _RELEASE_OF_FORMAT.get(format_of(lock))
    places = table(load_json(read(PACKAGE_JSON)), "pnpm"), load_yaml(read(PNPM_WORKSPACE)), head_of(lock)
    return Relocking(
        renew="pnpm install --lockfile-only --no-frozen-lockfile",
        add="pnpm add --lockfile-only --ignore-workspace-root-check",
        check="pnpm install --lockfile-only --frozen-lockfile",
        version=r"^  '?/?NAME[@/](\d[^\s:('_]*)",
        program={"pnpm": release} if release else {},
        direct=_versions,
        needs=_every_need,
        overrides=[table(place, "overrides") for place in places],
        hold=_hold,
        restore=_restore,
    )


def _release(version: object) -> str:
    """A version is followed by its peers."""
    return re.split("[(_]", str(version))[0]


def _listed(head: dict[str, Any], folder: str) -> Iterator[Need]:
    """What each importer lists, and that of this folder last. Format 5 has the version as the entry."""
    importers = table(head, "importers") or {".": head}
    for each in sorted(importers, key=lambda each: each == (folder or ".")):
        for section, ranges in ranges_of(importers[each]).items():
            for name, entry in table(importers[each], section).items():
                yield Need.of_range(name, ranges[name], _release(at(entry, "version") or entry))


def _versions(lock: bytes, folder: str, wanted: Mapping[str, str]) -> dict[str, str]:
    """A package that is new to a member has the version that another importer has."""
    versions = {need.name: need.version for need in _listed(head_of(lock), folder)}
    return {name: versions.get(name, "") for name in wanted}


def _every_need(lock: bytes) -> Iterator[Need]:
    """Of a package's own demands, only those for peers are recorded with their ranges."""
    values = load_yaml(lock, is_lock=True) or {}
    yield from _listed(values, "")
    for key, entry in (table(values, "snapshots") or table(values, "packages")).items():
        asker = _NAME_AND_VERSION.findall(key)[0]
        peers = text_table(at(values, "packages", asker) or entry, "peerDependencies")
        for section in SECTIONS:
            for name, version in text_table(entry, section).items():
                yield Need("" if name in peers else asker, name, peers.get(name, ""), _release(version))


def _hold(lock: bytes, packages: Sequence[PackageJson]) -> Holding:
    """pnpm looks `latest` up again, so that is given as a range of the locked version alone."""
    if not _LATEST.search(lock):
        return lock, {}
    head = head_of(lock)
    ranges = {
        package.folder: {
            need.name: f"{need.version} || {need.version}"
            for need in _listed(head, package.folder)
            if need.spec == "latest" == package.wanted(peers=True).get(need.name)
        }
        for package in packages
    }
    return _LATEST.sub(rb"specifier: \1 || \1", lock), ranges


def _restore(old: bytes, new: bytes) -> bytes:
    """pnpm leaves out a tarball's address once that is the usual one of its registry."""
    new = _HELD.sub(b"specifier: latest", new)
    lines = {found[1]: found[0] for found in _RESOLUTION.finditer(old)}
    return _RESOLUTION.sub(lambda found: lines.get(found[1], found[0]), new)
