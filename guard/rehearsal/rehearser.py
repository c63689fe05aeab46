"""Rehearses the base of a Change, and then its result."""

from ..contract.rehearsal import Rehearsed, Trial
from ..engine.watch import Watch
from .model import Plan
from .plan import doubt_of
from .sandbox import Clock


class Rehearser:
    """Tries Deploys in one kind of sandbox."""

    def __init__(self, sandbox: str = "bubblewrap") -> None:
        self._sandbox = sandbox

    def rehearse(
        self, base: Plan, result: Plan, clock: Clock, watch: Watch, with_screenshots: bool = False
    ) -> Rehearsed:
        """The trials of both trees."""
        return Rehearsed(*(Trial(doubt=doubt_of(plan) or "it has no sandbox") for plan in (base, result)))
