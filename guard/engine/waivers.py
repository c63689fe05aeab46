"""Finds the waivers of a policy that can never set a finding aside."""

import re
from collections.abc import Iterator
from datetime import datetime

from ..model.request import App, Billing, Plan
from ..model.verdict import Level, Strictness
from .custom import CustomRule
from .guard import Guard, rules_for
from .policy import later_layers
from .policy_folder import APPS, PLANS, WORKSPACES
from .policy_values import Waiver
from .ruleset import RuleSet


def useless_waivers(guard: Guard, now: datetime) -> Iterator[str]:
    """A sentence on each such waiver, which names its file and its number there."""
    layers = [guard.policy, *later_layers(guard.policy).values()]
    turned_on = {code for layer in layers for code, level in layer.values.levels.items() if level != "off"}
    for layer in (layer for layer in layers if layer.values.waivers):
        app = _app_of(layer.place)
        ruleset = rules_for(guard, app, Strictness.STRICT)
        for number, waiver in enumerate(layer.values.waivers, 1):
            is_off = ruleset.levels.get(waiver.code) is Level.OFF and waiver.code not in turned_on
            if waiver.expires and waiver.expires <= now.date():
                yield f"{layer.place}, waiver {number} of {waiver.code} expired on {waiver.expires}."
            elif why := "its code is off" if is_off else _why_never(waiver, app, ruleset):
                yield f"{layer.place}, waiver {number} of {waiver.code} can never match: {why}."


def _app_of(place: str) -> App:
    """An App for which this layer applies, and no other but the first."""
    kind, _, name = place.removesuffix(".toml").partition("/")
    return App(
        id=name if kind == APPS else "",
        workspace=name if kind == WORKSPACES else "",
        billing=Billing(Plan(name) if kind == PLANS else None),
    )


def _why_never(waiver: Waiver, app: App, ruleset: RuleSet) -> str | None:
    rule = next((rule for rule in ruleset.rules if rule.id == waiver.code), None)
    if waiver.fingerprint and not re.fullmatch("[0-9a-f]{32}", waiver.fingerprint):
        return "a fingerprint has 32 hexadecimal digits"
    if app.id and waiver.apps and app.id not in waiver.apps:
        return "`apps` leaves out the App whose file this is"
    if waiver.paths and all(pattern.startswith(("!", "#")) for pattern in waiver.paths):
        return "none of its `paths` takes a file in"
    if waiver.paths and isinstance(rule, CustomRule) and not any(clause.paths for clause in rule.clauses):
        return "that rule's findings have no path"
    return None
