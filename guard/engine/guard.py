"""Judges a request. The library, the command and the server all come through here."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace

from ..keys.mask import masking_errors, masking_own_keys
from ..keys.search import OwnKeys
from ..model.request import App, Billing, Plan, Request
from ..model.verdict import Response, RuleInfo, Strictness
from . import runner
from .catalogue import Catalogue
from .judgement import Judgement
from .mending import with_operations
from .policy import Policy
from .proposal import Proposal
from .rule import Rule
from .ruleset import EVERY_RULE, Choice, RuleSet
from .watch import Watch


class Guard:
    """The rules in force under one policy. Make it once; any number of threads may share it.

    `rules` run after the policy's plugins, without being installed.
    """

    def __init__(self, policy: Policy | None = None, *, rules: Iterable[type[Rule]] = ()) -> None:
        self._policy = policy or Policy()
        self._catalogue = masking_errors(Catalogue)(self._policy, rules)
        self._choice = EVERY_RULE

    @property
    def policy(self) -> Policy:
        return self._policy

    @property
    def policy_digest(self) -> str:
        """Identifies all that the policy's first layer decides, for `check` and `verify` alike."""
        return self._catalogue.digest

    @masking_errors
    def list_rules(self, *, app: str = "", workspace: str = "", plan: Plan | None = None) -> list[RuleInfo]:
        """The rules, in the order in which they report, under the layers of that App, Workspace and Plan."""
        return listed(rules_for(self, App(app, workspace=workspace, billing=Billing(plan))))

    def check(self, request: Request, watch: Watch | None = None) -> Response:
        """The verdict on a Change. A refusal is an answer; a GuardError means that there is none."""
        return judge(self, request, watch)


@masking_errors
def judge(guard: Guard, request: Request, watch: Watch | None, is_typed: bool = False) -> Response:
    """Does `Guard.check`. A request `is_typed` if it came from protobuf, which has checked its types."""
    ruleset = rules_for(guard, getattr(request, "app", None))
    with masking_own_keys(ruleset.own_keys):
        judgement = Judgement(ruleset, Proposal(request, ruleset.levels, watch, _is_typed=is_typed))
        response = judgement.response()
        if response.verdict.allowed:
            return response
        return replace(response, verdict=with_operations(response.verdict, judgement))


def listed(ruleset: RuleSet) -> list[RuleInfo]:
    """Each rule, with the levels of its codes."""
    levels = ruleset.levels
    return [
        RuleInfo(rule.id, runner.summary(rule), {code.name: levels[code.name] for code in rule.codes})
        for rule in ruleset.rules
    ]


def rules_for(
    guard: Guard, app: App | None, strictness: Strictness | None = None, has_store: bool = True
) -> RuleSet:
    """What the guard runs for an App. This is no method, since a RuleSet is no part of the public API."""
    # A request with facts of the wrong types is turned away when it is validated.
    is_app = isinstance(app, App) and isinstance(app.billing, Billing)
    return guard._catalogue.in_force(app if is_app else None, strictness, has_store, guard._choice)


def narrowed(
    guard: Guard,
    *,
    only: Iterable[str] | None = None,
    without: Iterable[str] = (),
    every_finding: bool = False,
) -> Guard:
    """A guard with the same policy that runs `only` the rules with these ids, or all `without` those.

    With `every_finding`, its verdicts list all that is found, and not just the first of each code.
    """
    chosen = copy(guard)
    chosen._choice = Choice(None if only is None else frozenset(only), frozenset(without), every_finding)
    return chosen


def keys_of_all_layers(guard: Guard) -> OwnKeys:
    """The kinds of key of the whole policy, whichever App they are for."""
    return guard._catalogue.keys_of_all_layers
