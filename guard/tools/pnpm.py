"""pnpm-lock.yaml, as `pnpm install --frozen-lockfile` reads it.

pnpm asks that every range is recorded as it is written, in the same section.
See https://pnpm.io/cli/install#--frozen-lockfile.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..model.lazy import lazy_regex
from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.project import Project
from ..project.ranges import mentioned
from ..project.values import at, load_json, load_yaml, table, text_of, text_table, texts
from ..project.workspace import PNPM_WORKSPACE, root_and_members, workspace
from ..syntax.work import RESOLUTION, WALK, blocks, spend
from .fetching import Fetching, Read
from .manager import Drift, Manager
from .relocking import Holding, Need, Relocking, format_of

# Where a package is listed twice, pnpm takes the later of these.
_SECTIONS = ("devDependencies", "dependencies", "optionalDependencies")
# These two sections are nearly all of the file, so they are searched and not parsed.
_BULK = lazy_regex(r"^(packages|snapshots): *+\n((?:[ #][^\n]*+\n?|\n)*+)", re.MULTILINE)
# An entry's key, and the lines under it. YAML puts `? ` before a very long key.
_ENTRY = lazy_regex(
    r"^  (?:\? )?['\"]?/?([^\s'\"]+?)['\"]?(?::(?: .*)?)?$((?:\n(?:   |  : ).*+|\n$)*+)", re.MULTILINE
)
# A line among the entries that is not a key as pnpm writes one.
_ODD_LINE = lazy_regex(r"^  (?![\s#?:]|\S++(?<=:)(?: \{\})? *+$)", re.MULTILINE)
_NEEDS = lazy_regex(r"^    dependencies:\n((?:      .*+\n?)*+)", re.MULTILINE)
_NEED = lazy_regex(r"^ ++['\"]?([^\s'\":]++)['\"]?: ['\"]?([^\s'\"]++)", re.MULTILINE)
_RELEASE = lazy_regex(r"\d++\.\d++\.\d")
_PACKAGE = lazy_regex(r"^  ['\"]?/?((?:@[\w.-]++/)?[\w.-]++)[@/]\d", re.MULTILINE)
_HOISTS = lazy_regex(rb"(?i)shamefully-?hoist|public-?hoist|node-?linker")
# Up to pnpm 9, packages with these words in their names are hoisted unasked.
_HOISTED = lazy_regex("eslint|prettier")
_PLACES = '--registry "$REGISTRY" --store-dir "$STORE"'
# The last release that writes each earlier format of the lock file.
_RELEASE_OF_FORMAT = {"5.4": "7.33.7", "6.0": "8.15.9", "6.1": "8.15.9"}
_LATEST = lazy_regex(rb"specifier: latest(?=\n +version: (\d[\w.+-]*))")
# An entry's key as far as its version. What follows that names its peers.
_NAME_AND_VERSION = lazy_regex(r"/?(?:@[^/]++/)?[^/@]*+.?[^(_]*+")
_HELD = lazy_regex(rb"specifier: (\S+) \|\| \1$", re.MULTILINE)
_RESOLUTION = lazy_regex(rb"resolution: \{integrity: ([^\s,}]++)[^\n]*+")
_PINNED = lazy_regex(r"pnpm@(\d{1,3})\.")


class _Lock(NamedTuple):
    # By folder, section and package, the range that was asked for.
    importers: dict[str, dict[str, dict[str, str]]]
    # Everything else but the packages.
    head: dict[str, Any]
    packages: frozenset[str]
    # The names of the packages that the install reaches, and that have no entry.
    lacking: list[str]


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """The direct dependencies, or every package if the App's settings may hoist them."""
    lock = project.parsed(lock_file, _read)
    if lock is None:
        return None
    hoists = any(_HOISTS.search(project.data(path) or b"") for path in (".npmrc", PNPM_WORKSPACE))
    direct = [name for importer in lock.importers.values() for part in importer.values() for name in part]
    return frozenset([*direct, *(name for name in lock.packages if hoists or _HOISTED.search(name))])


def _hides(lock: bytes, package: str) -> bool:
    """Some tools still find a package that pnpm installs only for another's sake."""
    spend(RESOLUTION)
    spend(WALK, blocks(len(lock)))
    return bool(re.search(rb"[ '/]%b[@/]\d" % re.escape(package).encode(), lock))


def _drifts(project: Project, lock_file: str) -> Iterator[Drift]:
    lock, settings = project.parsed(lock_file, _read), workspace(project).settings
    is_shared = at(settings, "sharedWorkspaceLockfile") != "false" and b"shared-workspace-lockfile" not in (
        project.data(".npmrc") or b""
    )
    found = root_and_members(project, texts(settings, "packages") if is_shared else [])
    if lock is None:
        yield from PNPM.unparsed(project, lock_file, _read)
    elif found:
        yield from (Drift(found[0].path, name, f"names {name} without its entry") for name in lock.lacking)
    if lock is None or not found or _may_be_hooked(project, lock):
        return
    overridden = mentioned(lock.head.get("overrides"))
    for package in found:
        yield from (drift for drift in _importer(lock, package) if drift.package not in overridden)
        yield from (drift for drift in _catalogs(lock, package, settings) if drift.package not in overridden)
    if settings is not None:
        yield from _overrides(lock, found[0], text_table(settings, "overrides"))


