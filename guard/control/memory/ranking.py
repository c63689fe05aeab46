"""Ranks the notes on some paths, the most useful first."""

import heapq
from collections.abc import Mapping, Sequence
from functools import cache

from sqlalchemy import Connection

from ...model.frozen import frozen
from ...model.page import Page, page
from .note import Blobs, Detail, Freshness, Note
from .rows import load, notes_on
from .surroundings import Near

_ORDER = {Freshness.FRESH: 0, Freshness.UNKNOWN: 1, Freshness.STALE: 2, Freshness.HISTORICAL: 3}


@frozen()
class ListedNote:
    """A note, and the reason why it is listed."""

    note: Note
    reason: str


@frozen()
class LeftOut:
    """Counts the notes that were not shown. A stale draft that needs both flags counts under both."""

    drafts: int = 0
    stale: int = 0

    @property
    def advice(self) -> Sequence[str]:
        drafts = f"Drafts left out: {self.drafts:,}; `--drafts` shows them."
        stale = f"Notes left out since their files changed or are gone: {self.stale:,}; `--stale` shows them."
        return [text for text, count in ((drafts, self.drafts), (stale, self.stale)) if count]


@frozen()
class Wanted:
    """Which notes the caller wants to see, how many, and in how much detail."""

    drafts: bool
    stale: bool
    detail: Detail
    limit: int


def ranked(
    connection: Connection, app_id: str, near: Mapping[str, Near], blobs: Blobs, wanted: Wanted
) -> tuple[Page[ListedNote], LeftOut]:
    """Gives the best notes on the paths in `near`, and counts the drafts and stale notes left out.

    Notes are ordered by the tier of their nearest path. Within a tier the approved come first, then the
    fresher, then the nearer, then the newer.
    """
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
