"""The rules in force under a policy: loaded from entry points, ordered, and given their settings."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from importlib.metadata import EntryPoint, entry_points

from ..keys.mask import mask
from ..model.errors import RuleError
from ..model.verdict import Level, Strictness
from ..spelling import nearest
from ..toml import Location
from .policy import Policy
from .rule import Code, Rule

GROUP = "guard.rules"
CONTRACT_GROUP = "guard.contract"
DISTRIBUTION = "basemodo-guard"

# The order in which rules report, by entry-point name. Those of one stage are merged by operation.
# Naming them here means that an installation which has lost one fails, and does not judge without it.
_BEFORE_PLUGINS = (
    ("editors_only",),
    ("code_on_github",),
    ("change_rate",),
    ("arguments",),
    ("description",),
    ("change_size",),
    ("stale_base",),
    ("operations", "passages"),
    ("secret_in_code",),
    ("manifest",),
    ("protected_paths",),
)
# By code. The first needs a store, and the last reports the bodies that the others lacked.
_CONTRACT = (
    "intent_conflict",
    "syntax_error",
    "broken_import",
    "missing_entry_point",
    "conflict_markers",
    "lockfile_stale",
    "elided_code",
    "checks_weakened",
    "import_cycle",
    "too_complex",
    "contract_unverified",
)
# Last, so that nobody is asked for consent or money for a Change that is refused anyway.
_AFTER_PLUGINS = (("public_paths",), ("charge",))


class RuleSet:
    """The built-in rules, the policy's plugins and any `extra` rules, checked against the policy.

    With a `strictness`, the patch contract's rules too. Without, a policy may still name their codes.
    """

    def __init__(
        self,
        policy: Policy,
        extra: Iterable[type[Rule]] = (),
        strictness: Strictness | None = None,
        store: bool = True,
    ) -> None:
        self._policy = policy
        self._extra = tuple(extra)
        self.waivers = policy.values.waivers
        self._installed = _installed_rules()
        self._contract_codes = {entry.name for entry, _ in self._installed if entry.group == CONTRACT_GROUP}
        self._versions: dict[str, str] = {}
        plugins = [rule for name in dict.fromkeys(policy.values.plugins) for rule in self._plugin(name)]
        classes = [
            *([self._built_in(name) for name in stage] for stage in _BEFORE_PLUGINS),
            *([rule] for rule in (*plugins, *self._extra)),
            *(
                [self._built_in(name)]
                for name in ((_CONTRACT if store else _CONTRACT[1:]) if strictness else ())
            ),
            *([self._built_in(name) for name in stage] for stage in _AFTER_PLUGINS),
        ]
        self.stages = [[self._configure(rule) for rule in stage] for stage in classes]
        self.rules = [rule for stage in self.stages for rule in stage]
        self.codes = {code.name: code for rule in self.rules for code in rule.codes}
        _require_unique("rule id", [rule.id for rule in self.rules])
        _require_unique("code", [code.name for rule in self.rules for code in rule.codes])
        self._check_policy()
        self.levels = {
            name: Level(policy.values.levels.get(name, code.level_at(strictness or Strictness.CI)))
            for name, code in self.codes.items()
        }
        self.digest = self._digest()

    def with_contract(self, strictness: Strictness, store: bool) -> "RuleSet":
        return RuleSet(self._policy, self._extra, strictness, store)

    def _built_in(self, name: str) -> type[Rule]:
        for entry, distribution in self._installed:
            if entry.name == name and distribution == DISTRIBUTION:
                return self._load(entry)[0]
        raise RuleError(f"The built-in rule {name} is not installed.", f"Install {DISTRIBUTION} again.")

    def _plugin(self, name: str) -> list[type[Rule]]:
        others = [
            entry
            for entry, distribution in self._installed
            if distribution != DISTRIBUTION and entry.group == GROUP
        ]
        if not (named := [entry for entry in others if entry.name == name]):
            known = {entry.name for entry in others}
            self._policy.reject(
                ("plugins", self._policy.values.plugins.index(name)),
                f"No installed package registers `{name}` under the entry-point group {GROUP}.",
                "Install it beside the guard." + (f" {nearest(name, known)}" if known else ""),
            )
        return [rule for entry in named for rule in self._load(entry)]

    def _load(self, entry: EntryPoint) -> list[type[Rule]]:
        fix = "Point the entry point at a Rule subclass with `id` and `codes`, or at a list of them."
        try:
            loaded = entry.load()
        except Exception as error:
            message = mask(f"The rules of `{entry.name}` cannot be loaded: {error!r}.")
            raise RuleError(message, "Mend or reinstall their package.") from None
        rules = list(loaded) if isinstance(loaded, list | tuple) else [loaded]
        if not rules or not all(map(_is_rule, rules)):
            raise RuleError(f"The entry point `{entry.name}` does not give rules.", fix)
        if entry.dist and entry.module.partition(".")[0] not in self._versions:
            self._versions[entry.module.partition(".")[0]] = entry.dist.version
        return rules

    def _configure(self, kind: type[Rule]) -> Rule:
        try:
            rule = kind()
        except Exception as error:
            raise RuleError(mask(f"The rule {kind.id} cannot start: {error!r}."), "Mend the rule.") from None
        if values := self._policy.values.rules.get(kind.id):
            rule.settings = self._policy.validate(type(rule.settings), values, ("rules", kind.id))
        return rule

    def _check_policy(self) -> None:
        values, ids = self._policy.values, {rule.id for rule in self.rules}
        for name in values.rules.keys() - ids - self._contract_codes:
            self._policy.reject(("rules", name), f"There is no rule `{name}`.", nearest(name, ids))
        for name, level in values.levels.items():
            self._check_code(name, ("levels", name), relaxed=Level(level) is not Level.REFUSE)
        for index, waiver in enumerate(values.waivers):
            self._check_code(waiver.code, ("waivers", index, "code"), relaxed=True)

    def _check_code(self, name: str, location: Location, relaxed: bool) -> None:
        if name not in (known := self.codes.keys() | self._contract_codes):
            self._policy.reject(location, f"There is no code `{name}`.", nearest(name, known))
        if relaxed and name in self.codes and self.codes[name].fixed:
            message = (
                f"`{name}` always refuses: a Change with it cannot be applied, or not be judged in full."
            )
            self._policy.reject(location, message, "Take this entry out.")

    def _digest(self) -> str:
        """Covers what decides a verdict, and not how the file is laid out."""
        in_force = {
            "versions": self._versions,
            "rules": [[rule.id, dict(rule.settings)] for rule in self.rules],
            "levels": self.levels,
            "waivers": [dict(waiver) for waiver in self._policy.values.waivers],
        }
        return hashlib.sha256(json.dumps(in_force, sort_keys=True, default=_plain).encode()).hexdigest()


def _installed_rules() -> list[tuple[EntryPoint, str | None]]:
    """Each entry point of the two groups, with the name of its distribution."""
    installed = entry_points()
    entries = [entry for group in (GROUP, CONTRACT_GROUP) for entry in installed.select(group=group)]
    # Once for each distribution, since every asking parses its metadata.
    names = {package: package.name if package else None for package in {entry.dist for entry in entries}}
    return [(entry, names[entry.dist]) for entry in entries]


def _plain(value: object) -> object:
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)


def _is_rule(candidate: object) -> bool:
    codes = getattr(candidate, "codes", None)
    return (
        isinstance(candidate, type)
        and issubclass(candidate, Rule)
        and isinstance(getattr(candidate, "id", None), str)
        and isinstance(codes, Sequence)
        and all(isinstance(code, Code) for code in codes)
    )


def _require_unique(what: str, names: list[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise RuleError(f"Two rules use the {what} `{name}`.", "Rename it in the plugin.")
