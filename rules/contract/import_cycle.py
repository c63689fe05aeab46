"""Files that import one another as they load."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from posixpath import splitext

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source

_SHOWN = 20

IMPORT_CYCLE = Code(
    "import_cycle",
    "Files import one another as they load, so one of them runs before what it imports is ready. Imports for "
    "types only, dynamic ones and those in functions do not count.",
    level=Level.WARN,
    strict=Level.REFUSE,
    details={
        "cycle": f"A shortest cycle through the file, in the order of its imports: the first {_SHOWN} files.",
        "files": "How many files are tied together, by this cycle and those that cross it.",
    },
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

    A cycle that shrinks, splits or has a file renamed is not new. One that takes in another file is.
    """

    id = "import_cycle"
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
            origins = {before.group_of(old_names.get(path, path))[:1] for path in group}
            remaining.update(*origins)
            if len(origins) == 1 and (origin := origins.pop()):
                old.append(earlier[origin[0]])
                new.append(replace(_finding(after, group[0]), fingerprint=old[-1].fingerprint))
            else:
                new.append(_finding(after, _closer(review, group)))
        old += [finding for path, finding in earlier.items() if path not in remaining]
        return old, new


def _old_names(review: Review) -> Mapping[str, str]:
    """For each added file, the deleted one with its bytes, or its name but for folder and suffix."""

    def marks(code: Codebase, path: str) -> tuple[object, ...]:
        return code.data(path) or path, splitext(path)[0], splitext(path)[0].rpartition("/")[2]

    deleted = [path for path, file in review.changed.items() if file is None and review.before.group_of(path)]
    known = {mark: path for path in deleted for mark in marks(review.before, path)}
    added = [path for path in review.written if path not in review.base]
    return {path: known[mark] for path in added for mark in marks(review.after, path)[::-1] if mark in known}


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
