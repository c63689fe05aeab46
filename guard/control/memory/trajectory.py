"""What past verdicts show. proto/guard/v1/trajectory.proto says what each field promises."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum

from ...model.frozen import frozen
from ...model.page import Page


class Ending(StrEnum):
    """How a trajectory ended. It is given up if its last verdict refused and its intent is no longer live."""

    ALLOWED = "allowed"
    REFUSED = "refused"
    GIVEN_UP = "given_up"


class Anomaly(StrEnum):
    """Something that went wrong in a trajectory, and is worth a person's look."""

    REPEATED_REFUSAL = "repeated_refusal"
    SCOPE_BROKEN = "scope_broken"
    ABANDONED = "abandoned"


@frozen(kw_only=True)
class Trajectory:
    """A summary of the verdicts under one intent."""

    id: str
    purpose: str
    actor_ids: Sequence[str]
    ending: Ending
    is_routine: bool
    anomalies: Sequence[Anomaly]
    verdicts: int
    refused: int
    codes: Sequence[str]
    paths: Page[str]
    started_at: datetime
    last_at: datetime


@frozen(kw_only=True)
class TrajectoryStep:
    """One verdict of a trajectory."""

    receipt_id: str
    created_at: datetime
    actor_id: str
    description: str
    allowed: bool
    scope: str
    codes: Sequence[str]
    refused_paths: Page[str]


@frozen(kw_only=True)
class Experience:
    """A refusal that has recurred with one code in one folder, under several intents."""

    id: str
    code: str
    folder: str
    trajectories: int
    latest_ids: Sequence[str]
    mended: int
    paths: Page[str]
    last_at: datetime


@frozen(kw_only=True)
class ActorSummary:
    """The counts of one actor's trajectories, verdicts and refusals."""

    actor_id: str
    trajectories: int
    routine: int
    verdicts: int
    refused: int
    anomalies: dict[str, int]
    codes: dict[str, int]
    last_at: datetime


@frozen(kw_only=True)
class Trajectories:
    """A page of trajectories, and how many routine ones were hidden."""

    trajectories: Page[Trajectory]
    routine_hidden: int
    older_left_out: bool
    next: str = ""


@frozen(kw_only=True)
class Anomalies:
    """A page of the trajectories that have an anomaly."""

    trajectories: Page[Trajectory]
    older_left_out: bool
    next: str = ""


@frozen(kw_only=True)
class TrajectorySteps:
    """One trajectory, with a page of its verdicts."""

    trajectory: Trajectory
    steps: Page[TrajectoryStep]
    older_left_out: bool


@frozen(kw_only=True)
class ActorSummaries:
    """A page of summaries, one for each actor."""

    actors: Page[ActorSummary]
    older_left_out: bool
    next: str = ""


@frozen(kw_only=True)
class Experiences:
    """A page of the refusals that recur."""

    experiences: Page[Experience]
    older_left_out: bool
    next: str = ""
