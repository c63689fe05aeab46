"""Bun, which runs code and installs packages. Its bun.lock is read as `bun install --frozen-lockfile` does.

Bun asks that the same packages would be installed, whatever the ranges and their sections.
See https://bun.com/docs/pm/lockfile.
"""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ..project.package_json import PACKAGE_JSON, SECTIONS, PackageJson
from ..project.project import Project
from ..project.ranges import PLAIN_NAME, is_range, mentioned, misses
from ..project.values import MAX_NAME, at, load_toml_lock, table, text, text_of, text_table
from ..project.workspace import root_and_members
from ..syntax.reading import Trait
from ..text.json_text import plain_json
from .calls import KnownCall, ServesByOptions
from .fetching import Fetching, Read
from .loader import RUN_FORMS, Drops, Loader, MissingExport, Rejects
from .manager import Drift, Manager
from .relocking import Need, Relocking
from .yarn import direct_versions, every_need

_PLACES = '--registry "$REGISTRY" --cache-dir "$STORE"'
# The settings of bunfig.toml that choose a version or its range, and name no address or program.
_CHOOSING = ("exact", "minimumReleaseAge", "minimumReleaseAgeExcludes")
_BINARY = b"#!/usr/bin/env bun\nbun-lockfile-format-v0\n"


class _Lock(NamedTuple):
    # By folder, a copy of the dependencies in each package.json. The root's folder is empty.
    workspaces: dict[str, Any]
    # By the path of names under which a package is installed, its version or its source.
    versions: dict[str, str]
    overrides: dict[str, Any]
    overridden: frozenset[str]
    # The names that any installed package asks for.
    needed: frozenset[str]
    # The names that a package cannot do without, and that have no entry.
    lacking: list[str]


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """The packages that are hoisted to the root."""
    lock = project.parsed(lock_file, _read)
    return lock and frozenset(key for key in lock.versions if key.count("/") == key.startswith("@"))


def _drifts(project: Project, lock_file: str) -> Iterator[Drift]:
    data, found = project.data(lock_file) or b"", root_and_members(project)
    if found and data.startswith(_BINARY):
        # Of bun.lockb only this is sure: it spells out the name of each package that it holds.
        absent = (name for name in list(found[0].wanted())[:500] if name.encode(errors="replace") not in data)
        yield from (Drift(found[0].path, name, f"lacks {name}") for name in absent)
    elif found and (lock := project.parsed(lock_file, _read)):
        listed = {name for each in found for name in each.all_packages}
        # A package stays while anything asks for it, even a member that could not be read.
        unread = (lock.workspaces[folder] for folder in lock.workspaces.keys() - {p.folder for p in found})
        kept = (
            listed | lock.needed | {name for each in unread for name in PackageJson.of(table(each)).wanted()}
        )
        for package in found:
            yield from _workspace(lock, package, found[0], kept)
        yield from _overrides(lock, found[0])
        yield from (Drift(found[0].path, name, f"names {name} without its entry") for name in lock.lacking)
    elif found and lock_file == "bun.lock":
        yield from BUN.unparsed(project, lock_file, _may_parse)


def _workspace(lock: _Lock, package: PackageJson, root: PackageJson, kept: set[str]) -> Iterator[Drift]:
    if package.folder not in lock.workspaces:
        if package.name:
            yield Drift.of_member(package)
        return
    recorded = PackageJson.of(table(lock.workspaces, package.folder), package.folder)
    was, overridden = recorded.wanted(peers=True), lock.overridden
    for name, spec in package.wanted(peers=True).items():
        own = lock.versions.get(f"{recorded.name[:MAX_NAME]}/{name}") if package.folder else None
        version = own or lock.versions.get(name)
        if version is None:
            if name not in was or (name in package.packages and name not in package.optional_dependencies):
                yield Drift(package.path, name, f"lacks {name}")
        elif name not in overridden and was.get(name) != spec and misses(version, spec):
            yield Drift(package.path, name, f"has {name} {version}, which is not {spec}")
        elif name not in overridden and misses(version, listed := _in_catalog(root, name, spec)):
            yield Drift(root.path, name, f"has {name} {version}, which is not {listed}")
    for name in was:
        if name not in kept and is_range(lock.versions.get(name, "")):
            yield Drift(package.path, name, f"still has {name}")


