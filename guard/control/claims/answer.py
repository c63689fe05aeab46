"""What `claims` answers. proto/guard/v1/claims.proto says what each field promises."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Support(StrEnum):
    """Whether the receipt bears a claim out, contradicts it, or does not tell."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Claim:
    """One statement of a summary, with the receipt's fact that decides it."""

    text: str
    kind: str
    negated: bool
    status: Support
    fact: str


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True)
class Fact:
    """What a receipt shows of one statement. `true` is None when it does not tell."""

    true: bool | None
    text: str

    def claim(self, text: str, kind: str, negated: bool = False) -> Claim:
        if self.true is None:
            return Claim(text, kind, negated, Support.UNSUPPORTED, self.text)
        status = Support.CONTRADICTED if self.true == negated else Support.SUPPORTED
        return Claim(text, kind, negated, status, self.text)
