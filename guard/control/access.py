"""Guards the store: every call names an App, and an actor who may change that App."""

import time
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from ..apply.arguments import is_unicode
from ..keys.mask import mask
from ..model.errors import AccessError, NoStoreError, RequestError
from ..model.request import Actor, Role

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from ..store.database import Store

_MAX_ID = 200
_OWNERS = (None, Role.OWNER, Role.ADMIN)


class Access:
    """Opens the store's transactions for an actor who may change the App.

    An actor without a role has every right, since whoever can open a store can read and write all of it. With
    `require_role`, such an actor is an error.
    """

    def __init__(self, store: "str | Store | None", require_role: bool) -> None:
        if isinstance(store, str):
            from ..store.database import Store

            store = Store(store)
        self._store = store
        self._require_role = require_role

    @property
    def has_store(self) -> bool:
        return self._store is not None

    @property
    def store(self) -> "Store":
        if self._store is None:
            raise NoStoreError("This call needs a store, and there is none.", "Give the guard `--store URL`.")
        return self._store

    def reading(self, app_id: str, actor: Actor) -> AbstractContextManager["Connection"]:
        self.require(app_id, actor)
        return self.store.reading()

    def writing(self, app_id: str, actor: Actor) -> AbstractContextManager["Connection"]:
        """Checks the actor's access, and opens a transaction that no other writer of the App overlaps."""
        self.require(app_id, actor)
        return self.store.writing(app_id)

    def close(self) -> None:
        if self._store is not None:
            self._store.close()

    def now(self) -> float:
        return self._store.clock() if self._store else time.time()

    def require(self, app_id: str, actor: Actor) -> None:
        """Raises unless there is a store, both ids are fit to store, and the actor may change the App."""
        _ = self.store
        require_id(app_id, "The App's id", "Give it with --app, or as `app_id`.")
        require_id(actor.id, "The actor's id", "Say who asks with --actor, or as `actor.id`.")
        if actor.role is None and self._require_role:
            raise RequestError("The request lacks actor.role.", "Send it, or give --role.")
        if not may_change(actor):
            raise stranger()


def may_change(actor: Actor) -> bool:
    return is_owner(actor) or actor.role == Role.EDITOR


def stranger() -> AccessError:
    return AccessError("Only the App's Owner and its Editors may do this.", "Ask the Owner for a role.")


def is_owner(actor: Actor) -> bool:
    return actor.role in _OWNERS


def require_id(text: str, what: str, fix: str) -> None:
    """Raises unless `text` is fit to be an id. An id is stored as it is, so it cannot be masked or cut."""
    if not text.strip():
        raise RequestError(f"{what} is empty.", fix)
    if len(text) > _MAX_ID or not is_unicode(text) or not text.isprintable():
        raise RequestError(f"{what} is not one line of at most {_MAX_ID} characters.", fix)
    if mask(text) != text:
        raise RequestError(f"{what} holds a key.", fix)
