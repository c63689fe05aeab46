"""Matches the import cycles after a Change with those before it. A cycle has no identity but its files."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from posixpath import splitext
from typing import NamedTuple

from ..imports.graph import Graph

_DEFINITION = re.compile(rb"^(?:def |class |\w++(?:: [\w.]++)? *+=)", re.MULTILINE)


class Descent(NamedTuple):
    """A cycle after the Change, by the file at which to show it.

    `origins` names each earlier cycle that it shares a file with. Unless it `is_new`, there is one.
    """

    path: str
    origins: set[str]
    is_new: bool


def descents(before: Graph, after: Graph, changed: Collection[str]) -> Iterator[Descent]:
    """Where each cycle after the Change comes from."""
    old_names = _old_names(before, after, changed) if after.cycles else {}
    for group in after.cycles:
        earlier = {path: old for path in group if (old := before.group_of(old_names.get(path, path)))}
        origins = {old[0] for old in earlier.values()}
        has_grown = len(earlier) < len(group) and not _hangs_on_late_imports(after, group, earlier)
        is_new = has_grown or len(origins) != 1
        yield Descent(_closer(before, after, changed, group) if is_new else group[0], origins, is_new)


def _old_names(before: Graph, after: Graph, changed: Collection[str]) -> Mapping[str, str]:
    """For each file that joins a cycle, the one that left a cycle and is most like it."""
    left = [path for path in changed if before.group_of(path) and not after.group_of(path)]
    known = {mark: path for path in left for mark in _marks(before, path)}
    joined = [path for path in changed if after.group_of(path) and not before.group_of(path)]
    return {path: known[mark] for path in joined for mark in _marks(after, path) if mark in known}


def _marks(code: Graph, path: str) -> list[object]:
    """What a file may keep when it moves, the weakest first: what it defines, its name, and its bytes."""
    reading, stem = code.reading(path), splitext(path)[0]
    module = stem.removesuffix("/__init__").removesuffix("/index")
    defined = [reading.symbols] if reading and reading.symbols else []
    return [stem.rpartition("/")[2], *defined, module.rpartition("/")[2], module, code.data(path) or path]


def _hangs_on_late_imports(code: Graph, group: tuple[str, ...], old: Iterable[str]) -> bool:
    """Whether no cycle is left without the imports that the old Python files make below a definition."""
    graph = {path: set(code.loads(path)) for path in group}
    for path in old:
        if path.endswith(".py") and (first := _DEFINITION.search(code.data(path) or b"")):
            loaded = code.loads(path).items()
            graph[path] = {file for file, edge in loaded if edge.statement.offset < first.start()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return False
    return True


def _closer(before: Graph, after: Graph, changed: Collection[str], group: tuple[str, ...]) -> str:
    """The file that the Change gave an import within the group, or else the first."""
    members = set(group)
    for path in filter(changed.__contains__, group):
        tied = {*before.loads(path), *before.group_of(path)}
        if (members & after.loads(path).keys()) - tied:
            return path
    return group[0]
