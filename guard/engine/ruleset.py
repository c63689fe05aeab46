"""What one kind of call runs, and how a layer of the policy changes that."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, NamedTuple

from ..keys.own import own_triggers
from ..keys.search import OwnKeys
from ..model.frozen import frozen
from ..model.lazy import lazy
from ..model.verdict import Level, Skipped, Strictness, strictest
from ..text.toml_positions import Location
from .code import OWN_DOCS, Code, Topic
from .policy import Layer
from .rule import Rule
from .runner import blamed_on
from .terms import LayerWaiver, Terms

if TYPE_CHECKING:
    from .custom import CustomRule

# The stricter a level is, the higher it ranks.
_rank = (Level.OFF, Level.SHADOW, Level.WARN, Level.REFUSE).index


class Choice(NamedTuple):
    """The rules that a caller wants run, by their ids, and whether a verdict lists `every_finding`."""

    only: frozenset[str] | None = None
    without: frozenset[str] = frozenset()
    every_finding: bool = False

    def takes(self, rule: Rule) -> bool:
        return rule.id not in self.without and (self.only is None or rule.id in self.only)


EVERY_RULE = Choice()


class Purpose(NamedTuple):
    """What a catalogue was asked for. With the layers, it is all that makes a rule set what it is."""

    strictness: Strictness | None
    has_store: bool
    extra: tuple[type[Rule], ...]
    choice: Choice


@frozen()
class RuleSet:
    """The rules in order, with the level of each code. A catalogue makes it."""

    rules: Sequence[Rule]
    codes: Mapping[str, Code]
    levels: Mapping[str, Level]
    digest: str
    purpose: Purpose
    # Where in `rules` the next custom rule goes.
    custom_at: int
    # The codes whose level and lock are another's.
    followers: Sequence[Code]
    own_keys: OwnKeys = field(default_factory=OwnKeys)
    layers: Sequence[Layer] = ()
    waivers: Sequence[LayerWaiver] = ()
    # By code, the place of the layer that locked it, and of the one that set its level.
    locked: Mapping[str, str] = field(default_factory=dict)
    chosen: Mapping[str, tuple[Level, str]] = field(default_factory=dict)
    # By rule and key, each setting that a layer gave, with that layer's place.
    settings: Mapping[str, Mapping[str, tuple[Any, str]]] = field(default_factory=dict)
    # The entries of a layer that a lock made void, each with the locked code.
    overruled: Sequence[tuple[Layer, Location, str]] = ()
    skipped: Sequence[Skipped] = ()

    @lazy
    def running(self) -> Sequence[Rule]:
        """The rules that are chosen, and not turned off."""
        choice = self.purpose.choice
        chosen = self.rules if choice == EVERY_RULE else list(filter(choice.takes, self.rules))
        return list(filterfalse(self.is_off, chosen)) if Level.OFF in self.levels.values() else chosen

    @lazy
    def preparing(self) -> Sequence[Rule]:
        """The rules whose settings change how the others see a proposal, even if they are not chosen."""
        rules = (rule for rule in self.rules if type(rule).prepare is not Rule.prepare)
        return [rule for rule in rules if not rule.codes or any(map(self.counts, rule.codes))]

    @lazy
    def in_shadow(self) -> set[str]:
        """The ids of the running rules of which a caller learns nothing."""
        if Level.SHADOW not in self.levels.values():
            return set()
        return {rule.id for rule in self.running if rule.codes and not any(map(self.counts, rule.codes))}

    @lazy
    def enforced(self) -> Sequence[Rule]:
        """The running rules that are not in shadow."""
        return [rule for rule in self.running if rule.id not in self.in_shadow]

    @lazy
    def has_custom_rules(self) -> bool:
        return any(layer.values.custom for layer in self.layers)

    @lazy
    def terms(self) -> Terms:
        first = self.layers[0].values
        return Terms(self.levels, self.codes, self.waivers, {*first.plugins, *first.detect_secrets_plugins})

    @lazy
    def docs_url(self) -> str:
        return next(filter(None, (layer.values.docs_url for layer in reversed(self.layers))), OWN_DOCS)

    @property
    def min_strictness(self) -> Strictness:
        """The highest floor of any layer. One that could lower it would get around a lock."""
        return strictest(layer.values.min_strictness for layer in self.layers)

    def codes_about(self, *topics: Topic) -> set[str]:
        """The names of the codes that have one of these topics."""
        return {name for name, code in self.codes.items() if code.topic in topics}

    def rules_about(self, *topics: Topic) -> set[str]:
        """The ids of the rules that have a code with one of these topics."""
        return {rule.id for rule in self.rules if any(code.topic in topics for code in rule.codes)}

    def counts(self, code: Code) -> bool:
        """Whether the code's findings reach the caller."""
        return self.levels[code.name].reaches_caller

    def is_off(self, rule: Rule) -> bool:
        """Whether the rule has codes, and all of them are `off`."""
        return {self.levels[code.name] for code in rule.codes} == {Level.OFF}


