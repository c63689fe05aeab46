"""What a change to some files would reach."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..code.codebase import Codebase
from ..code.languages.table import is_source
from ..code.processes import Process, processes
from ..code.roles import is_test
from ..contract.review import Review
from ..engine.ruleset import RuleSet
from ..manifest.read import MANIFEST
from ..model.lazy import lazy
from ..model.page import LIMIT, Page, PathNote, page, require_limit
from . import cautions
from .origins import origins_of
from .radius import BlastLevel, BlastRadius, Cycle, Depth, Import, Section, sections_at

__all__ = ["BlastRadius", "Depth", "Section", "blast"]

_HIGH = 6
_MAX_CYCLE = 100
_NEXT = "More may be reached than is listed. Look into what is under `unknown` before relying on this."


def blast(
    ruleset: RuleSet,
    review: Review,
    paths: Iterable[str],
    *,
    depth: Depth = Depth.DIRECT,
    include: Iterable[Section] = (),
    limit: int = LIMIT,
    barred: cautions.Barred | None = None,
) -> BlastRadius:
    """`barred` adds to `do_not_touch`. The answer is not masked."""
    require_limit(limit)
    sections = set(include) or sections_at(depth)
    is_deep = depth is Depth.TRANSITIVE or Section.TRANSITIVE_DEPENDENTS in sections
    reach = _Reach(review.before, origins_of(paths, review.base))
    wants_cautions = sections & {Section.DO_NOT_TOUCH, Section.REVIEW_CONTEXT}
    refused = cautions.do_not_touch(ruleset, review, barred) if wants_cautions else {}

    def worth_reading() -> list[PathNote]:
        reasons = cautions.review_context(ruleset, review)
        return [note for note in reach.nearest_first(reasons) if note.path not in refused]

    work: dict[Section, Callable[[], Iterable[object]]] = {
        Section.DIRECT_DEPENDENTS: lambda: reach.direct,
        Section.TRANSITIVE_DEPENDENTS: lambda: sorted(p for p, steps in reach.steps.items() if steps > 1),
        Section.CYCLES: reach.cycles,
        Section.PROCESSES: lambda: [each.name for each in reach.processes if reach.reaches(each)],
        Section.TESTS: lambda: sorted(filter(is_test, reach.steps)),
        Section.DO_NOT_TOUCH: lambda: reach.nearest_first(refused),
        Section.REVIEW_CONTEXT: worth_reading,
        Section.IMPORTS: lambda: reach.imports(is_deep),
    }
    lists: dict[str, Page[Any]] = {section.value: page(work[section](), limit) for section in sections}
    unknown = [*reach.unknown_processes()] if Section.PROCESSES in sections else []
    unknown += reach.unknown_files()
    return BlastRadius(
        level=reach.level(),
        origins=page(reach.origins, limit),
        unknown=page(unknown, limit),
        next=_NEXT if unknown else "",
        **lists,
    )


class _Reach:
    """The import graph, as seen from the origins."""

    def __init__(self, code: Codebase, origins: Sequence[str]) -> None:
        self._code = code
        self.origins = origins
        self.steps = code.reaching(origins)
        self.direct = sorted(path for path, steps in self.steps.items() if steps == 1)
        self._unread = [path for path in origins if not is_source(path)]

    def level(self) -> BlastLevel:
        if len(self._unread) == len(self.origins) or (self._unread and not self.direct):
            return BlastLevel.UNKNOWN
        if len(self.direct) >= _HIGH:
            return BlastLevel.HIGH
        return BlastLevel.MEDIUM if self.direct else BlastLevel.LOW

    def imports(self, is_deep: bool) -> list[Import]:
        """Nearest first, so that what is left after a cut still leads to an origin."""
        steps = self.steps
        found = sorted(
            (steps[path], not steps[importer], importer, path)
            for path in (steps if is_deep else self.origins)
            for importer in self._code.importers(path)
        )
        return [Import(importer, path) for *_, importer, path in found]

    def cycles(self) -> list[Cycle]:
        """One for each knot: there can be as many cycles in it as orders of its files."""
        knots = ([path for path in knot if self.steps.get(path) == 0] for knot in self._code.cycles)
        rings = (self._code.cycle_through(path) for path in sorted(min(knot) for knot in knots if knot))
        return [Cycle(list(ring[:_MAX_CYCLE]), len(ring)) for ring in rings]

    @lazy
    def processes(self) -> Sequence[Process]:
        return processes(self._code)

    def reaches(self, process: Process) -> bool:
        return any(entry in self.steps for entry in process.entries)

    def unknown_processes(self) -> Iterator[PathNote]:
        if all(process.name != "web" for process in self.processes):
            yield PathNote(MANIFEST, "No command for web was found, so its entry file is not known.")
        for process in self.processes:
            if not process.entries:
                yield PathNote(process.file, f"The entry file of {process.name} is not known.")

    def unknown_files(self) -> list[PathNote]:
        unread = dict.fromkeys(self._unread, "This kind of file is not read: only imports of it are found.")
        return self.nearest_first({**unread, **self._code.unknown})

    def nearest_first(self, reasons: Mapping[str, str]) -> list[PathNote]:
        """So that a cut list keeps what bears on this change."""
        far = len(self.steps)
        ordered = sorted(reasons, key=lambda path: (self.steps.get(path, far), path))
        return [PathNote(path, reasons[path]) for path in ordered]
