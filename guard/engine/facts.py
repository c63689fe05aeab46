"""Checks that a request has the facts that it must, and that they agree with each other.

A missing fact is never read as a harmless one, and of two that disagree neither is believed.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from ..manifest.read import MANIFEST, OPENING_KEYS
from ..model.errors import RequestError
from ..model.request import Actor, App, DeployState, Request
from ..model.verdict import Skipped
from .proposal import Proposal
from .ruleset import RuleSet

_OR_PREFLIGHT = "Send it, or set `preflight` to judge without it."
_WORKSPACE, _AGENT = "app.workspace", "actor.agent"
_HINTS = {_WORKSPACE: '"" when no Workspace owns the App', _AGENT: "false when a person asks"}
# What a client sends when it failed to convert a date.
_ZERO = datetime.fromtimestamp(0, UTC)

NO_WORKSPACE = Skipped("policy", "The request has no app.workspace, so no Workspace's policy applied.")


def require_facts(proposal: Proposal, ruleset: RuleSet) -> list[Skipped]:
    """Raises a RequestError for a missing fact, or for a pre-flight says what the policy did without it."""
    request = proposal.request
    if request.audit and not request.push:
        raise RequestError("audit is set without push.", "Set `push` too, or leave `audit` out.")
    wanted = list(_missing_for_custom_rules(request, ruleset)) if ruleset.has_custom_rules else []
    if not request.preflight:
        missing = _missing_platform_facts(request)
        if wanted or ruleset.skipped:
            for_layers = [_WORKSPACE] if NO_WORKSPACE in ruleset.skipped else []
            missing += sorted({*for_layers, *(fact for _, fact in wanted)})
        if missing:
            raise _lacks(*missing)
        if request.actor.agent is None:
            proposal.actor = _ActorWithoutAgent(request.actor.id, request.actor.role)
    _check_app(proposal.app)
    _check_times(proposal)
    _check_trees(proposal)
    if not request.preflight:
        _check_live_deploy(proposal)
    guesses = [Skipped(rule, f"The request has no {fact}, which the rule reads.") for rule, fact in wanted]
    return [*ruleset.skipped, *guesses]


class _ActorWithoutAgent(Actor):
    """Fails the rule that reads `agent`, since nothing says beforehand whether a plugin's rule will."""

    def __getattribute__(self, name: str) -> Any:
        if name == "agent":
            raise _lacks(_AGENT)
        return super().__getattribute__(name)


def _lacks(*facts: str) -> RequestError:
    named = (f"{fact} ({_HINTS[fact]})" if fact in _HINTS else fact for fact in facts)
    return RequestError(f"The request lacks {', '.join(named)}.", _OR_PREFLIGHT)


def _missing_for_custom_rules(request: Request, ruleset: RuleSet) -> Iterator[tuple[str, str]]:
    """The id of each enforced custom rule that reads a fact which was left out, with that fact."""
    facts = {_WORKSPACE: request.app.workspace, _AGENT: request.actor.agent}
    missing = [name for name, value in facts.items() if value is None]
    if not missing:
        return
    from .custom import CustomRule
    from .expressions import compiled

    for rule in ruleset.enforced:
        # By its exact type, since `isinstance` is slow to ask an abstract class.
        if type(rule) is CustomRule:
            read = [compiled(each.when, for_files=bool(each.paths)) for each in rule.clauses if each.when]
            yield from ((rule.id, fact) for fact in missing if any(fact in each.variables for each in read))


def _missing_platform_facts(request: Request) -> list[str]:
    if request.push:
        raise RequestError("push is set without preflight.", "Set `preflight` too, or leave `push` out.")
    facts = {
        "app.id": request.app.id or None,
        'app.github_repository ("" when the App is not linked)': request.app.github_repository,
        "app.billing.plan": request.app.billing.plan,
        "actor.role": request.actor.role,
    }
    return [name for name, value in facts.items() if value is None]


def _check_app(app: App) -> None:
    if app.billing.plan and app.billing.other_always_on_apps is None:
        fix = "Send it with `plan`, even when it is 0."
        raise RequestError("app.billing.other_always_on_apps is not set.", fix)
    if len({deploy.id for deploy in app.deploys}) < len(app.deploys):
        raise RequestError("app.deploys lists one id twice.", "List each Deploy once.")


def _check_times(proposal: Proposal) -> None:
    _check_time(proposal.now, "now")
    for moment in proposal.app.recent_changes:
        _check_time(moment, "app.recent_changes")
    if approval := proposal.app.billing.approval:
        _check_time(approval.expires_at, "app.billing.approval.expires_at")


def _check_time(moment: datetime, name: str) -> None:
    if moment.tzinfo is None or moment == _ZERO:
        message = f"{name} has a time that is zero, or has no time zone."
        raise RequestError(message, "Send the real time, in UTC.")


def _check_trees(proposal: Proposal) -> None:
    change, base, latest = proposal.change, proposal.base, proposal.request.latest_changes
    if proposal.push and any(operation.op == "edit" for operation in change.operations):
        fix = "Send the whole file as a write."
        raise RequestError("push takes writes and deletes, but there is an edit.", fix)
    if not base and not proposal.push and any(deploy.id == change.base for deploy in proposal.app.deploys):
        fix = "Send that Deploy's files."
        raise RequestError("base_tree is empty, though the base is among app.deploys.", fix)
    if MANIFEST in base and base[MANIFEST].data is None:
        raise RequestError(f"base_tree lists {MANIFEST} without its body.", "Send its `data` or `content`.")
    if latest and any(path in latest.files for path in latest.deleted):
        raise RequestError("latest_changes lists a path in both `files` and `deleted`.", "List it in one.")


def _check_live_deploy(proposal: Proposal) -> None:
    deploys = proposal.app.deploys
    states = [deploy.state for deploy in deploys]
    if DeployState.LIVE not in states:
        return
    live = states.index(DeployState.LIVE)
    if DeployState.SUPERSEDED in states[:live]:
        message = "app.deploys lists a SUPERSEDED Deploy as newer than the LIVE one."
        raise RequestError(message, "List the newest first.")
    if deploys[live].id == proposal.change.base and (extra := _only_in_live_manifest(proposal)):
        raise RequestError(
            f"live_manifest has {extra} that the {MANIFEST} of base_tree lacks, though the base is LIVE.",
            f"Send the live Deploy's own {MANIFEST} in both, and never the one that the Change writes.",
        )


def _only_in_live_manifest(proposal: Proposal) -> str | None:
    """What live_manifest would let through without consent or charge, though the base does not have it."""
    if not proposal.request.live_manifest or MANIFEST not in proposal.base:
        return None
    live, base = proposal.live_manifest, proposal.base_manifest
    if live.data == base.data or base.get() is None:
        return None
    for key in OPENING_KEYS:
        if live.paths_beyond(base, *key):
            return f"an entry of `{'.'.join(key)}`"
    return "a worker" if live.has_workers and not base.has_workers else None
