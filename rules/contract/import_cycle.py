"""Files that import one another as they load."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from posixpath import splitext

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source
from guard.engine.code import Reach

_SHOWN = 20
_DEFINITION = re.compile(rb"^(?:def |class |\w++(?:: [\w.]++)? *+=)", re.MULTILINE)

IMPORT_CYCLE = Code(
    "import_cycle",
    "Files import one another as they load, so one of them runs before what it imports is ready. Imports "
    "that give only types, dynamic ones and those in functions do not count.",
    level=Level.WARN,
    strict=Level.REFUSE,
    details={
        "cycle": f"A shortest cycle through the file, in the order of its imports: the first {_SHOWN} files.",
        "files": "How many files are tied together, by this cycle and those that cross it.",
    },
    spoken=("import cycle", "circular import"),
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "a.js", "content": 'import "./b.js";\n'},
                {"op": "write", "path": "b.js", "content": 'import "./a.js";\n'},
            ]
        }
    },
)


class ImportCycle(ContractRule):
    """A Change ties no files into an import cycle that were not tied together before.

    A cycle that shrinks, splits or moves is not new. One that takes in another file is, unless it does so in
    the way that Flask teaches: a Python module defines its names first, and imports the others below them.
    """

    id = "import_cycle"
    reach = Reach.PACKAGES
    codes = (IMPORT_CYCLE,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return (_finding(code, group[0]) for group in code.cycles)

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before, after = review.before, review.after
        # A cycle has no one identity, so each is matched with the earlier ones by its files.
        earlier = {finding.path: finding for finding in self.survey(before)}
        old_names = _old_names(review) if after.cycles else {}
        old, new = [], []
        remaining: set[str] = set()
        for group in after.cycles:
            origin_of = {path: before.group_of(old_names.get(path, path))[:1] for path in group}
            origins = set(origin_of.values())
            if () in origins and _hangs_on_late_imports(after, group, filter(origin_of.get, group)):
                origins.remove(())
            remaining.update(*origins)
            if len(origins) == 1 and (origin := origins.pop()):
                old.append(earlier[origin[0]])
                new.append(replace(_finding(after, group[0]), fingerprint=old[-1].fingerprint))
            else:
                new.append(_finding(after, _closer(review, group)))
        old += [finding for path, finding in earlier.items() if path not in remaining]
        return old, new


def _old_names(review: Review) -> Mapping[str, str]:
    """For each file that joins a cycle, the one that left a cycle and is most like it."""
    before, after = review.before, review.after
    left = [path for path in review.changed if before.group_of(path) and not after.group_of(path)]
    known = {mark: path for path in left for mark in _marks(before, path)}
    joined = [path for path in review.written if after.group_of(path) and not before.group_of(path)]
    return {path: known[mark] for path in joined for mark in _marks(after, path) if mark in known}


def _marks(code: Codebase, path: str) -> list[object]:
    """What a file may keep when it moves, the weakest first: what it defines, its name, and its bytes."""
    reading, stem = code.reading(path), splitext(path)[0]
    module = stem.removesuffix("/__init__").removesuffix("/index")
    defined = [reading.symbols] if reading and reading.symbols else []
    return [stem.rpartition("/")[2], *defined, module.rpartition("/")[2], module, code.data(path) or path]


def _hangs_on_late_imports(code: Codebase, group: tuple[str, ...], old: Iterable[str]) -> bool:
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


def _closer(review: Review, group: tuple[str, ...]) -> str:
    """The file that the Change gave an import within the group, or else the first."""
    members = set(group)
    for path in filter(review.changed.__contains__, group):
        tied = {*review.before.loads(path), *review.before.group_of(path)}
        if (members & review.after.loads(path).keys()) - tied:
            return path
    return group[0]


def _finding(code: Codebase, path: str) -> Finding:
    group, cycle = code.group_of(path), code.cycle_through(path)
    way = [*cycle[:_SHOWN], *(["…"] if cycle[_SHOWN:] else []), path]
    finding = IMPORT_CYCLE.finding(
        f"These files import one another as they load: {' -> '.join(way)}.",
        fix="Move what they share to a file of its own, or make one import lazy or for types only.",
        subject="\0".join(group),
        source=Source(code.data(path) or b"", code.loads(path)[cycle[1]].statement.offset),
        cycle=cycle[:_SHOWN],
        files=len(group),
    )
    # The path is given last, to keep it out of the fingerprint: any of the files may be the one shown.
    return replace(finding, path=path)
