"""Says which file of the policy answers for a finding."""

from ...engine.policy import Layer
from ...engine.ruleset import RuleSet
from ...model.verdict import Finding
from ...patterns import matches

_DEFAULT = "default"


def layer_of(finding: Finding, ruleset: RuleSet) -> str:
    """The last layer that set the finding's level or brought it about, or "default" if none did."""
    _, set_the_level = ruleset.chosen.get(finding.code, (None, _DEFAULT))
    void = {(layer.place, location) for layer, location, _ in ruleset.overruled}
    for layer in reversed(ruleset.layers):
        has_settings = (layer.place, ("rules", finding.rule)) not in void and _configures(layer, finding)
        if layer.place == set_the_level or has_settings or _defines(layer, finding):
            return layer.place
    return _DEFAULT


def _configures(layer: Layer, finding: Finding) -> bool:
    settings = layer.values.rules.get(finding.rule)
    return settings is not None and _takes_in(settings.get("paths"), finding)


def _defines(layer: Layer, finding: Finding) -> bool:
    """Whether the layer has the custom rule or the kind of key that was found."""
    has_rule = any(
        (each.code, each.message) == (finding.code, finding.message) and _takes_in(each.paths, finding)
        for each in layer.values.custom
    )
    return has_rule or any(kind.name == finding.details.get("kind") for kind in layer.values.keys)


def _takes_in(patterns: list[str] | None, finding: Finding) -> bool:
    return not patterns or matches(patterns, finding.path)
