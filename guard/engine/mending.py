"""Gives refusals the operations that mend them, once the Change has been judged with all of those added."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..apply.draft import Draft, Fault
from ..model.change import Operation
from ..model.verdict import DONE_BY_OPERATIONS, NO_OPERATIONS, Finding, Verdict
from . import runner
from .judgement import Judgement
from .mend import Mend, Splice, passage_for
from .publish import Publisher

# One mend can uncover the next slip, as when a file is moved and its export is renamed too.
_ROUNDS = 3
# The second try leaves out the mends that spoiled the first.
_TRIES = 2
_MOST_STEPS = 2000
_REPEATS_KEY = "they might repeat part of a key"
_UNWRITABLE = "they cannot be written as edits that apply"


class _WithheldError(Exception):
    """A mend cannot be offered. The text says why, as a clause."""


class _Taken(NamedTuple):
    """A mend, with the operations that it came to."""

    mend: Mend
    operations: Sequence[Operation]

    @property
    def fingerprints(self) -> set[str]:
        return {finding.fingerprint for finding in self.mend.findings}


def with_operations(verdict: Verdict, judgement: Judgement) -> Verdict:
    """The judgement's published verdict, with the operations that mend its refusals."""
    proposal = judgement.proposal
    # While one of the Change's own operations fails, the result is not what its author meant.
    if verdict.allowed or judgement.halt or proposal.argument_mistakes or any(proposal.failures(*Fault)):
        return verdict
    barred: set[str] = set()
    withheld: dict[str, str] = {}
    refusals = verdict.refusals
    for _ in range(_TRIES):
        taken, outcome = _try(judgement, barred, withheld)
        if not taken:
            break
        spoilers = _spoilers(taken, judgement, outcome)
        if not spoilers:
            refusals = _carrying(refusals, taken, judgement.publisher)
            break
        for each in taken:
            withheld |= _awaited(each.mend, _spoiled(judgement, outcome))
        barred = barred.union(*(each.fingerprints for each in spoilers))
    return replace(verdict, refusals=[_explained(each, withheld) for each in refusals])


def _awaited(mend: Mend, why: str) -> dict[str, str]:
    return {finding.fingerprint: why for finding in mend.findings if mend.is_awaited}


def _spoiled(first: Judgement, outcome: Judgement) -> str:
    if new := _new(outcome.tally.refusals.every, first.tally.refusals.every):
        return f"with them the Change would be refused as `{new[0].code}`"
    return "a fault would remain with them"


def _explained(refusal: Finding, withheld: dict[str, str]) -> Finding:
    if refusal.fingerprint not in withheld or refusal.fix.endswith(DONE_BY_OPERATIONS):
        return refusal
    return replace(refusal, fix=f"{refusal.fix} {NO_OPERATIONS.format(withheld[refusal.fingerprint])}")


def _try(first: Judgement, barred: set[str], withheld: dict[str, str]) -> tuple[list[_Taken], Judgement]:
    """Takes the mends of all findings but the barred ones, and judges the Change with them."""
    taken: list[_Taken] = []
    latest = first
    for _ in range(_ROUNDS):
        tried = barred.union(*(each.fingerprints for each in taken))
        more = _Editor(latest).take(_proposed(latest, tried), withheld)
        if not more:
            break
        taken += more
        operations = [operation for each in taken for operation in each.operations]
        latest = Judgement(first.ruleset, first.proposal.extended(operations))
    return taken, latest


def _proposed(judgement: Judgement, barred: set[str]) -> list[Mend]:
    """What the rules that refuse propose, in the order of the verdict's refusals and then for the rest."""
    tally = judgement.tally
    if judgement.halt:
        return []
    mends: list[Mend] = []
    for rule in judgement.ruleset.running:
        if tally.refusals.by_rule.get(rule.id):
            found = [*tally.refusals.by_rule[rule.id], *tally.warnings.by_rule.get(rule.id, ())]
            wanted = [finding for finding in found if finding.fingerprint not in barred]
            mends += runner.mends(rule, judgement.proposal, wanted)
    places = _places(tally.refusals.kept)
    return sorted(mends, key=lambda mend: _place_of(mend, places))


def _places(refusals: Sequence[Finding]) -> dict[str, int]:
    return {refusal.fingerprint: place for place, refusal in reversed(list(enumerate(refusals)))}


def _place_of(mend: Mend, places: dict[str, int]) -> float:
    """The index of the first refusal that it mends. It is infinite if the verdict lists none of them."""
    return min((places.get(each.fingerprint, float("inf")) for each in mend.findings), default=float("inf"))


