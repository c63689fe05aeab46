"""What a rule is given: the request's facts, and what the Change makes of the base."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Self, TypeVar

from ..apply.arguments import read_change
from ..apply.draft import Draft, Fault, Step
from ..apply.latest import Rebase, rebase
from ..keys.search import KeySearch
from ..manifest.read import MANIFEST, ManifestFile, manifest_of, read_manifest
from ..model.change import Operation
from ..model.frozen import frozen
from ..model.lazy import lazy
from ..model.request import Request
from ..model.tree import File, Tree
from ..model.verdict import Finding, Level
from ..text.globs import MatchingTime
from ..text.toml import Mistake
from .terms import LayerWaiver, Terms
from .validation import validate, validate_files
from .watch import Watch

if TYPE_CHECKING:
    from ..manifest.corrections import Correction

T = TypeVar("T")


@frozen(slots=True)
class Failure:
    """An operation that does not apply. `files` are as it met them, until the next failure is asked for."""

    index: int
    operation: Operation
    fault: Fault
    reason: str
    files: Draft


class Proposal:
    """A request as rules see it. The operations are applied when a rule first asks for their result."""

    def __init__(
        self,
        request: Request,
        levels: Mapping[str, Level],
        watch: Watch | None = None,
        *,
        _is_typed: bool = False,
    ) -> None:
        if not _is_typed:
            validate(request)
        self.request = request
        change = request.change
        self.change, self.argument_mistakes = read_change(change) if isinstance(change, str) else (change, [])
        self.base = request.base_tree if isinstance(request.base_tree, Tree) else Tree(request.base_tree)
        if type(self.base) is Tree:  # A subclass makes its own files, and may have to read them first.
            validate_files(self.base, self.change)
        self.app = request.app
        self.actor = request.actor
        self.preflight = request.preflight
        self.push = request.push
        self.audit = request.audit
        self.now = request.now or datetime.now(UTC)
        self.levels = levels
        self.watch = watch or Watch()
        self.keys = KeySearch(self.watch.raise_if_cancelled)
        # By whether a rule is in shadow, since such a one must take nothing from the others.
        self._matching_time = {False: MatchingTime(), True: MatchingTime()}
        # The manifest rule sets these from the policy, before any rule reads `manifest_mistakes`.
        self.extra_manifest_keys: Sequence[str] = ()
        self._live_manifest = request.live_manifest.encode(errors="surrogatepass")
        # The keys that the base or the result were found to hold, so that a later rule does not repeat them.
        self.keys_found: set[bytes] = set()
        self._terms = Terms(levels)

    def extended(self, operations: Sequence[Operation]) -> Self:
        """The same proposal with more operations at the end of its Change. Judging it records nothing."""
        change = replace(self.change, operations=[*self.change.operations, *self._carried(operations)])
        request = replace(self.request, change=change, base_tree=self.base, now=self.now)
        return type(self)(request, self.levels, self.watch.apart())

    def _carried(self, operations: Sequence[Operation]) -> Sequence[Operation]:
        """A push takes no edits, so there each file that the operations leave is written whole."""
        if not self.push:
            return operations
        files = Draft(self.result)
        for operation in operations:
            files.take(files.plan(operation))
        return [
            Operation("write", path, base64=b64encode(file.data or b"").decode(), executable=file.executable)
            if file
            else Operation("delete", path)
            for path, file in files.touched.items()
        ]

    def within_budget(self, task: Callable[[], Iterable[T]]) -> list[T]:
        """What a task yields. Only a proposal that reads code has a budget of work to hold it to."""
        return list(task())

    def effect_of(self, finding: Finding, terms: Terms) -> tuple[Level, Sequence[LayerWaiver]]:
        """What a finding does to a verdict, and the waivers that set it aside. A waived one does nothing."""
        level = terms.level_of(finding)
        if level is Level.OFF or not terms.waivers:
            return level, ()
        with self._matching_time[level is Level.SHADOW]:
            waivers = [each for each in terms.waivers if each.covers(finding, self.app.id, self.now)]
        return Level.OFF if waivers else level, waivers

    def would_refuse(self, finding: Finding) -> bool:
        """Whether the policy's levels and waivers would let this finding refuse."""
        level, _ = self.effect_of(finding, self._terms)
        return level is Level.REFUSE

    @property
    def plugins(self) -> set[str]:
        """The names of the plugins that the policy in force has loaded, those of detect-secrets too."""
        return set(self._terms.plugins)

    @lazy
    def _applied(self) -> tuple[Draft, list[Step], list[int]]:
        """The result, the step of each operation, and the indexes of those that fail."""
        draft, steps, failed = Draft(self.base), [], []
        for index, operation in enumerate(self.change.operations):
            self.watch.raise_if_cancelled()
            steps.append(step := draft.plan(operation))
            draft.take(step)
            if step.fault:
                failed.append(index)
        return draft, steps, failed

    @property
    def result(self) -> Mapping[str, File]:
        """The files once every operation that applies is done."""
        return self._applied[0]

    @lazy
    def changed(self) -> Mapping[str, File | None]:
        """The files that end up different from the base, sorted by path. None: deleted."""
        touched, base = self._applied[0].touched, self.base
        files = sorted(touched.items())
        return {path: file for path, file in files if (file != base[path] if path in base else file)}

    @lazy
    def written(self) -> Mapping[str, bytes]:
        """The bytes of each file that ends up added or modified, sorted by path."""
        return {path: file.data or b"" for path, file in self.changed.items() if file is not None}

    @lazy
    def last_operation(self) -> Mapping[str, int]:
        """For each path, the index of the last operation that was done on it."""
        return {step.operation.path: index for index, step in enumerate(self._applied[1]) if not step.fault}

    def failures(self, *faults: Fault) -> Iterator[Failure]:
        """The operations that fail in one of these ways, in order."""
        _, steps, failed = self._applied
        wanted = failed and [index for index in failed if steps[index].fault in faults]
        if not wanted:
            return
        # Done over again, without the searching, rather than keeping a copy of each file at each step.
        draft = Draft(self.base)
        for index, step in enumerate(steps[: wanted[-1] + 1]):
            if step.fault and step.fault in faults:
                yield Failure(index, step.operation, step.fault, step.reason, draft)
            draft.take(step)

    def earlier_steps(self, failure: Failure) -> Sequence[tuple[int, Step]]:
        """The steps on a failure's path that came before it, each with its index."""
        steps = enumerate(self._applied[1][: failure.index])
        return [(index, step) for index, step in steps if step.operation.path == failure.operation.path]

    @lazy
    def on_latest(self) -> Rebase | None:
        """How the same operations would go on the App's latest code. None without `latest_changes`."""
        if (latest := self.request.latest_changes) is None:
            return None
        return rebase(self.change.operations, self.base, latest, self.watch.raise_if_cancelled)

    @lazy
    def manifest(self) -> ManifestFile:
        """basemodo.toml as the Change leaves it."""
        return manifest_of(self.result) if MANIFEST in self.changed else self.base_manifest

    @lazy
    def base_manifest(self) -> ManifestFile:
        return manifest_of(self.base)

    @lazy
    def live_manifest(self) -> ManifestFile:
        return read_manifest(self._live_manifest)

    @lazy
    def manifest_mistakes(self) -> Sequence[Mistake]:
        """What is wrong with the resulting manifest, given the files beside it."""
        file = self.result.get(MANIFEST)
        # The platform accepted the live one, and a key that it adds tomorrow must not freeze every App.
        accepted = file and not file.symlink and not self.preflight and file.data == self._live_manifest
        clashes = self.manifest.dockerfile_clashes() if "Dockerfile" in self.result else []
        mistakes = () if accepted else self.manifest.mistakes
        if mistakes and self.extra_manifest_keys:
            mistakes = self.manifest.mistakes_beside(self.extra_manifest_keys)
        return sorted([*clashes, *mistakes], key=lambda mistake: mistake.offset)

    @property
    def manifest_corrections(self) -> Sequence["Correction"]:
        """The resulting manifest with each unknown key put right that can only mean one other."""
        from ..manifest.corrections import corrections

        return list(corrections(self.manifest, {mistake.key for mistake in self.manifest_mistakes}))

    @property
    def is_manifest_unreadable(self) -> bool:
        """Whether the resulting manifest is refused as a whole, so that nothing can be told from it."""
        return bool(self.manifest_mistakes) and self.manifest.get() is None
