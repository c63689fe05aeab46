"""A note. proto/guard/v1/note.proto says what each field promises."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

# These are the codes with which a call on a note is refused.
TOO_LONG = "note_too_long"
DUPLICATE = "note_duplicate"
HOLDS_KEY = "note_holds_key"
PERSON_REQUIRED = "person_required"
CLOSED = "note_closed"


class NoteType(StrEnum):
    """The kind of knowledge that a note records."""

    DECISION = "decision"
    RISK = "risk"
    CONTRACT = "contract"
    RATIONALE = "rationale"
    NOTE = "note"


class Confidence(StrEnum):
    """How well founded a note is, as its writer says."""

    INFERRED = "inferred"
    SUPPORTED = "supported"
    VERIFIED = "verified"


class NoteStatus(StrEnum):
    """Whether a note is still a draft, or what was decided about it."""

    DRAFT = "draft"
    APPROVED = "approved"
    REJECTED = "rejected"
    ARCHIVED = "archived"


IN_USE = (NoteStatus.DRAFT, NoteStatus.APPROVED)


class Freshness(StrEnum):
    """Whether a note's files are as they were (fresh), have changed (stale) or are all gone (historical)."""

    FRESH = "fresh"
    STALE = "stale"
    HISTORICAL = "historical"
    UNKNOWN = "unknown"


class Origin(StrEnum):
    """What a note was made from: an actor's own words, the code, a receipt or an experience."""

    ACTOR = "actor"
    CODE = "code"
    RECEIPT = "receipt"
    EXPERIENCE = "experience"


class Detail(StrEnum):
    """Whether an answer gives the start of each note's text, or all of it."""

    COMPACT = "compact"
    FULL = "full"


@dataclass(frozen=True, kw_only=True)
class Note:
    """Something worth knowing about some of an App's files or folders, as an answer shows it."""

    id: str
    text: str
    is_cut: bool = False
    paths: Sequence[str]
    type: NoteType
    confidence: Confidence
    status: NoteStatus
    freshness: Freshness
    origin: Origin
    actor_id: str
    created_at: datetime
    decided_by: str = ""
