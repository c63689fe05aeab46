"""Runs the package manager for the rules that wish it. This module is imported only for `relock`."""

from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from ..contract.relock import Relocked
from ..contract.review import Review
from ..contract.wishes import Wish, Wishes
from ..engine.ruleset import RuleSet
from ..engine.watch import Watch
from ..model.frozen import frozen
from ..rehearsal.bubblewrap import choose_sandbox
from ..rehearsal.model import Plan
from ..rehearsal.relock import relock
from ..rehearsal.sandbox import Clock
from .inspector import Inspector, Job, Task

T = TypeVar("T")

# One is for a stale lock file and one for missing packages. The third is for what another mend uncovers.
_MAX_RUNS = 3
_IN_WORKSPACE = Relocked(doubt="the App's packages are installed by a workspace outside its folder")


@frozen()
class Relocker:
    """The manager runs in the caller's own thread, so that it holds none of a server's readers."""

    inspector: Inspector
    sandbox: str
    private_packages: bool
    clock: Clock
    watch: Watch

    def run(self, job: Job[T], in_workspace: bool) -> T:
        """Runs the job, and again after each of its wishes is met."""
        answers: dict[Wish, Relocked] = {}
        while True:
            wishing = Job(partial(_wishing, job.task, answers), job.ruleset, job.request, job.holdings)
            answer, plans = self.inspector.run(wishing, self.watch)
            if not plans or len(answers) == _MAX_RUNS:
                return answer
            # Only the first is met, since its answer may change the trees that the others are for.
            wish, plan = next(iter(plans.items()))
            answers[wish] = _IN_WORKSPACE if in_workspace else self._relock(plan, wish)

    def _relock(self, plan: Plan, wish: Wish) -> Relocked:
        self.watch.report_stage(f"relocking with {plan.recipe.manager}")
        return relock(plan, wish.add, choose_sandbox(self.sandbox), self.clock, self.private_packages)


def _wishing(
    task: Task[T], answers: Mapping[Wish, Relocked], ruleset: RuleSet, review: Review
) -> tuple[T, dict[Wish, Plan]]:
    review.wishes = wishes = Wishes(answers)
    answer = task(ruleset, review)
    return answer, {wish: Plan(review.app.id, *tree) for wish, tree in wishes.waiting.items()}
