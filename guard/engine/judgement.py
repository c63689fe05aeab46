"""One proposal's way through the rules, to its verdict."""

import time
import traceback
import uuid
from collections.abc import Sequence
from pathlib import PurePath

from ..model.errors import GuardError, RuleError
from ..model.lazy import lazy
from ..model.tree import File, blob_id
from ..model.verdict import ChangedFile, Finding, Response, Skipped, Status, Verdict
from .facts import require_facts, require_types
from .proposal import Proposal
from .publish import Publisher
from .rule import Halt, Rule
from .ruleset import RuleSet
from .tally import Tally


class Judgement:
    """Runs the rules when it is made."""

    def __init__(self, ruleset: RuleSet, proposal: Proposal) -> None:
        require_facts(proposal.request, proposal)
        self._proposal = proposal
        self._digest = ruleset.digest
        self._tally = Tally(proposal, ruleset.waivers)
        self._skipped: list[Skipped] = []
        self.halt: Halt | None = None
        for rule in ruleset.rules:
            rule.prepare(proposal)
        for stage in ruleset.stages:
            self._stage(stage)

    def response(self) -> Response:
        proposal, tally = self._proposal, self._tally
        changed = {} if self.halt else proposal.changed
        verdict = Verdict(
            allowed=not tally.refusals.kept,
            refusals=tally.refusals.listed(),
            warnings=tally.warnings.listed(),
            waived=tally.waived.listed(),
            skipped=self._skipped,
            files=[_changed_file(path, file, path in proposal.base) for path, file in changed.items()],
            id=str(uuid.uuid4()),
            policy_digest=self._digest,
            preflight=proposal.preflight,
        )
        wanted = changed if verdict.allowed and proposal.request.return_content else {}
        written = {path: file for path, file in wanted.items() if file is not None}
        return Response(self._publisher.publish(verdict), written)

    def publish(self, findings: Sequence[Finding]) -> list[Finding]:
        """Makes findings that are not the verdict's fit to be shown."""
        return self._publisher.findings(findings)

    @lazy
    def _publisher(self) -> Publisher:
        return Publisher(self._proposal)

    def _stage(self, rules: list[Rule]) -> None:
        start = len(self._tally.refusals.kept)
        for rule in rules:
            if self.halt:
                self._skipped.append(rule.skipped(self.halt.reason))
            elif self._proposal.push and not rule.binds_push:
                self._skipped.append(rule.skipped("It binds a Change, not a push."))
            else:
                self._proposal.watch.raise_if_cancelled()
                started = time.perf_counter()
                self._run(rule)
                self._proposal.watch.seconds[rule.id] = time.perf_counter() - started
        if len(rules) > 1:
            self._tally.merge_by_operation(start)

    def _run(self, rule: Rule) -> None:
        try:
            for found in rule.check(self._proposal):
                self._take(found, rule)
                self._proposal.watch.raise_if_cancelled()
        except GuardError:
            raise
        except (Exception, SystemExit) as error:
            require_types(self._proposal)
            # Not the error's own text: it may quote an App's file, or part of a key.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{PurePath(frame.filename).name}:{frame.lineno}"
            message = f"The rule {rule.id} crashed with {type(error).__name__} at {where}."
            raise RuleError(message, "Nothing was judged. Report it to the rule's author.") from None

    def _take(self, found: object, rule: Rule) -> None:
        if isinstance(found, Finding) and any(code.name == found.code for code in rule.codes):
            self._tally.add(found, rule.id)
        elif isinstance(found, Skipped):
            self._skipped.append(found)
        elif isinstance(found, Halt) and self._tally.refusals.kept:
            self.halt = found
        else:
            raise RuleError(
                f"The rule {rule.id} yielded something that it may not.",
                "Yield findings of its own `codes`, `self.skipped(…)`, or a Halt after a refusal.",
            )


def _changed_file(path: str, file: File | None, in_base: bool) -> ChangedFile:
    if file is None:
        return ChangedFile(path, Status.DELETED)
    return ChangedFile(
        path, Status.MODIFIED if in_base else Status.ADDED, blob_id(file.data or b""), file.executable
    )
