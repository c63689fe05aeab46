"""What a rule of the patch contract is made of."""

from collections.abc import Iterable, Iterator

from ..code.codebase import Codebase
from ..engine.proposal import Proposal
from ..engine.rule import Rule
from ..engine.ruleset import RuleSet
from ..model.verdict import Finding, Level, Skipped
from .review import Review


class ContractRule(Rule):
    """Holds a Change to what it brings about, and not to what was wrong before. Only `verify` runs one."""

    def survey(self, code: Codebase) -> Iterable[Finding]:
        """What is wrong with one tree. It is asked of the base and of the result."""
        return ()

    def is_worse(self, before: Finding, after: Finding) -> bool:
        """Whether a finding that both surveys have counts against the Change all the same."""
        return False

    def likeness(self, finding: Finding) -> object:
        """What a finding in a changed file keeps when a move or a rename rewords it. By default, nothing."""
        return id(finding)

    def inspect(self, review: Review) -> Iterable[Finding | Skipped]:
        """What is wrong with the Change itself, and shows in neither tree alone."""
        return ()

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped]:
        if isinstance(proposal, Review):
            before, after = self.survey(proposal.before), self.survey(proposal.after)
            yield from proposal.compare(self.id, before, after, self.is_worse, self.likeness)
            for found in self.inspect(proposal):
                yield from proposal.compare(self.id, (), [found]) if isinstance(found, Finding) else [found]


def survey(ruleset: RuleSet, review: Review) -> list[Finding]:
    """What the contract finds in the base as it is. The findings are not masked."""
    rules = (rule for rule in ruleset.rules if isinstance(rule, ContractRule))
    found = (finding for rule in rules for finding in rule.survey(review.before))
    return [finding for finding in found if review.levels[finding.code] is not Level.OFF]
