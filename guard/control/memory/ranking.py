"""The notes on some paths, the most useful first."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import Connection

from ...model.page import Page, page
from .freshness import Blobs
from .metadata import notes_on
from .note import Detail, Freshness, Note
from .rows import load
from .surroundings import Near

_ORDER = {Freshness.FRESH: 0, Freshness.UNKNOWN: 1, Freshness.STALE: 2, Freshness.HISTORICAL: 3}


@dataclass(frozen=True)
class ListedNote:
    note: Note
    reason: str


@dataclass(frozen=True)
class LeftOut:
    """A stale draft that takes both flags to be shown counts under both."""

    drafts: int = 0
    stale: int = 0

    @property
    def advice(self) -> Sequence[str]:
        drafts = f"`--drafts` adds drafts ({self.drafts:,})."
        stale = f"`--stale` adds notes whose files changed or are gone ({self.stale:,})."
        return [text for text, count in ((drafts, self.drafts), (stale, self.stale)) if count]


@dataclass(frozen=True)
class Wanted:
    drafts: bool
    stale: bool
    detail: Detail
    limit: int


def ranked(
    connection: Connection, app_id: str, near: Mapping[str, Near], blobs: Blobs, wanted: Wanted
) -> tuple[Page[ListedNote], LeftOut]:
    """By the tier of a note's nearest path; within it approved, then fresh, then near, then new."""
    age_of = cache(lambda *remembered: _ORDER[blobs.freshness(dict(remembered))])
    ranks, drafts, stale = [], 0, 0
    for note_id, is_draft, created_at, paths in notes_on(connection, app_id, near):
        age = age_of(*paths.items())
        as_draft, as_stale = is_draft and not wanted.drafts, age > 1 and not wanted.stale
        if as_draft or as_stale:
            drafts, stale = drafts + as_draft, stale + as_stale
            continue
        how, path = min([(near[path], path) for path in paths if path in near])
        ranks.append((how.tier, is_draft, age, how.steps, -created_at, note_id, path))
    first = {note_id: path for *_, note_id, path in heapq.nsmallest(wanted.limit, ranks)}
    listed = [
        ListedNote(note, near[first[note.id]].words.format(first[note.id]))
        for note in load(connection, app_id, list(first), blobs, wanted.detail)
    ]
    return page(listed, wanted.limit, len(ranks)), LeftOut(drafts, stale)
