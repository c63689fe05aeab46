"""Keeps one tenant's mistake from the others, and says what of a policy's folder is not in force."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from ..keys.mask import masking_errors
from ..model.errors import GuardError
from ..model.request import App, Billing, Plan
from ..model.verdict import Level, Strictness
from .catalogue import Catalogue
from .custom import CustomRule
from .guard import Guard, rules_for
from .policy import Layer, Policy, broken_layers, later_layers, load_around_mistakes, set_aside
from .policy_folder import APPS, KINDS, PLANS, WORKSPACES
from .policy_values import Waiver
from .ruleset import RuleSet, overruled_in, with_layer


@masking_errors
def load_guard(path: str, last_good: Policy | None = None) -> Guard:
    """The guard of a policy, in which a tenant with a broken file has its last good one, or gets errors."""
    last_good = last_good or Policy()
    policy = load_around_mistakes(path, last_good)
    while True:
        try:
            return Guard(policy)
        except GuardError:
            mistakes: dict[str, GuardError] = {}
            Catalogue(policy, mistakes=mistakes)
            if not mistakes:
                raise
        for place, error in mistakes.items():
            set_aside(policy, place, error, last_good)


def folder_digest(guard: Guard) -> str:
    """Identifies what every file says, the broken ones too. For one file, it is the verdicts' digest."""
    later = {place: layer.digest for place, layer in later_layers(guard.policy).items()}
    broken = {place: each.data.hex() for place, each in broken_layers(guard.policy).items()}
    if not later and not broken:
        return guard.policy_digest
    said = json.dumps([guard.policy_digest, later, broken], sort_keys=True)
    return hashlib.sha256(said.encode()).hexdigest()


def broken_files(policy: Policy) -> Iterator[str]:
    """A sentence on each broken file, which says what its tenant gets."""
    for place, broken in broken_layers(policy).items():
        outcome = "its last good file holds" if place in later_layers(policy) else "its calls are errors"
        yield f"{place} is broken, and {outcome}. {broken.error()}"


def void_entries(guard: Guard) -> Iterator[str]:
    """A sentence on each waiver that does nothing, and each entry that some earlier layer's lock voids."""
    yield from useless_waivers(guard, datetime.now(UTC))
    layers = later_layers(guard.policy).values()
    # Thousands of files may lock alike, and one of them stands for all.
    alike: dict[object, list[Layer]] = {}
    for layer in layers:
        if locked := layer.values.locked:
            levels = {each.code: each.level for each in layer.values.custom} | layer.values.levels
            locks = frozenset((code, levels.get(code)) for code in locked)
            alike.setdefault((_order(layer), locks), []).append(layer)
    for locker, *others in alike.values():
        below = with_layer(rules_for(guard, None, Strictness.CI), locker)
        where = f"{locker.place} or one of {len(others)} like it" if others else locker.place
        for layer in layers:
            if _order(layer) > _order(locker):
                for location, code in overruled_in(layer, below):
                    entry = f"{layer.place}: its entry in `{location[0]}`"
                    yield f"{entry} is void wherever {where} applies, which locks {code}."


def _order(layer: Layer) -> int:
    return KINDS.index(layer.place.partition("/")[0])


def useless_waivers(guard: Guard, now: datetime) -> Iterator[str]:
    """A sentence on each waiver that can never set a finding aside, with its file and its number there."""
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
