"""pnpm-lock.yaml, as `pnpm install --frozen-lockfile` reads it.

pnpm asks that every range is recorded as it is written, in the same section.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...imports.graph import Graph
from ...project.values import at, load_yaml, table, text_of, text_table, texts
from ..deploy.recipe import recipe_of
from .drift import Drift
from .node import Project, mentioned, projects

# Where a package is listed twice, pnpm takes the later of these.
_SECTIONS = ("devDependencies", "dependencies", "optionalDependencies")
_WORKSPACE = "pnpm-workspace.yaml"
# These two sections are nearly all of the file, and a frozen install compares neither with package.json.
_BULK = re.compile(r"^(?:packages|snapshots):\n(?: [^\n]*+\n?|\n)*+", re.MULTILINE)
_PACKAGE = re.compile(r"^  ['\"]?/?((?:@[\w.-]++/)?[\w.-]++)[@/]\d", re.MULTILINE)
_HOISTS = re.compile(rb"(?i)shamefully-?hoist|public-?hoist|node-?linker")
# Up to pnpm 9, packages with these words in their names are hoisted unasked.
_HOISTED = re.compile("eslint|prettier")
_PINNED = re.compile(r"pnpm@(\d{1,3})\.")


class _Lock(NamedTuple):
    # By folder, section and package, the range that was asked for.
    importers: dict[str, dict[str, dict[str, str]]]
    # Everything else but the packages.
    head: dict[str, Any]
    packages: frozenset[str]


def names(code: Graph) -> frozenset[str] | None:
    """The direct dependencies, or every package if the App's settings may hoist them."""
    lock = code.parsed(recipe_of(code).lock_file, _read)
    if lock is None:
        return None
    hoists = any(_HOISTS.search(code.data(path) or b"") for path in (".npmrc", _WORKSPACE))
    direct = [name for importer in lock.importers.values() for part in importer.values() for name in part]
    return frozenset([*direct, *(name for name in lock.packages if hoists or _HOISTED.search(name))])


def drifts(code: Graph) -> Iterator[Drift]:
    """Yields each reason why the install surely stops."""
    lock, settings = code.parsed(recipe_of(code).lock_file, _read), code.parsed(_WORKSPACE, load_yaml)
    is_shared = at(settings, "sharedWorkspaceLockfile") != "false" and b"shared-workspace-lockfile" not in (
        code.data(".npmrc") or b""
    )
    found = projects(code, texts(settings, "packages") if is_shared else [])
    # A hook may rewrite any package.json before it is compared.
    if lock is None or not found or "pnpmfileChecksum" in lock.head or ".pnpmfile.cjs" in code.files:
        return
    overridden = mentioned(lock.head.get("overrides"))
    for project in found:
        yield from (drift for drift in _importer(lock, project) if drift.package not in overridden)
        yield from (drift for drift in _catalogs(lock, project, settings) if drift.package not in overridden)
    if settings is not None or _WORKSPACE not in code.files:
        yield from _overrides(lock, found[0], text_table(settings, "overrides"))


def _importer(lock: _Lock, project: Project) -> Iterator[Drift]:
    recorded = lock.importers.get(project.folder or ".", {})
    locked = {name: (part, spec) for part, ranges in recorded.items() for name, spec in ranges.items()}
    wanted = {
        name: (part, spec) for part in _SECTIONS for name, spec in text_table(project.values, part).items()
    }
    for name, (part, spec) in wanted.items():
        if name not in locked:
            if not spec.startswith("link:"):  # A setting keeps links out of the lock file.
                yield project.drift(name, f"lacks {name}")
        elif locked[name][0] != part:
            yield project.drift(name, f"has {name} under {locked[name][0]}")
        elif locked[name][1] not in (spec, "") and not ("/" in spec and "/" in locked[name][1]):
            yield project.drift(name, f"records {name} as {locked[name][1]}, not {spec}")
    if at(lock.head, "settings", "autoInstallPeers") == "true":
        peers = project.wanted(peers=True).keys() - wanted.keys() - locked.keys()
        yield from (project.drift(name, f"lacks {name}") for name in sorted(peers))
    if "packageExtensionsChecksum" not in lock.head:
        gone = locked.keys() - wanted.keys() - table(project.values, "peerDependencies").keys()
        yield from (project.drift(name, f"still has {name}") for name in sorted(gone))


def _catalogs(lock: _Lock, project: Project, settings: Any) -> Iterator[Drift]:
    for name, spec in project.wanted().items():
        if spec.startswith("catalog:"):
            catalog = spec.removeprefix("catalog:") or "default"
            default = at(settings, "catalog", name) if catalog == "default" else None
            wanted = default or at(settings, "catalogs", catalog, name)
            locked = at(lock.head, "catalogs", catalog, name, "specifier")
            if wanted and locked and wanted != locked:
                yield Drift(_WORKSPACE, name, f"records {name} as {locked}, not {wanted}")


def _overrides(lock: _Lock, root: Project, of_workspace: dict[str, str]) -> Iterator[Drift]:
    """Which file's overrides count depends on pnpm's version, so the lock file may agree with either."""
    locked = text_table(lock.head, "overrides")
    of_package = text_table(root.values, "resolutions") | text_table(root.values, "pnpm", "overrides")
    readings = [of_workspace | of_package, of_package | of_workspace, of_workspace or of_package]
    pinned = _PINNED.match(str(root.values.get("packageManager")))
    if not pinned or int(pinned[1]) > 10:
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
        drift = root.drift(key, f"records another override for {key}")
        yield drift._replace(path=_WORKSPACE) if key in of_workspace else drift


def _read(data: bytes) -> _Lock | None:
    text = text_of(data)
    head = load_yaml(_BULK.sub("", text), is_lock=True)
    if not head or "lockfileVersion" not in head:
        return None
    importers = table(head.pop("importers", None)) or {".": head}
    ranges = {folder: _ranges(importer) for folder, importer in importers.items()}
    return _Lock(ranges, head, frozenset(_PACKAGE.findall(text)))


def _ranges(importer: Any) -> dict[str, dict[str, str]]:
    apart = text_table(importer, "specifiers")  # Format 5 lists the ranges apart from the versions.
    return {
        section: {
            name: str(at(entry, "specifier") or apart.get(name, ""))
            for name, entry in table(importer, section).items()
        }
        for section in _SECTIONS
    }
