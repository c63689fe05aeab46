"""Stores receipts and reads them. A verdict is stored once, however often it is retried with its key."""

import hashlib

from sqlalchemy import ColumnElement, Connection, insert, select

from ...contract.receipt import Receipt
from ...model.errors import InputError, NotFoundError, RequestError, StoreError
from ...model.request import Actor
from ...store.schema import receipts
from ..access import Access, require_id
from ..boundary import Calls, answers
from .document import from_json, to_json

_WHICH = "Give the `receipt_id` that `guard verify` answered, with the same App and store."


class Receipts(Calls):
    """Reads the receipts that the store keeps for an App."""

    @answers
    def get(self, app_id: str, actor: Actor, receipt_id: str) -> Receipt:
        """Gives one of the App's receipts, whoever's Change it records."""
        with self._access.reading(app_id, actor) as connection:
            require_id(receipt_id, "The receipt's id", _WHICH)
            found = kept(connection, app_id, receipts.c.id == receipt_id.strip().lower())
        if not found:
            raise NotFoundError(f"The App `{app_id}` has no receipt `{receipt_id}`.", _WHICH)
        return found[0]


def keep(access: Access, actor: Actor, receipt: Receipt, idempotency_key: str) -> Receipt:
    """Stores a receipt and gives it back. A retry with the same outcome gets the earlier receipt instead."""
    retry_key = _digest(actor, idempotency_key) if idempotency_key else None
    document = to_json(receipt)
    with access.writing(receipt.app_id, actor) as connection:
        earlier = kept(connection, receipt.app_id, receipts.c.retry_key == retry_key) if retry_key else []
        if earlier and _asked(earlier[0]) != _asked(receipt):
            raise RequestError(
                f"The idempotency key was used for another request, whose receipt is {earlier[0].id}.",
                "Use a new key for each Change, and the same one only to send it again.",
            )
        for each in earlier:
            if _outcome(each) == _outcome(receipt):
                return each
        row = {
            "app_id": receipt.app_id,
            "id": receipt.id,
            "actor_id": actor.id,
            "intent_id": receipt.intent.id if receipt.intent else None,
            "retry_key": retry_key,
            "created_at": access.now(),
            "allowed": receipt.allowed,
            "document": document,
        }
        connection.execute(insert(receipts), row)
    return receipt


def kept(connection: Connection, app_id: str, condition: ColumnElement[bool]) -> list[Receipt]:
    """Reads the App's receipts that meet the condition, oldest first."""
    # Python sorts them, or SQLite would walk all of the App's rows in another index to spare itself a sort.
    query = select(receipts.c.created_at, receipts.c.id, receipts.c.document)
    rows = sorted(connection.execute(query.where(receipts.c.app_id == app_id, condition)))
    try:
        return [from_json(row.document.encode(), f"The store's receipt {row.id}") for row in rows]
    except InputError as error:
        fix = "Upgrade basemodo-guard if a newer one wrote it; otherwise restore the store from a backup."
        raise StoreError(error.message, fix) from None


def _digest(actor: Actor, key: str) -> str:
    return hashlib.sha256(f"{actor.id}\0{key}".encode(errors="surrogatepass")).hexdigest()


def _asked(receipt: Receipt) -> object:
    return receipt.change_digest, receipt.contract.strictness, receipt.intent and receipt.intent.id


def _outcome(receipt: Receipt) -> object:
    rehearsal = receipt.deploy and receipt.deploy.rehearsal
    return receipt.allowed, receipt.findings, receipt.findings_left_out, rehearsal and rehearsal.outcome
