"""The files that a rule would refuse a Change to, and those that are only worth reading first."""

from collections import defaultdict
from collections.abc import Callable

from ..code.roles import why_review
from ..contract.review import Review
from ..contract.rule import survey_base
from ..engine import runner
from ..engine.proposal import Proposal
from ..engine.rule import Topic
from ..engine.ruleset import RuleSet
from ..engine.tally import effect_of
from ..model.change import Change, Operation
from ..model.request import Request
from ..model.verdict import Finding, Level

# From a path to why it may not be touched.
Barred = Callable[[str], str | None]


def do_not_touch(ruleset: RuleSet, review: Review, barred: Barred | None) -> dict[str, str]:
    """The files that the policy or an intent bars, each with the reason."""
    others = {path: reason for path in review.base if barred and (reason := barred(path))}
    return others | _protected(ruleset, review)


def review_context(ruleset: RuleSet, review: Review) -> dict[str, str]:
    """The files that are worth reading before an edit, each with the reason."""
    codes = defaultdict(set)
    for finding in survey_base(ruleset, review, in_full=False):
        codes[finding.path].add(finding.code)
    reasons = {}
    for path in review.base:
        known = f"has findings: {', '.join(sorted(codes[path]))}" if path in codes else None
        if reason := "; ".join(filter(None, (why_review(path), known))):
            reasons[path] = reason
    return reasons


def _protected(ruleset: RuleSet, review: Review) -> dict[str, str]:
    """Asks the rules themselves about a Change that touches every file, so that the two cannot disagree."""
    change = Change([Operation("delete", path) for path in review.base])
    request = Request(change=change, base_tree=review.base, app=review.app, now=review.now, preflight=True)
    proposal, barring = (
        Proposal(request, ruleset.levels, review.watch),
        ruleset.codes_about(Topic.PROTECTED_FILE),
    )
    return {
        found.path: f"the policy refuses a Change to it ({found.code})"
        for rule in ruleset.enforced
        if any(code.name in barring for code in rule.codes)
        for found in runner.check(rule, proposal)
        if isinstance(found, Finding) and found.code in barring
        if effect_of(found, ruleset, proposal)[0] is Level.REFUSE
    }
