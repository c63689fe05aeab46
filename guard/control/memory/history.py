"""The calls of memory that read past verdicts."""

from collections.abc import Callable

from sqlalchemy import select

from ...model.errors import NotFoundError
from ...model.page import LIMIT, page, require_limit
from ...model.request import Actor, App
from ...store.schema import notes
from ..access import require_id
from ..boundary import Calls, answers
from ..receipts.calls import Receipts
from . import lessons
from .note import NoteStatus, Origin
from .past import RECURS, Run, past_of, past_under
from .search import words_of
from .trajectories import RunReporter, experience, id_of, step
from .trajectory import ActorSummaries, Anomalies, Experiences, Trajectories, TrajectorySteps
from .validation import Noted, add_draft, duplicate, refusing

_NONE_YET = "A trajectory starts with the first `guard verify --intent ID`."


class History(Calls):
    """The calls of memory that learn from the receipts of past verdicts."""

    @answers
    def trajectories(
        self,
        app_id: str,
        actor: Actor,
        words: str = "",
        *,
        by: str = "",
        include_routine: bool = False,
        limit: int = LIMIT,
    ) -> Trajectories:
        """Lists the App's trajectories, the latest first.

        `words` keeps those that have all of the words, and `by` those in which that actor took part.
        """
        with self._access.reading(app_id, actor) as connection:
            require_limit(limit)
            past, is_asked_for = past_of(connection, app_id), _filter(words, by)
            found = [run for run in past.runs if is_asked_for(run)]
            shown = [run for run in found if include_routine or not run.is_routine]
            listed = RunReporter(connection, app_id, self._access.now()).trajectories(shown, limit)
        hidden = len(found) - len(shown)
        advice = "`--all` shows the routine ones too." if hidden else "" if past.runs else _NONE_YET
        return Trajectories(
            trajectories=listed, routine_hidden=hidden, older_left_out=past.is_cut, next=advice
        )

    @answers
    def trajectory(self, app_id: str, actor: Actor, intent_id: str, *, limit: int = LIMIT) -> TrajectorySteps:
        """Gives the trajectory of one intent with its verdicts, oldest first."""
        with self._access.reading(app_id, actor) as connection:
            fix = f"Find one with `guard memory trajectories --all`. {_NONE_YET}"
            require_id(intent_id, "The intent's id", fix)
            past = past_under(connection, app_id, intent_id)
            if not past.runs:
                raise NotFoundError(f"The App has no verdict under the intent `{intent_id}`.", fix)
            [run] = past.runs
            return TrajectorySteps(
                trajectory=RunReporter(connection, app_id, self._access.now()).trajectory(run, limit),
                steps=page(map(step, run.attempts), limit),
                older_left_out=past.is_cut,
            )

    @answers
    def anomalies(self, app_id: str, actor: Actor, *, by: str = "", limit: int = LIMIT) -> Anomalies:
        """Lists the trajectories that repeat a refusal, broke their scope or were abandoned."""
        with self._access.reading(app_id, actor) as connection:
            past, reporter = past_of(connection, app_id), RunReporter(connection, app_id, self._access.now())
            found = [run for run in filter(_filter("", by), past.runs) if reporter.anomalies(run)]
            listed = reporter.trajectories(found, limit)
        advice = "`guard memory trajectory ID` shows the verdicts of one." if found else ""
        return Anomalies(trajectories=listed, older_left_out=past.is_cut, next=advice)

    @answers
    def actors(self, app_id: str, actor: Actor, *, limit: int = LIMIT) -> ActorSummaries:
        """Sums up the trajectories of each actor, the busiest actor first."""
        with self._access.reading(app_id, actor) as connection:
            past = past_of(connection, app_id)
            listed = RunReporter(connection, app_id, self._access.now()).by_actor(past.runs, limit)
        return ActorSummaries(actors=listed, older_left_out=past.is_cut, next="" if past.runs else _NONE_YET)

    @answers
    def experiences(self, app_id: str, actor: Actor, *, limit: int = LIMIT) -> Experiences:
        """Lists the refusals that recur for one code and folder, the most frequent first."""
        with self._access.reading(app_id, actor) as connection:
            past = past_of(connection, app_id)
        found = [experience(*place, runs) for place, runs in page(past.recurring.items(), limit).items]
        none = f"No refusal has recurred in one folder under {RECURS} intents."
        return Experiences(
            experiences=page(found, limit, len(past.recurring)),
            older_left_out=past.is_cut,
            next="`guard memory promote ID` makes a draft of one." if past.recurring else none,
        )

    @answers
    @refusing
    def promote(self, app_id: str, actor: Actor, experience_id: str) -> Noted:
        """Makes a draft note of an experience, unless it already has a note that is not archived."""
        with self._access.reading(app_id, actor) as connection:
            recurring = past_of(connection, app_id).recurring
        fix = "Find its id with `guard memory experiences`."
        require_id(experience_id, "The experience's id", fix)
        if not (place := next((each for each in recurring if id_of(*each) == experience_id), None)):
            raise NotFoundError(f"The App has no experience `{experience_id}`.", fix)
        codes = self._inspector.ruleset(App(id=app_id)).codes
        new = lessons.of_experience(*place, recurring[place], codes)
        with self._access.writing(app_id, actor) as connection:
            # Only the text is compared, since an experience at the App's root gains files as it recurs.
            same = (
                notes.c.app_id == app_id,
                notes.c.origin == Origin.EXPERIENCE.value,
                notes.c.text == new.text,
            )
            in_force = notes.c.status != NoteStatus.ARCHIVED.value
            if promoted := connection.scalar(select(notes.c.id).where(*same, in_force).limit(1)):
                return duplicate(promoted)
            return add_draft(connection, app_id, actor.id, new, self._access.now())

    @answers
    @refusing
    def propose(self, app_id: str, actor: Actor, receipt_id: str) -> Noted:
        """Makes a draft of what a receipt records."""
        new = lessons.of_receipt(Receipts(self._access, self._inspector).get(app_id, actor, receipt_id))
        with self._access.writing(app_id, actor) as connection:
            return add_draft(connection, app_id, actor.id, new, self._access.now())


def _filter(words: str, by: str) -> Callable[[Run], bool]:
    wanted = frozenset().union(*words_of(words)) if words else None

    def is_asked_for(run: Run) -> bool:
        if by and all(each.actor_id != by for each in run.attempts):
            return False
        # Punctuation alone finds nothing, as in a search of notes.
        return wanted is None or (bool(wanted) and wanted <= run.terms)

    return is_asked_for
