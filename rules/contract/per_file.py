"""The base of the rules that look into one file at a time, too deeply to look into every file."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator

from guard import Codebase, ContractRule, Finding, Review


class PerFileRule(ContractRule):
    """Examines the files that a Change writes or bears on, and those that the Deploy loads."""

    @abstractmethod
    def examine(self, code: Codebase, path: str) -> Iterable[Finding]:
        """Finds what is wrong with one file. It may be of any kind that the guard reads, or have no body."""

    def affected(self, review: Review) -> Iterable[str]:
        """The files that the Change leaves alone, but whose findings it may alter."""
        return ()

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return self._examine_all(code, code.readable)

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        at_stake = {*review.changed, *self.affected(review)}
        after = list(self._examine_all(review.after, sorted({*at_stake, *review.after.loading.files})))
        # Elsewhere, the base matters only where the result has a finding that may be an old one.
        in_base = sorted({*at_stake, *(finding.path for finding in after)})
        return list(self._examine_all(review.before, in_base)), after

    def _examine_all(self, code: Codebase, paths: Iterable[str]) -> Iterator[Finding]:
        for path in paths:
            if code.reading(path) is not None:
                yield from self.examine(code, path)
