"""pnpm-lock.yaml, as `pnpm install --frozen-lockfile` reads it.

pnpm asks that every range is recorded as it is written, in the same section.
See https://pnpm.io/cli/install#--frozen-lockfile.
"""

import re
from collections.abc import Iterator
from typing import Any

from ..model.lazy import lazy_regex
from ..project.package_json import PACKAGE_JSON, PackageJson
from ..project.project import Project
from ..project.ranges import mentioned
from ..project.values import at, table, text_table, texts
from ..project.workspace import PNPM_WORKSPACE, root_and_members, workspace
from ..syntax.work import RESOLUTION, WALK, blocks, spend
from .fetching import Fetching
from .manager import Drift, Manager
from .pnpm_lock import SECTIONS, Lock, read_lock
from .pnpm_relocking import relocking

_HOISTS = lazy_regex(rb"(?i)shamefully-?hoist|public-?hoist|node-?linker")
# Up to pnpm 9, packages with these words in their names are hoisted unasked.
_HOISTED = lazy_regex("eslint|prettier")
_PLACES = '--registry "$REGISTRY" --store-dir "$STORE"'
_PINNED = lazy_regex(r"pnpm@(\d{1,3})\.")


def _locked_names(project: Project, lock_file: str) -> frozenset[str] | None:
    """The direct dependencies, or every package if the App's settings may hoist them."""
    lock = project.parsed(lock_file, read_lock)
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
    lock, settings = project.parsed(lock_file, read_lock), workspace(project).settings
    is_shared = at(settings, "sharedWorkspaceLockfile") != "false" and b"shared-workspace-lockfile" not in (
        project.data(".npmrc") or b""
    )
    found = root_and_members(project, texts(settings, "packages") if is_shared else [])
    if lock is None:
        yield from PNPM.unparsed(project, lock_file, read_lock)
    elif found:
        yield from (Drift(found[0].path, name, f"names {name} without its entry") for name in lock.lacking)
    if lock is None or not found or _may_be_hooked(project, lock):
        return
    overridden = mentioned(lock.head.get("overrides"))
    for package in found:
        yield from (drift for drift in _importer(lock, package) if drift.package not in overridden)
    yield from (drift for drift in _catalogs(lock, found, settings) if drift.package not in overridden)
    if settings is not None:
        yield from _overrides(lock, found[0], text_table(settings, "overrides"))


def _may_be_hooked(project: Project, lock: Lock) -> bool:
    """A hook may rewrite any package.json. From format 9, the install stops at one that is not recorded."""
    records_hooks = str(lock.head.get("lockfileVersion")).startswith("9.")
    return "pnpmfileChecksum" in lock.head or (".pnpmfile.cjs" in project.files and not records_hooks)


def _importer(lock: Lock, package: PackageJson) -> Iterator[Drift]:
    recorded = lock.importers.get(package.folder or ".", {})
    locked = {name: (part, spec) for part, ranges in recorded.items() for name, spec in ranges.items()}
    wanted = {
        name: (part, spec) for part in SECTIONS for name, spec in text_table(package.values, part).items()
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


def _catalogs(lock: Lock, found: list[PackageJson], settings: Any) -> Iterator[Drift]:
    # Each entry counts once, however many members take it.
    for name, spec in dict.fromkeys(each for package in found for each in package.wanted().items()):
        if spec.startswith("catalog:"):
            catalog = spec.removeprefix("catalog:") or "default"
            default = at(settings, "catalog", name) if catalog == "default" else None
            wanted = default or at(settings, "catalogs", catalog, name)
            locked = at(lock.head, "catalogs", catalog, name, "specifier")
            if wanted and locked and wanted != locked:
                yield Drift(PNPM_WORKSPACE, name, f"records {name} as {locked}, not {wanted}")


def _overrides(lock: Lock, root: PackageJson, of_workspace: dict[str, str]) -> Iterator[Drift]:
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
        relock=relocking,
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
