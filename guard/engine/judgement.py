"""One proposal's way through the rules, to its verdict."""

import time
import uuid
from collections.abc import Sequence

from ..keys.mask import mask_paths
from ..manifest.read import OPENING_KEYS
from ..model.errors import GuardError
from ..model.lazy import lazy
from ..model.tree import File, blob_id
from ..model.verdict import ChangedFile, Finding, Response, Skipped, Status, Verdict
from . import runner
from .facts import require_facts
from .proposal import Proposal
from .publish import Publisher
from .rule import Halt, Rule
from .ruleset import RuleSet
from .tally import Tally
from .watch import StoppedError


class Judgement:
    """Runs the rules on a proposal when it is made. `halt` is set if a refusal stopped them."""

    def __init__(self, ruleset: RuleSet, proposal: Proposal) -> None:
        self._skipped = require_facts(proposal, ruleset)
        self.ruleset = ruleset
        proposal._terms, proposal.keys.own = ruleset.terms, ruleset.own_keys
        self.tally = Tally(ruleset, proposal)
        self.halt: Halt | None = None
        self.proposal = proposal
        runner.prepare(ruleset.preparing, proposal)
        with proposal._matching_time[False]:
            self._run_rules()
        if self.tally.refusals.kept:
            self.tally.order_by_operation()

    def response(self) -> Response:
        """The verdict, masked, with the files to commit if the request asked for them."""
        proposal, tally = self.proposal, self.tally
        changed = {} if self.halt else proposal.changed
        lists = tally.refusals.listed(), tally.warnings.listed(), tally.waived.listed()
        refusals, warnings, waived = self.publisher.lists(lists) if any(lists) else lists
        paths = mask_paths(list(changed), proposal.keys.own)
        verdict = Verdict(
            allowed=not refusals,
            refusals=refusals,
            warnings=warnings,
            waived=waived,
            skipped=[Skipped(each.rule, self.publisher.text(each.reason)) for each in self._skipped],
            files=[
                _changed_file(shown, file, path in proposal.base)
                for shown, (path, file) in zip(paths, changed.items(), strict=True)
            ],
            id=str(uuid.uuid4()),
            policy_digest=self.ruleset.digest,
            preflight=proposal.preflight,
        )
        self._record()
        if not (verdict.allowed and proposal.request.return_content):
            return Response(verdict)
        return Response(verdict, {path: file for path, file in changed.items() if file is not None})

    def _record(self) -> None:
        proposal, record = self.proposal, self.proposal.watch.record
        record.layers = [layer.place for layer in self.ruleset.layers]
        record.waivers = [f"{each.place}#{each.number}" for each in self.tally.waivers_used]
        if not self.halt and proposal.manifest.data != proposal.live_manifest.data:
            lists = (proposal.manifest.paths_beyond(proposal.live_manifest, *key) for key in OPENING_KEYS)
            record.opened = [self.publisher.text(path) for paths in lists for path in paths]

    def publish(self, findings: Sequence[Finding]) -> list[Finding]:
        """Makes findings that are not the verdict's fit to be shown."""
        return self.publisher.lists([findings])[0]

    @lazy
    def publisher(self) -> Publisher:
        return Publisher(self.proposal, self.ruleset.docs_url)

    def _run_rules(self) -> None:
        watch, push, in_shadow = self.proposal.watch, self.proposal.push, self.ruleset.in_shadow
        started = time.perf_counter()
        for rule in self.ruleset.running:
            name = rule.id
            if self.halt or (push and not rule.binds_push):
                reason = self.halt.reason if self.halt else Skipped.IN_A_PUSH
                self._skipped += [] if name in in_shadow else [Skipped(name, reason)]
                continue
            watch.raise_if_cancelled()
            if name in in_shadow:
                with self.proposal._matching_time[True]:
                    self._run_in_shadow(rule)
            else:
                self._run(rule)
            ended = time.perf_counter()
            watch.seconds[name], started = ended - started, ended

    def _run_in_shadow(self, rule: Rule) -> None:
        """Whatever the rule yields or raises, the caller's answer stays the same."""
        try:
            runner.prepare([rule], self.proposal)
            for found in runner.check(rule, self.proposal):
                if isinstance(found, Finding):
                    self.tally.add(found, rule.id)
        except StoppedError:
            raise
        except GuardError:
            self.proposal.watch.record.shadow_errors.append(rule.id)

    def _run(self, rule: Rule) -> None:
        has_found = has_refused = False
        for found in runner.check(rule, self.proposal):
            if isinstance(found, Finding):
                has_found = True
                has_refused |= self.tally.add(found, rule.id)
            elif isinstance(found, Skipped):
                self._skipped.append(found)
            elif has_refused or (not has_found and self.tally.refusals.kept):
                self.halt = found
            elif not has_found:
                raise runner.misbehaved(rule)
            # Otherwise the policy relaxed or waived what the Halt is about, and the other rules must run.


def _changed_file(path: str, file: File | None, in_base: bool) -> ChangedFile:
    if file is None:
        return ChangedFile(path, Status.DELETED)
    return ChangedFile(
        path, Status.MODIFIED if in_base else Status.ADDED, blob_id(file.data or b""), file.executable
    )
