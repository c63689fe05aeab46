"""The calls on receipts. `Control.verify` is what records them."""

from ...model.errors import NotFoundError
from ...model.request import Actor
from ...store.schema import receipts
from ..access import Access, require_id
from ..boundary import answers
from ..inspector import Inspector
from .keep import kept
from .receipt import Receipt

_WHICH = "Give the `receipt_id` that `guard verify` answered, with the same App and store."


class Receipts:
    """Reads the receipts that the store keeps for an App."""

    def __init__(self, access: Access, inspector: Inspector) -> None:
        self._access = access
        self._inspector = inspector

    @answers
    def get(self, app_id: str, actor: Actor, receipt_id: str) -> Receipt:
        """Gives one of the App's receipts, whoever's Change it records."""
        with self._access.reading(app_id, actor) as connection:
            require_id(receipt_id, "The receipt's id", _WHICH)
            found = kept(connection, app_id, receipts.c.id == receipt_id.strip().lower())
        if not found:
            raise NotFoundError(f"The App `{app_id}` has no receipt `{receipt_id}`.", _WHICH)
        return found[0]
