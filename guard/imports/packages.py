"""Reads what package.json says about imports, and finds the packages of a workspace."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from ..model.lazy import lazy
from ..project.layout import Layout, join, parent, upwards
from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, PackageJson, package_json
from ..project.ranges import misses
from ..project.values import table
from ..project.workspace import file_pattern, workspace
from ..syntax.work import LOAD, PARSE, WALK, blocks, give_up, spend, spend_on_setup
from ..text.globs import GlobError
from ..text.patterns import matches
from ..tools.managers import STRICT_WORKSPACE_FILES
from ..tools.node import is_built_in

PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*(?=/|$)")

_CONDITIONS = ("types", "import", "require", "node", "default")
_VERSION = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9}){2}")
_PLAIN_RANGE = re.compile(r"(?:[~^]|>=)?[0-9]{1,9}(?:\.(?:[0-9]{1,9}|x)){0,2}")


class Packages:
    """Says which package a bare specifier names: one in the App, or one that is installed."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._needs: dict[str, dict[str, str]] = {}
        self._members: dict[str, dict[str, PackageJson]] = {}

    def is_provided(self, folder: str, specifier: str) -> bool:
        """Whether it names a module of Node, or a package in a package.json at or above the folder."""
        package = PACKAGE.match(specifier)
        return is_built_in(specifier) or bool(package and self._wanted(folder, package[0]))

    def linked(self, folder: str, name: str) -> PackageJson | None:
        """The package of the App that the installer links under this name, for an importer's folder."""
        if not self._manifests:
            return None
        where, wanted = self._wanted(folder, name) or ("", "*")
        if wanted.startswith(("file:", "link:")):
            return package_in(self._layout, join(where, wanted[5:]))
        for root in upwards(folder):
            if package := self._members_of(root).get(name):
                if wanted.startswith("workspace:"):
                    return package
                # With any other range, the package may come from a registry.
                is_strict = any(self._layout.find(join(root, file)) for file in STRICT_WORKSPACE_FILES)
                return package if not is_strict and _meets(package.version, wanted) else None
        return None

    def is_meant_as_linked(self, folder: str, specifier: str) -> bool:
        """Whether the package is asked for as one of a workspace is, and not by a published version."""
        package = PACKAGE.match(specifier)
        _, wanted = (package and self._wanted(folder, package[0])) or ("", "")
        if wanted == "*":
            return any(workspace(self._layout, root).patterns for root in upwards(folder))
        return wanted.startswith("workspace:")

    def file_in(self, folder: str, specifier: str) -> str | None:
        """The path that a specifier such as `@shop/config/base.json` names in a package of the App."""
        name = PACKAGE.match(specifier)
        package = name and self.linked(folder, name[0])
        return join(package.folder, specifier[name.end() :]) if name and package else None

    @lazy
    def _manifests(self) -> list[str]:
        paths = self._layout.paths.values()
        return [path for path in paths if path.endswith(f"/{PACKAGE_JSON}") and "node_modules/" not in path]

    def _wanted(self, folder: str, name: str) -> tuple[str, str] | None:
        """The nearest folder that depends on a package, and the range that it asks for."""
        for above in upwards(folder):
            if above not in self._needs:
                self._needs[above] = (package_json(self._layout, above) or NO_PACKAGE).all_packages
            if name in self._needs[above]:
                return above, self._needs[above][name]
        return None

    def _members_of(self, root: str) -> dict[str, PackageJson]:
        """The packages of the workspace at `root`, by their names."""
        if root not in self._members:
            globs = workspace(self._layout, root).patterns
            spend_on_setup(PARSE, sum(map(len, globs)))
            spend_on_setup(WALK, match_steps(globs, self._manifests))
            patterns = [file_pattern(glob, PACKAGE_JSON, root) for glob in globs]
            paths = [path for path in self._manifests if takes_in(patterns, path)] if patterns else []
            members = (package_json(self._layout, parent(path)) for path in paths)
            self._members[root] = {member.name: member for member in members if member}
        return self._members[root]


def package_in(layout: Layout, folder: str) -> PackageJson | None:
    """The package in a folder. None if it has no package.json, and empty if that cannot be read."""
    path = layout.find(join(folder, PACKAGE_JSON))
    return (package_json(layout, parent(path)) or PackageJson.of({}, parent(path))) if path else None


def package_around(layout: Layout, folder: str) -> PackageJson | None:
    """The nearest package at or above a folder, as `package_in` gives it."""
    return next(filter(None, (package_in(layout, above) for above in upwards(folder))), None)


def _meets(version: str, wanted: str) -> bool:
    """Whether a version is in a plain range such as `^1.0.0`. npm, Yarn and Bun then link the package."""
    if wanted == "*" or wanted.lstrip("^~") == version != "":
        return True
    return bool(_VERSION.fullmatch(version) and _PLAIN_RANGE.fullmatch(wanted)) and not misses(
        version, wanted
    )


def takes_in(patterns: Sequence[str], path: str) -> bool:
    """As `matches`, for an App's own patterns, which may be too long to compile."""
    try:
        return matches(patterns, path)
    except GlobError:
        give_up()


def match_steps(patterns: Collection[str], paths: Collection[str]) -> int:
    """How many steps it takes to try gitignore-style patterns on each of the paths."""
    steps = sum(1 + pattern.count("*") for pattern in patterns)
    return steps * sum(1 + blocks(len(path)) for path in paths)


def exported(package: PackageJson) -> dict[str, Any]:
    """A package's `exports`, by subpath."""
    exports = package.values.get("exports")
    spend(LOAD, len(table(exports)))
    by_subpath = not exports or any(key.startswith(".") for key in table(exports))
    return table(exports) if by_subpath else {".": exports}


def match(patterns: Collection[str], specifier: str) -> tuple[str, str] | None:
    """Finds the exact pattern, or else the one with the longest start, and what its star stands for."""
    if specifier in patterns:
        return specifier, ""
    spend(WALK, len(patterns))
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
        spend(WALK)
        value = waiting.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            # A condition of the package's own invention is the least likely to hold.
            keys = sorted(value, key=lambda key: key not in _CONDITIONS)
            waiting += [value[key] for key in reversed(keys)]
        elif isinstance(value, list):
            waiting += reversed(value)