def _in_catalog(root: PackageJson, name: str, spec: str) -> str:
    """The range that a `catalog:` stands for. It is empty for anything else."""
    if not spec.startswith("catalog:"):
        return ""
    keys = ("catalog", name) if spec == "catalog:" else ("catalogs", spec.removeprefix("catalog:"), name)
    listed = at(root.values, "workspaces", *keys) or at(root.values, *keys)
    return listed if isinstance(listed, str) else ""


def _overrides(lock: _Lock, root: PackageJson) -> Iterator[Drift]:
    key = "overrides" if "overrides" in root.values else "resolutions"
    for name, spec in text_table(root.values, key).items():
        if PLAIN_NAME.fullmatch(name) and is_range(spec):
            # An older Bun lets an override pass that changes nothing.
            is_old = "packageManager" in root.values and not misses(lock.versions.get(name, ""), spec)
            if not is_old and not table(lock.overrides, name) and lock.overrides.get(name) != spec:
                yield Drift(root.path, name, f"records another override for {name}")


def _values(data: bytes) -> Any:
    """Bun allows comments and last commas, and reads nothing after the first value."""
    return json.JSONDecoder(strict=False).raw_decode(text_of(plain_json(data)).lstrip())[0]


def _may_parse(data: bytes) -> bool:
    try:
        return bool(table(_values(data), "workspaces"))
    except json.JSONDecodeError as error:
        return error.doc.startswith("'", error.pos)  # Bun takes single quotes too.
    except (ValueError, RecursionError):
        return True


def _read(data: bytes) -> _Lock | None:
    try:
        values = _values(data)
    except (ValueError, RecursionError):
        return None
    if not table(values, "workspaces"):
        return None
    versions = {
        key: entry[0][1:].partition("@")[2]
        for key, entry in table(values, "packages").items()
        if isinstance(entry, list) and entry and isinstance(entry[0], str)
    }
    parts = (part for key in versions for part in values["packages"][key])
    needed = frozenset(name for part in parts for section in SECTIONS for name in table(part, section))
    overrides = table(values, "overrides")
    lacking = _lacking({key: values["packages"][key] for key in versions}, versions)
    return _Lock(values["workspaces"], versions, overrides, frozenset(mentioned(overrides)), needed, lacking)


def _lacking(entries: dict[str, list[Any]], versions: dict[str, str]) -> list[str]:
    """The names that a package from a registry depends on, and that end the key of no entry."""
    present = {"/".join(key.split("/")[-length:]) for key in entries for length in (1, 2)}
    parts = (part for key, entry in entries.items() if versions[key][:1].isdigit() for part in entry)
    required = (table(part, "dependencies").keys() - table(part, "optionalDependencies") for part in parts)
    return sorted(set().union(*required) - present)


def _relock(lock: bytes, read: Read) -> Relocking:
    settings = table(load_toml_lock(read("bunfig.toml")), "install")
    lines = [
        f"{name} = {json.dumps(settings[name], default=str)}\n" for name in _CHOOSING if name in settings
    ]
    return Relocking(
        renew="bun install --lockfile-only --save-text-lockfile",
        add="bun add --lockfile-only --save-text-lockfile",
        check="bun install --frozen-lockfile --dry-run",
        version=r'^\s*"NAME": \["NAME@([^"]+)',
        names_registry=False,
        settings={"bunfig.toml": "".join(["[install]\n", *lines]).encode()},
        restore=_for_any_release,
        direct=_versions,
        needs=_every_need,
        show="bun bun.lockb",
    )


