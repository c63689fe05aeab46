"""A rehearsal as an answer and a receipt tell it. proto/guard/v1/rehearsal.proto says what each field is."""

from collections.abc import Callable, Sequence
from enum import StrEnum

from ..model.frozen import frozen
from .rehearsal import Look, RehearsalOutcome, Rehearsed, Stage, Tally, Trial

_NO_BROWSER = "No browser looked at the pages, so only their statuses were checked."


class PageState(StrEnum):
    """What a page of the result showed."""

    OK = "ok"
    EMPTY = "empty"
    BROKEN = "broken"
    UNSEEN = "unseen"


@frozen(kw_only=True)
class RehearsedPage:
    """One page of the result. `reason` says why it is broken or unseen."""

    path: str
    status: int
    state: PageState
    reason: str = ""


@frozen(kw_only=True)
class Rehearsal:
    """How the result's Deploy went when it was tried. Its texts are masked."""

    outcome: RehearsalOutcome
    reason: str = ""
    runtime: str = ""
    stages: Sequence[Stage] = ()
    base_stages: Sequence[Stage] = ()
    pages: Sequence[RehearsedPage] = ()
    note: str = ""
    tests: Tally | None = None


def record_of(rehearsed: Rehearsed, shown: Callable[[str], str]) -> Rehearsal:
    """Sums a rehearsal up. `shown` makes an App's text fit to leave the guard."""
    result = rehearsed.result
    seen = [look for look in result.pages if not look.unseen]
    return Rehearsal(
        outcome=rehearsed.outcome,
        reason=shown(rehearsed.reason),
        runtime=shown(result.runtime),
        stages=_stages(result, shown),
        base_stages=_stages(rehearsed.base, shown),
        pages=[_page(look, shown) for look in result.pages],
        note=_NO_BROWSER if seen and all(look.has_content is None for look in seen) else "",
        # A test may fail only for what the sandbox lacks, such as the network.
        tests=None if result.doubt and result.tests and result.tests.failed else result.tests,
    )


def _stages(trial: Trial, shown: Callable[[str], str]) -> list[Stage]:
    return [Stage(shown(stage.name), round(float(stage.seconds), 2)) for stage in trial.stages]


def _page(look: Look, shown: Callable[[str], str]) -> RehearsedPage:
    if look.unseen:
        state, reason = PageState.UNSEEN, look.unseen
    elif look.fault:
        state, reason = PageState.BROKEN, look.fault.message
    else:
        state, reason = PageState.EMPTY if look.has_content is False else PageState.OK, ""
    return RehearsedPage(path=shown(look.path), status=look.status, state=state, reason=shown(reason))
