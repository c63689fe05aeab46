"""Reads what package.json says about imports, and finds the packages of a workspace."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..model.lazy import lazy
from ..project.layout import Layout, join, parent, table, texts, upwards
from ..syntax.work import give_up, spend, spend_on_setup
from ..text.encoding import decoded
from ..text.globs import GlobError
from ..text.patterns import matches

PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*(?=/|$)")
PNPM_WORKSPACE = "pnpm-workspace.yaml"

_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_CONDITIONS = ("types", "import", "require", "node", "default")
_VERSION = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9}){2}")
_PLAIN_RANGE = re.compile(r"(?:[~^]|>=)?[0-9]{1,9}(?:\.(?:[0-9]{1,9}|x)){0,2}")
_PNPM_PACKAGES = re.compile(r"(?m)^packages:((?:[^\n]*+)(?:\n(?:[ \t#\r-][^\n]*+)?)*+)")
_BUILT_IN = re.compile(
    r"""(?:assert(?:/strict)?|(?:dns|fs|inspector|readline|timers)(?:/promises)?|path(?:/posix|/win32)?
    |stream(?:/consumers|/promises|/web)?|util(?:/types)?|async_hooks|buffer|child_process|cluster|console
    |constants|crypto|dgram|diagnostics_channel|domain|events|http[2s]?|module|net|os|perf_hooks|process
    |punycode|querystring|repl|string_decoder|sys|tls|trace_events|tty|url|v8|vm|wasi|worker_threads|zlib)""",
    re.VERBOSE,
)


class Packages:
    """Says which package a bare specifier names: one in the App, or one that is installed."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._needs: dict[str, dict[str, Any]] = {}
        self._members: dict[str, dict[str, str]] = {}

    def is_provided(self, folder: str, specifier: str) -> bool:
        """Whether it names a module of Node, or a package in a package.json at or above the folder."""
        package = PACKAGE.match(specifier)
        return is_built_in(specifier) or bool(package and self._wanted(folder, package[0]))

    def linked(self, folder: str, name: str) -> str | None:
        """The package.json in the App that the installer links under this name, for an importer's folder."""
        if not self._manifests:
            return None
        where, wanted = self._wanted(folder, name) or ("", "*")
        if wanted.startswith(("file:", "link:")):
            return self._layout.find(join(join(where, wanted[5:]), "package.json"))
        for root in upwards(folder):
            if manifest := self._members_of(root).get(name):
                if wanted.startswith("workspace:"):
                    return manifest
                # With any other range, the package may come from a registry. In pnpm it does by default.
                version = table(self._layout.settings(manifest)).get("version")
                is_linked = wanted == "*" or wanted.lstrip("^~") == version or _meets(version, wanted)
                return manifest if is_linked and not self._layout.find(join(root, PNPM_WORKSPACE)) else None
        return None

    def is_meant_as_linked(self, folder: str, specifier: str) -> bool:
        """Whether the package is asked for as one of a workspace is, and not by a published version."""
        package = PACKAGE.match(specifier)
        _, wanted = (package and self._wanted(folder, package[0])) or ("", "")
        return wanted.startswith("workspace:") or (wanted == "*" and any(map(self.globs, upwards(folder))))

    @lazy
    def _manifests(self) -> list[str]:
        paths = self._layout.paths.values()
        return [path for path in paths if path.endswith("/package.json") and "node_modules/" not in path]

    def _wanted(self, folder: str, name: str) -> tuple[str, str] | None:
        """The nearest folder that depends on a package, and the range that it asks for."""
        for above in upwards(folder):
            if above not in self._needs:
                manifest = self._layout.find(join(above, "package.json"))
                self._needs[above] = dependencies(self._layout.settings(manifest) if manifest else None)
            if name in self._needs[above]:
                return above, str(self._needs[above][name])
        return None

    def _members_of(self, root: str) -> dict[str, str]:
        """Maps the name of each package of the workspace at `root` to its package.json."""
        if root not in self._members:
            globs = self.globs(root)
            spend_on_setup(sum(50 + 5 * len(glob) for glob in globs) + matching_work(globs, self._manifests))
            patterns = [
                f"{'!' * glob.startswith('!')}/{join(join(root, glob.lstrip('!')), 'package.json')}"
                for glob in globs
            ]
            members = [path for path in self._manifests if takes_in(patterns, path)] if patterns else []
            self._members[root] = {
                name: path
                for path in members
                for name in texts(table(self._layout.settings(path)).get("name"))
            }
        return self._members[root]

    def globs(self, root: str) -> list[str]:
        """The patterns of the folders that make up the workspace at `root`."""
        if path := self._layout.find(join(root, PNPM_WORKSPACE)):
            text = decoded(self._layout.data(path) or b"")
            listed = re.sub(r"#.*", "", "".join(_PNPM_PACKAGES.findall(text)))
            return re.findall(r"[!\w.*@][\w.*@/-]*+", listed)
        manifest = self._layout.find(join(root, "package.json"))
        workspaces = table(manifest and self._layout.settings(manifest)).get("workspaces")
        return texts(table(workspaces).get("packages", workspaces))

    def file_in(self, folder: str, specifier: str) -> str | None:
        """The path that a specifier such as `@shop/config/base.json` names in a package of the App."""
        name = PACKAGE.match(specifier)
        manifest = name and self.linked(folder, name[0])
        return join(parent(manifest), specifier[name.end() :]) if name and manifest else None


