"""Holds the forecast against how each Deploy really ended."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace

from guard import Control, File, Guard, Operation, Secrets
from guard.testing import APP, request
from tests.benchmarks.deploys.sets import LIVE, SETS, App, apps
from tests.benchmarks.table import print_table

# The share of the tuned set's failing Deploys that must be forecast and refused.
WANTED = 0.8


@dataclass(frozen=True)
class Trial:
    """One Change: how its Deploy ended, and what the guard said of it."""

    name: str
    outcome: str
    forecast: str
    refused: bool

    @property
    def works(self) -> bool:
        return self.outcome == LIVE

    @property
    def caught(self) -> bool:
        return bool(self.forecast) and self.refused

    @property
    def right(self) -> bool:
        return not (self.forecast or self.refused) if self.works else self.caught

    def __str__(self) -> str:
        answer = "refused" if self.refused else "allowed"
        return f"{self.name}: {self.outcome}; forecast {self.forecast or 'nothing'}; {answer}"


def run() -> None:
    faults = []
    for name in SETS:
        by_app = {app.name: trials(app) for app in apps(name)}
        every = [trial for each in by_app.values() for trial in each]
        print(f"Deploys, the {name} set: the forecast against real installs, builds and starts\n")
        print_table([_row(*each) for each in {**by_app, "all": every}.items()])
        if false := sum(trial.works and bool(trial.forecast) for trial in every):
            faults.append(f"{false} working Deploys of the {name} set were forecast to fail.")
        # Only the tuned set's misses are named: whoever reads the fresh set's will soon have tuned on it.
        if name == "tuned":
            print(*(f"- {trial}\n" for trial in every if not trial.right), sep="")
            if share_caught(every) < WANTED:
                faults.append(f"Under {WANTED:.0%} of the tuned set's failing Deploys were caught.")
    if faults:
        sys.exit("\n".join(faults))


def trials(app: App) -> list[Trial]:
    control, found = Control(Guard()), []
    tree = {path: File(text.encode()) for path, text in app.files.items()}
    facts = replace(APP, secrets=Secrets(tuple(app.secrets)))
    for change in app.changes:
        operations = (Operation(**each) for each in change["operations"])
        answer = control.verify(request(*operations, base_tree=tree, app=facts))
        found.append(
            Trial(f"{app.name}: {change['name']}", change["outcome"], answer.deploy.forecast, not answer)
        )
    return found


def share_caught(found: Sequence[Trial]) -> float:
    failing = [trial for trial in found if not trial.works]
    return sum(trial.caught for trial in failing) / len(failing)


def _row(name: str, found: Sequence[Trial]) -> dict[str, str]:
    failing, working = ([trial for trial in found if trial.works is works] for works in (False, True))
    figures = {
        "Failing": len(failing),
        "Refused": sum(trial.refused for trial in failing),
        "And forecast": sum(trial.caught for trial in failing),
        "With the right error": sum(trial.caught and trial.forecast == trial.outcome for trial in failing),
        "Working": len(working),
        "Working, refused": sum(trial.refused for trial in working),
        "Falsely forecast": sum(bool(trial.forecast) for trial in working),
    }
    return {"App": name, **{heading: str(figure) for heading, figure in figures.items()}}
