"""package-lock.json and npm-shrinkwrap.json, as `npm ci` reads them.

npm asks only that what is locked meets every range. What is locked and not wanted does no harm.
See https://docs.npmjs.com/cli/commands/npm-ci.
"""

import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import partial
from shlex import quote
from typing import Any, NamedTuple

from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, SECTIONS, PackageJson, package_json
from ..project.project import Project
from ..project.ranges import mentioned, misses
from ..project.values import at, load_json, table, text, text_of, text_table
from ..project.workspace import root_and_members
from ..syntax.work import give_up
from .fetching import Fetching, Read
from .manager import Drift, Manager
from .registries import npmrc_settings
from .relocking import UNREAD, Need, Relocking

_MODULES = "node_modules/"
_INSTALLED = f"{_MODULES}.package-lock.json"
_MAX_FOLDER = 1000
_FREE_STEPS = 100_000
_NEEDS_REBUILD = re.compile(rb'"(?:hasInstallScript|link)":\s*true')
_LEAVES_PEERS = re.compile(rb"legacy-peer-deps|force|omit")


class _Lock(NamedTuple):
    # By the folder that a package is installed in, its version. That is empty for a link.
    versions: dict[str, str]
    # By the same folders, the names that the package there cannot do without.
    needs: dict[str, tuple[str, ...]]
    # Whether each of those is locked too, as it is unless someone wrote the file by hand.
    is_whole: bool
    # The optional packages that the App had. One that could not be fetched has no folder.
    optional: frozenset[str]
    # The names that any package but the root depends on, in any way.
    asked_for: frozenset[str]
    # Format 1 records neither workspaces nor, in what is read of it, nested packages.
    is_first_format: bool


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """The packages that are hoisted to the root, or to a member of the workspace."""
    if (lock := project.parsed(lock_file, _read)) is None:
        return None
    names = frozenset(
        folder.partition(_MODULES)[2] for folder in lock.versions if folder.count(_MODULES) == 1
    )
    if lock.is_first_format:
        return names
    # npm leaves out a locked package that nothing asks for any more.
    return names & lock.asked_for.union((package_json(project) or NO_PACKAGE).all_packages)


def _drifts(project: Project, lock_file: str) -> Iterator[Drift]:
    lock, found = project.parsed(lock_file, _read), root_and_members(project)
    if not found or project.is_too_hard(lock_file):
        return
    if lock is None:
        yield from NPM.unparsed(project, lock_file, _read)
        return
    settings = project.data(".npmrc") if ".npmrc" in project.files else b""
    peers = settings is not None and not _LEAVES_PEERS.search(settings)
    members = {member.name or member.folder.rpartition("/")[2] for member in found[1:]}
    overridden = mentioned(found[0].values.get("overrides"))
    for package in found[:1] if lock.is_first_format else found:
        if package.folder and package.folder not in lock.versions:
            yield Drift.of_member(package)
        wanted = {name: spec for name, spec in package.wanted(peers=peers).items() if name not in members}
        yield from _direct(lock, package, wanted, overridden)
    if overridden or not lock.is_whole:
        yield from _indirect(lock, found)


def _may_stop(project: Project, lock_file: str) -> bool:
    packages = table(load_json(text_of(project.data(lock_file) or b"")), "packages")
    leaves_peers = _LEAVES_PEERS.search(project.data(".npmrc") or b"")
    return _lacks_optional(packages) or (not leaves_peers and _has_unmet_peers(packages))


def _lacks_optional(packages: dict[str, Any]) -> bool:
    """A lock file made from an installed folder lacks other systems' binaries, and `npm ci` stops at that."""
    return any(
        not _find(packages, folder, name)
        for folder, entry in packages.items()
        if len(folder) < _MAX_FOLDER
        for name in table(entry, "optionalDependencies")
    )


def _has_unmet_peers(packages: dict[str, Any]) -> bool:
    """An install with `--legacy-peer-deps`, as Lovable's is, leaves peers that `npm ci` stops at."""
    return any(
        misses(str(at(packages, found, "version") or ""), spec)
        if found
        else not at(entry, "peerDependenciesMeta", name, "optional")
        for entry, name, spec, found in _peers(packages)
    )


def _peers(packages: dict[str, Any]) -> Iterator[tuple[Any, str, str, str]]:
    """For each peer that a package asks for: that package, the name, the range, and where it is found."""
    for folder, entry in packages.items():
        for name, spec in text_table(entry, "peerDependencies").items() if len(folder) < _MAX_FOLDER else ():
            yield entry, name, spec, _find(packages, folder, name)


