"""Verifies an App with the workspace packages that it uses in view, since its own folder lacks them."""

from collections.abc import Sequence
from dataclasses import replace
from posixpath import relpath
from typing import TYPE_CHECKING

from ..contract.status import ContractStatus
from ..engine.code import Reach
from ..engine.declared import reach_of
from ..model.change import Change
from ..model.page import page
from ..model.verdict import Finding
from ..sources.difference import Case, Difference
from .session import Session

if TYPE_CHECKING:
    from ..contract.answer import Verification
    from ..sources.workspace import View


def view_of(source: Difference | None, session: Session) -> "View | None":
    """The App with what it uses, if git is compared and any of that has changed."""
    is_git = session.options.staged or session.options.git is not None or session.options.worktree is not None
    if not (is_git and source and source.root):
        return None
    has_packages = "package.json" in source.base or "package.json" in source.changed
    return session.workspace.view_of(source.root) if has_packages else None


def with_packages(answer: "Verification", case: Case, view: "View", session: Session) -> "Verification":
    """Adds to the App's own answer what shows only with its packages. Paths stay those from its folder."""
    own, wide = answer.verdict, _verify(case, view, session).verdict
    known = {_place(each) for each in (*own.refusals, *own.warnings, *own.waived)}

    def added(findings: Sequence[Finding]) -> list[Finding]:
        kept = (each for each in findings if _bears_on(each, case.root, view))
        moved = (replace(each, path=each.path and relpath(f"/{each.path}", f"/{case.root}")) for each in kept)
        return [each for each in moved if _place(each) not in known]

    refusals = added(wide.refusals)
    verdict = replace(
        own,
        allowed=own.allowed and not refusals,
        refusals=[*own.refusals, *refusals],
        warnings=[*own.warnings, *added(wide.warnings)],
        waived=[*own.waived, *added(wide.waived)],
    )
    if not refusals:
        return replace(answer, verdict=verdict)
    old = answer.contract.introduced
    introduced = page([*old.items, *refusals], session.options.limit, old.total + len(refusals))
    contract = replace(answer.contract, status=ContractStatus.VIOLATED, introduced=introduced)
    # A forecast that saw no cause did not see these, and must not stand beside them.
    deploy = answer.deploy if answer.deploy.forecast else type(answer.deploy)()
    return replace(answer, verdict=verdict, contract=contract, deploy=deploy)


def _verify(case: Case, view: "View", session: Session) -> "Verification":
    from ..sources.to_operations import as_push

    request = replace(
        case.request,
        change=Change(as_push(view.difference), base=session.options.base or ""),
        base_tree=view.difference.base,
        live_manifest="",
        push=True,
        history=None,
    )
    with session.without_store().control(case.policy) as opened:
        return opened.verify(request, strictness=session.options.strictness)


def _bears_on(finding: Finding, app: str, view: "View") -> bool:
    reach = reach_of(finding.rule)
    if not finding.path.startswith(f"{app}/"):
        is_used = not finding.path or finding.path.startswith(tuple(f"{each}/" for each in view.folders))
        return is_used and reach is not Reach.APP
    specifier = finding.details.get("specifier")
    if reach is not Reach.IMPORTS or specifier is None or "deleted" in finding.details:
        return reach is Reach.IMPORTS
    # An alias may lead to a folder that is not in view.
    return f"{specifier}/".startswith(("../", *(f"{name}/" for name in view.names)))


def _place(finding: Finding) -> object:
    return finding.code, finding.path, finding.line, finding.column
