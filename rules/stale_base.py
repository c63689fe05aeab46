"""Which Deploy a Change may be made on."""

from collections.abc import Iterator, Sequence

from guard import PLATFORM_DOCS, Code, Deploy, DeployState, Finding, Halt, Proposal, Rule, Skipped

STALE_BASE = Code(
    "stale_base",
    "The base is neither the App's latest code, which is its newest Deploy that did not fail, nor a Deploy "
    "that failed since. An empty or unknown base is stale too, and without its files the operations are not "
    "applied.",
    fixed=True,
    page=PLATFORM_DOCS,
    details={
        "latest_deploy": "The latest code; the newest Deploy if all failed. Absent if there is none.",
        "still_applies": "With `latest_changes`: whether the same operations can be sent on the latest code. "
        "Each edit then finds its passage once and has not landed yet, and "
        "no changed file is written or deleted.",
        "clashes": "With `latest_changes`: the changed files in which an operation does not apply, sorted.",
    },
    example={"change": {"base": "d1"}},
)

_NAMED = 5


class StaleBase(Rule):
    """A Change is made on the App's latest code, or on a Deploy of it that failed since."""

    id = "stale_base"
    codes = (STALE_BASE,)
    judges_code = False
    binds_push = False

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped | Halt]:
        base, deploys = proposal.change.base, proposal.app.deploys
        if proposal.preflight and not deploys:
            yield Skipped.lacking(self.id, "app.deploys")
            return
        ids, latest = [deploy.id for deploy in deploys], _latest(deploys)
        if base in ids and (latest is None or ids.index(base) <= latest):
            return
        # A platform that found the base's files knows that Deploy, even if its list does not go back so far.
        if base and deploys and (base in ids or proposal.base):
            landed = f'Another Change or Deploy has landed since "{base}".'
            yield _stale(
                landed if base in ids else f'The base "{base}" is not the latest code.', deploys, proposal
            )
        else:
            unknown = f'The base "{base}" is not among the App\'s recent Deploys.'
            yield _stale(unknown if base else "The Change names no base.", deploys)
            yield Halt("The base is not one of the App's Deploys.")


def _latest(deploys: Sequence[Deploy]) -> int | None:
    # One in progress counts, or of two Changes made side by side the later would undo the earlier.
    return next((index for index, deploy in enumerate(deploys) if deploy.state != DeployState.FAILED), None)


def _stale(reason: str, deploys: Sequence[Deploy], proposal: Proposal | None = None) -> Finding:
    if not deploys:
        fix = "There is no code yet: make the first Deploy with the `deploy` tool (`basemodo deploy`)."
        return STALE_BASE.finding(reason, fix=fix, quotes_app=True)
    latest, rebase = deploys[_latest(deploys) or 0].id, proposal and proposal.on_latest
    on_latest = f'with `base` set to "{latest}" (`--base {latest}`)'
    if rebase and rebase.still_applies:
        fix = f"Nothing that changed is in its way: send the same operations again, {on_latest}."
    else:
        clashes = rebase.clashes if rebase else []
        what = ", ".join(clashes) if 0 < len(clashes) <= _NAMED else "the code"
        fix = f"Read {what} again with the `files` tool (`basemodo files`), then make the Change {on_latest}."
    return STALE_BASE.finding(
        f"{reason} The latest code is {latest}.",
        fix=fix,
        quotes_app=True,
        latest_deploy=latest,
        still_applies=rebase and rebase.still_applies,
        clashes=rebase and rebase.clashes,
    )
