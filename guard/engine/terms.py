"""The part of a policy that decides what a finding does to a verdict."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from ..model.frozen import frozen
from ..model.verdict import Finding, Level
from .code import Code

if TYPE_CHECKING:
    from .policy_values import Waiver


class LayerWaiver(NamedTuple):
    """A waiver, the layer that has it, and the codes that were locked before that layer."""

    waiver: "Waiver"
    place: str
    number: int
    barred: Mapping[str, str]

    def covers(self, finding: Finding, app_id: str, now: datetime) -> bool:
        if finding.code in self.barred:
            return False
        former: Finding | None = finding
        while former and not self.waiver.covers(former, app_id, now):
            former = former.formerly
        return former is not None


@frozen()
class Terms:
    """The levels, codes, waivers and plugins in force. A proposal has these, and not the rules themselves."""

    levels: Mapping[str, Level]
    codes: Mapping[str, Code] = field(default_factory=dict)
    waivers: Sequence[LayerWaiver] = ()
    plugins: Collection[str] = ()

    def level_of(self, finding: Finding) -> Level:
        """Its code's level, except that a finding which is not certain at most warns."""
        level, code = self.levels[finding.code], self.codes.get(finding.code)
        may_be_unsure = code is not None and (code.forecasts or "certain" in code.details)
        if level is Level.REFUSE and may_be_unsure and not finding.details.get("certain", True):
            return Level.WARN
        return level