def _peers_at_root(lock: bytes) -> list[tuple[str, str]]:
    peers = _peers(table(load_json(lock), "packages"))
    return [(name, spec) for _, name, spec, found in peers if found == _MODULES + name]


def _direct(
    lock: _Lock, package: PackageJson, wanted: dict[str, str], overridden: set[str]
) -> Iterator[Drift]:
    for name, spec in wanted.items():
        folder = _find(lock.versions, package.folder, name)
        if not folder and name not in lock.optional:
            yield Drift(package.path, name, f"lacks {name}")
        elif folder and name not in overridden and misses(lock.versions[folder], spec):
            yield Drift(package.path, name, f"has {name} {lock.versions[folder]}, which is not {spec}")


def _indirect(lock: _Lock, found: list[PackageJson]) -> Iterator[Drift]:
    """Follows what the packages need in turn, and holds each to the root's plain overrides."""
    root = found[0]
    overrides = text_table(root.values, "overrides")
    qualified = mentioned(
        {k: v for k, v in table(root.values, "overrides").items() if "@" in k[1:] or table(v)}
    )
    queue = [(each.folder, name) for each in found for name in each.wanted() if name not in lock.optional]
    seen = set()
    for parent, name in queue:
        folder = _find(lock.versions, parent, name)
        if not folder and _MODULES in parent:
            yield Drift(root.path, name, f"lacks {name}, which {parent.rpartition(_MODULES)[2]} needs")
        elif folder and folder not in seen:
            seen.add(folder)
            queue += [(folder, need) for need in lock.needs.get(folder, ())]
            if name not in qualified and misses(lock.versions[folder], overrides.get(name, "")):
                yield Drift(root.path, name, f"has {name} {lock.versions[folder]}, against its override")


def _find(folders: Container[str], start: str, name: str) -> str:
    """The folder in which Node finds a package from `start`. It is empty if there is none."""
    while start:
        if (folder := f"{start}/{_MODULES}{name}") in folders:
            return folder
        start = start.rpartition("/")[0]
    return _MODULES + name if _MODULES + name in folders else ""


