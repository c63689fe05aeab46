"""Chooses what an agent's verification judges: its part of the disk, or operations that are not sent yet."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from posixpath import join

from ..contract.answer import Verification
from ..control.intents.intent import IntentState
from ..engine.code import Topic
from ..engine.declared import codes_about
from ..keys.mask import mask
from ..model.errors import InputError
from ..model.request import Request
from ..model.verdict import Finding
from ..session import cases, judging
from ..session.ledger import Ledger
from ..session.session import Session
from ..session.sharing import Asker, own_part
from ..sources import apps
from ..sources.difference import MANIFEST, Case
from ..sources.git import read_worktree
from ..sources.operations import change_json


def own_intents(asker: Asker, ledger: Ledger) -> list[str]:
    """The ids of the actor's active intents that began in this folder, or else of those that have lapsed."""
    own = [each for each in asker.open_intents() if each.actor_id == asker.actor.id]
    here = [each for each in own if each.id in ledger.entries]
    active = [each.id for each in here if each.edit_allowed]
    return active or [each.id for each in here if each.state == IntentState.LAPSED]


def on_disk(session: Session, asker: Asker, ledger: Ledger | None, intent_id: str, ref: str) -> Case:
    """The disk against `ref`, or against the commit at which the intent began, since an agent may commit."""
    tree, difference = session.tree, None
    if not ref and ledger and intent_id in ledger.entries and (began := ledger.entries[intent_id].head):
        # If that commit is gone from the repository, HEAD must do.
        with suppress(InputError):
            difference = read_worktree(tree, began)
    difference = difference or read_worktree(tree, ref or "HEAD")
    if ledger and ledger.entries:
        difference = own_part(difference, ledger, asker, intent_id, trusts_finished=True)
    return cases.case_of_difference(session, difference)


def of_operations(session: Session, operations: object) -> Case:
    """A list of operations, or the `change` tool's whole arguments, against the folder."""
    flags = {"description": "A Change that is not sent yet"} if isinstance(operations, list) else {}
    change = change_json(json.dumps(operations).encode(), "`operations`", flags)
    request = Request(change=change, app=session.app)
    return cases.case_of(session, request, session.read_tree())


def with_inner_manifests(answer: Verification, case: Case, session: Session) -> Verification:
    """Judges the changed manifests of the Apps in subfolders, where the verdict only warns of them."""
    whole, verdict = case.source, answer.verdict
    if whole is None or not any(path.endswith(f"/{MANIFEST}") for path in (*whole.changed, *whole.uncarried)):
        return answer
    refusals = list(verdict.refusals)
    warnings = [each for each in verdict.warnings if each.code not in codes_about(Topic.NESTED_APP)]
    for app in apps.find_apps(whole):
        if MANIFEST in (part := apps.of_app(whole, app)).changed:
            part = replace(part, policy_in=part.policy_in if part.policy else whole.policy_in)
            inner = judging.verdict_on(cases.case_of_difference(session, part), session)
            refusals += _on_manifest(inner.refusals, app.folder)
            warnings += _on_manifest(inner.warnings, app.folder)
    return replace(
        answer, verdict=replace(verdict, allowed=not refusals, refusals=refusals, warnings=warnings)
    )


def _on_manifest(findings: Sequence[Finding], folder: str) -> list[Finding]:
    return [replace(each, path=join(mask(folder), MANIFEST)) for each in findings if each.path == MANIFEST]
