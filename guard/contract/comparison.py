"""Compares the findings in the base with those in the result. Nothing here keeps or changes any state."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from ..model.verdict import Finding

Identity = Callable[[Finding], object]


class Comparison(NamedTuple):
    """`lasting` has each finding that both trees have, as the base and as the result word it."""

    introduced: list[Finding]
    resolved: list[Finding]
    lasting: list[tuple[Finding, Finding]]


def compare(
    before: Iterable[Finding],
    after: Iterable[Finding],
    changed: Container[str],
    is_worse: Callable[[Finding, Finding], bool],
    likeness: Identity,
) -> Comparison:
    """Pairs findings by fingerprint, then those that moved, then those that `likeness` takes for the same.

    Only a finding in a `changed` file can have moved or been reworded. One that got worse is introduced.
    """

    def if_changed(identity: Identity) -> Identity:
        return lambda finding: identity(finding) if finding.path in changed else id(finding)

    old, new, pairs = list(before), list(after), []
    for identity in (_fingerprint, if_changed(_apart_from_path), if_changed(likeness)):
        paired, old, new = _pair(old, new, identity)
        pairs += paired
    lasting = []
    for was, now in pairs:
        if is_worse(was, now) or _now_counts(was, now):
            new.append(now)
        else:
            lasting.append((was, now))
    return Comparison(new, old, lasting)


def _fingerprint(finding: Finding) -> object:
    return finding.fingerprint


def _apart_from_path(finding: Finding) -> object:
    """The same for a finding that moved to another file: with its whole file, or with its details."""
    whole_file = finding.source.data if finding.source else id(finding)
    details = sorted(item for item in finding.details.items() if item[0] not in ("fails", "certain"))
    return finding.code, repr(details) if details else whole_file


def _now_counts(was: Finding, now: Finding) -> bool:
    """Whether an old fault has become certain, or has come to fail the Deploy by being loaded."""
    is_newly_certain = was.details.get("certain") is False and now.details.get("certain") is not False
    return is_newly_certain or ("fails" in now.details and "fails" not in was.details)


def _pair(
    old: list[Finding], new: list[Finding], identity: Identity
) -> tuple[list[tuple[Finding, Finding]], list[Finding], list[Finding]]:
    """The pairs with one identity, then the old and the new that are left. Each finding pairs once."""
    waiting = defaultdict(list)
    for finding in reversed(old):
        waiting[identity(finding)].append(finding)
    pairs, unpaired = [], []
    for finding in new:
        if earlier := waiting.get(identity(finding)):
            pairs.append((earlier.pop(), finding))
        else:
            unpaired.append(finding)
    return pairs, [finding for left in waiting.values() for finding in left], unpaired