def with_layer(below: RuleSet, layer: Layer) -> RuleSet:
    """What is in force once a layer is laid on. It is cheap enough to do during a call."""
    values, place = layer.values, layer.place
    overruled = list(overruled_in(layer, below))
    void = {location for location, _ in overruled}
    rules, settings = _reconfigured(below, layer, void)
    added = _add_custom(rules, below.custom_at, layer)
    codes = {**below.codes, **{rule.id: rule.codes[0] for rule in added}}
    chosen = dict(below.chosen)
    chosen |= {code: (level, place) for at, code, level in _levels_in(layer) if at not in void}
    levels = {**{rule.id: Level.REFUSE for rule in added}, **below.levels}
    levels |= {code: level for code, (level, _) in chosen.items() if code in codes}
    locks = _locks_of(layer, below)
    locked = {**dict.fromkeys(locks, place), **below.locked}
    _hold_locked_levels(layer, locks, rules, levels, chosen, below.purpose.strictness or Strictness.CI)
    for code in (code for code in below.followers if code.follows in codes):
        if code.name not in chosen:
            levels[code.name] = levels[code.follows]
        if code.follows in locked:
            locked.setdefault(code.name, locked[code.follows])
    own = below.own_keys
    if values.keys:
        kinds = tuple((kind.name, kind.prefix, kind.body) for kind in values.keys)
        own = own._replace(triggers=(*own.triggers, own_triggers(kinds)))
    waivers = (LayerWaiver(waiver, place, n, below.locked) for n, waiver in enumerate(values.waivers, 1))
    return replace(
        below,
        rules=rules,
        codes=codes,
        levels=levels,
        digest=hashlib.sha256(f"{below.digest}{layer.digest}".encode()).hexdigest()
        if below.layers
        else below.digest,
        custom_at=below.custom_at + len(rules) - len(below.rules),
        own_keys=own,
        layers=(*below.layers, layer),
        waivers=(*below.waivers, *waivers),
        locked=locked,
        chosen=chosen,
        settings=settings,
        overruled=(*below.overruled, *((layer, location, code) for location, code in overruled)),
    )


def _locks_of(layer: Layer, below: RuleSet) -> Sequence[str]:
    """The codes that a layer locks. Code that may go unverified would get around a lock of the contract."""
    locked = layer.values.locked
    readers = (rule for rule in below.rules if rule.in_contract and rule.judges_code)
    if locked and any(code.name in locked for rule in readers for code in rule.codes):
        return [*locked, *below.codes_about(Topic.UNVERIFIED)]
    return locked


def _hold_locked_levels(
    layer: Layer,
    locked: Sequence[str],
    rules: Sequence[Rule],
    levels: dict[str, Level],
    chosen: dict[str, tuple[Level, str]],
    strictness: Strictness,
) -> None:
    """Undoes what earlier layers relaxed of each code that this layer locks without giving it a level."""
    if not locked:
        return
    given = {code for _, code, _ in _levels_in(layer)}

    def hold(name: str, level: Level) -> None:
        if name in chosen and name not in given and _rank(chosen[name][0]) < _rank(level):
            del chosen[name]
            if name in levels:
                levels[name] = level

    defaults = {code.name: _default_level(rule, code, strictness) for rule in rules for code in rule.codes}
    for name in locked:
        hold(name, defaults.get(name, Level.REFUSE))
    for code in (code for rule in rules for code in rule.codes):
        if code.follows in locked and code.follows in levels:
            hold(code.name, levels[code.follows])


def _default_level(rule: Rule, code: Code, strictness: Strictness) -> Level:
    from .custom import CustomRule

    if isinstance(rule, CustomRule):
        return max((Level(clause.level or Level.REFUSE) for clause in rule.clauses), key=_rank)
    return code.level_at(strictness)


