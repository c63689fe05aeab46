"""What a rule is made of."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from ..model.frozen import frozen
from ..model.headroom import Headroom
from ..model.verdict import Finding, Skipped
from ..text.table import Table
from .code import Code, Reach
from .mend import Mend
from .proposal import Proposal

if TYPE_CHECKING:
    from ..text.settings import Settings


@frozen(slots=True)
class Halt:
    """Yielded after a finding that leaves nothing to judge. If that finding refuses, no later rule runs."""

    reason: str


class Rule(ABC):
    """Finds one kind of trouble in a proposal. The first line of its docstring is its summary.

    One instance serves every check, on several threads, so `check` keeps nothing and touches no disk,
    network or clock. To take settings from the policy, set `settings` to a `Settings` model's defaults,
    or to a `Table`.

    A rule that `binds_push` also judges a git push. One that `needs_store` runs only in a `verify` with a
    store. `judges_code` is false for a rule about who asks, when or at what price. One that
    `needs_rehearsal` finds nothing without one, so a receipt then does not say that it passed.
    A `ContractRule` is `in_contract`, and a built-in one says its `reach` in a workspace.
    """

    id: ClassVar[str]
    codes: ClassVar[Sequence[Code]]
    binds_push: ClassVar[bool] = True
    needs_store: ClassVar[bool] = False
    in_contract: ClassVar[bool] = False
    needs_rehearsal: ClassVar[bool] = False
    judges_code: ClassVar[bool] = True
    reach: ClassVar[Reach] = Reach.APP
    settings: "Settings | Table" = Table()

    def prepare(self, proposal: Proposal) -> None:  # noqa: B027 - most rules have nothing to prepare
        """Runs before any rule's `check`, for a rule whose settings change how the others see a proposal."""

    @abstractmethod
    def check(self, proposal: Proposal) -> Iterable[Finding | Skipped | Halt]:
        """Yields what it finds. The engine decides which of that refuses, warns or is waived."""

    def mends(self, proposal: Proposal, findings: Sequence[Finding]) -> Iterable[Mend]:
        """Proposes how to mend some of its refusals and warnings. It is asked only if it has refused.

        The engine judges the Change with the mends added, and passes on only those that help.
        """
        return ()

    def headroom(self, proposal: Proposal) -> Mapping[str, Headroom]:
        """Says, for `guard budget`, how much is left of the limits that it holds a Change to."""
        return {}

    def skipped(self, reason: str) -> Skipped:
        """What to yield when the rule lacks a fact, or could not see everything."""
        return Skipped(self.id, reason)

    @property
    def summary(self) -> str:
        """What the rule holds a Change to, in one line."""
        return (type(self).__doc__ or "").strip().partition("\n")[0]
