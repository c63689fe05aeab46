"""A receipt. proto/guard/v1/receipt.proto says what each field promises.

It holds no key and no file's content.
Its lists are whole, not cut as an answer's are: a claim about all of the Change is held against them.
"""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from ..model.frozen import frozen
from ..model.verdict import ChangedFile, Strictness
from ..project.roles import Profile
from .rehearsal_record import Rehearsal
from .status import ContractStatus

FORMAT_VERSION = 1


class Outcome(StrEnum):
    """How a rule ended. One that found something and also did not see everything has its `reasons`."""

    PASSED = "passed"
    FOUND = "found"
    SKIPPED = "skipped"


class Effect(StrEnum):
    """What a finding did to the verdict. A finding that is not the Change's own did nothing."""

    REFUSED = "refused"
    WARNED = "warned"
    WAIVED = "waived"
    NOTHING = "nothing"


class Standing(StrEnum):
    """Whether the Change brought a finding, resolved it, or had no part in it.

    A finding of one of `check`'s rules is introduced, unless it is `existing_secret`.
    """

    INTRODUCED = "introduced"
    RESOLVED = "resolved"
    EXISTING = "existing"
    EXTERNAL = "external"


@frozen(kw_only=True)
class RuleRecord:
    """How one rule ended. `codes_off` are its codes that were turned off, and so could not be found."""

    id: str
    outcome: Outcome
    reasons: Sequence[str] = ()
    codes_off: Sequence[str] = ()


@frozen(kw_only=True)
class FindingRecord:
    """A finding as a receipt keeps it, without its message or any of the file's text."""

    code: str
    rule: str
    fingerprint: str
    path: str
    line: int
    effect: Effect
    standing: Standing


@frozen(kw_only=True)
class ContractRecord:
    """How the patch contract ended, how strict it was, and what it could not verify."""

    status: ContractStatus
    strictness: Strictness
    profile: Profile | None = None
    unverified: Sequence[str] = ()
    unknown: Sequence[str] = ()


@frozen(kw_only=True)
class ForecastRecord:
    """How the Deploy of the result was foreseen to go. Its `causes` are among the receipt's findings."""

    runtime: str = ""
    install: str = ""
    build: str = ""
    start: str = ""
    forecast: str = ""
    causes: Sequence[FindingRecord] = ()
    unchecked: Sequence[str] = ()
    rehearsal: Rehearsal | None = None


@frozen(kw_only=True)
class IntentRecord:
    """The intent that the Change was verified under. `scope` is `clean`, `expanded` or `violated`."""

    id: str
    purpose: str
    state: str
    scope: str
    unexpected: Sequence[str] = ()
    forbidden: Sequence[str] = ()


@frozen(kw_only=True)
class BlastRecord:
    """The Change's blast radius: its level, how many files depend on it, and the processes it reaches."""

    level: str
    direct_dependents: int
    transitive_dependents: int
    tests: int
    processes: Sequence[str] = ()


@frozen(kw_only=True)
class Decisions:
    """What a person decided. `waivers` are the reasons of those that set a finding aside."""

    allow_public: bool = False
    approval: str = ""
    waivers: Sequence[str] = ()


@frozen(kw_only=True)
class Receipt:
    """The record of one verdict: what was asked, what each rule found, and what was not known.

    `applied` is false when the operations were not applied, so that `files` says nothing. `findings_left_out`
    counts those past the bound of `findings`, which lists the introduced ones first.
    """

    format_version: int = FORMAT_VERSION
    id: str
    created_at: datetime
    allowed: bool
    applied: bool
    preflight: bool
    change_digest: str = ""
    request_digest: str
    result_digest: str
    policy_digest: str
    app_id: str
    actor_id: str
    role: str
    base: str
    description: str
    intent: IntentRecord | None = None
    files: Sequence[ChangedFile]
    rules: Sequence[RuleRecord]
    findings: Sequence[FindingRecord]
    findings_left_out: int
    contract: ContractRecord
    blast: BlastRecord | None = None
    decisions: Decisions
    not_known: Sequence[str]
    may_have_held_keys: Sequence[str] = ()
    deploy: ForecastRecord | None = None