def _may_be_hooked(project: Project, lock: _Lock) -> bool:
    """A hook may rewrite any package.json. From format 9, the install stops at one that is not recorded."""
    records_hooks = str(lock.head.get("lockfileVersion")).startswith("9.")
    return "pnpmfileChecksum" in lock.head or (".pnpmfile.cjs" in project.files and not records_hooks)


def _importer(lock: _Lock, package: PackageJson) -> Iterator[Drift]:
    recorded = lock.importers.get(package.folder or ".", {})
    locked = {name: (part, spec) for part, ranges in recorded.items() for name, spec in ranges.items()}
    wanted = {
        name: (part, spec) for part in _SECTIONS for name, spec in text_table(package.values, part).items()
    }
    for name, (part, spec) in wanted.items():
        if name not in locked:
            if not spec.startswith("link:"):  # A setting keeps links out of the lock file.
                yield Drift(package.path, name, f"lacks {name}")
        elif locked[name][0] != part:
            yield Drift(package.path, name, f"has {name} under {locked[name][0]}")
        elif locked[name][1] not in (spec, "") and not ("/" in spec and "/" in locked[name][1]):
            yield Drift(package.path, name, f"records {name} as {locked[name][1]}, not {spec}")
    if at(lock.head, "settings", "autoInstallPeers") == "true":
        peers = package.wanted(peers=True).keys() - wanted.keys() - locked.keys()
        yield from (Drift(package.path, name, f"lacks {name}") for name in sorted(peers))
    if "packageExtensionsChecksum" not in lock.head:
        gone = locked.keys() - wanted.keys() - package.peer_dependencies.keys()
        yield from (Drift(package.path, name, f"still has {name}") for name in sorted(gone))


def _catalogs(lock: _Lock, package: PackageJson, settings: Any) -> Iterator[Drift]:
    for name, spec in package.wanted().items():
        if spec.startswith("catalog:"):
            catalog = spec.removeprefix("catalog:") or "default"
            default = at(settings, "catalog", name) if catalog == "default" else None
            wanted = default or at(settings, "catalogs", catalog, name)
            locked = at(lock.head, "catalogs", catalog, name, "specifier")
            if wanted and locked and wanted != locked:
                yield Drift(PNPM_WORKSPACE, name, f"records {name} as {locked}, not {wanted}")


def _overrides(lock: _Lock, root: PackageJson, of_workspace: dict[str, str]) -> Iterator[Drift]:
    """Which file's overrides count depends on pnpm's version, so the lock file may agree with either."""
    locked = text_table(lock.head, "overrides")
    of_package = text_table(root.values, "resolutions") | text_table(root.values, "pnpm", "overrides")
    readings = [of_workspace | of_package, of_package | of_workspace, of_workspace or of_package]
    pinned = _PINNED.match(root.package_manager)
    # pnpm 11 passes over `pnpm.overrides`, so an App that has them and pins no version means an earlier one.
    if int(pinned[1]) > 10 if pinned else not table(root.values, "pnpm", "overrides"):
        readings.append(of_workspace)
    if of_package or (pinned and int(pinned[1]) <= 10):
        readings.append(of_package)
    differing = [
        [
            key
            for key in sorted({*locked, *wanted})
            if wanted.get(key) != locked.get(key)
            and not (key in locked and wanted.get(key, "").startswith(("$", "catalog:", "link:", "file:")))
        ]
        for wanted in readings
    ]
    for key in min(differing, key=len):
        path = PNPM_WORKSPACE if key in of_workspace else root.path
        yield Drift(path, key, f"records another override for {key}")


def _read(data: bytes) -> _Lock | None:
    text = text_of(data)
    bulk = dict(_BULK.findall(text.rpartition("\n---\n")[2]))
    is_usual = not any(map(_ODD_LINE.search, bulk.values()))
    head = (is_usual and load_yaml(_BULK.sub("", text), is_lock=True)) or load_yaml(text, is_lock=True)
    if not head or "lockfileVersion" not in head:
        return None
    importers = table(head.pop("importers", None)) or {".": head}
    ranges = {folder: _ranges(importer) for folder, importer in importers.items()}
    version = str(head["lockfileVersion"])
    # Format 6 has its snapshots among the packages. A file that is laid out otherwise is not followed.
    is_followed = version in ("6.0", "9.0") and is_usual and bool(_ENTRY.search(text))
    is_followed = is_followed and not table(head, "packages") and not table(head, "snapshots")
    packages = bulk.get("packages", "")
    snapshots = packages if version == "6.0" else bulk.get("snapshots", "")
    lacking = sorted(set(_lacking(importers, packages, snapshots))) if is_followed else []
    return _Lock(ranges, head, frozenset(_PACKAGE.findall(text)), lacking)


