"""What the guard answers. proto/guard/v1/guard.proto says what each field promises."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field
from enum import StrEnum
from typing import Any, Self

from .change import Operation
from .frozen import frozen
from .tree import File

# This ends the fix of a refusal that operations mend.
DONE_BY_OPERATIONS = "The refusals' `operations` do this: add them all, in order, to the end of the Change."
NO_OPERATIONS = "There are no operations, because {}."


class Level(StrEnum):
    """What a finding does to the verdict."""

    REFUSE = "refuse"
    WARN = "warn"
    OFF = "off"
    SHADOW = "shadow"

    @property
    def reaches_caller(self) -> bool:
        """Whether a finding at this level is in the verdict. One in shadow is only recorded."""
        return self in (Level.REFUSE, Level.WARN)


class Strictness(StrEnum):
    """How much the patch contract refuses, from least to most."""

    RELAXED = "relaxed"
    CI = "ci"
    STRICT = "strict"


def strictest(levels: Iterable[str]) -> Strictness:
    """The level that refuses most. As text, the levels would sort by their names."""
    return max(map(Strictness, levels), key=list(Strictness).index)


class Status(StrEnum):
    """What became of a file."""

    ADDED = "ADDED"
    MODIFIED = "MODIFIED"
    DELETED = "DELETED"


@frozen(slots=True)
class Source:
    """The bytes that a finding is about, and where in them. The engine makes the line, column and excerpt."""

    data: bytes = field(repr=False)
    offset: int | None = None
    encoding: str = "utf-8"


@frozen(slots=True, kw_only=True)
class Finding:
    """One thing that a rule found. In a verdict it is masked, and has no `source` or `formerly`.

    `formerly` is what an earlier release reported in its place. A waiver of that covers this too.
    """

    code: str
    message: str
    fix: str
    docs: str
    fingerprint: str
    rule: str = ""
    path: str = ""
    line: int = 0
    column: int = 0
    operation: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    suggestion: Operation | None = None
    operations: Sequence[Operation] = ()
    excerpt: str = ""
    quotes_app: bool = False
    source: Source | None = None
    formerly: "Finding | None" = field(default=None, repr=False)


def operations_of(findings: Iterable[Finding]) -> list[Operation]:
    """All that these findings would add to a Change, in the order in which it applies."""
    return [operation for finding in findings for operation in finding.operations]


@frozen(slots=True)
class Skipped:
    """A rule that did not run, or did not see everything.

    Only the reason's text comes from a server, so the reasons that a report tells apart are named here.
    """

    NO_FACT = "The request has no "
    IN_A_PUSH = "It binds a Change, not a push."
    IN_AN_AUDIT = "An audit changes no file."
    OF_UNCHANGED = "Of the unchanged files that load"

    rule: str
    reason: str

    @classmethod
    def lacking(cls, rule: str, fact: str) -> Self:
        """Says that the rule needs a fact, such as `app.id`, which the request does not give."""
        return cls(rule, f"{cls.NO_FACT}{fact}.")

    @property
    def missing_fact(self) -> str:
        """The fact that `lacking` was given. For any other reason it is empty."""
        fact = self.reason.removeprefix(self.NO_FACT)
        return fact.removesuffix(".") if fact != self.reason and " " not in fact else ""

    @property
    def is_routine(self) -> bool:
        """Whether every pre-flight of this kind skips it."""
        routine = self.IN_A_PUSH, self.IN_AN_AUDIT, self.OF_UNCHANGED
        return self.reason.startswith(routine) or bool(self.missing_fact)


@frozen(slots=True)
class ChangedFile:
    """A file as the Change leaves it."""

    path: str
    status: Status
    blob_id: str = ""
    executable: bool = False


@frozen(slots=True, kw_only=True)
class Verdict:
    """What the guard decided, and why. It never holds a key."""

    allowed: bool
    refusals: Sequence[Finding] = ()
    warnings: Sequence[Finding] = ()
    waived: Sequence[Finding] = ()
    skipped: Sequence[Skipped] = ()
    files: Sequence[ChangedFile] = ()
    id: str = ""
    policy_digest: str = ""
    preflight: bool = False

    def __bool__(self) -> bool:
        # Without this, a careless `if verdict:` would be a yes to everything.
        return self.allowed


@frozen(slots=True)
class Response:
    """The verdict and, with `return_content` when it allows the Change, the files to commit, unmasked."""

    verdict: Verdict
    written: Mapping[str, File] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.verdict.allowed


@frozen(slots=True)
class RuleInfo:
    """A rule in force, with the level that the policy gives each of its codes."""

    id: str
    summary: str
    levels: Mapping[str, Level]
