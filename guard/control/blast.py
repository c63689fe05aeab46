"""What a change to some files would reach."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..contract.review import Review
from ..engine.ruleset import RuleSet
from ..forecast.codebase import Codebase
from ..forecast.entries import StartedFiles
from ..forecast.frameworks import Loaded, framework_loading
from ..forecast.processes import Process, processes
from ..manifest.read import MANIFEST
from ..model.lazy import lazy
from ..model.page import LIMIT, Page, PathNote, page, require_limit
from ..model.tree import File
from ..project.roles import is_test
from ..syntax.table import is_source
from . import cautions
from .origins import origins_of, unwritten_of
from .radius import BlastLevel, BlastRadius, Cycle, Depth, Import, Section, sections_at

_HIGH = 6
_MAX_CYCLE = 100
_NEXT = "More may be reached than is listed. Look into what is under `unknown` before relying on this."
_NEXT_UNWRITTEN = "A path under `unknown` does not exist yet: check its spelling, unless it is new."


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
    reach = _Reach(review.before, [paths] if isinstance(paths, str) else list(paths))
    wants_cautions = sections & {Section.DO_NOT_TOUCH, Section.REVIEW_CONTEXT}
    refused = cautions.do_not_touch(ruleset, review, barred, reach.unwritten) if wants_cautions else {}

    def worth_reading() -> list[PathNote]:
        reasons = cautions.review_context(ruleset, review, reach.origins, reach.neighbours(), reach.loads())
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
    unknown = [*reach.unwritten_files()]
    unknown += reach.unknown_processes() if Section.PROCESSES in sections else ()
    unknown += reach.unknown_files()
    advice = ((_NEXT_UNWRITTEN, reach.unwritten), (_NEXT, len(unknown) > len(reach.unwritten)))
    return BlastRadius(
        level=reach.level(),
        origins=page(reach.origins, limit),
        unknown=page(unknown, limit),
        next=" ".join(text for text, applies in advice if applies),
        **lists,
    )


class _Reach:
    """The import graph, as seen from the origins. One that is not written yet counts as an empty file."""

    def __init__(self, base: Codebase, paths: Sequence[str]) -> None:
        self.unwritten = unwritten_of(paths, base.files)
        self._code = base.after(dict.fromkeys(self.unwritten, File(b"")))
        self.origins = origins_of(paths, self._code.files)
        self.steps = self._code.reaching(self.origins)
        self.direct = sorted(path for path, steps in self.steps.items() if steps == 1)
        self._unread = [path for path in self.origins if not is_source(path)]

    def level(self) -> BlastLevel:
        """Goes by the direct dependents, and by what loads an origin without importing it."""
        if self._started or any(loaded.is_central for loaded in self._loaded.values()):
            return BlastLevel.HIGH
        if len(self._unread) == len(self.origins):
            return BlastLevel.UNKNOWN
        if self.direct or self._loaded:
            return BlastLevel.HIGH if len(self.direct) >= _HIGH else BlastLevel.MEDIUM
        return BlastLevel.UNKNOWN if self._unread or any(self.unwritten.values()) else BlastLevel.LOW

    @lazy
    def _loaded(self) -> Mapping[str, Loaded]:
        """The origins that a framework loads."""
        return {path: loaded for path in self.origins if (loaded := framework_loading(self._code, path))}

    @lazy
    def _started(self) -> Sequence[tuple[str, str, str]]:
        """Each other origin that a process starts from, with the process and the file of its command."""
        found = [(entry, each.name, each.file) for each in self.processes for entry in each.entries]
        if all(process.name != "web" for process in self.processes):
            # Basemodo then works out a command of its own.
            started = StartedFiles(self._code)
            started.follow(self._code.recipe.start)
            found += [(entry, "web", "") for entry in started.entries]
        return [each for each in found if self.steps.get(each[0]) == 0 and each[0] not in self._loaded]

    def loads(self) -> dict[str, str]:
        """Says what loads each origin that is an entry file, and which file holds the command for that."""
        reasons = {path: f"{by.framework} loads it without an import" for path, by in self._loaded.items()}
        for entry, process, file in self._started:
            reasons.setdefault(entry, f"an entry file of {process}")
            if file:
                reasons.setdefault(file, f"has the command of {process}")
        return reasons

    def neighbours(self) -> set[str]:
        """The origins, the files that import one, and those that one imports."""
        return {
            *self.origins,
            *self.direct,
            *(file for path in self.origins for file in self._code.imports(path)),
        }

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
        is_served = process.name == "web" and any(framework_loading(self._code, path) for path in self.steps)
        return is_served or any(entry in self.steps for entry in process.entries)

    def unwritten_files(self) -> Iterator[PathNote]:
        for path, meant in self.unwritten.items():
            hint = f" Did you mean `{meant}`?" if meant else ""
            yield PathNote(path, f"It does not exist yet, or is ignored.{hint}")

    def unknown_processes(self) -> Iterator[PathNote]:
        if all(process.name != "web" for process in self.processes):
            yield PathNote(MANIFEST, "No command for web was found, so its entry file is not known.")
        for process in self.processes:
            if not process.entries:
                yield PathNote(process.file, f"The entry file of {process.name} is not known.")

    def unknown_files(self) -> list[PathNote]:
        written = (path for path in self._unread if path not in self.unwritten)
        unread = dict.fromkeys(written, "This kind of file is not read: only imports of it are found.")
        return self.nearest_first({**unread, **self._code.unknown})

    def nearest_first(self, reasons: Mapping[str, str]) -> list[PathNote]:
        """So that a cut list keeps what bears on this change."""
        far = len(self.steps)
        ordered = sorted(reasons, key=lambda path: (self.steps.get(path, far), path))
        return [PathNote(path, reasons[path]) for path in ordered]
