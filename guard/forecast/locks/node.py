"""What the package.json files of a Node App ask for."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ...imports.graph import Graph
from ...project.values import MAX_NAME, at, load_json, table, text_table, texts
from .drift import Drift, member_files

PACKAGE = "package.json"
# Where a package is listed twice, npm, Bun and Berry take the later of these.
SECTIONS = ("dependencies", "optionalDependencies", "devDependencies")
PLAIN_NAME = re.compile(r"(?:@[\w.-]++/)?[\w.-]++")

_VERSION = re.compile(r"\d{1,15}\.\d{1,15}\.\d{1,15}(?:-[0-9A-Za-z.-]{1,80})?")
_PART = r"(?:0|[1-9]\d{0,14}+|[xX*])"
_BOUND = rf"(?:[~^=]|[<>]=?)? ?v?{_PART}(?:\.{_PART}){{0,2}}+(?:-[0-9A-Za-z.-]++)?"
_RANGE = re.compile(rf"{_BOUND}(?:(?: ?\|\| ?| - | ){_BOUND}){{0,20}}+")
_ALIAS = re.compile(rf"^npm:(?:{PLAIN_NAME.pattern}@)?")


class Project(NamedTuple):
    """One package.json. The root's `folder` is empty."""

    folder: str
    values: dict[str, Any]

    @property
    def name(self) -> str:
        """The name that it gives itself, if any."""
        return name if isinstance(name := self.values.get("name"), str) else ""

    def wanted(self, *, peers: bool = False) -> dict[str, str]:
        """Each package's range. `peers` adds the peers that are not optional."""
        meta = table(self.values, "peerDependenciesMeta")
        listed = text_table(self.values, "peerDependencies") if peers else {}
        wanted = {name: spec for name, spec in listed.items() if not at(meta, name, "optional")}
        for section in SECTIONS:
            wanted |= text_table(self.values, section)
        # Each is looked for in every folder from this one upwards.
        Graph.spend(len(wanted) * (5 + len(self.folder) // 2))
        return wanted

    def drift(self, package: str, why: str) -> Drift:
        """A drift in this package.json."""
        return Drift(posixpath.join(self.folder, PACKAGE), package, why)

    def unlisted(self) -> Drift:
        """The drift of a member that the lock file does not know."""
        return self.drift(self.name, f"lacks the workspace {self.folder}")


def projects(code: Graph, globs: Sequence[str] | None = None) -> list[Project]:
    """The root, then the members that can be read. `globs` stands in for the root's `workspaces`."""
    root = code.parsed(PACKAGE, load_json)
    if root is None:
        return []
    if globs is None:
        globs = texts(root, "workspaces") or texts(root, "workspaces", "packages")
    members = ((path, code.parsed(path, load_json)) for path in member_files(code, globs, PACKAGE))
    found = (Project(posixpath.dirname(path), values) for path, values in members if values is not None)
    return [Project("", root), *found]


def is_range(spec: str) -> bool:
    """Whether this is a range of versions, and not a tag, a path or an address."""
    return len(spec) < 200 and bool(_RANGE.fullmatch(spec))


def misses(version: str, spec: str) -> bool:
    """Whether a locked version is surely outside what is asked for."""
    spec = _ALIAS.sub("", spec[: 2 * MAX_NAME])
    if spec in ("*", version) or not is_range(spec) or not _VERSION.fullmatch(version):
        return False
    Graph.spend(150 + 5 * len(spec) ** 2)
    return _misses(version, spec)


@lru_cache(maxsize=4096)
def _misses(version: str, spec: str) -> bool:
    import nodesemver

    try:
        return not nodesemver.make_range(spec, loose=True).test(version)
    except (ValueError, TypeError, AttributeError):  # The library raises each for what it cannot read.
        return False


def mentioned(overrides: Any) -> set[str]:
    """Every name in the keys of a table of overrides, however they are nested or qualified."""
    found: set[str] = set()
    waiting = [overrides]
    for each in waiting:
        for key, value in table(each).items():
            found.update(PLAIN_NAME.findall(key))
            waiting.append(value)
    return found
