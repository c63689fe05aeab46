"""The files that a rule would refuse a Change to, and those that are only worth reading first."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from posixpath import dirname

from ..contract.review import Review
from ..contract.rule import survey_base
from ..engine import runner
from ..engine.code import Topic
from ..engine.proposal import Proposal
from ..engine.ruleset import RuleSet
from ..model.change import Change, Operation
from ..model.request import Request
from ..model.verdict import Finding, Level
from ..project.roles import Caution, Profile, profile_of, why_review

# From a path to why it may not be touched.
Barred = Callable[[str], str | None]

_MIGRATION_ENDINGS = (".sql", ".py", ".js", ".ts", ".rb")
_SCHEMA = re.compile(r"(?:^|[/.])(?:schema|models?|entity|entities)[/.]", re.IGNORECASE)


def do_not_touch(
    ruleset: RuleSet, review: Review, barred: Barred | None, unwritten: Collection[str]
) -> dict[str, str]:
    """The files that the policy or an intent bars, each with the reason, be they written yet or not."""
    others = {path: reason for path in (*review.base, *unwritten) if barred and (reason := barred(path))}
    return others | _protected(ruleset, review, unwritten)


def review_context(
    ruleset: RuleSet,
    review: Review,
    origins: Collection[str],
    near: Collection[str],
    loads: Mapping[str, str],
) -> dict[str, str]:
    """The files that are worth reading before an edit of the origins, each with the reasons.

    Findings count only in the `near` files. `loads` has the reasons that concern how an origin is loaded.
    """
    codes = defaultdict(set)
    for finding in survey_base(ruleset, review, in_full=False):
        if finding.path in near:
            codes[finding.path].add(finding.code)
    findings = {path: f"has findings: {', '.join(sorted(found))}" for path, found in codes.items()}
    kinds = (_bearing_on(origins, review.base), loads, findings)
    paths = {path for kind in kinds for path in kind}
    return {path: "; ".join(kind[path] for kind in kinds if path in kind) for path in paths}


def _bearing_on(origins: Collection[str], files: Collection[str]) -> dict[str, Caution]:
    """The origins that play a special part, and the instructions, lock files and migrations for them."""
    folders = {dirname(path) for path in origins}
    listing = {dirname(path) for path in origins if profile_of([path]) is Profile.DEPENDENCIES}
    reasons = {path: reason for path in origins if (reason := why_review(path))}
    shapes_data = Caution.MIGRATION in reasons.values() or any(map(_SCHEMA.search, origins))

    def bears(path: str, reason: Caution) -> bool:
        if reason is Caution.INSTRUCTIONS:
            return _any_within(folders, dirname(path))
        if reason is Caution.LOCK_FILE:
            return _any_within(listing, dirname(path))
        return reason is Caution.MIGRATION and shapes_data and path.endswith(_MIGRATION_ENDINGS)

    return reasons | {path: reason for path in files if (reason := why_review(path)) and bears(path, reason)}


def _any_within(folders: Collection[str], top: str) -> bool:
    return any(not top or f"{folder}/".startswith(f"{top}/") for folder in folders)


def _protected(ruleset: RuleSet, review: Review, unwritten: Collection[str]) -> dict[str, str]:
    """Asks the rules themselves about a Change that touches every file, so that the two cannot disagree."""
    writes = [Operation("write", path, content="") for path in unwritten]
    change = Change([*(Operation("delete", path) for path in review.base), *writes])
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
        if proposal.effect_of(found, ruleset.terms)[0] is Level.REFUSE
    }
