"""The part of `verify` that reads the code: the verdict, the contract and the receipt."""

from dataclasses import replace
from datetime import UTC, datetime

from ..contract.answer import Verification
from ..contract.review import Review
from ..contract.verify import verification
from ..engine.containment import is_fatal
from ..engine.judgement import Judgement
from ..engine.ruleset import RuleSet
from ..model.errors import GuardError
from ..model.verdict import Strictness


def verified(
    ruleset: RuleSet, review: Review, *, strictness: Strictness, limit: int, receipt_time: float | None
) -> Verification:
    """Judges the Change. With a `receipt_time`, the answer has a receipt of that moment."""
    judgement = Judgement(ruleset, review)
    answer = verification(judgement, review, strictness, limit)
    if answer.verdict.allowed:
        _require_nothing_fatal(review)
    if receipt_time is None:
        return answer
    from .receipts.make import make_receipt

    receipt = make_receipt(judgement, review, answer, datetime.fromtimestamp(receipt_time, UTC))
    return replace(answer, receipt=receipt)


def _require_nothing_fatal(review: Review) -> None:
    """Such a file is `contract_unverified`, which a policy may relax. It gets no yes even then."""
    for path, data in review.written.items():
        if is_fatal(data):
            raise GuardError(
                f"The process that read {path} died on it, so nothing was judged.",
                "Look in that file for text that is not code, or split it.",
            )
