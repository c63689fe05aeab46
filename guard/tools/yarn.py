"""yarn.lock, as yarn 1 reads it with `--frozen-lockfile`, and later ones (Berry) with `--immutable`.

yarn 1 asks only that each range of the root has an entry. Berry asks that it would write the same file.
See https://classic.yarnpkg.com/en/docs/cli/install and https://yarnpkg.com/cli/install.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.lazy import lazy_regex
from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, PackageJson, package_json
from ..project.project import Project
from ..project.ranges import is_range, mentioned, misses
from ..project.values import at, load_json, load_yaml, table, text, text_of, text_table
from ..project.workspace import root_and_members
from ..syntax.work import PARSE, RESOLUTION, spend
from .fetching import BERRY_SETTINGS, STORE, Fetching, Read
from .manager import Drift, Manager
from .relocking import Holding, Need, Relocking

_BERRY_RELEASE = lazy_regex(r"yarn[@-]([2-9]\.\d{1,4}\.\d{1,4}(?:-rc\.\d{1,4})?)")
_BERRY_FORMAT = lazy_regex(r"^__metadata:\s++version: (\d++)", re.MULTILINE)
# Berry runs an `exec:` package's generator even when scripts are off, so a fetch takes away its way to start
# a program. The lock file may change there, as a local package without its scripts has another hash.
_BERRY = (
    'YARN_NPM_REGISTRY_SERVER="$REGISTRY" YARN_UNSAFE_HTTP_WHITELIST=127.0.0.1 YARN_ENABLE_SCRIPTS=0 '
    """YARN_NODE_LINKER=pnp node -e 'require("child_process").ChildProcess.prototype.spawn = () => """
    """{ throw Error("A fetch starts no program.") }; require(process.argv[1])' """
    '"$(command -v yarn)"'
)
# yarn 1 has no flag that only writes the lock file, but has hooks that can stand in for its later steps.
_RESOLVING = (
    "NODE_OPTIONS='--import=data:text/javascript,"
    "globalThis.experimentalYarnHooks={fetchStep(){},linkStep(){},buildStep(){}}' yarn --ignore-engines"
)
# The last release that writes each format of the lock file.
_BERRY_OF_FORMAT = {"5": "3.1.1", "6": "3.8.7", "8": "4.13.0", "9": "4.14.1", "10": "4.19.0"}
_PLACES = '--non-interactive --registry "$REGISTRY" --cache-folder "$STORE"'
# An entry is a line of `name@range` patterns and the indented lines below it. YAML marks a long key with `?`.
_ENTRY = lazy_regex(r"^(?:\? )?([^\s#:][^\n]*+)\n((?:[ :][^\n]*+\n?)*+)", re.MULTILINE)
_VERSION = lazy_regex(r'^[ :] version:? "?([^\s"]++)', re.MULTILINE)
_VERSION_OF = r'^"?NAME@.*\n  version:? "?([^\s"]+)'
_MEMBER = lazy_regex(r'^[ :] resolution: "[^\s"][^\s"@]*+@workspace:([^"\n]*+)', re.MULTILINE)


class _Lock(NamedTuple):
    is_berry: bool
    # By package and range, the version that it is locked to.
    versions: dict[str, dict[str, str]]
    # By folder, the YAML of each member of the workspace. Only Berry has these.
    members: dict[str, str]


def _install(project: Project) -> str:
    return "yarn install --immutable" if BERRY_SETTINGS in project.files else "yarn install --frozen-lockfile"


def _is_berry(project: Project) -> bool:
    named = (package_json(project) or NO_PACKAGE).package_manager
    return BERRY_SETTINGS in project.files or bool(re.match(r"yarn@[2-9]", named))


