"""Loads the rules, checks the whole policy against them once, and says what is in force for an App."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ..keys.own import own_triggers
from ..keys.search import OwnKeys
from ..model.errors import GuardError, RuleError
from ..model.lazy import lazy
from ..model.request import App
from ..model.verdict import Level, Strictness
from ..model.version import VERSION
from .code import Code
from .facts import NO_WORKSPACE
from .loading import DISTRIBUTION, built_in, load_contract, load_detectors, load_plugins
from .policy import Layer, Policy, broken_layers, later_layers
from .policy_check import Names
from .policy_folder import WORKSPACES, is_tenants, places_of
from .rule import Rule
from .ruleset import EVERY_RULE, Choice, Purpose, RuleSet, configured, with_layer

# How many mixes of layers are kept ready. Making one again costs a small part of a check.
_VIEWS_KEPT = 4096


class Catalogue:
    """Every rule that a policy puts in force: the built-in ones, its plugins, its own, and any `extra` ones.

    Making it raises a PolicyError for any mistake in the policy. The contract's rules are imported only
    for a `Verify`, or when the policy names something that no other rule has, so that `check` starts fast.
    """

    def __init__(
        self,
        policy: Policy,
        extra: Iterable[type[Rule]] = (),
        is_checked: bool = False,
        mistakes: dict[str, GuardError] | None = None,
    ) -> None:
        """A first layer that `is_checked` has passed in its folder, and may name the later layers' codes.

        With `mistakes`, those of the later layers are put there, by their places, and not raised.
        """
        self._broken = broken_layers(policy)
        self._policy, self._later, self._extra = policy, later_layers(policy), tuple(extra)
        self._has_workspaces = any(place.startswith(WORKSPACES) for place in (*self._later, *self._broken))
        self._own_keys = OwnKeys(detectors=load_detectors(policy))
        plugins, versions = load_plugins(policy)
        self._first = self._configured([*built_in("BEFORE_PLUGINS"), *plugins, *self._extra])
        self._last = self._configured(built_in("AFTER_PLUGINS"))
        self._view = lru_cache(_VIEWS_KEPT)(self._make_view)
        rules, layers = _with_unique_names([*self._first, *self._last]), [policy, *self._later.values()]
        self._names_contract = _name_more_than(layers, rules)
        mentioned = self._contract if self._names_contract else []
        custom = {each.code for layer in layers for each in layer.values.custom}
        custom.update(*(each.codes() for each in self._broken.values()))
        platforms = {
            each.code for layer in layers if not is_tenants(layer.place) for each in layer.values.custom
        }
        names = Names([*mentioned, *rules], custom, platforms)
        if not is_checked:
            names.check(policy)
        self.digest = self._digest(rules, mentioned, {DISTRIBUTION: VERSION, **versions})
        self.for_check = self.in_force(None)
        if self._later:
            views = [self.in_force(None, each) for each in Strictness] if mentioned else [self.for_check]
            for layer in self._later.values():
                try:
                    names.check_later(layer, views)
                except GuardError as error:
                    if mistakes is None:
                        raise
                    mistakes[layer.place] = error

    def in_force(
        self,
        app: App | None,
        strictness: Strictness | None = None,
        has_store: bool = True,
        choice: Choice = EVERY_RULE,
    ) -> RuleSet:
        """The rules of `check` for an App, or with a `strictness` those of `verify`.

        Without an App, only the first layer applies. Without a store, the rules that need one are left out.
        """
        purpose = Purpose(strictness, has_store, self._extra, choice)
        if app is None or not (self._later or self._broken):
            return self._view(purpose, ())
        places = []
        for place in places_of(app):
            if place in self._later:
                places.append(place)
            elif place in self._broken:
                raise self._broken[place].error()
        return self._view(purpose, tuple(places), self._has_workspaces and app.workspace is None)

    @lazy
    def keys_of_all_layers(self) -> OwnKeys:
        """Every kind of key that any layer defines, to mask a text whose Workspace is not known."""
        layers = (self._policy, *self._later.values())
        kinds = {(kind.name, kind.prefix, kind.body) for layer in layers for kind in layer.values.keys}
        return self._own_keys._replace(triggers=[own_triggers(tuple(sorted(kinds)))] if kinds else ())

    def _make_view(self, purpose: Purpose, places: tuple[str, ...], lacks_workspace: bool = False) -> RuleSet:
        if lacks_workspace:
            return replace(self._view(purpose, places), skipped=[NO_WORKSPACE])
        if places:
            return with_layer(self._view(purpose, places[:-1]), self._later[places[-1]])
        rules = _with_unique_names([*self._first, *self._contract_for(purpose), *self._last])
        codes = _codes_of(rules)
        levels = {name: code.level_at(purpose.strictness or Strictness.CI) for name, code in codes.items()}
        followers = [code for code in codes.values() if code.follows]
        defaults = RuleSet(
            rules, codes, levels, self.digest, purpose, len(self._first), followers, self._own_keys
        )
        return with_layer(defaults, self._policy)

    def _contract_for(self, purpose: Purpose) -> list[Rule]:
        """The contract's rules that a call needs. One that runs only a few does not import the others."""
        if purpose.strictness is None:
            return []
        only = purpose.choice.only
        needs_all = only is None or self._names_contract
        rules = self._contract if needs_all else self._configured(load_contract(only))
        return [rule for rule in rules if purpose.has_store or not rule.needs_store]

    @lazy
    def _contract(self) -> list[Rule]:
        return self._configured(load_contract())

    def _configured(self, kinds: Iterable[type[Rule]]) -> list[Rule]:
        return [configured(kind, self._policy, self._policy.values.rules.get(kind.id)) for kind in kinds]

    def _digest(self, rules: Sequence[Rule], contract: Sequence[Rule], versions: Mapping[str, str]) -> str:
        """Covers all that the first layer decides for any call, and not how its file is laid out.

        Of the contract's rules it covers only what differs from their defaults, which the version stands
        for. So it is the same whether or not they were imported.
        """
        values, codes = self._policy.values, _codes_of([*contract, *rules])
        altered = [rule for rule in contract if dict(rule.settings) != dict(type(rule).settings)]
        in_force = {
            "versions": versions,
            "rules": [[rule.id, dict(rule.settings)] for rule in (*rules, *altered)],
            "levels": {
                name: level
                for name, level in values.levels.items()
                if name not in codes or any(codes[name].level_at(each) != Level(level) for each in Strictness)
            },
            "defaults": {name: code.level for name, code in _codes_of(rules).items()},
            "added": [values.detect_secrets_plugins, sorted(values.locked), values.min_strictness],
            "entries": [
                [dict(each) for each in table] for table in (values.waivers, values.custom, values.keys)
            ],
        }
        return hashlib.sha256(json.dumps(in_force, sort_keys=True, default=_plain).encode()).hexdigest()


def _name_more_than(layers: Iterable[Layer], rules: Sequence[Rule]) -> bool:
    """Whether some layer names a rule or a code that these rules lack."""
    ids, codes = {rule.id for rule in rules}, _codes_of(rules).keys()
    return any(
        values.custom
        or values.rules.keys() - ids
        or {*values.levels, *values.locked, *(waiver.code for waiver in values.waivers)} - codes
        for values in (layer.values for layer in layers)
    )


def _codes_of(rules: Iterable[Rule]) -> dict[str, Code]:
    return {code.name: code for rule in rules for code in rule.codes}


def _plain(value: object) -> object:
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)


def _with_unique_names(rules: list[Rule]) -> list[Rule]:
    """Gives the rules back, unless two of them share an id or a code."""
    ids, codes = [rule.id for rule in rules], [code.name for rule in rules for code in rule.codes]
    for what, names in (("rule id", ids), ("code", codes)):
        if twice := [name for name in names if names.count(name) > 1]:
            raise RuleError(f"Two rules use the {what} `{twice[0]}`.", "Rename it in the plugin.")
    return rules
