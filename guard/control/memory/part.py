"""What the calls of memory share."""

from ..access import Access
from ..inspector import Inspector


class Part:
    """The base of each group of Memory's calls.

    `inspector` reads a tree under the policy, and `model` names the embedding model.
    """

    def __init__(self, access: Access, inspector: Inspector, model: str | None) -> None:
        self._access = access
        self._inspector = inspector
        self._model = model
