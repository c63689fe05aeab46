"""Says which file of the policy answers for a finding."""

from ...engine.policy import Layer
from ...engine.ruleset import RuleSet
from ...model.verdict import Finding
from ...text.patterns import matches

_DEFAULT = "default"


def layer_of(finding: Finding, ruleset: RuleSet) -> str:
    """The last layer that set the finding's level or brought it about, or "default" if none did."""
    _, set_the_level = ruleset.chosen.get(finding.code, (None, _DEFAULT))
    for layer in reversed(ruleset.layers):
        if layer.place == set_the_level or _configures(layer, finding, ruleset) or _defines(layer, finding):
            return layer.place
    return _DEFAULT


def _configures(layer: Layer, finding: Finding, ruleset: RuleSet) -> bool:
    """Whether a setting of the layer is in force. Lists of `paths` add up, so one counts if it matches."""
    if paths := layer.values.rules.get(finding.rule, {}).get("paths"):
        return matches(paths, finding.path)
    return any(place == layer.place for _, place in ruleset.settings.get(finding.rule, {}).values())


def _defines(layer: Layer, finding: Finding) -> bool:
    """Whether the layer has the custom rule or the kind of key that was found."""
    has_rule = any(
        not each.paths or matches(each.paths, finding.path)
        for each in layer.values.custom
        if (each.code, each.message) == (finding.code, finding.message)
    )
    return has_rule or any(kind.name == finding.details.get("kind") for kind in layer.values.keys)
