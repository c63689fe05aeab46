"""Sorts findings into refusals, warnings and waived ones, by the policy's levels and waivers."""

import sys
from collections import defaultdict
from dataclasses import replace

from ..model.verdict import Finding, Level
from .code import Topic
from .proposal import Proposal
from .ruleset import RuleSet
from .terms import LayerWaiver

MAX_FINDINGS_A_CODE = 50


class Findings:
    """One list of a verdict. It counts every finding, and keeps the first of each code."""

    def __init__(self, most_a_code: int) -> None:
        self._most_a_code = most_a_code
        self.kept: list[Finding] = []
        self.by_rule: dict[str, list[Finding]] = defaultdict(list)
        self._counts: dict[str, int] = defaultdict(int)

    def add(self, finding: Finding, rule: str) -> None:
        self.by_rule[rule].append(finding)
        self._counts[finding.code] += 1
        if self._counts[finding.code] <= self._most_a_code:
            self.kept.append(replace(finding, rule=rule))

    @property
    def every(self) -> list[Finding]:
        """All the findings, kept or not."""
        return [finding for findings in self.by_rule.values() for finding in findings]

    @property
    def left_out(self) -> int:
        """How many findings were counted and not kept."""
        return sum(self._counts.values()) - len(self.kept)

    def listed(self) -> list[Finding]:
        """The kept findings; the last of each code says how many were left out."""
        if not self.kept:
            return []
        listed = self.kept.copy()
        for code, index in {finding.code: index for index, finding in enumerate(listed)}.items():
            if (more := self._counts[code] - self._most_a_code) > 0:
                listed[index] = replace(listed[index], details={**listed[index].details, "more": more})
        return listed


class Tally:
    """The findings of one proposal so far, each in the list that the policy gives it."""

    def __init__(self, ruleset: RuleSet, proposal: Proposal) -> None:
        self._ruleset = ruleset
        self._proposal = proposal
        most = sys.maxsize if ruleset.purpose.choice.every_finding else MAX_FINDINGS_A_CODE
        self.refusals, self.warnings, self.waived = Findings(most), Findings(most), Findings(most)
        self._used: set[int] = set()

    def add(self, finding: Finding, rule: str) -> bool:
        """Files the finding, and says whether it refuses."""
        level, waivers = self._proposal.effect_of(finding, self._ruleset.terms)
        if waivers and self._ruleset.levels[finding.code].reaches_caller:
            self._used.update(map(id, waivers))
            self.waived.add(finding, rule)
        elif level is Level.SHADOW:
            self._proposal.watch.record.shadow.append(finding.code)
        elif level is not Level.OFF:
            (self.refusals if level is Level.REFUSE else self.warnings).add(finding, rule)
        return level is Level.REFUSE

    @property
    def waivers_used(self) -> list[LayerWaiver]:
        """The waivers that set a finding aside, in the policy's order."""
        return [each for each in self._ruleset.waivers if id(each) in self._used] if self._used else []

    @property
    def left_out(self) -> int:
        """How many findings the three lists only count."""
        return self.refusals.left_out + self.warnings.left_out + self.waived.left_out

    def order_by_operation(self) -> None:
        """Puts the refusals of operations in the order of those, whichever rule found them."""
        kept, codes = self.refusals.kept, self._ruleset.codes
        places = [place for place, finding in enumerate(kept) if codes[finding.code].topic is Topic.OPERATION]
        ordered = sorted((kept[place] for place in places), key=lambda finding: finding.operation or 0)
        for place, finding in zip(places, ordered, strict=True):
            kept[place] = finding
