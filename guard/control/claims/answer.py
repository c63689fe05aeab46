"""What `claims` answers. proto/guard/v1/claims.proto says what each field promises."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from ...model.frozen import frozen

CORRECT_IT = "Correct what is contradicted, or mend the Change and verify it again."


class Support(StrEnum):
    """Whether the receipt bears a claim out, contradicts it, or does not tell."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"


@frozen()
class Claim:
    """One statement of a summary, with the receipt's fact that decides it."""

    text: str
    kind: str
    negated: bool
    status: Support
    fact: str


@frozen(kw_only=True)
class Claims:
    """The answer of `claims`: each claim with its status, and whether the summary passed."""

    passed: bool
    receipt_id: str
    supported: int
    contradicted: int
    unsupported: int
    claims: Sequence[Claim]
    citations: Sequence[str]
    next: str

    def __bool__(self) -> bool:
        return self.passed


@frozen()
class Fact:
    """What a receipt shows of one statement. `true` is None when it does not tell."""

    true: bool | None
    text: str

    def claim(self, text: str, kind: str, negated: bool = False) -> Claim:
        if self.true is None:
            return Claim(text, kind, negated, Support.UNSUPPORTED, self.text)
        status = Support.CONTRADICTED if self.true == negated else Support.SUPPORTED
        return Claim(text, kind, negated, status, self.text)


def with_health(answer: Claims, delta: int) -> Claims:
    """A patch that introduced more findings than it resolved has regressions, whatever the receipt shows."""
    fact = Fact(False, f"`patch_health_delta` is {delta}: the patch introduced more than it resolved.")
    claims = [
        fact.claim(each.text, each.kind)
        if each.kind == "no_regressions" and not each.negated and each.status != Support.CONTRADICTED
        else each
        for each in answer.claims
    ]
    if delta >= 0 or claims == list(answer.claims):
        return answer
    counts = Counter(claim.status for claim in claims)
    return replace(
        answer,
        passed=False,
        claims=claims,
        supported=counts[Support.SUPPORTED],
        contradicted=counts[Support.CONTRADICTED],
        unsupported=counts[Support.UNSUPPORTED],
        next=answer.next if answer.contradicted else f"{CORRECT_IT} {answer.next}".strip(),
    )