def _read(data: bytes) -> _Lock | None:
    values = load_json(text_of(data))
    if values is None:
        return None
    packages = table(values, "packages")
    first = {_MODULES + name: entry for name, entry in table(values, "dependencies").items()}
    versions = {folder: str(at(entry, "version") or "") for folder, entry in (packages or first).items()}
    installed = {key: entry for key, entry in packages.items() if _MODULES in key and len(key) < _MAX_FOLDER}
    needs = {folder: _needs(entry) for folder, entry in installed.items()}
    # A need is looked for in each folder upwards. In a real file, that takes a step for dozens of bytes.
    steps = sum(len(each) * (folder.count("/") + len(folder) // 50) for folder, each in needs.items())
    if steps > _FREE_STEPS + len(data) // 3:
        give_up()
    is_whole = all(_find(versions, folder, name) for folder, each in needs.items() for name in each)
    own = (entry for folder, entry in packages.items() if _MODULES not in folder)
    optional = frozenset(name for entry in own for name in table(entry, "optionalDependencies"))
    lists = (table(entry, section) for folder, entry in packages.items() if folder for section in SECTIONS)
    return _Lock(versions, needs, is_whole, optional, frozenset().union(*lists), not packages)


def _needs(entry: Any) -> tuple[str, ...]:
    if at(entry, "bundleDependencies") or at(entry, "hasShrinkwrap"):
        return ()  # It brings its own.
    return tuple(
        name for name in table(entry, "dependencies") if name not in table(entry, "optionalDependencies")
    )


def _finish(scripts: Mapping[str, str], read: Read) -> str:
    """The scripts that an install runs: https://docs.npmjs.com/cli/using-npm/scripts#npm-ci."""
    commands = ["npm rebuild"] if _NEEDS_REBUILD.search(read(_INSTALLED)) else []
    if ("ignore-scripts", "true") in npmrc_settings(text_of(read(".npmrc"))):
        scripts = {}
    # A rebuild runs the App's own `install` too, and `npm run` runs the scripts before and after one.
    for event in ("prepublish", "prepare") if commands else ("install", "prepublish", "prepare"):
        names = [event] if event in scripts else [f"pre{event}", f"post{event}"]
        commands += [f"npm run {name}" for name in names if name in scripts]
    return " && ".join(commands)


def _try_optional(read: Read) -> list[str]:
    """An install goes on without an optional package whose script fails, but `npm rebuild` stops at it."""
    packages = table(load_json(read(_INSTALLED)), "packages")
    optional = (
        path for path, each in packages.items() if at(each, "optional") and at(each, "hasInstallScript")
    )
    folders = (quote(f"./{path}") for path in optional)
    return [f"npm rebuild {folder} || {{ rm -rf {folder}; false; }}" for folder in folders]


def _relock(lock: bytes, read: Read) -> Relocking | str:
    if (values := load_json(lock or "{}")) is None:
        return UNREAD
    # Unless it is told the format, it replaces the first with its latest.
    first = " --lockfile-version 1" if values.get("lockfileVersion") == 1 else ""
    return Relocking(
        renew=f"npm install --package-lock-only{first}",
        add=f"npm install --package-lock-only{first}",
        check="npm ci --dry-run",
        version=r'(?:"node_modules/NAME"|^(?: {4}|\t\t)"NAME"): \{\s*"version": "([^"]+)',
        direct=_versions,
        needs=_every_need,
        put_back=_put_back,
        peers=_peers_at_root,
        restore=partial(_restore, is_named="name" in (load_json(read(PACKAGE_JSON)) or {})),
    )


def _versions(lock: bytes, folder: str, wanted: Mapping[str, str]) -> dict[str, str]:
    versions = found.versions if (found := _read(lock)) else {}
    return {name: versions.get(_find(versions, folder, name), "") for name in wanted}


def _every_need(lock: bytes) -> Iterator[Need]:
    packages = table(load_json(lock), "packages")
    for folder, entry in packages.items():
        package = PackageJson.of(table(entry))
        own = package.wanted()
        for name, spec in (package.peer_dependencies | own).items() if len(folder) < _MAX_FOLDER else ():
            found = packages[place] if (place := _find(packages, folder, name)) else None
            need = Need.of_range(name, spec, text(found, "version"))._replace(folder=folder)
            if name not in own or at(found, "inBundle"):
                yield need._replace(asker="")
            elif _MODULES in folder:
                yield need._replace(asker=f"{folder.rpartition(_MODULES)[2]}@{package.version}")
            else:
                yield need


def _put_back(old: bytes, new: bytes, needs: Iterable[Need]) -> bytes:
    """npm takes the newest version for a package that loses its hoisted place, unless it finds one nested."""
    entries = {
        (folder.rpartition(_MODULES)[2], text(entry, "version")): entry
        for folder, entry in table(load_json(old), "packages").items()
    }
    values = load_json(new) or {}
    for need in needs:
        folder = f"{need.folder}/{_MODULES}{need.name}".removeprefix("/")
        values["packages"][folder] = entries[need.name, need.version]
    return json.dumps(values).encode()


def _restore(old: bytes, new: bytes, is_named: bool) -> bytes:
    """npm indents as package.json does, and names an App without a name after its folder."""
    was, values = load_json(old) or {}, load_json(new) or {}
    if "name" in was and not is_named:
        values["name"] = was["name"]
    indent = re.match(r"\s*\{\n([ \t]+)", text_of(old))
    written = json.dumps(values, indent=indent[1] if indent else 2, ensure_ascii=False)
    return f"{written}\n".encode(errors="backslashreplace")


NPM: Manager = Manager(
    name="npm",
    list_file=PACKAGE_JSON,
    lock_files=("npm-shrinkwrap.json", "package-lock.json"),
    unnoticed_lock_file="npm-shrinkwrap.json",
    settings_files=(".npmrc",),
    install=lambda project: "npm ci" if NPM.lock_file(project) else "npm install",
    fetching=Fetching(
        flags='--ignore-scripts --registry "$REGISTRY" --cache "$STORE" --fetch-retries 0',
        resolve="npm install --package-lock",
        lock_file="package-lock.json",
        before_address=r'"(?:resolved|version)":\s*"',
        finish=_finish,
        relock=_relock,
        try_optional=_try_optional,
        environment={f"npm_config_{name}": "false" for name in ("audit", "fund", "update_notifier")},
    ),
    lock_command="npm install",
    locked_names=_locked_names,
    drifts=_drifts,
    may_stop=_may_stop,
)
