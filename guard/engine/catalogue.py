"""Loads the rules, gives them their settings, and checks the whole policy against them, once."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version

from ..keys.search import OwnKeys
from ..model.errors import RuleError
from ..model.lazy import lazy
from ..model.verdict import Level, Strictness
from ..spelling import nearest
from ..toml import Location
from .loading import DISTRIBUTION, built_in, load_detectors, load_plugins
from .policy import Policy, Waiver
from .rule import OWN_DOCS, Code, Rule, Topic
from .runner import blamed_on


@dataclass(frozen=True)
class RuleSet:
    """What one kind of call runs: its rules in order, with the level of each code. A catalogue makes it."""

    rules: Sequence[Rule]
    codes: Mapping[str, Code]
    levels: Mapping[str, Level]
    waivers: Sequence[Waiver]
    digest: str
    # The ids of the built-in rules that gave way to a plugin's.
    replaced: Sequence[str] = ()
    docs_url: str = OWN_DOCS
    own_keys: OwnKeys = field(default_factory=OwnKeys)

    @lazy
    def running(self) -> Sequence[Rule]:
        """The rules that are not turned off."""
        return [rule for rule in self.rules if not self.is_off(rule)]

    def codes_about(self, *topics: Topic) -> set[str]:
        """The names of the codes that have one of these topics."""
        return {name for name, code in self.codes.items() if code.topic in topics}

    def is_off(self, rule: Rule) -> bool:
        """Whether the rule has codes, and all of them are `off`."""
        return {self.levels[code.name] for code in rule.codes} == {Level.OFF}


class Catalogue:
    """Every rule that a policy puts in force: the built-in ones, its plugins, and any `extra` ones.

    Making it raises a PolicyError for any mistake in the policy. The contract's rules are imported only
    for a `Verify`, or when the policy names something that no other rule has, so that `check` starts fast.
    """

    def __init__(self, policy: Policy, extra: Iterable[type[Rule]] = ()) -> None:
        self._policy = policy
        self._own_keys = OwnKeys(detectors=load_detectors(policy))
        plugins, versions = load_plugins(policy)
        self._first = self._configured([*built_in("BEFORE_PLUGINS"), *plugins, *extra])
        self._last = self._configured(built_in("AFTER_PLUGINS"))
        rules = _with_unique_names([*self._first, *self._last])
        mentioned = self._contract if self._names_more_than(rules) else []
        self._check_policy([*mentioned, *rules])
        self.digest = self._digest(rules, mentioned, {DISTRIBUTION: version(DISTRIBUTION), **versions})
        self.for_check = self._view(rules, Strictness.CI)
        self._for_verify: dict[tuple[Strictness, bool], RuleSet] = {}

    def for_verify(self, strictness: Strictness = Strictness.CI, has_store: bool = True) -> RuleSet:
        """The rules of `check` with the contract's. Those that need a store are left out without one."""
        if (strictness, has_store) not in self._for_verify:
            contract = [rule for rule in self._contract if has_store or not rule.needs_store]
            rules = _with_unique_names([*self._first, *contract, *self._last])
            replaced = [kind.id for kind in built_in("RULES", "contract") if self._is_replaced(kind)]
            self._for_verify[strictness, has_store] = replace(
                self._view(rules, strictness), replaced=replaced
            )
        return self._for_verify[strictness, has_store]

    @lazy
    def _contract(self) -> list[Rule]:
        return self._configured(kind for kind in built_in("RULES", "contract") if not self._is_replaced(kind))

    def _is_replaced(self, kind: type[Rule]) -> bool:
        ids, codes = {rule.id for rule in self._first}, _codes_of(self._first)
        return kind.gives_way and (kind.id in ids or any(code.name in codes for code in kind.codes))

    def _view(self, rules: Sequence[Rule], strictness: Strictness) -> RuleSet:
        codes = _codes_of(rules)
        levels = {name: self._level(code, strictness) for name, code in codes.items()}
        values = self._policy.values
        return RuleSet(
            rules,
            codes,
            levels,
            values.waivers,
            self.digest,
            docs_url=values.docs_url or OWN_DOCS,
            own_keys=self._own_keys,
        )

    def _level(self, code: Code, strictness: Strictness) -> Level:
        return Level(self._policy.values.levels.get(code.name, code.level_at(strictness)))

    def _configured(self, kinds: Iterable[type[Rule]]) -> list[Rule]:
        rules = []
        for kind in kinds:
            with blamed_on(kind):
                rule = kind()
                if values := self._policy.values.rules.get(kind.id):
                    rule.settings = self._policy.validate(type(rule.settings), values, ("rules", kind.id))
            rules.append(rule)
        return rules

    def _names_more_than(self, rules: Sequence[Rule]) -> bool:
        values = self._policy.values
        codes = {*values.levels, *(waiver.code for waiver in values.waivers)}
        return bool(values.rules.keys() - {rule.id for rule in rules} or codes - _codes_of(rules).keys())

    def _check_policy(self, rules: Sequence[Rule]) -> None:
        values, ids, codes = self._policy.values, {rule.id for rule in rules}, _codes_of(rules)
        for name, settings in values.rules.items():
            # An empty table under a contract code's name has always been let be.
            if name not in ids and (settings or name not in codes):
                self._policy.reject(("rules", name), f"There is no rule `{name}`.", nearest(name, ids))
        for name, level in values.levels.items():
            self._check_code(codes, name, ("levels", name), relaxed=Level(level) is not Level.REFUSE)
        for index, waiver in enumerate(values.waivers):
            self._check_code(codes, waiver.code, ("waivers", index, "code"), relaxed=True)

    def _check_code(self, codes: Mapping[str, Code], name: str, location: Location, relaxed: bool) -> None:
        if name not in codes:
            self._policy.reject(location, f"There is no code `{name}`.", nearest(name, codes))
        if relaxed and codes[name].fixed:
            message = (
                f"`{name}` always refuses: a Change with it cannot be applied, or not be judged in full."
            )
            self._policy.reject(location, message, "Take this entry out.")

    def _digest(self, rules: Sequence[Rule], contract: Sequence[Rule], versions: Mapping[str, str]) -> str:
        """Covers all that decides a verdict of any call, and not how the file is laid out.

        Of the contract's rules it covers only what differs from their defaults, which the version stands
        for. So it is the same whether or not they were imported.
        """
        altered = [rule for rule in contract if dict(rule.settings) != dict(type(rule).settings)]
        in_force = {
            "versions": versions,
            "rules": [[rule.id, dict(rule.settings)] for rule in (*rules, *altered)],
            "levels": {
                name: levels
                for name, code in _codes_of([*contract, *rules]).items()
                if (levels := [self._level(code, each) for each in Strictness])
                != [code.level_at(each) for each in Strictness]
            },
            "defaults": {name: code.level for name, code in _codes_of(rules).items()},
            "detectors": self._policy.values.detect_secrets_plugins,
            "min_strictness": self._policy.values.min_strictness,
            "waivers": [dict(waiver) for waiver in self._policy.values.waivers],
        }
        return hashlib.sha256(json.dumps(in_force, sort_keys=True, default=_plain).encode()).hexdigest()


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
