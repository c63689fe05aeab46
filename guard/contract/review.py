"""What a rule of the patch contract is given: a proposal, with the code before and after it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from ..code.codebase import Codebase
from ..code.needs import bodies_needed
from ..engine.proposal import Proposal
from ..engine.ruleset import RuleSet
from ..engine.watch import Watch
from ..model.lazy import lazy
from ..model.request import App
from ..model.tree import File
from ..model.verdict import Finding, Level

if TYPE_CHECKING:
    from ..control.intents.holdings import Holdings

Standing = Literal["introduced", "resolved", "existing", "external"]


class Review(Proposal):
    # With a store: the intent that the call names, and other actors' active ones.
    holdings: "Holdings | None" = None

    @lazy
    def before(self) -> Codebase:
        return Codebase(self.base, self.watch.raise_if_cancelled)

    @lazy
    def after(self) -> Codebase:
        return self.before.after(self.changed)

    @lazy
    def unverified(self) -> set[str]:
        """The files whose bodies are needed, and were not sent."""
        return set(bodies_needed(self.before, self.after, self.changed))

    @lazy
    def compared(self) -> Mapping[Standing, list[Finding]]:
        """Every finding of the contract so far."""
        return defaultdict(list)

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
    ) -> list[Finding]:
        """Files each finding by its standing, and gives those that are introduced."""
        old, new = ([f for f in side if self.levels[f.code] is not Level.OFF] for side in (before, after))
        kept, new, old = _pair(old, new, lambda finding: finding.fingerprint)
        moved, new, old = _pair(old, new, self._apart_from_path)
        reworded, new, old = _pair(old, new, lambda f: likeness(f) if f.path in self.changed else id(f))
        standings: dict[Standing, list[Finding]] = {
            "introduced": new,
            "resolved": old,
            "existing": [],
            "external": [],
        }
        for was, now in (*kept, *moved, *reworded):
            standings["introduced" if is_worse(was, now) else self._since_intent(was, now)].append(now)
        for standing, findings in standings.items():
            findings.sort(key=lambda finding: finding.path)
            self.compared[standing].extend(replace(finding, rule=rule) for finding in findings)
        return standings["introduced"]

    def _since_intent(self, was: Finding, now: Finding) -> Standing:
        """Of a finding that the base has too. An intent answers for all that appeared in its scope."""
        holdings = self.holdings
        if holdings is None or holdings.before is None or was.fingerprint in holdings.before:
            return "existing"
        return "external" if holdings.check([now.path]).status == "violated" else "introduced"

    def _apart_from_path(self, finding: Finding) -> object:
        """The same for a finding that moved to another file: with its whole file, or with its details."""
        if finding.path not in self.changed:
            return id(finding)
        whole_file = finding.source.data if finding.source else id(finding)
        return finding.code, repr(sorted(finding.details.items())) if finding.details else whole_file


def _pair(
    old: list[Finding], new: list[Finding], identity: Callable[[Finding], object]
) -> tuple[list[tuple[Finding, Finding]], list[Finding], list[Finding]]:
    """The pairs with one identity, then the new and the old that are left. Each finding pairs once."""
    waiting = defaultdict(list)
    for finding in reversed(old):
        waiting[identity(finding)].append(finding)
    pairs, unpaired = [], []
    for finding in new:
        if earlier := waiting.get(identity(finding)):
            pairs.append((earlier.pop(), finding))
        else:
            unpaired.append(finding)
    return pairs, unpaired, [finding for left in waiting.values() for finding in left]


Reviewer = Callable[[Mapping[str, File], App, Watch | None], tuple[RuleSet, Review]]
