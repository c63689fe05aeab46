"""The calls of memory that read the App's code."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from ...apply.paths import MAX_PATH_BYTES
from ...contract.review import Review
from ...contract.scope import WHOLE_APP
from ...engine.ruleset import RuleSet
from ...engine.watch import Watch
from ...forecast.codebase import Codebase
from ...model.errors import RequestError
from ...model.frozen import frozen
from ...model.page import LIMIT, Page, PathNote, notes, page, require_limit
from ...model.request import Actor, App
from ...model.tree import File
from ...syntax.table import is_source
from ...text.words import first_few
from ..access import require_id
from ..boundary import Calls, answers, choice
from ..intents.rows import holdings
from ..intents.validation import MAX_PATHS, storable
from ..origins import path_in_app
from .note import Blobs, Detail, Freshness, Note
from .ranking import LeftOut, ListedNote, Wanted, ranked
from .refresh import Refreshed, facts_of, record, retire, unread
from .rows import NewNote, load_page, noted_paths, notes_on
from .surroundings import Near, Surroundings, Tier
from .trajectories import related
from .trajectory import Experience, Trajectory
from .validation import note_path

T = TypeVar("T")

_ADD = "Leave a note with `guard memory add --path PATH --type TYPE TEXT`."
_DEFINES = Near(Tier.FILE, 0, "It is on {}, which defines the name.")
# These say why a file is not covered. The one that is nearest to being covered comes first.
_GAPS = (
    "Its approved note is stale.",
    "Its approved note is not known to be fresh.",
    "Its note is a draft.",
    "It has no note.",
)


@frozen(kw_only=True)
class Relevant:
    """The notes, trajectories and experiences that bear on some paths."""

    notes: Page[ListedNote]
    left_out: LeftOut
    trajectories: Page[Trajectory]
    experiences: Page[Experience]
    next: str


@frozen(kw_only=True)
class SymbolNotes:
    """The files that define a name, and the notes on them."""

    files: Page[str]
    notes: Page[ListedNote]
    left_out: LeftOut
    next: str


@frozen(kw_only=True)
class Coverage:
    """The source files that have a fresh, approved note, and why each of the others has none."""

    sources: int
    covered: Page[str]
    uncovered: Page[PathNote]
    next: str


class FromCode(Calls):
    """The calls of memory that read the App's code as well as its notes."""

    @answers
    def relevant(
        self,
        app_id: str,
        actor: Actor,
        paths: Sequence[str] = (),
        *,
        intent: str = "",
        tree: Mapping[str, File] | None = None,
        drafts: bool = False,
        stale: bool = False,
        detail: Detail = Detail.COMPACT,
        limit: int = LIMIT,
        watch: Watch | None = None,
    ) -> Relevant:
        """Gives what to know before changing these paths, or those that an intent allows."""
        self._access.require(app_id, actor)
        wanted = _wanted(drafts, stale, detail, limit)
        if not paths and not intent:
            raise RequestError("No path was given.", "Name a file or a folder, or give `--intent ID`.")
        blobs = Blobs(tree)
        typed = storable("paths", paths, MAX_PATHS, MAX_PATH_BYTES)
        asked = [WHOLE_APP if path_in_app(path) == "." else note_path(path, blobs) for path in typed]
        if intent and (own := holdings(self._access, app_id, actor, intent).own):
            asked += own.scope.allow
        around = self._ask(partial(Surroundings, asked), app_id, tree or {}, watch)
        with self._access.reading(app_id, actor) as connection:
            near = around.of(noted_paths(connection, app_id))
            found, left_out = ranked(connection, app_id, near, blobs, wanted)
            trajectories, experiences = related(connection, app_id, asked, limit, self._access.now())
        advice = [*left_out.advice] or ([] if found.total else [f"No note is near. {_ADD}"])
        if tree is None:
            advice.append("Give the App's tree to reach dependents, and to know what is stale.")
        elif absent := next((path for path in asked if path != WHOLE_APP and not blobs.has(path)), None):
            advice.append(f"The tree has no `{absent}`: check its spelling, unless it is new.")
        return Relevant(
            notes=found,
            left_out=left_out,
            trajectories=trajectories,
            experiences=experiences,
            next=" ".join(advice),
        )

    @answers
    def for_symbol(
        self,
        app_id: str,
        actor: Actor,
        name: str,
        tree: Mapping[str, File],
        *,
        drafts: bool = False,
        stale: bool = False,
        detail: Detail = Detail.COMPACT,
        limit: int = LIMIT,
        watch: Watch | None = None,
    ) -> SymbolNotes:
        """Gives the notes on the files that define a name."""
        self._require_tree(app_id, actor, tree)
        wanted = _wanted(drafts, stale, detail, limit)
        require_id(name, "The name", "Give the name of a function, a class or a variable.")
        files, missed = self._ask(partial(_defining, name.strip()), app_id, tree, watch)
        with self._access.reading(app_id, actor) as connection:
            found, left_out = ranked(connection, app_id, dict.fromkeys(files, _DEFINES), Blobs(tree), wanted)
        advice = [*left_out.advice]
        if not files:
            advice.append("No file defines it. Give one name, in its exact letter case, with no dots.")
        elif not found.total and not advice:
            advice.append(f"No note is on those files. {_ADD}")
        if missed:
            advice.append(f"Sources that were not read may define it: {first_few(missed, 3)}.")
        return SymbolNotes(files=page(files, limit), notes=found, left_out=left_out, next=" ".join(advice))

    @answers
    def coverage(
        self,
        app_id: str,
        actor: Actor,
        tree: Mapping[str, File],
        *,
        limit: int = LIMIT,
        watch: Watch | None = None,
    ) -> Coverage:
        """Lists the source files with and without a fresh, approved note. A note on a folder covers none."""
        self._require_tree(app_id, actor, tree)
        sources, blobs = sorted(filter(is_source, tree)), Blobs(tree)
        require_limit(limit)
        with self._access.reading(app_id, actor) as connection:
            found = notes_on(connection, app_id, sources)
        gaps = dict.fromkeys(sources, len(_GAPS) - 1)
        for note in found:
            freshness = blobs.freshness(note.paths)
            gap = 2 if note.is_draft else {Freshness.FRESH: -1, Freshness.UNKNOWN: 1}.get(freshness, 0)
            gaps.update({path: min(gap, gaps[path]) for path in note.paths if path in gaps})
        uncovered = {path: _GAPS[gap] for path, gap in gaps.items() if gap >= 0}
        return Coverage(
            sources=len(sources),
            covered=page((path for path in sources if path not in uncovered), limit),
            uncovered=notes(uncovered, limit),
            next=f"{_ADD} It counts once a person approves it." if uncovered else "",
        )

    @answers
    def refresh(
        self,
        app_id: str,
        actor: Actor,
        tree: Mapping[str, File],
        *,
        limit: int = LIMIT,
        watch: Watch | None = None,
    ) -> Refreshed:
        """Drafts notes of what the code shows, and archives those of its drafts that no longer hold."""
        self._require_tree(app_id, actor, tree)
        require_limit(limit)
        facts, missed = self._ask(_shown, app_id, tree, watch)
        blobs = Blobs(tree)
        with self._access.writing(app_id, actor) as connection:

            def listed(ids: Sequence[str]) -> Page[Note]:
                return load_page(connection, app_id, ids, blobs, Detail.COMPACT, limit)

            now = self._access.now()
            added, kept = record(connection, app_id, actor.id, facts, now)
            archived, outdated = ([], []) if missed else retire(connection, app_id, facts, now)
            advice = (
                (added, "A person can approve each draft: `guard memory approve ID --as-person`."),
                (outdated, "A person can archive what is outdated: `guard memory archive ID --as-person`."),
                (missed, f"Nothing was archived. Mend, or send the body of, {first_few(missed, 3)}."),
                (not facts, "No entry point, public path or much imported file was found."),
            )
            return Refreshed(
                added=listed(added),
                archived=listed(archived),
                outdated=listed(outdated),
                kept=kept,
                next=" ".join(text for applies, text in advice if applies),
            )

    def _require_tree(self, app_id: str, actor: Actor, tree: Mapping[str, File]) -> None:
        """Checks the actor's access, for a call that cannot do without a tree."""
        self._access.require(app_id, actor)
        if not tree:
            raise RequestError("The App's tree has no files.", "Give it with `--tree DIR`, or as `tree`.")

    def _ask(
        self, question: Callable[[Codebase], T], app_id: str, tree: Mapping[str, File], watch: Watch | None
    ) -> T:
        return self._inspector.on_tree(partial(_of_the_base, question), tree, App(id=app_id), watch)


def _of_the_base(question: Callable[[Codebase], T], _: RuleSet, review: Review) -> T:
    return question(review.before)


def _defining(name: str, code: Codebase) -> tuple[list[str], list[str]]:
    """Gives the sources that define the name, and those that were not read."""
    readings = {path: code.reading(path) for path in code.sources}
    files = [path for path, reading in readings.items() if reading and name in reading.symbols]
    return files, [path for path, reading in readings.items() if not reading or reading.unread]


def _shown(code: Codebase) -> tuple[list[NewNote], list[str]]:
    return facts_of(code), unread(code)


def _wanted(drafts: bool, stale: bool, detail: Detail, limit: int) -> Wanted:
    require_limit(limit)
    return Wanted(drafts, stale, choice(Detail, detail), limit)
