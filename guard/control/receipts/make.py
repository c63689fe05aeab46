"""From a verdict to its receipt."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from ...contract.answer import Contract, Forecast, Verification
from ...contract.receipt import (
    BlastRecord,
    ContractRecord,
    Decisions,
    Effect,
    FindingRecord,
    ForecastRecord,
    IntentRecord,
    Outcome,
    Receipt,
    RuleRecord,
    Standing,
)
from ...contract.review import Review
from ...engine.code import Topic
from ...engine.judgement import Judgement
from ...engine.rule import Rule
from ...engine.ruleset import RuleSet
from ...keys.mask import Masker, mask, shorten
from ...model.verdict import Finding, Verdict
from ...text.encoding import carriable
from ..blast import blast
from ..radius import Section
from .digests import digests_of

MAX_ITEMS = 1000
_MAX_PROSE = 1000
_MAX_REASONS = 20
_NOT_RUN = ("No tests were run.", "Nothing was built, type-checked or started.")
_NOT_REHEARSED = (
    "No tests were run but those of the build, and nothing ran with the network or real Secrets.",
)
_NEVER_KNOWN = "Whether the Change does what its description says was not judged."
_COUNTED = (Section.DIRECT_DEPENDENTS, Section.TRANSITIVE_DEPENDENTS, Section.TESTS, Section.PROCESSES)


def make_receipt(judgement: Judgement, review: Review, answer: Verification, created_at: datetime) -> Receipt:
    """The receipt of an answer. It is masked, and its id is the verdict's."""
    ruleset, verdict, contract = judgement.ruleset, answer.verdict, answer.contract
    # The operations of a halted check must stay unapplied.
    applied = not judgement.halt
    texts, digests, change = _Texts(review), digests_of(review, applied), review.change
    findings, left_out = _findings(judgement, review, verdict, texts)
    asked = (rule for rule in ruleset.rules if review.rehearsed or not rule.needs_rehearsal)
    rules = [_rule(rule, ruleset, verdict) for rule in asked if not _is_on_trial(rule, ruleset)]
    waivers = dict.fromkeys(each.waiver.reason for each in judgement.tally.waivers_used)
    return Receipt(
        id=verdict.id,
        created_at=created_at.astimezone(UTC).replace(microsecond=0),
        allowed=verdict.allowed,
        applied=applied,
        preflight=verdict.preflight,
        change_digest=digests.change,
        request_digest=digests.request,
        result_digest=digests.result,
        policy_digest=verdict.policy_digest,
        # Masked apart from the Change, whose author could otherwise have a piece of an id taken for a key's.
        app_id=_prose(mask(review.holdings.app_id if review.holdings else review.app.id)),
        actor_id=_prose(mask(review.actor.id)),
        role=str(review.actor.role or ""),
        base=texts.prose(change.base),
        description=texts.prose(change.description),
        intent=_intent(review, applied, texts),
        files=[replace(file, path=carriable(file.path)) for file in verdict.files],
        rules=rules,
        findings=findings,
        findings_left_out=left_out,
        contract=_contract(contract, review, applied, texts),
        blast=_blast(ruleset, review, texts) if applied else None,
        decisions=Decisions(
            allow_public=change.allow_public,
            approval=texts.prose(change.approval),
            waivers=[texts.prose(reason) for reason in waivers],
        ),
        not_known=[
            *(_NOT_REHEARSED if answer.deploy.rehearsal else _NOT_RUN),
            _NEVER_KNOWN,
            *_not_seen(rules, contract, applied, left_out),
        ],
        may_have_held_keys=texts.paths(_may_have_held_keys(review) if applied else ()),
        deploy=_forecast(answer.deploy, findings, texts) if applied else None,
    )


class _Texts:
    """Masks what the verdict has not, knowing the keys that the rules met."""

    def __init__(self, review: Review) -> None:
        self._masker = Masker(review.keys)

    def prose(self, text: str) -> str:
        return _prose(self._masker.text(text))

    def paths(self, paths: Iterable[str]) -> list[str]:
        first = list(islice(paths, MAX_ITEMS))
        # One search in place of a thousand.
        if self._masker.holds_key("\n".join(first)):
            first = [self._masker.text(path) for path in first]
        return [carriable(path) for path in first]


def _prose(masked: str) -> str:
    return shorten(carriable(masked), _MAX_PROSE)


def _findings(
    judgement: Judgement, review: Review, verdict: Verdict, texts: _Texts
) -> tuple[list[FindingRecord], int]:
    """The records of the first findings, and how many are left out."""
    in_base = judgement.ruleset.codes_about(Topic.OLD_KEY)
    judged = {
        Effect.REFUSED: verdict.refusals,
        Effect.WARNED: verdict.warnings,
        Effect.WAIVED: verdict.waived,
    }
    every = [
        (finding, effect, Standing.EXISTING if finding.code in in_base else Standing.INTRODUCED)
        for effect, findings in judged.items()
        for finding in findings
    ]
    every += [
        (finding, Effect.NOTHING, Standing(standing))
        for standing, findings in review.compared.items()
        if Standing(standing) is not Standing.INTRODUCED
        for finding in findings
    ]
    first = sorted(every, key=lambda each: list(Standing).index(each[2]))[:MAX_ITEMS]
    paths = texts.paths(finding.path for finding, *_ in first)
    records = [
        FindingRecord(
            code=finding.code,
            rule=finding.rule,
            fingerprint=finding.fingerprint,
            path=path,
            line=_line(finding),
            effect=effect,
            standing=standing,
        )
        for (finding, effect, standing), path in zip(first, paths, strict=True)
    ]
    return records, len(every) - len(first) + judgement.tally.left_out


