"""Turns runs of verdicts into trajectories, experiences and the summary by actor."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection

from ...contract.intent import LIVE
from ...contract.scope import WHOLE_APP
from ...model.lazy import lazy
from ...model.page import Page, page
from ..intents.rows import Rows
from .past import Attempt, Refusal, Run, folder_of, past_of
from .trajectory import ActorSummary, Anomaly, Ending, Experience, Trajectory, TrajectoryStep

# A list inside an item of another list shows at most this many entries.
FEW = 5


class RunReporter:
    """Describes runs as they stand now, which depends on whether anybody still holds their intents."""

    def __init__(self, connection: Connection, app_id: str, now: float) -> None:
        self._intents = Rows(connection, app_id, now)

    def ending(self, run: Run) -> Ending:
        if run.last.allowed:
            return Ending.ALLOWED
        return Ending.REFUSED if run.id in self._live else Ending.GIVEN_UP

    def anomalies(self, run: Run) -> list[Anomaly]:
        has = {
            Anomaly.REPEATED_REFUSAL: run.repeats_itself,
            Anomaly.SCOPE_BROKEN: run.breaks_scope,
            Anomaly.ABANDONED: self.ending(run) is Ending.GIVEN_UP,
        }
        return [anomaly for anomaly in Anomaly if has[anomaly]]

    def trajectory(self, run: Run, limit: int = FEW) -> Trajectory:
        return Trajectory(
            id=run.id,
            purpose=run.last.purpose,
            actor_ids=list(dict.fromkeys(each.actor_id for each in run.attempts)),
            ending=self.ending(run),
            is_routine=run.is_routine,
            anomalies=self.anomalies(run),
            verdicts=len(run.attempts),
            refused=sum(not each.allowed for each in run.attempts),
            codes=_codes(run.refusals),
            paths=page(sorted(run.paths), limit),
            started_at=_moment(run.attempts[0].at),
            last_at=_moment(run.last.at),
        )

    def trajectories(self, runs: Sequence[Run], limit: int) -> Page[Trajectory]:
        return page(map(self.trajectory, runs[:limit]), limit, len(runs))

    def by_actor(self, runs: Sequence[Run], limit: int) -> Page[ActorSummary]:
        """Sums up the runs of each actor, the busiest first.

        A run that changed hands counts for each of its actors. A verdict counts only for the one who asked.
        """
        theirs: dict[str, list[Run]] = defaultdict(list)
        for run in runs:
            for actor_id in {each.actor_id for each in run.attempts}:
                theirs[actor_id].append(run)
        busiest = sorted(theirs, key=lambda actor_id: (-len(theirs[actor_id]), actor_id))
        return page((self._summary(each, theirs[each]) for each in busiest[:limit]), limit, len(busiest))

    def _summary(self, actor_id: str, runs: Sequence[Run]) -> ActorSummary:
        own = [each for run in runs for each in run.attempts if each.actor_id == actor_id]
        return ActorSummary(
            actor_id=actor_id,
            trajectories=len(runs),
            routine=sum(run.is_routine for run in runs),
            verdicts=len(own),
            refused=sum(not each.allowed for each in own),
            anomalies=_counts(anomaly.value for run in runs for anomaly in self.anomalies(run)),
            codes=_counts(code for each in own for code in _codes(each.refusals)),
            last_at=_moment(max(each.at for each in own)),
        )

    @lazy
    def _live(self) -> Collection[str]:
        return {intent.id for intent in self._intents.open if intent.state in LIVE}


def related(
    connection: Connection, app_id: str, paths: Iterable[str], limit: int, now: float
) -> tuple[Page[Trajectory], Page[Experience]]:
    """Gives the trajectories that touched these paths and are not routine, and the experiences near them."""
    past, wanted = past_of(connection, app_id), set(paths)
    below = tuple("" if path == WHOLE_APP else path for path in wanted if path.endswith("/"))
    beside = {folder_of(path) for path in wanted}

    def touches(run: Run) -> bool:
        return bool(wanted & run.paths or (below and any(path.startswith(below) for path in run.paths)))

    runs = [run for run in past.runs if not run.is_routine and touches(run)]
    places = [place for place in past.recurring if place[1] in beside or place[1].startswith(below)]
    reporter = RunReporter(connection, app_id, now)
    found = (experience(*place, past.recurring[place]) for place in places[:limit])
    return reporter.trajectories(runs, limit), page(found, limit, len(places))


def experience(code: str, folder: str, runs: Sequence[Run]) -> Experience:
    def is_it(refusal: Refusal) -> bool:
        return refusal.code == code and folder_of(refusal.path) == folder

    attempts = [each for run in runs for each in run.attempts if any(map(is_it, each.refusals))]
    paths = {refusal.path for run in runs for refusal in run.refusals if refusal.path and is_it(refusal)}
    return Experience(
        id=id_of(code, folder),
        code=code,
        folder=folder,
        trajectories=len(runs),
        latest_ids=[run.id for run in runs[:FEW]],
        mended=sum(run.last.allowed for run in runs),
        paths=page(sorted(paths), FEW),
        last_at=_moment(max(each.at for each in attempts)),
    )


def id_of(code: str, folder: str) -> str:
    """Gives the id of the experience with this code and folder."""
    return "exp-" + hashlib.sha256(f"{code} {folder}".encode()).hexdigest()[:12]


def step(attempt: Attempt) -> TrajectoryStep:
    return TrajectoryStep(
        receipt_id=attempt.id,
        created_at=_moment(attempt.at),
        actor_id=attempt.actor_id,
        description=attempt.description,
        allowed=attempt.allowed,
        scope=attempt.scope,
        codes=_codes(attempt.refusals),
        refused_paths=page(sorted({path for _, path in attempt.refusals if path}), FEW),
    )


def _codes(refusals: Iterable[Refusal]) -> list[str]:
    return sorted({refusal.code for refusal in refusals})


def _counts(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(sorted(names)))


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
