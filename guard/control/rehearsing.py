"""What `verify` does between its two judgings. This module is imported only for a rehearsal."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from ..contract.answer import Verification
from ..contract.rehearsal import Rehearsed, Trial
from ..contract.review import Review
from ..engine.ruleset import RuleSet
from ..engine.watch import Watch
from ..keys.mask import mask
from ..model.errors import InputError
from ..rehearsal.model import Plan
from ..rehearsal.plan import plan_of
from ..rehearsal.rehearser import Rehearser
from ..rehearsal.sandbox import Clock
from .inspector import Task

_UNREAD = Trial(doubt="the App's files take too much work to read")
_IN_WORKSPACE = Trial(doubt="the App uses a workspace's packages, which lie outside its folder")
_MAX_NAME = 60


class Plans(NamedTuple):
    base: Plan
    result: Plan


def planned(
    verify: Task[Verification], in_workspace: bool, ruleset: RuleSet, review: Review
) -> Verification | Plans | Rehearsed:
    """The answer if it is a refusal, and otherwise what to rehearse, or why that would say nothing."""
    answer = verify(ruleset, review)
    if not answer.verdict.allowed:
        return answer
    if in_workspace:
        return Rehearsed(_IN_WORKSPACE, _IN_WORKSPACE)
    plans = review.within_budget(
        lambda: [plan_of(code, review.app) for code in (review.before, review.after)]
    )
    return Plans(*plans) if plans else Rehearsed(_UNREAD, _UNREAD)


def rehearse(plans: Plans, sandbox: str, screenshots: Path | None, clock: Clock, watch: Watch) -> Rehearsed:
    """Runs the App's code. It is for the caller's own thread, so that it holds none of a server's readers."""
    rehearsed = Rehearser(sandbox).rehearse(*plans, clock, watch, with_screenshots=screenshots is not None)
    watch.raise_if_cancelled()
    if screenshots is not None:
        save_screenshots(rehearsed, screenshots)
    return rehearsed


def save_screenshots(rehearsed: Rehearsed, folder: Path) -> None:
    """Writes each page's picture as NAME.before.png and NAME.after.png."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for side, trial in (("before", rehearsed.base), ("after", rehearsed.result)):
            for look in filter(lambda look: look.screenshot, trial.pages):
                file = folder / f"{_file_name(look.path)}.{side}.png"
                # The folder may be in the App's checkout, where a link of this name could lead anywhere.
                file.unlink(missing_ok=True)
                with file.open("xb") as stream:
                    stream.write(look.screenshot)
    except OSError as error:
        fix = "Give --screenshots a folder that you may write."
        raise InputError(f"Cannot write screenshots to {folder}: {error.strerror}.", fix) from None


def _file_name(path: str) -> str:
    """A name that any file system takes. A path that is not plain gets a digest, so no two are alike."""
    if path == "/":
        return "index"
    words = "-".join(re.findall(r"[a-z0-9]+", mask(path).lower()))[:_MAX_NAME]
    if path == f"/{words}" and words != "index":
        return words
    return f"{words or 'page'}_{hashlib.sha256(path.encode(errors='replace')).hexdigest()[:8]}"