def _spoilers(taken: Sequence[_Taken], first: Judgement, outcome: Judgement) -> Sequence[_Taken]:
    """The mends whose findings stay, or that may have caused a new refusal or another fault in the code."""
    refusals, warnings = outcome.tally.refusals.every, outcome.tally.warnings.every
    new = _new(refusals, first.tally.refusals.every)
    left = {each.fingerprint for each in (*refusals, *warnings)}
    # A type that its new module lacks only warns, and shows as well as a refusal that the guess was wrong.
    codes = first.ruleset.codes
    faults = [each for each in _new(warnings, first.tally.warnings.every) if codes[each.code].forecasts]
    troubled = {each.path for each in (*new, *faults)}
    blamed = [
        each
        for each in taken
        if each.fingerprints & left or any(operation.path in troubled for operation in each.operations)
    ]
    return blamed or (taken if new or outcome.halt else [])


def _new(now: Sequence[Finding], before: Sequence[Finding]) -> list[Finding]:
    more = Counter(each.fingerprint for each in now) - Counter(each.fingerprint for each in before)
    return [each for each in now if each.fingerprint in more]


def _carrying(refusals: Sequence[Finding], taken: Sequence[_Taken], publisher: Publisher) -> list[Finding]:
    """Hands the operations to the refusals, so that reading those in order gives the order that was judged.

    What mends a warning, a refusal that is only counted, or one that a mend uncovered, follows the others.
    """
    places, carrying = _places(refusals), list(refusals)
    fixes = {fingerprint: each.mend.fix for each in taken for fingerprint in each.fingerprints}
    if not fixes.keys() & places.keys():
        return carrying
    last = 0
    for each in taken:
        if (place := _place_of(each.mend, places)) < len(refusals):
            last = max(last, int(place))
        carrying[last] = replace(
            carrying[last], operations=(*carrying[last].operations, *each.operations), quotes_app=True
        )
    for place, refusal in enumerate(carrying):
        if refusal.fingerprint in fixes:
            fix = publisher.text(fixes[refusal.fingerprint]) or refusal.fix
            carrying[place] = replace(refusal, fix=f"{fix} {DONE_BY_OPERATIONS}")
    return carrying


class _Editor:
    """Turns mends into operations that apply one after another to a judgement's result."""

    def __init__(self, judgement: Judgement) -> None:
        self._result, self._publisher = judgement.proposal.result, judgement.publisher
        self._watch = judgement.proposal.watch
        self._files = Draft(self._result)
        self._done: dict[str, list[Splice | Operation]] = defaultdict(list)

    def take(self, mends: Sequence[Mend], withheld: dict[str, str]) -> list[_Taken]:
        """Those of the mends that can be written. Of two that clash, the second waits for another round."""
        taken, steps = [], 0
        for mend in mends:
            steps += len(mend.steps)
            try:
                if not mend.steps or steps > _MOST_STEPS:
                    raise _WithheldError("there would be too many" if mend.steps else "no file would change")
                taken.append(_Taken(mend, self._written(mend)))
            except _WithheldError as why:
                withheld |= _awaited(mend, str(why))
        return taken

    def _written(self, mend: Mend) -> list[Operation]:
        """The operations of a mend, which then count as done. One that changes nothing is left out."""
        files, operations = Draft(self._files), []
        done = {step.path: [*self._done[step.path]] for step in mend.steps}
        for step in mend.steps:
            self._watch.raise_if_cancelled()
            if step in done[step.path]:
                continue
            operation = self._operation(step, files, done[step.path])
            if operation is None or not files.applies(operation):
                raise _WithheldError(_UNWRITABLE)
            if self._publisher.repeats_key(operation):
                raise _WithheldError(_REPEATS_KEY)
            before = files.get(step.path)
            files.take(files.plan(operation))
            if files.get(step.path) != before:
                done[step.path].append(step)
                operations.append(operation)
        self._files.touched.update(files.touched)
        self._done.update(done)
        return operations

    def _operation(
        self, step: Splice | Operation, files: Draft, earlier: Sequence[Splice | Operation]
    ) -> Operation | None:
        """The step as an operation. None if it clashes with an earlier one on its file."""
        if isinstance(step, Operation):
            return None if earlier else step
        splices = [each for each in earlier if isinstance(each, Splice)]
        if len(splices) < len(earlier) or any(map(step.overlaps, splices)):
            return None
        return self._edit(step, step.after(splices), files)

    def _edit(self, proposed: Splice, splice: Splice, files: Draft) -> Operation | None:
        """The edit for a splice, which was `proposed` at another offset before the earlier ones moved it."""
        data = files[splice.path].data if splice.path in files else None
        if data is None or not (place := passage_for(splice, data)):
            return None
        before, after = data[place[0] : splice.start], data[splice.end : place[1]]
        quoted = max(proposed.start - len(before), 0), proposed.end + len(after)
        if self._publisher.overlaps_key(self._result[splice.path].data or b"", *quoted):
            raise _WithheldError(_REPEATS_KEY)
        try:
            passage, replacement = data[place[0] : place[1]].decode(), (before + splice.text + after).decode()
        except UnicodeDecodeError:
            return None  # An edit is text, so it cannot quote a line that is not UTF-8.
        return Operation("edit", splice.path, passage=passage, replacement=replacement)
