"""Tells one agent's changes on disk from those that other work left in the same folder."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..control.intents.scope import Scope
from ..model.page import MAX_LIMIT
from ..model.request import Actor
from ..sources.difference import MANIFEST, Difference
from .ledger import Entry, Ledger, digest

if TYPE_CHECKING:
    from ..control.intents.status import IntentStatus
    from ..control.protocol import ControlCalls

_NAMED = 5


class Asker(NamedTuple):
    """Who makes calls on which App's records."""

    control: "ControlCalls"
    app_id: str
    actor: Actor

    def open_intents(self) -> "list[IntentStatus]":
        return list(self.control.intents.list(self.app_id, self.actor, limit=MAX_LIMIT).items)

    def scope_of(self, intent_id: str) -> Scope:
        intent = self.control.intents.get(self.app_id, self.actor, intent_id, limit=MAX_LIMIT)
        return Scope(intent.allow.items)


def own_part(
    difference: Difference, ledger: Ledger, asker: Asker, intent_id: str, trusts_finished: bool = False
) -> Difference:
    """Moves the changes of other work into the base, and names them in a note.

    A file that another actor holds from another worktree stays: in this folder, only this agent can have
    changed it. What finished intents left is moved under an intent, or with `trusts_finished`.
    """
    whose = dict(_of_other_work(difference, ledger, asker, intent_id, trusts_finished or bool(intent_id)))
    if not whose:
        return difference
    theirs = {path: difference.changed[path] for path in whose}
    base = {path: file for path, file in {**difference.base, **theirs}.items() if file}
    return replace(
        difference,
        base=base,
        changed={path: file for path, file in difference.changed.items() if path not in whose},
        manifest=base.get(MANIFEST),
        notes=[*difference.notes, _note(whose)],
    )


def _of_other_work(
    difference: Difference, ledger: Ledger, asker: Asker, intent_id: str, trusts_finished: bool
) -> Iterator[tuple[str, str]]:
    """Each changed file that is not this agent's doing, with whose it is."""
    own = asker.scope_of(intent_id) if intent_id else Scope()
    others = [
        (f"{each.actor_id}'s", asker.scope_of(each.id))
        for each in asker.open_intents()
        if each.id in ledger.entries and each.id != intent_id and each.state != "queued"
        if intent_id or each.actor_id != asker.actor.id
    ]
    found = ledger.entries.get(intent_id, Entry("", {}, {})).found
    finished = (
        {item for entry in ledger.entries.values() for item in entry.left.items()} if trusts_finished else ()
    )
    for path, file in difference.changed.items():
        if (path, digest(file)) in finished:
            yield path, "finished earlier"
        elif own.allows(path):
            continue
        elif holder := next((name for name, scope in others if scope.allows(path)), None):
            yield path, holder
        elif found.get(path) == digest(file):
            yield path, "there before"


def _note(whose: Mapping[str, str]) -> str:
    named = [f"{path} ({holder})" for path, holder in sorted(whose.items())[:_NAMED]]
    more = f", and {len(whose) - _NAMED:,} more" if len(whose) > _NAMED else ""
    return f"Not counted as yours: {', '.join(named)}{more}."
