"""A warm rehearsal, beside installing, building and starting the same Change from nothing.

It needs what the labeller does, and what a rehearsal does.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from unittest.mock import patch

from guard import Control, File, Operation, Secrets
from guard.contract.answer import Verification
from guard.testing import APP, request
from tests.benchmarks.deploys import label, runtimes
from tests.benchmarks.deploys.sets import LIVE, App, apps
from tests.benchmarks.standard import BREAKAGES, Breakage, standard_app
from tests.benchmarks.table import print_table


def run() -> None:
    print("One working Change to each App: deployed from nothing, and rehearsed after another.\n", flush=True)
    standard = standard_app()
    times = {app.name: _seconds(app) for app in [*apps("tuned"), standard]}
    print_table(
        [
            {
                "App": name,
                "from nothing s": f"{cold:.1f}",
                "warm s": f"{warm:.1f}",
                "times as fast": f"{cold / warm:.1f}",
            }
            for name, (cold, warm) in times.items()
        ]
    )
    print(f"The median is {median(cold / warm for cold, warm in times.values()):.1f} times as fast.\n")
    print("Changes that break the standard App.\n", flush=True)
    print_table([_refusal(standard, name, breakage) for name, breakage in BREAKAGES.items()])


def _seconds(app: App) -> tuple[float, float]:
    """The first Change that is rehearsed fills the cache, and the second is timed."""
    working = (change["operations"] for change in app.changes if change["outcome"] == LIVE)
    rehearsed = ((operations, seconds) for operations in working if (seconds := _rehearse(app, operations)))
    next(rehearsed)
    operations, warm = next(rehearsed)
    with tempfile.TemporaryDirectory() as folder, patch.object(runtimes, "CACHE", Path(folder, "installs")):
        (disk := Path(folder, "disk")).mkdir()
        start = time.perf_counter()
        outcome, log = label.deploy(app, operations, disk)
        cold = time.perf_counter() - start
    assert outcome == LIVE, log
    return cold, warm


def _rehearse(app: App, operations: list[dict]) -> float | None:
    """None if the Change is refused, for what its code says or for a page that it breaks."""
    answer, seconds = _verify(app, operations)
    rehearsal = answer.deploy.rehearsal
    if rehearsal and rehearsal.outcome != "live":
        sys.exit(f"{app.name} did not go live under {rehearsal.runtime}: {rehearsal.reason}")
    return seconds if rehearsal and answer else None


def _refusal(app: App, name: str, breakage: Breakage) -> dict[str, str]:
    """Checks that a rehearsal refuses the Change, for the right reason and at the right place."""
    answer, seconds = _verify(app, [breakage.operation])
    found = [(each.code, f"{each.path}:{each.line}") for each in answer.verdict.refusals]
    assert (found, answer.deploy.forecast) == ([(breakage.code, breakage.place)], breakage.forecast), answer
    return {"Change": name, "finding": breakage.code, "at": breakage.place, "s": f"{seconds:.1f}"}


def _verify(app: App, operations: list[dict]) -> tuple[Verification, float]:
    tree = {path: File(text.encode()) for path, text in app.files.items()}
    facts = replace(APP, id=app.name, secrets=Secrets(tuple(app.secrets)))
    sent = request(*(Operation(**each) for each in operations), base_tree=tree, app=facts)
    start = time.perf_counter()
    return Control().verify(sent, rehearse=True), time.perf_counter() - start
