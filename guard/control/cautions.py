"""The files that a rule would refuse a Change to, and those that are only worth reading first."""

from collections import defaultdict
from collections.abc import Callable

from ..code.roles import why_review
from ..contract.review import Review
from ..contract.rule import survey
from ..engine.proposal import Proposal
from ..engine.ruleset import RuleSet
from ..model.change import Change, Operation
from ..model.request import Request
from ..model.verdict import Finding, Level

# From a path to why it may not be touched.
Barred = Callable[[str], str | None]


def do_not_touch(ruleset: RuleSet, review: Review, barred: Barred | None) -> dict[str, str]:
    others = {path: reason for path in review.base if barred and (reason := barred(path))}
    return others | _protected(ruleset, review)


def review_context(ruleset: RuleSet, review: Review) -> dict[str, str]:
    codes = defaultdict(set)
    for finding in survey(ruleset, review):
        codes[finding.path].add(finding.code)
    reasons = {}
    for path in review.base:
        known = f"has findings: {', '.join(sorted(codes[path]))}" if path in codes else None
        if reason := "; ".join(filter(None, (why_review(path), known))):
            reasons[path] = reason
    return reasons


def _protected(ruleset: RuleSet, review: Review) -> dict[str, str]:
    """Asks the rule itself, about a Change that touches every file, so that the two cannot disagree."""
    change = Change([Operation("delete", path) for path in review.base])
    request = Request(change=change, base_tree=review.base, app=review.app, now=review.now, preflight=True)
    rule = next(rule for rule in ruleset.rules if rule.id == "protected_paths")
    return {
        found.path: f"the policy refuses a Change to it ({found.code})"
        for found in rule.check(Proposal(request, review.levels, review.watch))
        if isinstance(found, Finding)
        and review.levels[found.code] is Level.REFUSE
        and not any(waiver.covers(found, review.app.id, review.now) for waiver in ruleset.waivers)
    }
