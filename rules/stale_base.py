"""Which Deploy a Change may be made on."""

from collections.abc import Iterator, Sequence

from guard import PLATFORM_DOCS, Code, Deploy, DeployState, Finding, Halt, Proposal, Rule, Skipped

STALE_BASE = Code(
    "stale_base",
    "The base is neither the App's latest code, which is its newest Deploy that did not fail, nor a Deploy "
    "that failed since. An empty or unknown base is stale too, and then the operations are not applied.",
    fixed=True,
    page=PLATFORM_DOCS,
    details={"latest_deploy": "The latest code; the newest Deploy if all failed. Absent if there is none."},
    example={"change": {"base": "d1"}},
)


class StaleBase(Rule):
    """A Change is made on the App's latest code, or on a Deploy of it that failed since."""

    id = "stale_base"
    codes = (STALE_BASE,)
    judges_code = False
    binds_push = False

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped | Halt]:
        base, deploys = proposal.change.base, proposal.app.deploys
        if proposal.preflight and not deploys:
            yield self.skipped("The request has no app.deploys.")
            return
        ids, latest = [deploy.id for deploy in deploys], _latest(deploys)
        if not base or base not in ids:
            yield _stale(f'The App has no Deploy "{base}".' if base else "The Change names no base.", deploys)
            yield Halt("The base is not one of the App's Deploys.")
        elif latest is not None and ids.index(base) > latest:
            yield _stale(f'Another Change or Deploy has landed since "{base}".', deploys)


def _latest(deploys: Sequence[Deploy]) -> int | None:
    # One in progress counts, or of two Changes made side by side the later would undo the earlier.
    return next((index for index, deploy in enumerate(deploys) if deploy.state != DeployState.FAILED), None)


def _stale(reason: str, deploys: Sequence[Deploy]) -> Finding:
    if not deploys:
        fix = "There is no code to change yet: make the first Deploy with `basemodo deploy`."
        return STALE_BASE.finding(reason, fix=fix, quotes_app=True)
    latest = deploys[_latest(deploys) or 0].id
    return STALE_BASE.finding(
        f"{reason} The latest code is {latest}.",
        fix=f"Read the code again with `basemodo files`, then make the Change on it with `--base {latest}`.",
        quotes_app=True,
        latest_deploy=latest,
    )
