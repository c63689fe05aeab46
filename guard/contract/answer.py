"""What `verify` answers. proto/guard/v1/contract.proto says what each field promises."""

from collections.abc import Mapping, Sequence
from dataclasses import field

from ..model.frozen import frozen
from ..model.page import Page, PathNote
from ..model.tree import File
from ..model.verdict import Finding, Strictness, Verdict
from ..project.roles import Profile
from .receipt import Receipt
from .rehearsal_record import Rehearsal
from .status import ContractStatus


@frozen(kw_only=True)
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


@frozen(kw_only=True)
class Forecast:
    """How Basemodo would deploy the result, and how that would end, as far as can be foreseen."""

    runtime: str = ""
    install: str = ""
    build: str = ""
    start: str = ""
    forecast: str = ""
    causes: Sequence[Finding] = ()
    causes_left_out: int = 0
    unchecked: Sequence[str] = ()
    rehearsal: Rehearsal | None = None


@frozen()
class Verification:
    """The verdict, with the contract and the forecast beside it. `written` is as in a Response."""

    verdict: Verdict
    contract: Contract
    written: Mapping[str, File] = field(default_factory=dict)
    receipt_id: str = ""
    receipt: Receipt | None = None
    deploy: Forecast = Forecast()

    def __bool__(self) -> bool:
        return self.verdict.allowed
