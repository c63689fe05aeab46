"""What a rule of the patch contract is given: a proposal, with the code before and after it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from ..apply.draft import Draft, Fault
from ..engine.proposal import Proposal
from ..engine.watch import Watch
from ..model.change import Operation
from ..model.lazy import lazy
from ..model.request import Request
from ..model.tree import File
from ..model.verdict import Finding, Level
from ..model.weak import weakly
from ..syntax.work import RESOLUTION, spend
from .comparison import compare

if TYPE_CHECKING:
    from ..forecast.codebase import Codebase
    from .holdings import Holdings
    from .rehearsal import Rehearsed
    from .wishes import Wishes

# How a Deploy can fail, in the order in which it meets them.
_ERRORS = ("nothing_detected", "build_failed", "web_exited", "not_ready")
_LARGE_FILE = 256 * 1024

T = TypeVar("T")
Standing = Literal["introduced", "resolved", "existing", "external"]


class Review(Proposal):
    """A proposal as `verify` sees it.

    With a store, `holdings` has the intent that the call names, and other actors' active ones.
    """

    holdings: "Holdings | None" = None
    # What a rehearsal of this Change found, if there has been one.
    rehearsed: "Rehearsed | None" = None
    # Where a rule asks for a renewed lock file, if the call allows that.
    wishes: "Wishes | None" = None

    def __init__(
        self,
        request: Request,
        levels: Mapping[str, Level],
        watch: Watch | None = None,
        holdings: "Holdings | None" = None,
    ) -> None:
        super().__init__(request, levels, watch)
        self.holdings = holdings
        # The files that `before` has as the Change leaves them, because the base's own cost too much.
        self._mended: Mapping[str, File | None] = {}

    def extended(self, operations: Sequence[Operation]) -> Self:
        review = super().extended(operations)
        review.holdings, review.wishes = self.holdings, self.wishes
        return review

    @lazy
    def before(self) -> "Codebase":
        """The code of the base."""
        from ..forecast.codebase import Codebase  # `check` may import this module, and reads no code.

        mended = Draft(self.base)
        mended.touched.update({**self._mended, **dict.fromkeys(self._left_out(self.base))})
        code = Codebase(mended if mended.touched else self.base, self.watch.raise_if_cancelled)
        code.work.written = self.written.keys()
        code.secrets = self.app.secrets.names if self.app.secrets else None
        return code

    @lazy
    def after(self) -> "Codebase":
        """The code of the result."""
        self.before.work.first.append(weakly(self._read_changed))
        was_out, is_out = self._left_out(self.base), self._left_out(self.result)
        changed = {
            **{path: self.base[path] for path in was_out - is_out},
            **self.changed,
            **dict.fromkeys(is_out),
        }
        code = self.before.after(
            {path: file for path, file in changed.items() if file or path in self.before.files}
        )
        code.secrets, code.left_out = self.before.secrets, is_out
        return code

    def _left_out(self, files: Mapping[str, File]) -> set[str]:
        """The tracked files that are never uploaded. What a Change writes is deployed, whatever its name."""
        from ..project.uploads import left_out

        return left_out(files) if self.push else set()

    @lazy
    def unverified(self) -> set[str]:
        """The files whose bodies are needed, and were not sent."""
        from ..forecast.needs import bodies_needed

        return set(self.within_budget(lambda: bodies_needed(self.before, self.after, self.changed)))

    @lazy
    def newly_unread(self) -> Mapping[str, str]:
        """The source files that the Change puts beyond reading, as by padding, each with the reason.

        A new file counts only if the Deploy loads it, since it may be a video or a vendored bundle.
        """
        found = {}
        for path in self.written:
            now = self.after.reading(path)
            if not (now and now.unread and not now.is_too_hard and path in self.after.sources):
                continue
            was = self.before.reading(path)
            if not was.unread if was else path in self.after.loading.files:
                found[path] = now.unread
        return found

    @lazy
    def compared(self) -> Mapping[Standing, list[Finding]]:
        """The findings that `compare` has been given so far, by how they stand to the Change."""
        return defaultdict(list)

    @property
    def is_an_app(self) -> bool:
        """False for a repository that the platform does not speak for, and that has nothing to start."""
        if self.app.deploys or not self.preflight:
            return True
        return any(code.recipe.is_deployable or code.recipe.doubt for code in (self.after, self.before))

    def causes(self, *standings: Standing) -> list[Finding]:
        """Those of these findings so far that make the Deploy fail, those of the earliest stage first.

        What a rehearsal saw overrules what reading foretold.
        """
        codes = self._terms.codes
        errors: Sequence[str] = _ERRORS
        if self.rehearsed and not self.rehearsed.is_inconclusive:
            errors = [error for error in _ERRORS if error == self.rehearsed.result.error]
            standings = tuple(each for each in standings if each == "introduced")
        found = [
            each
            for standing in standings
            for each in self.compared[standing]
            if each.details.get("fails") in errors and each.code in codes and codes[each.code].forecasts
        ]
        if not found or self.is_over_budget or any(self.failures(*Fault)) or not self.is_an_app:
            return []
        return sorted(found, key=lambda cause: _ERRORS.index(cause.details["fails"]))

    @property
    def is_over_budget(self) -> bool:
        """Whether the budget of work for the App's files ran out, so that the contract is not verified."""
        return self.before.work.is_used_up

    @property
    def costly_files(self) -> list[str]:
        """The files of the result that are the likeliest cause of `is_over_budget`, the likeliest first."""
        from ..forecast.costly import costly_files

        return costly_files(self.after, self.changed)

    def within_budget(self, task: Callable[[], Iterable[T]]) -> list[T]:
        """What a task yields. Nothing if the budget runs out, since it may then have seen only one side.

        If the Change may be mending what used the budget up, the task gets a second try without that.
        """
        counts = {standing: len(findings) for standing, findings in self.compared.items()}
        found = self._attempt(task)
        if not (self.is_over_budget and self._start_from_mended_base()):
            return found
        for standing, findings in self.compared.items():
            del findings[counts.get(standing, 0) :]
        return self._attempt(task)

    def _start_from_mended_base(self) -> bool:
        """Starts over, with a new budget and with the Change's version of the base's costly files.

        It does so at most once in a call and never inside another task, and returns whether it did.
        """
        from ..forecast.costly import costly_files, is_settings
        from ..syntax.work import active

        if self._mended or active():
            return False
        likeliest = costly_files(self.before, self.changed)[:1]
        self._mended = {
            path: file
            for path, file in self.changed.items()
            if path in self.base and (path in likeliest or is_settings(self.before, path))
        }
        if self._mended:
            del self.before, self.after
        return bool(self._mended)

    def _attempt(self, task: Callable[[], Iterable[T]]) -> list[T]:
        from ..syntax.reading import TooHardError

        after = self.after
        with suppress(TooHardError), after.work:
            if not self.is_over_budget:
                found = list(task())
                return [] if self.is_over_budget else found
        return []

    def _read_changed(self) -> None:
        """Reads the changed files, and gives up at once if the closer looks at them could not be paid."""
        from ..syntax.reading import TooHardError

        work = self.after.work
        with suppress(TooHardError):
            for path in self.changed:
                self.after.reading(path)
                work.require(work.spent_once * 3 // 2)

    def to_compare(self, found: Iterable[str]) -> set[str]:
        """The changed files whose old versions get a closer look, given the files that have a finding now.

        If none of them has one, that look could only list what is resolved, which is not worth seconds.
        """
        if any(path in self.changed for path in found):
            return set(self.changed)
        return {path for path in self.changed if len(self.before.data(path) or b"") <= _LARGE_FILE}

    def body(self, files: Mapping[str, File], path: str) -> bytes | None:
        """A file of `base` or `result`. None if there is none, or it has no body: that is `unverified`."""
        file = files.get(path)
        if file is not None and file.data is None:
            self.unverified.add(path)
        return None if file is None or file.symlink else file.data

    def compare(
        self,
        rule: str,
        before: Iterable[Finding],
        after: Iterable[Finding],
        is_worse: Callable[[Finding, Finding], bool] = lambda *_: False,
        likeness: Callable[[Finding], object] = id,
        looks_closely: bool = False,
    ) -> list[Finding]:
        """Lists a rule's findings under `compared`, and gives those that count against the Change."""
        old, new = ([f for f in side if self.levels[f.code] is not Level.OFF] for side in (before, after))
        if self._mended:
            # The mending itself may have caused these, so the base does not excuse them.
            old = [each for each in old if each.path not in self._mended and "fails" not in each.details]
        if old or new:
            spend(RESOLUTION, len(old) + len(new))
        introduced, resolved, lasting = compare(old, new, self.changed, is_worse, likeness)
        standings: dict[Standing, list[Finding]] = {"introduced": introduced, "resolved": resolved}
        for was, now in lasting:
            standings.setdefault(self._since_intent(was, now, looks_closely), []).append(now)
        for standing, findings in standings.items():
            findings.sort(key=lambda finding: finding.path)
            self.compared[standing].extend(
                replace(finding, rule=rule)
                for finding in findings
                if self.levels[finding.code].reaches_caller
            )
        return introduced

    def _since_intent(self, was: Finding, now: Finding, looks_closely: bool) -> Standing:
        """How a finding of both trees stands. An intent answers for all that appeared in its scope."""
        holdings = self.holdings
        if holdings is None or holdings.may_have_had(was, looks_closely):
            return "existing"
        return "external" if holdings.check([now.path]).status == "violated" else "introduced"