def _meets(version: object, wanted: str) -> bool:
    """Whether a version is in a plain range such as `^1.0.0`. npm, Yarn and Bun then link the package."""
    if not (isinstance(version, str) and _VERSION.fullmatch(version) and _PLAIN_RANGE.fullmatch(wanted)):
        return False
    import nodesemver

    spend(500)
    return bool(nodesemver.satisfies(version, wanted, loose=True))


def takes_in(patterns: Sequence[str], path: str) -> bool:
    """As `matches`, for an App's own patterns, which may be too long to compile."""
    try:
        return matches(patterns, path)
    except GlobError:
        give_up()


def matching_work(patterns: Collection[str], paths: Collection[str]) -> int:
    """The units of work for trying gitignore-style patterns on each of the paths."""
    stars = sum(pattern.count("*") for pattern in patterns)
    return 10 * len(paths) + stars * sum(map(len, paths)) // 32 if patterns else 0


def is_built_in(specifier: str) -> bool:
    """Whether Node has the module even without `node:` before it."""
    return _BUILT_IN.fullmatch(specifier) is not None


def dependencies(manifest: dict[str, Any] | None) -> dict[str, Any]:
    """Each package that a package.json depends on in any way, with its range."""
    return {name: wanted for key in _DEPENDENCIES for name, wanted in table(table(manifest).get(key)).items()}


def exported(manifest: dict[str, Any]) -> dict[str, Any]:
    """A package's `exports`, by subpath."""
    exports = manifest.get("exports")
    spend(len(table(exports)) // 8)
    by_subpath = not exports or any(key.startswith(".") for key in table(exports))
    return table(exports) if by_subpath else {".": exports}


def match(patterns: Collection[str], specifier: str) -> tuple[str, str] | None:
    """Finds the exact pattern, or else the one with the longest start, and what its star stands for."""
    if specifier in patterns:
        return specifier, ""
    spend(len(patterns) // 2)
    found = []
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            found.append((len(start), len(end), pattern, specifier[len(start) : len(specifier) - len(end)]))
    return max(found)[2:] if found else None


def leaves(conditions: object) -> Iterator[str]:
    """Yields every path in a package.json's nested conditions, the likeliest first."""
    waiting = [conditions]
    while waiting:
        spend(1)
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            # A condition of the package's own invention is the least likely to hold.
            keys = sorted(value, key=lambda key: key not in _CONDITIONS)
            waiting += [value[key] for key in reversed(keys)]
        elif isinstance(value, list):
            waiting += reversed(value)
