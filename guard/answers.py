"""The types that the calls of a `Control` take and give, for annotations and comparisons."""

from .contract.answer import Contract, Forecast, Verification
from .contract.status import ContractStatus
from .control.budget import Budget
from .control.claims.answer import Claim, Claims, Support
from .control.intents.calls import OnConflict
from .control.intents.intent import IntentState
from .control.intents.scope import ScopeStatus
from .control.intents.status import Conflict, Dropped, IntentCheck, IntentStatus
from .control.memory.calls import MemoryStatus
from .control.memory.code import Coverage, Relevant, SymbolNotes
from .control.memory.matching import Match
from .control.memory.note import Confidence, Detail, Freshness, Note, NoteStatus, NoteType, Origin
from .control.memory.ranking import LeftOut, ListedNote
from .control.memory.refresh import Refreshed
from .control.memory.search import Found
from .control.memory.trajectory import (
    ActorSummaries,
    ActorSummary,
    Anomalies,
    Anomaly,
    Ending,
    Experience,
    Experiences,
    Trajectories,
    Trajectory,
    TrajectoryStep,
    TrajectorySteps,
)
from .control.memory.validation import Noted
from .control.radius import BlastLevel, BlastRadius, Cycle, Depth, Import, Section
from .control.receipts.receipt import (
    BlastRecord,
    ContractRecord,
    Decisions,
    Effect,
    FindingRecord,
    ForecastRecord,
    IntentRecord,
    Outcome,
    Receipt,
    RuleRecord,
    Standing,
)
from .model.page import Page, PathNote
from .project.roles import Profile

__all__ = [
    "ActorSummaries",
    "ActorSummary",
    "Anomalies",
    "Anomaly",
    "BlastLevel",
    "BlastRadius",
    "BlastRecord",
    "Budget",
    "Claim",
    "Claims",
    "Confidence",
    "Conflict",
    "Contract",
    "ContractRecord",
    "ContractStatus",
    "Coverage",
    "Cycle",
    "Decisions",
    "Depth",
    "Detail",
    "Dropped",
    "Effect",
    "Ending",
    "Experience",
    "Experiences",
    "FindingRecord",
    "Forecast",
    "ForecastRecord",
    "Found",
    "Freshness",
    "Import",
    "IntentCheck",
    "IntentRecord",
    "IntentState",
    "IntentStatus",
    "LeftOut",
    "ListedNote",
    "Match",
    "MemoryStatus",
    "Note",
    "NoteStatus",
    "NoteType",
    "Noted",
    "OnConflict",
    "Origin",
    "Outcome",
    "Page",
    "PathNote",
    "Profile",
    "Receipt",
    "Refreshed",
    "Relevant",
    "RuleRecord",
    "ScopeStatus",
    "Section",
    "Standing",
    "Support",
    "SymbolNotes",
    "Trajectories",
    "Trajectory",
    "TrajectoryStep",
    "TrajectorySteps",
    "Verification",
]
