"""Finds notes by their words, and by their meaning."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from sqlalchemy import ColumnElement

from ...apply.arguments import is_unicode
from ...model.errors import RequestError
from ...model.frozen import frozen
from ...model.page import LIMIT, Page, page, require_limit
from ...model.request import Actor
from ...model.tree import File
from ...store.schema import notes
from ..access import Access
from ..boundary import Calls, answers, choice
from ..inspector import Inspector
from . import rows, terms
from .matching import Match, cosines, matching
from .note import IN_USE, Blobs, Confidence, Detail, Note, NoteStatus, NoteType

MAX_CHARACTERS, MAX_WORDS = 1000, 64
# A note without the words must be this near, as a cosine. With the default model, unrelated ones are below.
_NEAR = 0.25
# A note that has all of the words gets this much added to its cosine.
_WORDS_WORTH = 0.3


@frozen()
class Found:
    """The notes that a search found and, if there are none, what to try next."""

    notes: Page[Note]
    next: str = ""


class Search(Calls):
    """The call of memory that searches notes. `model` names the embedding model."""

    def __init__(self, access: Access, inspector: Inspector, model: str | None) -> None:
        super().__init__(access, inspector)
        self._model = model

    @answers
    def search(
        self,
        app_id: str,
        actor: Actor,
        words: str,
        *,
        match: Match = Match.ANY,
        types: Sequence[NoteType] = (),
        statuses: Sequence[NoteStatus] = (),
        confidences: Sequence[Confidence] = (),
        semantic: bool = False,
        detail: Detail = Detail.COMPACT,
        limit: int = LIMIT,
        tree: Mapping[str, File] | None = None,
    ) -> Found:
        """Finds the notes that have these words, the best first. `semantic` adds those near in meaning."""
        self._access.require(app_id, actor)
        require_limit(limit)
        match, detail, asked = choice(Match, match), choice(Detail, detail), words_of(words)
        wanted = [
            *_among("type", NoteType, types),
            *_among("status", NoteStatus, statuses or IN_USE),
            *_among("confidence", Confidence, confidences),
        ]
        near = None
        if semantic:
            near = cosines(self._access, app_id, actor, self._model, words, wanted)
        with self._access.reading(app_id, actor) as connection:
            shares, total = matching(connection, app_id, asked, match, wanted, None if semantic else limit)
            ids = list(shares)
            if near is not None:
                ids = _blended(shares, near)
                total = len(ids)
            shown = rows.load(connection, app_id, ids[:limit], Blobs(tree), detail)
        return Found(page(shown, limit, total), "" if total else _advice(len(asked), match, semantic))


def words_of(text: str) -> list[frozenset[str]]:
    if not text.strip():
        raise RequestError("The search is empty.", "Give one or more words to look for.")
    if len(text) > MAX_CHARACTERS or len(words := terms.of_query(text)) > MAX_WORDS:
        fault = f"The search is longer than {MAX_CHARACTERS:,} characters or {MAX_WORDS} words."
        raise RequestError(fault, "Give the few words that matter.")
    if not is_unicode(text):
        raise RequestError("The search is not Unicode text.", "Give it in UTF-8.")
    return words


def _among(column: str, kind: type[StrEnum], given: Sequence[str]) -> list[ColumnElement[bool]]:
    members = {choice(kind, each).value for each in ([given] if isinstance(given, str) else given)}
    return [notes.c[column].in_(sorted(members))] if members else []


def _blended(shares: Mapping[str, float], near: Mapping[str, float]) -> list[str]:
    found = dict.fromkeys([*shares, *(each for each in sorted(near) if near[each] >= _NEAR)])
    return sorted(found, key=lambda each: -near.get(each, 0) - _WORDS_WORTH * shares.get(each, 0))


def _advice(words: int, match: Match, semantic: bool) -> str:
    if not words:
        return "The search has no letters or digits, and punctuation finds nothing. Give some words."
    ways = ["other words"]
    if match is Match.ALL and words > 1:
        ways.append("`--match any`")
    if not semantic:
        ways.append("`--semantic`")
    return f"No note matches. Try {' or '.join(ways)}. Rejected and archived notes need `--status`."
