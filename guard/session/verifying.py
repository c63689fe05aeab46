"""Verifies a case, in this process or on a server, and words the answer."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.request import Actor
from ..reports.rehearsal import rehearsal_line
from ..reports.report import Report
from ..sources.difference import Case
from . import cases, judging, packages
from .ledger import Ledger
from .session import Session
from .sharing import Asker, own_part, who_asks
from .worktrees import foreign_intents

if TYPE_CHECKING:
    from ..contract.answer import Contract, Forecast, Verification
    from ..control.protocol import ControlCalls

_UNKNOWN_NAMED = 5


def verified(case: Case, session: Session) -> Report:
    return report_of(*verify(case, session), session)


def verify(case: Case, session: Session) -> tuple[Case, "Verification"]:
    """Gives what was judged, which may be only the actor's part of the case, and the answer."""
    options = session.options
    judging.read_ahead(case)
    with session.control(case.policy) as opened:
        actor, intent = who_asks(session, opened, case.request.app, case.request.actor)
        if options.worktree is not None and not options.every_app:
            case = _own_part(case, opened, session, actor, intent)
    view = packages.view_of(case.source, session) if case.only is None else None
    answer = judging.verification_of(
        replace(case, request=replace(case.request, actor=actor)),
        session,
        limit=options.limit,
        intent=intent,
        foreign_intents=() if options.request else foreign_intents(session.tree),
        idempotency_key=options.idempotency_key,
        return_receipt=options.receipt is not None,
        **judging.rehearsal_settings(session, in_workspace=bool(view), is_app=case.only is None),
    )
    if view:
        answer = packages.with_packages(answer, case, view, session)
        case = replace(case, notes=[note for note in case.notes if note != cases.NOTHING_DIFFERS])
    return case, answer


def report_of(case: Case, answer: "Verification", session: Session) -> Report:
    """Makes the report on a verification, with the contract's standing and the forecast."""
    notes, routine = _notes(answer)
    case = replace(case, notes=[*case.notes, *notes], routine=[*case.routine, *routine])
    refusals = [replace(each, fix=session.runnable(each.fix)) for each in answer.verdict.refusals]
    answer = replace(answer, verdict=replace(answer.verdict, refusals=refusals))
    report = judging.report_on(case, answer.verdict, session, answer.contract.strictness)
    beside = {"contract": answer.contract, "deploy": answer.deploy, "receipt_id": answer.receipt_id}
    verdict = answer.verdict
    listed = {finding.fingerprint for finding in (*verdict.refusals, *verdict.warnings, *verdict.waived)}
    old_causes = [cause for cause in answer.deploy.causes if cause.fingerprint not in listed]
    # The fix of an old cause would be repeated on every commit, so a passing run only points to it.
    is_brief = bool(old_causes) and verdict.allowed and not session.options.verbose
    return replace(
        report,
        beside=beside,
        forecast=forecast_line(answer.deploy, session.options.verbose)
        + (" See --verbose." if is_brief else ""),
        is_forecast_clear=not (answer.deploy.forecast or answer.deploy.rehearsal),
        old_causes=() if is_brief else old_causes,
    )


def _own_part(case: Case, opened: "ControlCalls", session: Session, actor: Actor, intent: str) -> Case:
    """Leaves out what other work changed in a folder that several agents share."""
    ledger = Ledger(Path(session.tree))
    if not (actor.id and case.source and ledger.entries):
        return case
    asker = Asker(opened, case.request.app.id or session.app_id, actor)
    return cases.case_of_difference(session, own_part(case.source, ledger, asker, intent))


def forecast_line(deploy: "Forecast", verbose: bool = True) -> str:
    """Says in a line or two how the Deploy would go. Only `verbose` adds what was not checked."""
    if deploy.rehearsal is None:
        return _as_read(deploy, verbose)
    foreseen = _as_read(deploy, verbose) if deploy.forecast or verbose else ""
    return f"{foreseen} {rehearsal_line(deploy.rehearsal, verbose)}".strip()


def _as_read(deploy: "Forecast", verbose: bool) -> str:
    if not (deploy.forecast or deploy.runtime or (verbose and deploy.unchecked)):
        return ""
    runtime = f"As {deploy.runtime}, it" if deploy.runtime else "It"
    if not deploy.forecast:
        unchecked = f" Not checked: {' '.join(deploy.unchecked)}" if deploy.unchecked and verbose else ""
        return f"{runtime} has no known cause to fail.{unchecked}"
    first, more = deploy.causes[0], len(deploy.causes) + deploy.causes_left_out - 1
    place = f" at {first.path}{f':{first.line}' if first.line else ''}" if first.path else ""
    others = f", and {more:,} more" if more else ""
    cause = "" if first.code == deploy.forecast else f": {first.code}"
    return f"{runtime} would fail with {deploy.forecast}{cause}{place}{others}."


def _notes(answer: "Verification") -> tuple[list[str], list[str]]:
    """The notes on this Change, and those that any Change of this App would have."""
    contract, changed = answer.contract, {file.path for file in answer.verdict.files}
    notes: list[str] = []
    routine: list[str] = []
    named = sorted(contract.unknown.items, key=lambda each: each.path not in changed)[:_UNKNOWN_NAMED]
    for each in named:
        note = f"Unknown to the contract: {each.path}: {each.reason.rstrip('.')}."
        (notes if each.path in changed else routine).append(note)
    if more := contract.unknown.total - len(named):
        routine.append(f"{more:,} more files are unknown to the contract; --json lists them.")
    routine.append(_standing(contract, answer.verdict.allowed))
    if answer.receipt_id:
        notes.append(f"The receipt is {answer.receipt_id}.")
    return notes, routine


def _standing(contract: "Contract", is_allowed: bool) -> str:
    profile = f", for a Change of {contract.profile}" if contract.profile else ""
    lists = {"introduced": contract.introduced, "resolved": contract.resolved, "existing": contract.existing}
    lists |= {"external": contract.external} if contract.external.total else {}
    counts = ", ".join(f"{findings.total:,} {name}" for name, findings in lists.items())
    # "Accepted" just above "refused" would read as a contradiction.
    is_moot = contract.status == "accepted" and not is_allowed
    status = "has no part in the refusal" if is_moot else f"is {contract.status}"
    return f"The contract {status} at {contract.strictness}{profile}: {counts}."
