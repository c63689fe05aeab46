"""The base of the contract's rules that look into one file at a time."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..model.verdict import Finding
from .review import Review
from .rule import ContractRule

if TYPE_CHECKING:
    from ..forecast.codebase import Codebase


class FileRule(ContractRule):
    """Examines the files that a Change writes or bears on."""

    @abstractmethod
    def examine(self, code: "Codebase", path: str) -> Iterable[Finding]:
        """Finds what is wrong with one of the tree's files. It may be of any kind, or have no body."""

    def affected(self, review: Review) -> Iterable[str]:
        """The files that the Change leaves alone, but whose findings it may alter."""
        return ()

    def suspects(self, code: "Codebase") -> Iterable[str]:
        """The files that are examined in the result whatever the Change is."""
        return ()

    def survey(self, code: "Codebase") -> Iterator[Finding]:
        return self._examine_all(code, code.files)

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        at_stake = {*review.changed, *self.affected(review)}
        after = list(self._examine_all(review.after, at_stake.union(self.suspects(review.after))))
        # Elsewhere, the base matters only where the result has a finding that may be an old one.
        in_base = at_stake.union(finding.path for finding in after)
        return list(self._examine_all(review.before, in_base)), after

    def _examine_all(self, code: "Codebase", paths: Iterable[str]) -> Iterator[Finding]:
        for path in sorted(paths):
            if path in code.files:
                yield from self.examine(code, path)
