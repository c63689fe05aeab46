"""What the calls of memory share."""

from ...contract.rule import Reviewer
from ..access import Access


class Part:
    """The base of each group of Memory's calls.

    `review` reads a tree under the policy, and `model` names the embedding model.
    """

    def __init__(self, access: Access, review: Reviewer, model: str | None) -> None:
        self._access = access
        self._review = review
        self._model = model
