"""Files that import one another as they load."""

from collections.abc import Iterator
from dataclasses import replace

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source
from guard.engine.code import Reach
from guard.forecast.cycles import descents

_SHOWN = 20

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
        earlier = {finding.path: finding for finding in self.survey(review.before)}
        old, new = [], []
        remaining: set[str] = set()
        for path, origins, is_new in descents(review.before, review.after, review.changed):
            remaining |= origins
            finding = _finding(review.after, path)
            if not is_new:
                old.append(earlier[min(origins)])
                finding = replace(finding, fingerprint=old[-1].fingerprint)
            new.append(finding)
        old += [finding for path, finding in earlier.items() if path not in remaining]
        return old, new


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
