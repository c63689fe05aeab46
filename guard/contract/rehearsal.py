"""What a rehearsal found, as plain data. The text in it is the App's own, and is not yet masked."""

from collections.abc import Sequence
from enum import StrEnum

from ..model.frozen import frozen


class RehearsalOutcome(StrEnum):
    """How the result's Deploy ended. Pages never change it."""

    LIVE = "live"
    FAILED = "failed"
    UNKNOWN = "unknown"


@frozen()
class Stage:
    """One step of a rehearsal, such as `install`, `build`, `start` or `pages`."""

    name: str
    seconds: float


@frozen()
class Tally:
    """How the tests that a build ran ended, by the summaries in its log."""

    passed: int
    failed: int


@frozen()
class Fault:
    """Something that went wrong, at the App's own file and line if a tool named one."""

    message: str
    path: str = ""
    line: int = 0
    # The few lines of the log that matter.
    log: str = ""


@frozen()
class Look:
    """What one page showed."""

    # The path of its address, such as `/prices`.
    path: str
    # Zero if it gave no answer.
    status: int = 0
    # None if no browser looked at it.
    has_content: bool | None = None
    # An error of the server's, or a crash in the browser.
    fault: Fault | None = None
    # Why nothing can be said of it, such as a 401 or the missing network. It is empty otherwise.
    unseen: str = ""
    screenshot: bytes = b""
    # It is unseen for a cause that may pass, such as a busy machine.
    may_be_chance: bool = False
    # It was loaded only because the base had it.
    is_inherited: bool = False


@frozen()
class Trial:
    """How the Deploy of one tree went. It went live if it has neither an `error` nor a `doubt`."""

    # The platform's error, such as `build_failed`, and the `fault` behind it.
    error: str = ""
    fault: Fault | None = None
    # Why the trial says nothing sure of the real Deploy, as a clause such as "the build needs the network".
    doubt: str = ""
    stages: Sequence[Stage] = ()
    pages: Sequence[Look] = ()
    # TypeScript's errors, where the build checks no types. None if they were not looked for.
    type_errors: Sequence[Fault] | None = None
    # The runtime that was used, such as `Node 24.1.0`.
    runtime: str = ""
    # Why its pages or its types were not all checked though it went live, as a clause.
    cut_short: str = ""
    # None if the log of its build shows no test.
    tests: Tally | None = None

    @property
    def is_live(self) -> bool:
        return not (self.error or self.doubt)


@frozen()
class Rehearsed:
    """The trials of the base and of the result."""

    base: Trial
    result: Trial

    @property
    def outcome(self) -> RehearsalOutcome:
        """Only a Change on a base that goes live is known to be the cause of a failure."""
        if self.result.is_live:
            return RehearsalOutcome.LIVE
        is_sure = self.base.is_live and not self.result.doubt
        return RehearsalOutcome.FAILED if is_sure else RehearsalOutcome.UNKNOWN

    @property
    def is_inconclusive(self) -> bool:
        return self.outcome is RehearsalOutcome.UNKNOWN

    @property
    def left_open(self) -> str:
        """What the rehearsal could not settle, as a clause, even if the result went live."""
        if self.is_inconclusive:
            return self.reason
        if self.result.is_live and (cut := self.result.cut_short or self.base.cut_short):
            return f"the result goes live, but {'' if self.result.cut_short else 'on the base '}{cut}"
        return ""

    @property
    def reason(self) -> str:
        """Why the outcome is not `live`, as a clause. It is empty if it is."""
        if self.outcome is RehearsalOutcome.LIVE:
            return ""
        if self.outcome is RehearsalOutcome.FAILED:
            return f"the base goes live, and the result ends in {self.result.error}"
        if self.result.doubt:
            return self.result.doubt
        base = f"the base is in doubt: {self.base.doubt}" if self.base.doubt else "the base fails too"
        return f"the result ends in {self.result.error}, but {base}"
