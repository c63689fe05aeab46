"""What the tools for single steps share: the task, and their calls on the store."""

from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Annotated, Any

from mcp.types import CallToolResult

from ..control.access import is_owner
from ..model.plain import plain
from ..model.request import Role
from ..model.tree import File
from .results import UNTRUSTED
from .server import answer
from .task import AgentTask

Result = Annotated[CallToolResult, dict[str, Any]]
Words = list[str] | None


class Steps:
    """Each public method is a tool, and its docstring is what a model reads."""

    def __init__(self, task: AgentTask) -> None:
        self._task = task

    def validate_review_claims(
        self, text: str, receipt_id: str = "", require_citations: bool = False
    ) -> Result:
        """Holds a summary against a receipt, or without `receipt_id` against the files on disk."""
        receipt = self._receipt(receipt_id, "")
        with self._task.asking() as asker:
            return result(asker.control.claims(receipt, text, require_citations=require_citations))

    def _receipt(self, receipt_id: str, intent_id: str) -> Any:
        if receipt_id:
            return self._call("receipts.get", receipt_id)
        self._task.session.store(create=True)
        return self._task.verification(None, intent_id)[1].receipt

    def _call(self, name: str, *positional: object, **named: object) -> Any:
        """Calls a method on the store's records as an Editor, who cannot end another actor's live intent."""
        with self._task.asking() as asker:
            actor = replace(asker.actor, role=Role.EDITOR) if is_owner(asker.actor) else asker.actor
            return attrgetter(name)(asker.control)(asker.app_id, actor, *positional, **named)

    def _tree(self) -> Mapping[str, File]:
        return self._task.session.read_tree().base


def result(value: object) -> CallToolResult:
    return answer({**plain(value), "untrusted": UNTRUSTED})
