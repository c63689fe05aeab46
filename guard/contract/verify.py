"""Check, with the patch contract."""

from datetime import UTC, datetime

from ..code.roles import profile_of
from ..control.receipts.receipt import IntentRecord, Receipt
from ..engine.judgement import Judgement
from ..engine.ruleset import RuleSet
from ..model.page import MAX_LIMIT, Page, notes, page
from ..model.verdict import Finding, Strictness, Verdict
from .answer import Contract, Verification
from .review import Review, Standing
from .status import ContractStatus

_UNVERIFIED = "contract_unverified"


def verification(judgement: Judgement, review: Review, strictness: Strictness, limit: int) -> Verification:
    def shown(standing: Standing) -> Page[Finding]:
        found = [finding for finding in review.compared[standing] if finding.code != _UNVERIFIED]
        return page(judgement.publish(found[:limit]), limit, len(found))

    response, applied = judgement.response(), not judgement.halt
    contract = Contract(
        status=_status(response.verdict, review) if applied else ContractStatus.UNVERIFIED,
        strictness=strictness,
        profile=profile_of(review.changed) if applied else None,
        introduced=shown("introduced"),
        resolved=shown("resolved"),
        existing=shown("existing"),
        external=shown("external"),
        unverified=page(sorted(review.unverified) if applied else (), limit),
        unknown=notes(review.after.unknown if applied else {}, limit),
    )
    return Verification(response.verdict, contract, response.written)


def receipt_for(answer: Verification, ruleset: RuleSet, review: Review, seconds: float) -> Receipt:
    from ..control.receipts.make import make_receipt

    intent = None
    if review.holdings and (own := review.holdings.own):
        scope = review.holdings.check(list(review.changed) if answer.verdict.files else [])
        intent = IntentRecord(
            id=own.id,
            purpose=own.purpose,
            state=own.state.value,
            scope=scope.status.value,
            unexpected=scope.unexpected[:MAX_LIMIT],
            forbidden=scope.forbidden[:MAX_LIMIT],
        )
    return make_receipt(
        ruleset, review, answer.verdict, answer.contract, intent, datetime.fromtimestamp(seconds, UTC)
    )


def _status(verdict: Verdict, review: Review) -> ContractStatus:
    introduced = {finding.code for finding in review.compared["introduced"]} - {_UNVERIFIED}
    if any(finding.code in introduced for finding in verdict.refusals):
        return ContractStatus.VIOLATED
    return ContractStatus.UNVERIFIED if review.unverified else ContractStatus.ACCEPTED
