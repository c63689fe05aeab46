"""Words what came of relocking, for the rules that wish for it."""

from dataclasses import replace

from guard import Finding, Review
from guard.apply.draft import Fault
from guard.model.verdict import NO_OPERATIONS
from guard.tools.lock_advice import RELOCK


def unmended(finding: Finding, why: str) -> Finding:
    return replace(finding, fix=f"{finding.fix} {NO_OPERATIONS.format(why)}")


def with_failure(finding: Finding, review: Review, package: str = "") -> Finding:
    """The finding, with why the package manager gave no operations, if it was asked and gave none."""
    if not review.wishes:
        return finding
    finding = replace(finding, fix=finding.fix.replace(f" {RELOCK}", ""))
    if any(review.failures(*Fault)):
        return unmended(finding, "one of the Change's own operations fails")
    if not (failure := review.wishes.failure(package)):
        return finding
    if failure.doubt:
        return unmended(finding, failure.doubt)
    manager = review.after.recipe.manager
    fix = f"Correct the name or the version that {manager} objects to, and verify again."
    if package:
        fix = f"List a version of {package} that {manager} accepts, and verify again. Or do without it."
    return replace(finding, message=f"{finding.message} {manager} says: {failure.error}", fix=fix)
