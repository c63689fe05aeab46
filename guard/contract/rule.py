"""What a rule of the patch contract is made of."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..engine import runner
from ..engine.proposal import Proposal
from ..engine.rule import Rule
from ..engine.ruleset import RuleSet
from ..model.headroom import Headroom
from ..model.verdict import Finding, Skipped
from .review import Review

if TYPE_CHECKING:
    from ..forecast.codebase import Codebase


class ContractRule(Rule):
    """Holds a Change to what it brings about, and not to what was wrong before. Only `verify` runs one.

    Most write `survey`, which is asked of the base and of the result. `inspect` runs after it.
    """

    in_contract = True
    # Whether it takes a second, costly look at some files, as `survey_closely` chooses them.
    looks_closely = False

    def survey(self, code: "Codebase") -> Iterable[Finding]:
        """Finds what is wrong with one tree."""
        return ()

    def survey_closely(self, code: "Codebase", paths: Collection[str]) -> Iterable[Finding]:
        """The survey, where only these files are sure of a closer look."""
        return self.survey(code)

    def surveys(self, review: Review) -> tuple[Iterable[Finding], Iterable[Finding]]:
        """Gives the findings in the base and in the result, for a rule that must see both to word them."""
        # Asking for a tree imports the readers of code, which a rule with no survey does without.
        if type(self).survey is ContractRule.survey:
            return (), ()
        return self.survey(review.before), self.survey(review.after)

    def room_in(self, code: "Codebase", path: str) -> Headroom | None:
        """How much of the rule's limit a source file has left, if the rule measures files against one."""
        return None

    def is_worse(self, before: Finding, after: Finding) -> bool:
        """Whether a finding that both surveys have counts against the Change all the same."""
        return False

    def likeness(self, finding: Finding) -> object:
        """What a finding in a changed file keeps when a move or a rename rewords it. By default, nothing."""
        return id(finding)

    def inspect(self, review: Review) -> Iterable[Finding | Skipped]:
        """Finds what is wrong with the Change itself, and shows in neither tree alone."""
        return ()

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped]:
        # A plugin's rules run in `check` too, where there is no code to compare.
        if not isinstance(proposal, Review):
            return
        judge = partial(self._judge, proposal)
        yield from proposal.within_budget(judge) if self.judges_code else judge()

    def _judge(self, review: Review) -> Iterator[Finding | Skipped]:
        yield from review.compare(
            self.id, *self.surveys(review), self.is_worse, self.likeness, self.looks_closely
        )
        for found in self.inspect(review):
            if self.judges_code and isinstance(found, Finding):
                yield from review.compare(self.id, (), [found])
            else:
                yield found


def contract_rules(rules: Iterable[Rule]) -> list[ContractRule]:
    """Those of the rules that belong to the contract, a plugin's too."""
    return [rule for rule in rules if isinstance(rule, ContractRule)]


def survey_base(
    ruleset: RuleSet, review: Review, *, in_full: bool = True, closely: Collection[str] | None = None
) -> list[Finding]:
    """What the contract finds in the base as it stands. The findings are not masked.

    Unless it is `in_full`, it looks only as closely as `verify` does at the files that a Change leaves alone.
    With `closely`, that is so for all files but those.
    """

    def survey(rule: ContractRule) -> Iterable[Finding]:
        if closely is not None:
            return review.within_budget(lambda: rule.survey_closely(review.before, closely))
        return review.within_budget(
            lambda: rule.survey(review.before) if in_full else rule.surveys(review)[1]
        )

    return [
        found
        for rule in contract_rules(ruleset.enforced)
        for found in runner.check(rule, review, partial(survey, rule))
        if isinstance(found, Finding) and ruleset.levels[found.code].reaches_caller
    ]
