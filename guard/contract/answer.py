"""What `verify` answers. proto/guard/v1/contract.proto says what each field promises."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..code.roles import Profile
from ..control.receipts.receipt import Receipt
from ..model.page import Page, PathNote
from ..model.tree import File
from ..model.verdict import Finding, Strictness, Verdict
from .status import ContractStatus


@dataclass(frozen=True, kw_only=True)
class Contract:
    """How a Change stands with the patch contract, and the findings before and after it."""

    status: ContractStatus
    strictness: Strictness
    profile: Profile | None
    introduced: Page[Finding]
    resolved: Page[Finding]
    existing: Page[Finding]
    external: Page[Finding]
    unverified: Page[str]
    unknown: Page[PathNote]


@dataclass(frozen=True)
class Verification:
    """The verdict, with the contract beside it. `written` is as in a Response."""

    verdict: Verdict
    contract: Contract
    written: Mapping[str, File] = field(default_factory=dict)
    receipt_id: str = ""
    receipt: Receipt | None = None

    def __bool__(self) -> bool:
        return self.verdict.allowed
