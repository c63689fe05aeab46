"""Judges a request. The library, the command and the server all come through here."""

from collections.abc import Iterable

from ..keys.mask import masking_errors
from ..model.request import Request
from ..model.verdict import Response, RuleInfo
from . import runner
from .catalogue import Catalogue
from .judgement import Judgement
from .policy import Policy
from .proposal import Proposal
from .rule import Rule
from .watch import Watch


class Guard:
    """The rules in force under one policy. Make it once; any number of threads may share it.

    `rules` run after the policy's plugins, without being installed.
    """

    def __init__(self, policy: Policy | None = None, *, rules: Iterable[type[Rule]] = ()) -> None:
        self._policy = policy or Policy()
        self._catalogue = masking_errors(Catalogue)(self._policy, rules)

    @property
    def policy(self) -> Policy:
        return self._policy

    @property
    def policy_digest(self) -> str:
        """Identifies all that the policy decides, for `check` and `verify` alike."""
        return self._catalogue.digest

    @masking_errors
    def list_rules(self) -> list[RuleInfo]:
        """The rules, in the order in which they report."""
        ruleset = self._catalogue.for_check
        levels = ruleset.levels
        return [
            RuleInfo(rule.id, runner.summary(rule), {code.name: levels[code.name] for code in rule.codes})
            for rule in ruleset.rules
        ]

    @masking_errors
    def check(self, request: Request, watch: Watch | None = None) -> Response:
        """The verdict on a Change. A refusal is an answer; a GuardError means that there is none."""
        ruleset = self._catalogue.for_check
        return Judgement(ruleset, Proposal(request, ruleset.levels, watch)).response()


def catalogue_of(guard: Guard) -> Catalogue:
    """The guard's catalogue. This is no method, since a Catalogue is no part of the public API."""
    return guard._catalogue