def _versions(lock: bytes, folder: str, wanted: Mapping[str, str]) -> dict[str, str]:
    """Bun prints a bun.lockb in the format of yarn 1."""
    if not (found := _read(lock)):
        return direct_versions(lock, folder, wanted)
    key = text(found.workspaces, folder, "name") if folder else ""
    return {name: _find(found, key, name) for name in wanted}


def _find(lock: _Lock, key: str, name: str) -> str:
    """The version of a package that the one with this key finds."""
    above = PLAIN_NAME.findall(key)
    keys = ("/".join([*above[:depth], name]) for depth in range(len(above), -1, -1))
    return next((lock.versions[each] for each in keys if each in lock.versions), "")


def _every_need(lock: bytes) -> Iterator[Need]:
    if not (found := _read(lock)):
        yield from every_need(lock)
        return
    askers = [(text(each, "name") if folder else "", each) for folder, each in found.workspaces.items()]
    entries = table(_values(lock), "packages")
    askers += [(key, part) for key in found.versions for part in entries[key]]
    for key, lists in askers:
        for section in SECTIONS:
            for name, spec in text_table(lists, section).items():
                need = Need.of_range(name, spec, _find(found, key, name))
                yield need._replace(asker="") if section == "peerDependencies" else need


def _for_any_release(old: bytes, new: bytes) -> bytes:
    """Bun 1.3 cannot read format 2, which only adds checks to format 1. So a new file names the earlier."""
    return new if old else new.replace(b'"lockfileVersion": 2,', b'"lockfileVersion": 1,', 1)


BUN: Manager = Manager(
    name="bun",
    list_file=PACKAGE_JSON,
    lock_files=("bun.lock", "bun.lockb"),
    install=lambda project: "bun install --frozen-lockfile",
    fetching=Fetching(
        flags=f"--ignore-scripts {_PLACES}",
        resolve="bun install --save-text-lockfile",
        lock_file="bun.lock",
        convert="bun install --save-text-lockfile --frozen-lockfile --lockfile-only --ignore-scripts",
        before_address=r'\["[^"\s]+", "|\["@?[^"@\s]+@',
        offline_flags=_PLACES,
        relock=_relock,
        withheld={"bunfig.toml": b"install"},
    ),
    lock_command="bun install",
    pin="bun@1.3.0",
    is_runtime=True,
    locked_names=_locked_names,
    is_binary=lambda lock: lock.startswith(_BINARY),
    drifts=_drifts,
)

# Those of its own commands that a build may run, as `bun --help` lists them.
COMMANDS = ("test", "build", "install", "i", "add", "remove", "update", "x", "exec", "pm", "link", "audit")
# https://bun.com/docs/runtime/globals
GLOBALS = ("BuildError", "BuildMessage", "Bun", "HTMLRewriter", "ResolveError", "ResolveMessage")

LOADER = Loader(
    "bun",
    RUN_FORMS,
    # It transpiles every file, and lets the later of two functions win: https://bun.com/docs/runtime/loaders
    drops_unused_imports=Drops.ALWAYS,
    rejects=(Rejects(Trait.TYPES_IN_JAVASCRIPT), Rejects(Trait.REPEATED_IMPORT)),
    hoists_classes=True,
    missing_export=MissingExport.FAILS,
    keeps_module_order=True,
    # https://bun.com/docs/runtime/http/server#export-default-syntax
    serves_default_export=True,
    # https://bun.com/docs/runtime/nodejs-compat
    own_packages=("ws", "undici", "node-fetch", "isomorphic-fetch", "abort-controller"),
    # https://bun.com/docs/runtime/auto-install
    fetches_packages=True,
)

# https://bun.com/docs/runtime/environment-variables
ENVIRONMENT = "Bun.env"
# https://bun.com/docs/runtime/http/server
CALLS = (KnownCall(r"[Bb]un\.serve", ServesByOptions("hostname")),)
