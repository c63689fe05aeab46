"""Runs the few rules whose findings no later write can put right, under the policy's levels and waivers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from ...contract.review import Review
from ...contract.rule import ContractRule
from ...control.intents.holdings import Holdings
from ...engine import runner
from ...engine.code import Topic
from ...engine.judgement import Judgement
from ...engine.rule import Rule
from ...engine.ruleset import RuleSet
from ...keys.mask import masking_own_keys
from ...model.request import Request
from ...model.verdict import Finding, Level, Strictness, strictest

_CONTRACT = "guard_rules.contract"
# These are the contract's rules, each by its module, which is also its id, and by its class.
ELIDED = ("elided_code", "ElidedCode")
CONFLICTS = ("conflict_markers", "ConflictMarkers")
INTENTS = ("intents", "Intents")


def rules_about(ruleset: RuleSet, topic: Topic) -> list[Rule]:
    """The enforced rules that have a code with this topic."""
    return [rule for rule in ruleset.enforced if any(code.topic is topic for code in rule.codes)]


@cache
def contract_rule(module_name: str, class_name: str) -> Rule:
    """Loads one rule of the contract alone. Importing its package would load them all, which is slow."""
    package = find_spec(_CONTRACT)
    spec = package and PathFinder.find_spec(f"{_CONTRACT}.{module_name}", package.submodule_search_locations)
    assert spec
    assert spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    rule: Rule = getattr(module, class_name)()
    return rule


def refusals(
    ruleset: RuleSet,
    rules: Sequence[Rule],
    request: Request,
    strictness: Strictness,
    holdings: Holdings | None = None,
) -> list[Finding]:
    """What these rules refuse, masked. A verdict keeps only the first of each code, and this keeps all."""
    strictness = strictest([strictness, ruleset.min_strictness])
    codes = {code.name: code for rule in rules for code in rule.codes}
    defaults = {name: code.level_at(strictness) for name, code in codes.items()}
    chosen = {name: level for name, (level, _) in ruleset.chosen.items()}
    levels = {**defaults, **chosen, **ruleset.levels}
    ruleset = replace(ruleset, rules=(), codes={**ruleset.codes, **codes}, levels=levels)
    with masking_own_keys(ruleset.own_keys):
        review = Review(request, levels, None, holdings)
        judgement = Judgement(ruleset, review)
        runner.prepare(rules, review)
        found = [
            replace(each, rule=rule.id)
            for rule in rules
            for each in _outputs(rule, review)
            if isinstance(each, Finding) and review.effect_of(each, ruleset.terms)[0] is Level.REFUSE
        ]
        return judgement.publish(found)


def _outputs(rule: Rule, review: Review) -> Iterator[object]:
    """A rule that surveys no tree is only asked to inspect, which spares loading the readers of code."""
    if isinstance(rule, ContractRule) and type(rule).survey is ContractRule.survey:
        return runner.outputs(rule, review, partial(rule.inspect, review))
    return runner.check(rule, review)
