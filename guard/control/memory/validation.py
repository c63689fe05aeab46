"""Checks a note as people type it, and stores it as a draft or says why it cannot be stored."""

import re
from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec

from sqlalchemy import Connection

from ...apply.arguments import is_unicode
from ...apply.paths import MAX_PATH_BYTES, path_mistake
from ...keys.mask import Masker
from ...keys.search import KeySearch
from ...model.errors import RequestError
from ...model.frozen import frozen
from ...text.encoding import without_bom
from ..intents.validation import AS_FOLDER, storable
from ..origins import origins_of, path_in_app
from .note import DUPLICATE, HOLDS_KEY, TOO_LONG, Blobs, NoteStatus
from .rows import NewNote, duplicate_of, insert

P = ParamSpec("P")

MAX_CHARACTERS = 1000
MAX_PATHS = 100

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@frozen(kw_only=True)
class Noted:
    """The answer to writing a note or deciding on one.

    If it has a `code`, nothing was done, and `id` names the note in the way, if there is one.
    """

    id: str = ""
    status: NoteStatus | None = None
    code: str = ""
    next: str = ""


class UnfitError(Exception):
    """Ends a call whose note cannot be stored. `refusing` turns it into a normal answer."""

    def __init__(self, code: str, next: str) -> None:
        super().__init__(code)
        self.noted = Noted(code=code, next=next)


def refusing(call: Callable[P, Noted]) -> Callable[P, Noted]:
    """Makes a method answer with the refusal that `fit_text` or `fit_paths` raises.

    Put it below `answers`.
    """

    @wraps(call)
    def answering(*arguments: P.args, **keywords: P.kwargs) -> Noted:
        try:
            return call(*arguments, **keywords)
        except UnfitError as unfit:
            return unfit.noted

    return answering


def fit_text(typed: str) -> str:
    """Gives a note's text trimmed, with plain line ends.

    Raises UnfitError if it is too long or holds a key.
    """
    text = without_bom(typed).replace("\r\n", "\n").strip()
    if len(text) > MAX_CHARACTERS:
        fact = f"The note has {len(text):,} characters, and the most is {MAX_CHARACTERS:,}."
        raise UnfitError(TOO_LONG, f"{fact} Shorten it, or make several notes of it.")
    if not text:
        raise RequestError("The note is empty.", "Say what the next person should know.")
    if not is_unicode(text) or _CONTROL.search(text):
        raise RequestError("The note has a control character, or is not Unicode.", "Give plain text.")
    # A key that was wrapped is still a key.
    if _holds_key([text, re.sub(r"\s*\n\s*", "", text)]):
        fix = "Name the secret in place of its value, and replace the key if it is a real one."
        raise UnfitError(HOLDS_KEY, f"The note holds a key, and no key is stored. {fix}")
    return text


def fit_paths(paths: Sequence[str], blobs: Blobs) -> dict[str, str | None]:
    """Gives each path as it is stored, with its blob id. Raises UnfitError if one holds a key."""
    if not (listed := storable("paths", paths, MAX_PATHS, MAX_PATH_BYTES)):
        raise RequestError("The note has no path.", "Name a file, or a folder ending in `/`.")
    if _holds_key(listed):
        raise UnfitError(HOLDS_KEY, "A path holds a key, and no key is stored. Name its folder instead.")
    named = [note_path(typed, blobs) for typed in listed]
    if blobs.files is not None and (lacking := [path for path in named if not blobs.has(path)]):
        origins_of(lacking, blobs.files)  # Its error names the nearest.
    return {path: blobs.id_of(path) for path in named}


def note_path(typed: str, blobs: Blobs) -> str:
    """Gives a typed path as a note stores it: from the App's root, and with a slash after a folder.

    Without a tree, only the way it was typed tells a folder from a file.
    """
    storable("paths", [typed], 1, MAX_PATH_BYTES)
    path = path_in_app(typed)
    if mistake := "it is the whole App" if path == "." else path_mistake(path):
        raise RequestError(f"No note can be on `{typed}`: {mistake}.", "Name a file or a folder of the App.")
    is_folder = not blobs.has(path) and (blobs.has(f"{path}/") or AS_FOLDER.search(typed))
    return f"{path}/" if is_folder else path


def add_draft(connection: Connection, app_id: str, actor_id: str, new: NewNote, now: float) -> Noted:
    """Stores a note unless it is a duplicate. Its text and paths must be fit to store already."""
    if same := duplicate_of(connection, app_id, new):
        return duplicate(same)
    note_id = insert(connection, app_id, actor_id, new, now)
    ask = f"Ask a person to approve it: `guard memory approve {note_id} --as-person`."
    return Noted(id=note_id, status=new.status, next=ask)


def duplicate(same: str) -> Noted:
    fix = f"Read it with `guard memory get {same}`. It can be written again once a person archives it."
    return Noted(id=same, code=DUPLICATE, next=f"{same} says the same of the same paths. {fix}")


def _holds_key(texts: Sequence[str]) -> bool:
    return any(map(Masker(KeySearch()).holds_key, texts))
