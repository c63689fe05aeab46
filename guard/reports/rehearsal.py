"""A rehearsal in a few sentences, for people and agents."""

from ..contract.rehearsal import RehearsalOutcome
from ..contract.rehearsal_record import PageState, Rehearsal, RehearsedPage
from ..text.words import first_few

_ENDINGS = {
    RehearsalOutcome.LIVE: "went live",
    RehearsalOutcome.FAILED: "failed",
    RehearsalOutcome.UNKNOWN: "was inconclusive",
}
_PAGES_NAMED = 5


def rehearsal_line(rehearsal: Rehearsal, verbose: bool) -> str:
    """Says how it ended, what each stage took, and what the pages showed. Only `verbose` names them all."""
    runtime = f" on {rehearsal.runtime}" if rehearsal.runtime else ""
    reason = f": {rehearsal.reason.rstrip('.')}" if rehearsal.reason else ""
    stages = ", ".join(f"{stage.name} {stage.seconds:.1f} s" for stage in rehearsal.stages)
    pages = [_page(page) for page in sorted(rehearsal.pages, key=lambda page: page.state is PageState.OK)]
    sentences = (
        f"The rehearsal{runtime} {_ENDINGS[rehearsal.outcome]}{reason}.",
        stages and f"Stages: {stages}.",
        f"Pages: {first_few(pages, len(pages) if verbose else _PAGES_NAMED)}." if pages else "",
        rehearsal.note,
    )
    return " ".join(filter(None, sentences))


def _page(page: RehearsedPage) -> str:
    state = "" if page.state is PageState.OK else f", {page.state}"
    return f"{page.path} ({page.status or 'no answer'}{state})"
