"""What past verdicts show. proto/guard/v1/trajectory.proto says what each field promises."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ...model.page import Page


class Ending(StrEnum):
    ALLOWED = "allowed"
    REFUSED = "refused"
    GIVEN_UP = "given_up"


class Anomaly(StrEnum):
    REPEATED_REFUSAL = "repeated_refusal"
    SCOPE_BROKEN = "scope_broken"
    ABANDONED = "abandoned"


@dataclass(frozen=True, kw_only=True)
class Trajectory:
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


@dataclass(frozen=True, kw_only=True)
class TrajectoryStep:
    receipt_id: str
    created_at: datetime
    actor_id: str
    description: str
    allowed: bool
    scope: str
    codes: Sequence[str]
    refused_paths: Page[str]


@dataclass(frozen=True, kw_only=True)
class Experience:
    id: str
    code: str
    folder: str
    trajectories: int
    latest_ids: Sequence[str]
    mended: int
    paths: Page[str]
    last_at: datetime


@dataclass(frozen=True, kw_only=True)
class ActorSummary:
    actor_id: str
    trajectories: int
    routine: int
    verdicts: int
    refused: int
    anomalies: dict[str, int]
    codes: dict[str, int]
    last_at: datetime


@dataclass(frozen=True, kw_only=True)
class Trajectories:
    trajectories: Page[Trajectory]
    routine_hidden: int
    older_left_out: bool
    next: str = ""


@dataclass(frozen=True, kw_only=True)
class Anomalies:
    trajectories: Page[Trajectory]
    older_left_out: bool
    next: str = ""


@dataclass(frozen=True, kw_only=True)
class TrajectorySteps:
    trajectory: Trajectory
    steps: Page[TrajectoryStep]
    older_left_out: bool


@dataclass(frozen=True, kw_only=True)
class ActorSummaries:
    actors: Page[ActorSummary]
    older_left_out: bool
    next: str = ""


@dataclass(frozen=True, kw_only=True)
class Experiences:
    experiences: Page[Experience]
    older_left_out: bool
    next: str = ""