def _may_have_held_keys(review: Review) -> Iterator[str]:
    for path in sorted(filter(review.base.__contains__, review.changed)):
        data = review.base[path].data
        keys, complete = ((), False) if data is None else review.keys.scan(data)
        if keys or not complete:
            yield path


def _line(finding: Finding) -> int:
    source = finding.source
    if source is None or source.offset is None:
        return finding.line
    return source.data.count(b"\n", 0, source.offset) + 1


def _is_on_trial(rule: Rule, ruleset: RuleSet) -> bool:
    """A custom rule in shadow is not even named to the caller. Any other is listed as turned off."""
    custom = (each.code for layer in ruleset.layers for each in layer.values.custom)
    return rule.id in ruleset.in_shadow and rule.id in custom


def _rule(rule: Rule, ruleset: RuleSet, verdict: Verdict) -> RuleRecord:
    reasons = [_prose(each.reason) for each in verdict.skipped if each.rule == rule.id][:_MAX_REASONS]
    off = [code.name for code in rule.codes if not ruleset.counts(code)]
    if ruleset.is_off(rule) or rule.id in ruleset.in_shadow:
        reasons = ["It is turned off."]
    if any(each.rule == rule.id for each in (*verdict.refusals, *verdict.warnings, *verdict.waived)):
        outcome = Outcome.FOUND
    else:
        outcome = Outcome.SKIPPED if reasons else Outcome.PASSED
    return RuleRecord(id=rule.id, outcome=outcome, reasons=reasons, codes_off=off)


def _intent(review: Review, applied: bool, texts: _Texts) -> IntentRecord | None:
    if not (review.holdings and (intent := review.holdings.own)):
        return None
    scope = review.holdings.check(review.changed if applied else ())
    return IntentRecord(
        id=texts.prose(intent.id),
        purpose=texts.prose(intent.purpose),
        state=intent.state.value,
        scope=scope.status.value,
        unexpected=texts.paths(scope.unexpected),
        forbidden=texts.paths(scope.forbidden),
    )


def _contract(contract: Contract, review: Review, applied: bool, texts: _Texts) -> ContractRecord:
    unknown = sorted(review.after.unknown, key=lambda path: path not in review.changed) if applied else ()
    return ContractRecord(
        status=contract.status,
        strictness=contract.strictness,
        profile=contract.profile,
        unverified=texts.paths(sorted(review.unverified) if applied else ()),
        unknown=texts.paths(unknown),
    )


def _forecast(deploy: Forecast, findings: Sequence[FindingRecord], texts: _Texts) -> ForecastRecord:
    lasting = {each.fingerprint: each for each in findings if each.standing is not Standing.RESOLVED}
    return ForecastRecord(
        runtime=deploy.runtime,
        install=texts.prose(deploy.install),
        build=texts.prose(deploy.build),
        start=texts.prose(deploy.start),
        forecast=deploy.forecast,
        causes=[lasting[cause.fingerprint] for cause in deploy.causes if cause.fingerprint in lasting],
        unchecked=[texts.prose(sentence) for sentence in deploy.unchecked],
        rehearsal=deploy.rehearsal,
    )


def _blast(ruleset: RuleSet, review: Review, texts: _Texts) -> BlastRecord | None:
    if not (origins := [path for path in review.changed if path in review.base]):
        return None
    radius = blast(ruleset, review, origins, include=_COUNTED)
    direct, transitive, tests, processes = (getattr(radius, section) for section in _COUNTED)
    return BlastRecord(
        level=str(radius.level),
        direct_dependents=direct.total,
        transitive_dependents=transitive.total,
        tests=tests.total,
        processes=[texts.prose(name) for name in processes.items],
    )


def _not_seen(rules: Sequence[RuleRecord], contract: Contract, applied: bool, left_out: int) -> Iterator[str]:
    if not applied:
        yield "The operations were not applied, so the files that they would leave were not judged."
    by_reason: dict[str, list[str]] = {}
    for rule in rules:
        for reason in rule.reasons:
            by_reason.setdefault(reason, []).append(rule.id)
    yield from (f"Skipped, wholly or in part: {', '.join(ids)}. {why}" for why, ids in by_reason.items())
    if count := contract.unverified.total:
        yield f"Files whose bodies the contract needed, and was not sent: {count:,}."
    if count := contract.unknown.total:
        yield f"Files that could not be read or resolved, so more may be broken or reached: {count:,}."
    if left_out:
        yield f"Findings that are not listed: {left_out:,}."