def _lacking(importers: dict[str, Any], packages: str, snapshots: str) -> Iterator[str]:
    """Follows what is needed from each importer, and yields each name that lacks either of its entries."""
    described, bodies = dict(_ENTRY.findall(packages)), dict(_ENTRY.findall(snapshots))
    queue = [
        (name, str(at(entry, "version")))
        for importer in importers.values()
        for section in ("dependencies", "devDependencies")
        for name, entry in table(importer, section).items()
    ]
    for name, version in queue:
        key = f"{name}@{version}"
        if not _RELEASE.match(version):
            continue  # It is a link, an alias or an address.
        if key not in bodies or not (key in described or key.partition("(")[0] in described):
            yield name
        else:
            queue += _NEED.findall("".join(_NEEDS.findall(bodies[key])))
            bodies[key] = ""


def _ranges(importer: Any) -> dict[str, dict[str, str]]:
    apart = text_table(importer, "specifiers")  # Format 5 lists the ranges apart from the versions.
    return {
        section: {
            name: str(at(entry, "specifier") or apart.get(name, ""))
            for name, entry in table(importer, section).items()
        }
        for section in _SECTIONS
    }


def _relock(lock: bytes, read: Read) -> Relocking:
    release = _RELEASE_OF_FORMAT.get(format_of(lock))
    places = table(load_json(read(PACKAGE_JSON)), "pnpm"), load_yaml(read(PNPM_WORKSPACE)), _head(lock)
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


def _head(lock: bytes) -> dict[str, Any]:
    return load_yaml(_BULK.sub("", text_of(lock)), is_lock=True) or {}


def _release(version: object) -> str:
    """A version is followed by its peers."""
    return re.split("[(_]", str(version))[0]


def _listed(head: dict[str, Any], folder: str) -> Iterator[Need]:
    """What each importer lists, and that of this folder last. Format 5 has the version as the entry."""
    importers = table(head, "importers") or {".": head}
    for each in sorted(importers, key=lambda each: each == (folder or ".")):
        for section, ranges in _ranges(importers[each]).items():
            for name, entry in table(importers[each], section).items():
                yield Need.of_range(name, ranges[name], _release(at(entry, "version") or entry))


def _versions(lock: bytes, folder: str, wanted: Mapping[str, str]) -> dict[str, str]:
    """A package that is new to a member has the version that another importer has."""
    versions = {need.name: need.version for need in _listed(_head(lock), folder)}
    return {name: versions.get(name, "") for name in wanted}


def _every_need(lock: bytes) -> Iterator[Need]:
    """Of a package's own demands, only those for peers are recorded with their ranges."""
    values = load_yaml(lock, is_lock=True) or {}
    yield from _listed(values, "")
    for key, entry in (table(values, "snapshots") or table(values, "packages")).items():
        asker = _NAME_AND_VERSION.findall(key)[0]
        peers = text_table(at(values, "packages", asker) or entry, "peerDependencies")
        for section in _SECTIONS:
            for name, version in text_table(entry, section).items():
                yield Need("" if name in peers else asker, name, peers.get(name, ""), _release(version))


def _hold(lock: bytes, packages: Sequence[PackageJson]) -> Holding:
    """pnpm looks `latest` up again, so that is given as a range of the locked version alone."""
    if not _LATEST.search(lock):
        return lock, {}
    head = _head(lock)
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


PNPM: Manager = Manager(
    name="pnpm",
    list_file=PACKAGE_JSON,
    lock_files=("pnpm-lock.yaml",),
    settings_files=(".npmrc", PNPM_WORKSPACE),
    install=lambda project: "pnpm install --frozen-lockfile",
    fetching=Fetching(
        flags=f"--ignore-scripts --ignore-pnpmfile --config.fetch-retries=0 {_PLACES}",
        lock_file="pnpm-lock.yaml",
        before_address=r"\b(?:tarball|repo): ['\"]?",
        offline_flags=f"--offline {_PLACES}",
        relock=_relock,
        # Otherwise it fetches the version of itself that the App names, or installs again before a script.
        environment={
            "npm_config_manage_package_manager_versions": "false",
            "npm_config_update_notifier": "false",
            "pnpm_config_pm_on_fail": "ignore",
            "pnpm_config_verify_deps_before_run": "false",
        },
        withheld={".pnpmfile.cjs": b"", ".pnpmfile.mjs": b""},
    ),
    lock_command="pnpm install",
    needs_lock=lambda project: True,
    # https://pnpm.io/settings#linkworkspacepackages
    strict_workspace_file=PNPM_WORKSPACE,
    hides=_hides,
    locked_names=_locked_names,
    drifts=_drifts,
)
