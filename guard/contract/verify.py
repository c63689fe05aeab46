"""Makes the answer of `verify` from a judgement that ran the contract's rules."""

from ..engine.judgement import Judgement
from ..model.page import Page, notes, page
from ..model.verdict import Finding, Strictness, Verdict
from ..project.roles import profile_of
from .answer import Contract, Verification
from .forecast import forecast_of
from .review import Review, Standing
from .status import ContractStatus


def verification(judgement: Judgement, review: Review, strictness: Strictness, limit: int) -> Verification:
    """The verdict with the contract beside it. Each of the contract's lists shows at most `limit` items."""

    def shown(standing: Standing) -> Page[Finding]:
        found = review.compared[standing]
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
    return Verification(
        response.verdict, contract, response.written, deploy=forecast_of(judgement, review, limit)
    )


def _status(verdict: Verdict, review: Review) -> ContractStatus:
    introduced = {finding.code for finding in review.compared["introduced"]}
    if any(finding.code in introduced for finding in verdict.refusals):
        return ContractStatus.VIOLATED
    is_too_hard = (
        review.is_over_budget or review.newly_unread or any(map(review.after.is_too_hard, review.changed))
    )
    return ContractStatus.UNVERIFIED if review.unverified or is_too_hard else ContractStatus.ACCEPTED
