"""The base of the contract's rules that look into one file at a time."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar

from ..model.verdict import Finding
from .review import Review
from .rule import ContractRule

if TYPE_CHECKING:
    from ..forecast.codebase import Codebase


class FileScope(Enum):
    """Which of the files that a Change leaves alone a rule examines too."""

    NONE = auto()
    LOADED = auto()  # Those that the Deploy loads.
    ALL = auto()


class FileRule(ContractRule):
    """Examines the files that a Change writes or bears on, and those in its `scope`."""

    scope: ClassVar[FileScope]

    @abstractmethod
    def examine(self, code: "Codebase", path: str) -> Iterable[Finding]:
        """Finds what is wrong with one of the tree's files. It may be of any kind, or have no body."""

    def affected(self, review: Review) -> Iterable[str]:
        """The files that the Change leaves alone, but whose findings it may alter."""
        return ()

    def survey(self, code: "Codebase") -> Iterator[Finding]:
        return self._examine_all(code, code.files)

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        at_stake = {*review.changed, *self.affected(review)}
        after = list(self._examine_all(review.after, at_stake.union(self._in_scope(review.after))))
        # Elsewhere, the base matters only where the result has a finding that may be an old one.
        in_base = at_stake.union(finding.path for finding in after)
        return list(self._examine_all(review.before, in_base)), after

    def _in_scope(self, code: "Codebase") -> Iterable[str]:
        if self.scope is FileScope.LOADED:
            return code.loading.files
        return code.files if self.scope is FileScope.ALL else ()

    def _examine_all(self, code: "Codebase", paths: Iterable[str]) -> Iterator[Finding]:
        for path in sorted(paths):
            if path in code.files:
                yield from self.examine(code, path)
