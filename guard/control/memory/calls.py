"""An App's memory, with the calls that write notes, decide on them, and read them by id, path or status."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from sqlalchemy import Connection, and_, func, select

from ...model.errors import NotFoundError
from ...model.frozen import frozen
from ...model.page import LIMIT, Page
from ...model.request import Actor
from ...model.tree import File
from ...store.schema import note_paths, notes
from ..access import require_id
from ..boundary import answers, choice
from .code import FromCode
from .history import History
from .note import (
    CLOSED,
    IN_USE,
    PERSON_REQUIRED,
    Blobs,
    Confidence,
    Detail,
    Freshness,
    Note,
    NoteStatus,
    NoteType,
    Origin,
)
from .rows import NewNote, load, load_page
from .search import Search
from .validation import Noted, add_draft, fit_paths, fit_text, note_path, refusing

_IN_USE = notes.c.status.in_([status.value for status in IN_USE])
_WITH_PATHS = notes.join(
    note_paths, and_(notes.c.app_id == note_paths.c.app_id, notes.c.id == note_paths.c.note_id)
)
_OLDEST_FIRST = notes.c.created_at, notes.c.id


@frozen(kw_only=True)
class MemoryStatus:
    """How many notes an App has, by status and by freshness."""

    total: int
    by_status: Mapping[str, int]
    by_freshness: Mapping[str, int]
    next: str


class Memory(Search, FromCode, History):
    """Offers every call on an App's memory. proto/guard/v1/control.proto describes each one."""

    @answers
    @refusing
    def add(
        self,
        app_id: str,
        actor: Actor,
        text: str,
        paths: Sequence[str],
        type: NoteType,
        *,
        confidence: Confidence = Confidence.INFERRED,
        tree: Mapping[str, File] | None = None,
    ) -> Noted:
        """Makes a draft, which remembers its files as they are in `tree`."""
        self._access.require(app_id, actor)
        new = NewNote(
            type=choice(NoteType, type),
            confidence=choice(Confidence, confidence),
            text=fit_text(text),
            paths=fit_paths(paths, Blobs(tree)),
            origin=Origin.ACTOR,
        )
        with self._access.writing(app_id, actor) as connection:
            return add_draft(connection, app_id, actor.id, new, self._access.now())

    @answers
    def approve(self, app_id: str, actor: Actor, note_id: str, *, as_person: bool = False) -> Noted:
        """Records that a person vouches for a note. The blob ids that it remembers stay as they were."""
        return self._decide(app_id, actor, note_id, NoteStatus.APPROVED, as_person)

    @answers
    def reject(self, app_id: str, actor: Actor, note_id: str, *, as_person: bool = False) -> Noted:
        """Records that a person finds a note wrong, so that it cannot be added again."""
        return self._decide(app_id, actor, note_id, NoteStatus.REJECTED, as_person)

    @answers
    def archive(self, app_id: str, actor: Actor, note_id: str, *, as_person: bool = False) -> Noted:
        """Records that a person retires a note for good. The same words may then be added again."""
        return self._decide(app_id, actor, note_id, NoteStatus.ARCHIVED, as_person)

    @answers
    def get(self, app_id: str, actor: Actor, note_id: str, *, tree: Mapping[str, File] | None = None) -> Note:
        """Gives one note with its whole text, whatever its status."""
        with self._access.reading(app_id, actor) as connection:
            return _require_note(connection, app_id, note_id, Blobs(tree))

    @answers
    def for_path(
        self,
        app_id: str,
        actor: Actor,
        path: str,
        *,
        tree: Mapping[str, File] | None = None,
        detail: Detail = Detail.COMPACT,
        limit: int = LIMIT,
    ) -> Page[Note]:
        """Lists the drafts and approved notes on a path and on the folders above it, nearest first.

        The path need not exist any more.
        """
        with self._access.reading(app_id, actor) as connection:
            blobs = Blobs(tree)
            named = PurePosixPath(note_path(path, blobs))
            places = [f"{each}{end}" for each in (named, *named.parents[:-1]) for end in ("", "/")]
            query = (
                select(notes.c.id, notes.c.status, note_paths.c.path)
                .select_from(_WITH_PATHS)
                .where(notes.c.app_id == app_id, _IN_USE, note_paths.c.path.in_(places))
                .order_by(notes.c.created_at.desc(), notes.c.id)
            )
            found = sorted(
                connection.execute(query),
                key=lambda row: (-len(row.path.rstrip("/")), row.status != NoteStatus.APPROVED),
            )
            return load_page(
                connection, app_id, [*dict.fromkeys(row.id for row in found)], blobs, detail, limit
            )

    @answers
    def stale(
        self,
        app_id: str,
        actor: Actor,
        tree: Mapping[str, File],
        *,
        detail: Detail = Detail.COMPACT,
        limit: int = LIMIT,
    ) -> Page[Note]:
        """Lists the drafts and approved notes whose files have changed, then those whose files are gone."""
        with self._access.reading(app_id, actor) as connection:
            states = _freshness(connection, app_id, blobs := Blobs(tree))
            wanted = Freshness.STALE, Freshness.HISTORICAL
            ids = [note_id for state in wanted for note_id in states if states[note_id] is state]
            return load_page(connection, app_id, ids, blobs, detail, limit)

    @answers
    def drafts(
        self,
        app_id: str,
        actor: Actor,
        *,
        tree: Mapping[str, File] | None = None,
        detail: Detail = Detail.COMPACT,
        limit: int = LIMIT,
    ) -> Page[Note]:
        """Lists the notes that wait for a person's decision, oldest first."""
        with self._access.reading(app_id, actor) as connection:
            waiting = notes.c.app_id == app_id, notes.c.status == NoteStatus.DRAFT.value
            ids = connection.scalars(select(notes.c.id).where(*waiting).order_by(*_OLDEST_FIRST)).all()
            return load_page(connection, app_id, ids, Blobs(tree), detail, limit)

    @answers
    def status(self, app_id: str, actor: Actor, *, tree: Mapping[str, File] | None = None) -> MemoryStatus:
        """Counts the notes by status and, given a tree, the drafts and approved notes by freshness."""
        with self._access.reading(app_id, actor) as connection:
            query = select(notes.c.status, func.count()).where(notes.c.app_id == app_id)
            statuses = Counter(dict(connection.execute(query.group_by(notes.c.status)).all()))
            states = Counter(() if tree is None else _freshness(connection, app_id, Blobs(tree)).values())
        steps = {
            "Write the first note with `guard memory add`.": not statuses,
            "Have a person go through `guard memory drafts`.": statuses[NoteStatus.DRAFT],
            "Review `guard memory stale`.": states[Freshness.STALE] + states[Freshness.HISTORICAL],
        }
        return MemoryStatus(
            total=statuses.total(),
            by_status={each.value: statuses[each] for each in NoteStatus},
            by_freshness={} if tree is None else {each.value: states[each] for each in Freshness},
            next=" ".join(step for step, is_due in steps.items() if is_due),
        )

    def _decide(self, app_id: str, actor: Actor, note_id: str, status: NoteStatus, as_person: bool) -> Noted:
        """Gives a note a new status.

        Repeating a decision succeeds and changes nothing, so a retry is safe.
        """
        with self._access.writing(app_id, actor) as connection:
            was = _require_note(connection, app_id, note_id, Blobs(None)).status
            if not as_person:
                fix = "Only a person decides on a note. Ask one, who gives --as-person."
                return Noted(id=note_id, status=was, code=PERSON_REQUIRED, next=fix)
            if was is not status:
                if was is NoteStatus.ARCHIVED:
                    fix = "The note is archived, which is final. Write it again with `guard memory add`."
                    return Noted(id=note_id, status=was, code=CLOSED, next=fix)
                decided = {"status": status.value, "decided_by": actor.id, "decided_at": self._access.now()}
                this = notes.c.app_id == app_id, notes.c.id == note_id
                connection.execute(notes.update().where(*this).values(decided))
            return Noted(id=note_id, status=status)


def _require_note(connection: Connection, app_id: str, note_id: str, blobs: Blobs) -> Note:
    fix = "Find its id with `guard memory drafts`, `for-path` or `search`."
    require_id(note_id, "The note's id", fix)
    if not (found := load(connection, app_id, [note_id], blobs, Detail.FULL)):
        raise NotFoundError(f"The App has no note `{note_id}`.", fix)
    return found[0]


def _freshness(connection: Connection, app_id: str, blobs: Blobs) -> dict[str, Freshness]:
    """Gives the freshness of each draft and approved note by its id, oldest first."""
    query = select(notes.c.id, note_paths.c.path, note_paths.c.blob_id).select_from(_WITH_PATHS)
    remembered: dict[str, dict[str, str | None]] = defaultdict(dict)
    for row in connection.execute(query.where(notes.c.app_id == app_id, _IN_USE).order_by(*_OLDEST_FIRST)):
        remembered[row.id][row.path] = row.blob_id
    return {note_id: blobs.freshness(paths) for note_id, paths in remembered.items()}
