"""Gets a case its verdict, in this process or from a server."""

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..engine.code import Topic
from ..engine.declared import rules_about
from ..model.tree import File
from ..model.verdict import Skipped, Strictness, Verdict
from ..reports.report import Report
from ..sources.difference import Case
from .parts import as_chosen, case_on, has_inner_manifest, inside, joined, with_changed_manifests
from .session import Session

if TYPE_CHECKING:
    from ..contract.answer import Verification


def judge(case: Case, session: Session) -> Report:
    return report_on(case, verdict_on(case, session), session)


def verdict_on(case: Case, session: Session) -> Verdict:
    """The verdict of `check`, by the rules that the case chooses."""
    from ..engine.guard import narrowed

    # A plugin's stray print must not end up in the report.
    with redirect_stdout(sys.stderr):
        if session.is_local:
            guard = narrowed(session.guard(case.policy), only=case.only, without=case.without)
            return guard.check(case.request).verdict
        # Only the verdict is printed, so the files need not come back.
        with session.connect() as client:
            return as_chosen(client.check(replace(case.request, return_content=False)).verdict, case)


def read_ahead(case: Case) -> None:
    """Has git fetch the base once, which the search for keys and the contract would each do."""
    from ..sources.objects import GitTree

    if case.only is None and isinstance(case.request.base_tree, GitTree):
        case.request.base_tree.read_ahead()


def verification_of(case: Case, session: Session, **settings: Any) -> "Verification":
    """The answer of `verify`, by the rules that the case chooses. `settings` are `Control.verify`'s."""
    read_ahead(case)
    request = replace(case.request, return_content=False)
    with session.control(case.policy, only=case.only, without=case.without) as control:
        answer = control.verify(request, strictness=session.options.strictness, **settings)
    return answer if session.is_local else replace(answer, verdict=as_chosen(answer.verdict, case))


def rehearsal_settings(session: Session, in_workspace: bool = False, is_app: bool = True) -> dict[str, Any]:
    """The arguments of `Control.verify` for what the options ask to be run. Only an App is rehearsed."""
    options = session.options
    if not options.relocks:
        return {}
    watch = options.new_watch() if options.new_watch else None
    return {
        "rehearse" if options.rehearse and is_app else "relock": True,
        "rehearse_seconds": options.rehearse_seconds,
        "in_workspace": in_workspace,
        "watch": watch,
    }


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
        is_audit=case.request.audit,
    )


def _with_the_rest_of_a_push(case: Case, verdict: Verdict, session: Session) -> Verdict:
    """Judges what a push changes beyond the App's own operations: its links, and the manifests below it."""
    source = case.source
    if source is None or not case.request.push or case.request.audit or case.only is not None:
        return verdict
    links = source.uncarried.keys() - source.changed.keys()
    if links and (protecting := rules_about(Topic.PROTECTED_FILE).difference(case.without)):
        # Links and submodules are held to the protected paths as if they were files.
        base = {path: File(b"") for path in links if path in source.base}
        as_files = replace(source, base=base, changed=dict.fromkeys(links, File(b"link")))
        verdict = joined(verdict, verdict_on(case_on(as_files, case, only=protecting), session), inside(""))
    if not session.options.every_app and has_inner_manifest(source.changed):
        # The Apps in folders below need consent to the paths that they open.
        for folder, part in with_changed_manifests(source):
            opened = verdict_on(case_on(part, case, only=rules_about(Topic.OPENING)), session)
            verdict = joined(verdict, opened, inside(folder))
    return verdict


def _policy_notes(case: Case, session: Session) -> tuple[list[str], list[str]]:
    """Which policy held: as a note if that may surprise, and otherwise as a routine one."""
    if case.policy is None or session.options.policy is not None:
        return [], []
    if session.options.server is not None:
        return [f"The server's policy was used, not {case.policy.name}."], []
    return [], [f"The policy is {case.policy.name}."]