def _berry_fetching(read: Read) -> Fetching | str | None:
    """Berry is fetched as its makers publish it. The App's own copy and plugins never run in a fetch."""
    named = text(load_json(read(PACKAGE_JSON)), "packageManager")
    copy = text(load_yaml(read(BERRY_SETTINGS)), "yarnPath")
    exact = _BERRY_RELEASE.search(copy) or _BERRY_RELEASE.match(named)
    lock = _BERRY_FORMAT.search(text_of(read("yarn.lock")))
    if not (exact or lock or read(BERRY_SETTINGS)):
        return None
    version = exact[1] if exact else lock and _BERRY_OF_FORMAT.get(lock[1])
    if not version or version.startswith("2."):
        return "it does not name Yarn 3 or later in `packageManager`, and Yarn 2 cannot be rehearsed"
    return Fetching(
        program={"@yarnpkg/cli-dist": version},
        fill=f"{_BERRY} install --no-immutable",
        relock=_berry_relock,
        flags="--mode=skip-build",
        lock_file="yarn.lock",
        # Its lock file names a registry's packages without an address.
        before_address="(?!)",
        # Each release locks its own patches of some packages, so a guessed one may write another file.
        offline_flags="--inline-builds" if exact else "--inline-builds --no-immutable",
        environment={
            "YARN_IGNORE_PATH": "1",
            "YARN_CACHE_FOLDER": STORE,
            "YARN_ENABLE_GLOBAL_CACHE": "0",
            "YARN_ENABLE_MIRROR": "0",
            "YARN_ENABLE_TELEMETRY": "0",
            "YARN_HTTP_RETRY": "0",
        },
    )


def _berry_relock(lock: bytes, read: Read) -> Relocking | str:
    """Its frozen check would fetch every package, and asks only that the same file would be written."""
    if b"@file:" in lock or b'"file:' in read(PACKAGE_JSON):
        return "yarn.lock has a hash of each local package, with the scripts that Yarn is not given"
    return Relocking(
        renew=f"{_BERRY} install --no-immutable",
        add=f"{_BERRY} add",
        flags="--mode=update-lockfile",
        version=_VERSION_OF,
        direct=direct_versions,
        needs=every_need,
        hold=_hold,
    )


def _relock(lock: bytes, read: Read) -> Relocking:
    return Relocking(
        renew=f"{_RESOLVING} install",
        add=f"{_RESOLVING} add --ignore-workspace-root-check",
        check=f"{_RESOLVING} install --frozen-lockfile",
        version=_VERSION_OF,
        direct=direct_versions,
        needs=every_need,
        hold=_hold,
    )


def every_need(lock: bytes) -> Iterator[Need]:
    """Each range has one version, whoever asks for it."""
    for name, ranges in found.versions.items() if (found := _read(lock)) else ():
        yield from (Need.of_range(name, spec.removeprefix("npm:"), each) for spec, each in ranges.items())


def direct_versions(lock: bytes, folder: str, wanted: Mapping[str, str]) -> dict[str, str]:
    """The version that is locked for each range, or else the highest locked one that the range allows."""
    locked, versions = found.versions if (found := _read(lock)) else {}, {}
    for name, spec in wanted.items():
        ranges = {each.removeprefix("npm:"): version for each, version in locked.get(name, {}).items()}
        allowed = (
            version for each, version in ranges.items() if is_range(each) and not misses(version, spec)
        )
        versions[name] = ranges.get(spec) or max(allowed, key=_numbers, default="")
    return versions


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,15}", version)]


def _hold(lock: bytes, packages: Sequence[PackageJson]) -> Holding:
    """Yarn takes the newest version for a range that has no entry, so the locked version gets one for it."""
    for wanted in (package.wanted() for package in packages):
        if not (found := _read(lock)):
            break
        protocol = "npm:" if found.is_berry else ""
        for name, version in direct_versions(lock, "", wanted).items():
            spec, ranges = protocol + wanted[name], found.versions.get(name, {})
            if version and is_range(wanted[name]) and spec not in ranges:
                start = rf'^"?{re.escape(name)}@{protocol}[^\n:]*:\n'
                entry = rf'{start}(  version:? "?{re.escape(version)}"?\n(?: .*\n)*)'
                if body := re.search(entry.encode(), lock, re.MULTILINE):
                    lock += f'\n"{name}@{spec}":\n'.encode() + body[1]
    return lock, {}


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """Every package, since one version of each is hoisted."""
    lock = project.parsed(lock_file, _read)
    return lock and frozenset(lock.versions)


