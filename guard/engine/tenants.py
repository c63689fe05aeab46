"""Keeps one tenant's mistake from the others, and says what of a policy's folder is not in force."""

import hashlib
import json
from collections.abc import Iterator
from datetime import UTC, datetime

from ..keys.mask import masking_errors
from ..model.errors import GuardError
from ..model.verdict import Strictness
from .catalogue import Catalogue
from .guard import Guard, rules_for
from .policy import Layer, Policy, broken_layers, later_layers, load_around_mistakes, set_aside
from .policy_folder import KINDS
from .ruleset import overruled_in, with_layer
from .waivers import useless_waivers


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
