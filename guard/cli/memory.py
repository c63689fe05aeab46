"""`guard memory`: one action for each call on an App's notes and past verdicts."""

from argparse import Action, ArgumentParser, Namespace
from typing import Any

from ..control.memory import note
from ..control.memory.note import Confidence, Detail, NoteStatus, NoteType
from .actions import Actions, Add, call_action
from .answers import print_outcome
from .flags import add_limit, one_of

_REFUSED = {
    note.TOO_LONG: "The note is too long.",
    note.DUPLICATE: "The note is a duplicate.",
    note.HOLDS_KEY: "The note holds a key.",
    note.PERSON_REQUIRED: "Only a person may decide on a note.",
    note.CLOSED: "The note is archived.",
}
_DECISIONS = {
    "approve": "vouch for a note, as a person",
    "reject": "say that a note is wrong, as a person",
    "archive": "retire a note for good, as a person",
}


def add_memory(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 done, 1 refused, 2 could not tell."
    actions = Actions(parser)
    _add_note_actions(actions)
    _add_search_action(actions)
    _add_code_actions(actions)
    _add_history_actions(actions)


def run_memory(arguments: Namespace) -> int:
    """Keeps notes on an App's files for whoever comes next, and shows what past verdicts teach."""
    answer = call_action("memory", arguments)
    return print_outcome(answer, arguments, _REFUSED, "docs/memory.md#refusals")


def _add_note_actions(actions: Actions) -> None:
    """Adds the actions that write notes, decide on them and list them."""
    add = actions.add("add", "write a note, as a draft", tree="optional")
    add("text", metavar="TEXT", help="at most 1,000 characters")
    about = "a file, or a folder ending in /; may be repeated"
    add("--path", dest="paths", action="append", required=True, metavar="PATH", help=about)
    add("--type", required=True, help="what kind of knowledge it is", **one_of(NoteType))
    add("--confidence", help="how sure you are (default: inferred)", **one_of(Confidence))

    for name, summary in _DECISIONS.items():
        _add_id(add := actions.add(name, summary))
        add("--as-person", action="store_true", help="vouch that a person decides this, and no agent")
    _add_id(actions.add("get", "show one note, whole", tree="optional"))

    add = actions.add("for-path", "show the notes on a file and on the folders above it", tree="optional")
    add("path", metavar="PATH", help="from the App's root")
    _add_listing(add)
    _add_listing(actions.add("stale", "show the notes whose files have changed or are gone", tree="needed"))
    _add_listing(actions.add("drafts", "show the notes that wait for a person", tree="optional"))
    actions.add("status", "count the notes by status and by freshness", tree="optional")


def _add_id(add: Add) -> None:
    add("note_id", metavar="ID", help="the note's id")


def _add_listing(add: Add) -> None:
    add("--detail", help="each note's first 200 characters, or all (default: compact)", **one_of(Detail))
    add_limit(add)


def _add_search_action(actions: Actions) -> None:
    add = actions.add("search", "find notes by their words, the best first", tree="optional")
    _add_words(add, "+")
    add("--match", **one_of(("any", "all")), help="how many of the words a note needs (default: any)")
    for flag, name, kind, default in (
        ("--type", "types", NoteType, "all"),
        ("--status", "statuses", NoteStatus, "draft and approved"),
        ("--confidence", "confidences", Confidence, "all"),
    ):
        add(flag, dest=name, action="append", **one_of(kind), help=f"may be repeated (default: {default})")
    add("--semantic", action="store_true", help="also find notes that are near in meaning; needs the extra")
    add(
        "--embedding-model",
        passed=False,
        metavar="MODEL",
        help="a hub name or a folder, for --semantic (also GUARD_EMBEDDING_MODEL)",
    )
    add("--detail", **one_of(Detail), help="how much of each note's text (default: compact)")
    add_limit(add)


def _add_code_actions(actions: Actions) -> None:
    """Adds the actions that read the App's code."""
    add = actions.add("relevant", "what to know before changing some files", tree="optional")
    add("paths", nargs="*", metavar="PATH", help="a file or a folder, from the App's root")
    add("--intent", metavar="ID", help="the paths that this intent allows")
    _add_choice(add)

    add = actions.add("for-symbol", "the notes on the files that define a name", tree="needed")
    add("name", metavar="NAME", help="of a function, a class or a variable")
    _add_choice(add)

    add_limit(actions.add("coverage", "source files with and without a fresh, approved note", tree="needed"))
    add_limit(actions.add("refresh", "draft notes of what the code itself shows", tree="needed"))


def _add_choice(add: Add) -> None:
    add("--drafts", action="store_true", help="also list drafts")
    add("--stale", action="store_true", help="also list notes whose files changed or are gone")
    add("--detail", **one_of(Detail), help="how much of each text (default: compact, 200 characters)")
    add_limit(add)


def _add_history_actions(actions: Actions) -> None:
    """Adds the actions that read past verdicts."""
    add = actions.add("propose", "draft a note of what a receipt records")
    add("--receipt", dest="receipt_id", required=True, metavar="ID", help="the receipt's id")

    add = actions.add("trajectories", "show the runs of verdicts under intents, or search them")
    _add_words(add, "*")
    add("--all", dest="include_routine", action="store_true", help="also those that were allowed at once")
    _add_by(add)

    add = actions.add("trajectory", "show the verdicts under one intent")
    add("intent_id", metavar="ID", help="the intent's id")
    add_limit(add)

    _add_by(actions.add("anomalies", "show the trajectories that went badly"))
    add_limit(actions.add("actors", "sum the trajectories up by actor"))
    add_limit(actions.add("experiences", "show the refusals that recur"))

    add = actions.add("promote", "draft a note of an experience")
    add("experience_id", metavar="ID", help="the experience's id")


def _add_by(add: Add) -> None:
    add("--by", metavar="ACTOR", help="only this actor's")
    add_limit(add)


def _add_words(add: Add, nargs: str) -> None:
    about = "plain words; after `--` if one starts with -"
    add("words", nargs=nargs, action=_Joined, metavar="WORDS", help=about)


class _Joined(Action):
    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, _: Any = None) -> None:
        setattr(namespace, self.dest, " ".join(values))