def overruled_in(layer: Layer, below: RuleSet) -> Iterator[tuple[Location, str]]:
    """The entries of a layer that would relax, waive or reconfigure a locked code, each with that code."""
    if not below.locked:
        return
    for location, code, level in _levels_in(layer):
        # A custom rule that is new here brings its own level, unless an earlier layer chose one.
        default = None if location[0] == "custom" else Level.REFUSE
        current = below.levels.get(code) or (below.chosen[code][0] if code in below.chosen else default)
        if code in below.locked and current and _rank(level) < _rank(current):
            yield location, code
    for index, waiver in enumerate(layer.values.waivers):
        if waiver.code in below.locked:
            yield ("waivers", index, "code"), waiver.code
    if not (settings := layer.values.rules):
        return
    for rule in below.rules:
        if given := settings.get(rule.id):
            locked = [code.name for code in rule.codes if code.name in below.locked]
            if locked and given != _additions(rule, given):
                yield from ((("rules", rule.id), code) for code in locked)


def _levels_in(layer: Layer) -> Iterator[tuple[Location, str, Level]]:
    for index, custom in enumerate(layer.values.custom):
        if custom.level:
            yield ("custom", index, "level"), custom.code, Level(custom.level)
    for code, level in layer.values.levels.items():
        yield ("levels", code), code, Level(level)


def _reconfigured(
    below: RuleSet, layer: Layer, void: set[Location]
) -> tuple[list[Rule], Mapping[str, Mapping[str, tuple[Any, str]]]]:
    """The rules with the layer's settings over the earlier ones. The catalogue has given them the first's."""
    rules, settings = list(below.rules), dict(below.settings)
    if not layer.values.rules:
        return rules, settings
    for index, rule in enumerate(rules):
        given = layer.values.rules.get(rule.id)
        if given and ("rules", rule.id) in void:
            given = _additions(rule, given)
        if given:
            earlier = settings.get(rule.id, {})
            if below.layers:
                values = _laid_over(rule, earlier, given)
                rules[index] = configured(type(rule), layer, values)
                given = {key: values[key] for key in given}
            settings[rule.id] = {**earlier, **{key: (each, layer.place) for key, each in given.items()}}
    return rules, settings


def _laid_over(
    rule: Rule, earlier: Mapping[str, tuple[Any, str]], given: Mapping[str, Any]
) -> dict[str, Any]:
    """A rule's settings once a later layer has `given` some. They win key by key, unless a list adds up."""
    values = {key: each for key, (each, _) in earlier.items()}
    for key, each in given.items():
        if isinstance(each, list) and _adds_up(rule, key):
            values[key] = [*values.get(key, getattr(rule.settings, key)), *each]
        else:
            values[key] = each
    return values


def _adds_up(rule: Rule, key: str) -> bool:
    from ..text.settings import adds_up

    return adds_up(rule.settings, key)


def _additions(rule: Rule, given: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a layer's settings that can only protect more, which no lock forbids."""
    return {
        key: [entry for entry in each if not (isinstance(entry, str) and entry.startswith("!"))]
        for key, each in given.items()
        if isinstance(each, list) and _adds_up(rule, key)
    }


def configured(kind: type[Rule], layer: Layer, values: dict[str, Any] | None) -> Rule:
    """A new rule of that kind with these settings. A mistake in them is the layer's."""
    with blamed_on(kind):
        rule = kind()
        if values:
            from ..text.settings import model_of

            rule.settings = layer.validate(model_of(type(rule.settings)), values, ("rules", kind.id))
    return rule


def _add_custom(rules: list[Rule], at: int, layer: Layer) -> "list[CustomRule]":
    """Puts the layer's rules into the list. One whose code an earlier layer has joins that layer's rule."""
    if not layer.values.custom:
        return []
    from .custom import CustomRule  # Brings pydantic, which a policy with such a rule has paid for.

    added = []
    for custom in layer.values.custom:
        index = next((index for index, rule in enumerate(rules[:at]) if rule.id == custom.code), None)
        if index is not None and isinstance(earlier := rules[index], CustomRule):
            rules[index] = CustomRule([*earlier.clauses, custom])
        else:
            added.append(CustomRule([custom]))
    rules[at:at] = added
    return added
