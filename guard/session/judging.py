"""Gets a case its verdict, in this process or from a server."""

import sys
from contextlib import redirect_stdout
from dataclasses import replace

from ..model.request import Request
from ..model.verdict import Skipped, Strictness, Verdict
from ..reports.report import Report
from ..sources.difference import Case
from .session import Session


def judge(case: Case, session: Session) -> Report:
    return report_on(case, verdict_on(case, session), session)


def verdict_on(case: Case, session: Session) -> Verdict:
    # A plugin's stray print must not end up in the report.
    with redirect_stdout(sys.stderr):
        if session.is_local:
            return session.guard(case.policy).check(case.request).verdict
        # Only the verdict is printed, so the files need not come back.
        with session.connect() as client:
            return client.check(replace(case.request, return_content=False)).verdict


def report_on(case: Case, verdict: Verdict, session: Session, strictness: Strictness | None = None) -> Report:
    """Makes the report. The engine has masked its verdict; what the source adds is masked here."""
    from ..keys.mask import mask

    verdict = _with_the_rest_of_a_push(case, verdict, session)
    found = verdict.refusals or verdict.warnings or verdict.waived
    codes = (
        session.rules(case.policy, strictness, case.request.app).codes
        if found and session.options.explains_codes
        else {}
    )
    said, routine = _policy_notes(case, session)
    routine = [mask(note) for note in (*case.routine, *routine)]
    skipped = [Skipped(entry.rule, mask(entry.reason)) for entry in case.skipped]
    return Report(
        replace(verdict, skipped=[*verdict.skipped, *skipped]),
        subject=mask(case.subject),
        notes=[*(mask(note) for note in (*case.notes, *said)), *routine],
        routine=routine,
        fixed_codes={name for name, code in codes.items() if code.fixed},
        meanings={name: code.meaning for name, code in codes.items()},
        root=mask(case.root),
    )


def _with_the_rest_of_a_push(case: Case, verdict: Verdict, session: Session) -> Verdict:
    from .beyond import with_links, with_manifests

    def ask(request: Request) -> Verdict:
        return verdict_on(replace(case, request=request), session)

    if case.source is None or not case.request.push or case.request.audit:
        return verdict
    verdict = with_links(verdict, case.request, case.source, ask)
    if session.options.every_app:
        return verdict
    return with_manifests(verdict, case.request, case.source, ask)


def _policy_notes(case: Case, session: Session) -> tuple[list[str], list[str]]:
    """Which policy held: as a note if that may surprise, and otherwise as a routine one."""
    if case.policy is None or session.options.policy is not None:
        return [], []
    if session.options.server is not None:
        return [f"The server's policy was used, not {case.policy.name}."], []
    return [], [f"The policy is {case.policy.name}."]
