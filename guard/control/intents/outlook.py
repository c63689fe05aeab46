"""What an intent is told of the App's code as it is declared or widened."""

from ...contract.review import Review
from ...contract.rule import survey_base
from ...engine.ruleset import RuleSet
from ..blast import BlastRadius, blast
from .holdings import Holdings


def outlook(
    ruleset: RuleSet, review: Review, *, held: Holdings, limit: int
) -> tuple[list[str], BlastRadius | None]:
    """Gives the fingerprints of what the contract already finds in the tree, and the intent's radius."""
    before = sorted({finding.fingerprint for finding in survey_base(ruleset, review)})
    return before, radius_of(ruleset, review, held=held, limit=limit)


def radius_of(ruleset: RuleSet, review: Review, *, held: Holdings, limit: int) -> BlastRadius | None:
    """What a change to the files of the actor's own intent would reach. None if the tree has none of them."""
    scope = held.scope
    origins = [path for path in review.base if scope.allows(path) and not scope.forbids(path)]
    return blast(ruleset, review, origins, limit=limit, barred=held.barred) if origins else None
