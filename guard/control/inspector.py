"""Separates the part of a call that reads an App's code, so that a server can run it in another process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from typing import Generic, Protocol, TypeVar

from ..contract.holdings import Holdings
from ..contract.review import Review
from ..engine.guard import Guard, rules_for
from ..engine.ruleset import RuleSet
from ..engine.watch import Watch
from ..keys.mask import keys_in_force, masking_own_keys
from ..keys.search import OwnKeys
from ..keys.triggers import Triggers
from ..model.change import Change
from ..model.frozen import frozen
from ..model.lazy import lazy
from ..model.request import App, Request
from ..model.tree import File
from ..model.verdict import Strictness
from .own_keys import PolicyKeys

T = TypeVar("T")

# A task and its result must be fit for pickle. It never touches the store, so it may be killed and run again.
Task = Callable[[RuleSet, Review], T]


@frozen()
class Job(Generic[T]):
    """A task, with all that it needs."""

    task: Task[T]
    ruleset: RuleSet
    request: Request
    holdings: Holdings | None = None
    # The kinds of key that are in force where the job is made, which may be more than its rule set has.
    masks: Sequence[Triggers] = field(default_factory=lambda: keys_in_force().triggers)

    def run(self, watch: Watch) -> T:
        with masking_own_keys(OwnKeys(self.masks)), masking_own_keys(self.ruleset.own_keys):
            return self.task(self.ruleset, Review(self.request, self.ruleset.levels, watch, self.holdings))


class Runner(Protocol):
    """Runs a job somewhere. `Job.run` is the one that does so in the caller's own thread."""

    def __call__(self, job: Job[T], watch: Watch, /) -> T: ...


@frozen()
class Inspector:
    """Chooses the rules for an App, and runs tasks on its code. `store_app` is as `Control` has it."""

    guard: Guard
    runner: Runner
    has_store: bool
    store_app: str

    def ruleset(self, app: App, strictness: Strictness = Strictness.CI) -> RuleSet:
        return rules_for(self.guard, app, strictness, self.has_store)

    def own_keys(self, app: App) -> OwnKeys:
        """The policy's own kinds of key that may be this App's. It raises if the App's file is broken."""
        own = self._keys.of(app if app.id else replace(app, id=self.store_app))
        return own._replace(detectors=rules_for(self.guard, App(id=app.id)).own_keys.detectors)

    @lazy
    def _keys(self) -> PolicyKeys:
        return PolicyKeys(self.guard.policy)

    def run(self, job: Job[T], watch: Watch | None) -> T:
        return self.runner(job, watch or Watch())

    def on_tree(self, task: Task[T], tree: Mapping[str, File], app: App, watch: Watch | None) -> T:
        """Runs a task on a tree as it stands, which is the review's `before`."""
        if app.id == self.store_app:
            app = replace(app, id="")
        request = Request(change=Change(), base_tree=tree, app=app, preflight=True)
        return self.run(Job(task, self.ruleset(app), request), watch)
