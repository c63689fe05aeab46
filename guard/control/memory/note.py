"""A note, and whether its files have changed. proto/guard/v1/note.proto says what each field promises."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from enum import StrEnum

from ...model.frozen import frozen
from ...model.lazy import lazy
from ...model.tree import File, blob_id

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


@frozen(kw_only=True)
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


class Blobs:
    """A tree's blob ids, each computed when it is first asked for. Without a tree, nothing is known."""

    def __init__(self, tree: Mapping[str, File] | None) -> None:
        self._tree = tree
        self._ids: dict[str, str | None] = {}

    @property
    def files(self) -> Collection[str] | None:
        return self._tree

    def has(self, path: str) -> bool:
        """Tells whether the tree has the file or, for a path that ends in a slash, any file below it."""
        if not path.endswith("/"):
            return path in (self._tree or ())
        index = bisect_left(self._sorted, path)
        return index < len(self._sorted) and self._sorted[index].startswith(path)

    def id_of(self, path: str) -> str | None:
        """Gives a file's blob id, or None for a folder and for a file that is missing or has no body."""
        if path not in self._ids:
            data = (self._tree or {}).get(path, File()).data
            self._ids[path] = None if data is None else blob_id(data)
        return self._ids[path]

    def freshness(self, remembered: Mapping[str, str | None]) -> Freshness:
        """Tells how fresh a note is, from the blob id that it remembers for each of its paths."""
        if self._tree is None:
            return Freshness.UNKNOWN
        states = {self._state(path, was) for path, was in remembered.items()}
        if states == {Freshness.HISTORICAL}:
            return Freshness.HISTORICAL
        if states & {Freshness.STALE, Freshness.HISTORICAL}:
            return Freshness.STALE
        return Freshness.UNKNOWN if Freshness.UNKNOWN in states else Freshness.FRESH

    def _state(self, path: str, was: str | None) -> Freshness:
        if not self.has(path):
            # Without a tree, a folder that was typed with no slash was stored as a file.
            return Freshness.FRESH if was is None and self.has(f"{path}/") else Freshness.HISTORICAL
        if path.endswith("/"):
            return Freshness.FRESH
        if was is None or self.id_of(path) is None:
            return Freshness.UNKNOWN
        return Freshness.FRESH if self.id_of(path) == was else Freshness.STALE

    @lazy
    def _sorted(self) -> list[str]:
        return sorted(self._tree or ())