def _drifts(project: Project, lock_file: str) -> Iterator[Drift]:
    lock, found = project.parsed(lock_file, _read), root_and_members(project)
    if lock is None or not found:
        yield from YARN.unparsed(project, lock_file, _may_parse)
        return
    if not lock.is_berry:
        yield from _classic(lock, found)
        return
    root = found[0]
    extended = mentioned(at(project.parsed(BERRY_SETTINGS, load_yaml), "packageExtensions"))
    for package in found:
        text = lock.members.get(package.folder or ".")
        spend(PARSE, len(text or ""))
        if text is None:
            yield Drift.of_member(package)
        elif entry := load_yaml(text, is_lock=True):
            yield from (drift for drift in _member(entry, package) if drift.package not in extended)
    for folder in lock.members:
        if folder != "." and f"{folder}/{PACKAGE_JSON}" not in project.files:
            yield Drift(root.path, folder, f"still has the workspace {folder}")
    for name, spec in text_table(root.values, "resolutions").items():
        locked = lock.versions.get(name, {})
        is_plain = all(each.startswith("npm:") for each in locked)
        if locked and is_plain and is_range(spec) and f"npm:{spec}" not in locked:
            yield Drift(root.path, name, f"records another resolution for {name}")


def _classic(lock: _Lock, found: list[PackageJson]) -> Iterator[Drift]:
    root = found[0]
    exempt = {member.name for member in found[1:]} | mentioned(root.values.get("resolutions"))
    lists = root.dependencies, root.optional_dependencies, root.dev_dependencies
    for name, spec in root.wanted().items():
        locked = lock.versions.get(name, {})
        is_recorded = any(ranges.get(name) in locked for ranges in lists)
        if name not in exempt and not is_recorded and (not locked or is_range(spec)):
            yield Drift(root.path, name, f"lacks {name}@{spec}")


def _member(entry: dict[str, Any], package: PackageJson) -> Iterator[Drift]:
    if package.name and not str(entry.get("resolution")).startswith(f"{package.name}@"):
        yield Drift(package.path, package.name, "has the project under another name")
    locked, wanted = text_table(entry, "dependencies"), package.wanted()
    for name, spec in wanted.items():
        if name not in locked:
            yield Drift(package.path, name, f"lacks {name}")
        elif is_range(spec) and locked[name].removeprefix("npm:") != spec:
            yield Drift(package.path, name, f"records {name} as {locked[name]}, not {spec}")
    yield from (Drift(package.path, name, f"still has {name}") for name in locked if name not in wanted)
    for name in package.peer_dependencies:
        if name not in table(entry, "peerDependencies"):
            yield Drift(package.path, name, f"lacks the peer {name}")


def _may_parse(data: bytes) -> bool:
    """Yarn takes more forms than are read here, but not UTF-16."""
    return b"\0" not in data[:4]


def _read(data: bytes) -> _Lock | None:
    text = text_of(data)
    lock = _Lock("\n__metadata:" in f"\n{text}", {}, {})
    for header, body in _ENTRY.findall(text):
        if not (version := _VERSION.search(body)):
            return None
        spend(RESOLUTION, header.count(","))
        for pattern in header.rstrip(": ").split(","):
            pattern = pattern.strip(' "')
            name, _, wanted = pattern[1:].partition("@")
            if pattern != "__metadata":
                lock.versions.setdefault(pattern[:1] + name, {})[wanted] = version[1]
        if member := _MEMBER.search(body):
            lock.members[member[1]] = f" {body[1:]}"
    return lock if lock.versions or "yarn lockfile v1" in text else None


YARN: Manager = Manager(
    name="yarn",
    list_file=PACKAGE_JSON,
    lock_files=("yarn.lock",),
    settings_files=(BERRY_SETTINGS,),
    install=_install,
    fetching=Fetching(
        flags=f"--ignore-scripts {_PLACES}",
        resolve="yarn install",
        lock_file="yarn.lock",
        before_address=r'\n +resolved "?',
        own_registry="yarn --silent config get registry",
        offline_flags=f"--offline {_PLACES}",
        environment={"YARN_IGNORE_PATH": "1", "YARN_DISABLE_SELF_UPDATE_CHECK": "true"},
        withheld={".yarnrc": b""},
        instead=_berry_fetching,
        relock=_relock,
    ),
    lock_command="yarn install",
    needs_lock=_is_berry,
    pin="yarn@1.22.22",
    locked_names=_locked_names,
    drifts=_drifts,
)
