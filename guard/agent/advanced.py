"""The single steps of change control as MCP tools, under the names that CodeClone gives them."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.types import CallToolResult

from ..cli import control, inputs
from ..cli.store import store_of
from ..control.access import is_owner
from ..model.plain import plain
from ..model.request import App, Request, Role
from ..model.tree import File
from ..model.verdict import Strictness
from ..reports import receipt as markdown
from ..sources.git import read_worktree
from .desk import Desk
from .ledger import Ledger
from .results import UNTRUSTED
from .server import READS, RECORDS, REMOVES, Server, answer

Result = Annotated[CallToolResult, dict[str, Any]]
Words = list[str] | None
DetailLevel = Literal["compact", "full"]
IntentAction = Literal[
    "declare",
    "get",
    "check",
    "clear",
    "renew",
    "promote",
    "list_workspace",
    "gc_workspace",
    "recover",
    "reset_workspace",
]
QueryMode = Literal[
    "search",
    "get",
    "for_path",
    "for_symbol",
    "stale",
    "drafts",
    "coverage",
    "status",
    "trajectory_status",
    "trajectory_search",
    "trajectory_get",
    "trajectory_anomalies",
    "trajectory_agents",
    "trajectory_dashboard",
]
MemoryAction = Literal[
    "refresh_from_run",
    "record_candidate",
    "promote_experience",
    "validate_claims",
    "propose_from_receipt",
    "rebuild_semantic_index",
    "rebuild_trajectories",
    "enqueue_projection_rebuild",
    "projection_rebuild_status",
    "run_projection_jobs_once",
]
_NOTHING_TO_REBUILD = {
    "rebuilt": False,
    "next": (
        "There is nothing to rebuild: trajectories are read from the receipts, and a search indexes "
        "new notes."
    ),
}


@dataclass
class Scope:
    allowed_files: list[str]
    allowed_related: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)


@dataclass
class Filters:
    types: list[str] = field(default_factory=list)
    statuses: list[str] = field(default_factory=list)
    confidences: list[str] = field(default_factory=list)
    match_mode: Literal["any", "all"] = "any"
    include_routine: bool = False


def add_advanced_tools(server: Server, desk: Desk) -> None:
    steps = Steps(desk)
    for tool, annotations in (
        (steps.manage_change_intent, REMOVES),
        (steps.get_blast_radius, READS),
        (steps.get_relevant_memory, READS),
        (steps.query_engineering_memory, READS),
        (steps.manage_engineering_memory, RECORDS),
        (steps.check_patch_contract, RECORDS),
        (steps.create_review_receipt, RECORDS),
        (steps.validate_review_claims, RECORDS),
    ):
        server.add_tool(tool, annotations=annotations)


class Steps:
    """Each public method is a tool, and its docstring is what a model reads."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def manage_change_intent(
        self,
        action: IntentAction,
        intent_id: str = "",
        purpose: str = "",
        scope: Scope | list[str] | None = None,
        on_conflict: Literal["refuse", "queue"] = "refuse",
        ttl_seconds: int = 3600,
        lease_seconds: int = 300,
        changed_files: Words = None,
        diff_ref: str = "HEAD",
    ) -> Result:
        """Manages intents.

        `declare` takes `purpose` and `scope`; `check` takes `changed_files`, or reads the disk.
        """
        if action == "declare":
            paths = scope if isinstance(scope, Scope) else Scope(scope or [])
            limits = {"on_conflict": on_conflict, "ttl_seconds": ttl_seconds, "lease_seconds": lease_seconds}
            beside = {"related": paths.allowed_related, "forbid": paths.forbidden, "tree": self._tree()}
            status = self._call("intents.declare", purpose, paths.allowed_files, **beside, **limits)
            if status.id:
                Ledger(Path(self._desk.tree)).begin(status.id)
            return _result(status)
        if action == "check":
            changed = changed_files or list(read_worktree(self._desk.tree, diff_ref).changed)
            return _result(self._call("intents.check", intent_id, changed))
        method = action.removesuffix("_workspace")
        return _result(self._call(f"intents.{method}", *([] if method in ("list", "gc") else [intent_id])))

    def get_blast_radius(
        self, files: list[str], depth: Literal["direct", "transitive"] = "direct", include: Words = None
    ) -> Result:
        """Says what a change to these files would reach. `include` keeps only some sections."""
        folder = control.read_tree(self._desk.arguments)
        options: dict[str, Any] = {"depth": depth, "include": include or (), "app": self._app()}
        with self._desk.asking(folder.policy, create_store=False) as asker:
            return _result(asker.control.blast(files, folder.base, actor=asker.actor, **options))

    def get_relevant_memory(
        self,
        scope: Words = None,
        intent_id: str = "",
        symbols: Words = None,
        max_records: int = 20,
        include_stale: bool = False,
        include_drafts: bool = False,
        detail_level: DetailLevel = "compact",
    ) -> Result:
        """Gives the notes, trajectories and experiences on some paths, an intent's, or the files of
        `symbols`.
        """
        tree = self._tree()
        options = {
            "drafts": include_drafts,
            "stale": include_stale,
            "detail": detail_level,
            "limit": max_records,
        }
        found = {
            "symbols": {
                name: self._call("memory.for_symbol", name, tree, **options) for name in symbols or ()
            }
        }
        if scope or intent_id or not symbols:
            found |= plain(self._call("memory.relevant", scope or (), intent=intent_id, tree=tree, **options))
        return _result(found)

    def query_engineering_memory(
        self,
        mode: QueryMode,
        query: str = "",
        record_id: str = "",
        path: str = "",
        symbol: str = "",
        filters: Filters | None = None,
        semantic: bool = False,
        detail_level: DetailLevel = "compact",
    ) -> Result:
        """Reads notes and trajectories.

        `get` and `trajectory_get` take `record_id`; the searches take `query`.
        """
        chosen, tree = filters or Filters(), self._tree()
        shown = {"tree": tree, "detail": detail_level}
        narrowed = {name: getattr(chosen, name) for name in ("types", "statuses", "confidences")}
        calls: Mapping[str, tuple[str, tuple[Any, ...], Mapping[str, Any]]] = {
            "search": (
                "search",
                (query,),
                {**shown, **narrowed, "match": chosen.match_mode, "semantic": semantic},
            ),
            "get": ("get", (record_id,), {"tree": tree}),
            "for_path": ("for_path", (path,), shown),
            "for_symbol": ("for_symbol", (symbol,), shown),
            "stale": ("stale", (), shown),
            "drafts": ("drafts", (), shown),
            "coverage": ("coverage", (tree,), {}),
            "status": ("status", (), {"tree": tree}),
            "trajectory_status": ("trajectories", (), {"include_routine": True, "limit": 0}),
            "trajectory_search": ("trajectories", (query,), {"include_routine": chosen.include_routine}),
            "trajectory_get": ("trajectory", (record_id,), {}),
            "trajectory_anomalies": ("anomalies", (), {}),
            "trajectory_agents": ("actors", (), {}),
        }
        if mode == "trajectory_dashboard":
            return _result(
                {name: self._call(f"memory.{name}") for name in ("actors", "anomalies", "experiences")}
            )
        method, positional, named = calls[mode]
        return _result(self._call(f"memory.{method}", *positional, **named))

    def manage_engineering_memory(
        self,
        action: MemoryAction,
        text: str = "",
        paths: Words = None,
        record_type: Literal["decision", "risk", "contract", "rationale", "note"] = "note",
        experience_id: str = "",
        receipt_id: str = "",
    ) -> Result:
        """Drafts notes: of `text` on `paths`, of the code, an experience or a receipt.

        Only a person approves one.
        """
        if action == "validate_claims":
            return self.validate_review_claims(text, receipt_id)
        calls: Mapping[str, Callable[[], object]] = {
            "refresh_from_run": lambda: self._call("memory.refresh", self._tree()),
            "record_candidate": lambda: self._call(
                "memory.add", text, paths or [], record_type, tree=self._tree()
            ),
            "promote_experience": lambda: self._call("memory.promote", experience_id),
            "propose_from_receipt": lambda: self._call("memory.propose", receipt_id),
        }
        return _result(calls[action]() if action in calls else _NOTHING_TO_REBUILD)

    def check_patch_contract(
        self,
        mode: Literal["budget", "verify"],
        intent_id: str = "",
        strictness: Literal["relaxed", "ci", "strict"] = "relaxed",
        diff_ref: str = "",
    ) -> Result:
        """Gives the room for the next Change, or the whole verdict on the disk.

        `strictness` can only raise the server's.
        """
        arguments = copy(self._desk.arguments)
        arguments.strictness = max(strictness, arguments.strictness, key=list(map(str, Strictness)).index)
        if mode == "verify":
            _, verified, _ = Desk(arguments).verification(None, intent_id, ref=diff_ref)
            return _result(replace(verified, receipt=None))
        case = inputs.case_of(arguments, Request(change=""), control.read_tree(arguments))
        options = {
            "live_manifest": case.request.live_manifest,
            "strictness": arguments.strictness,
            "intent": intent_id,
        }
        with self._desk.asking(case.policy, create_store=False) as asker:
            return _result(
                asker.control.budget(case.request.base_tree, app=self._app(), actor=asker.actor, **options)
            )

    def create_review_receipt(
        self, intent_id: str = "", format: Literal["markdown", "json"] = "markdown"
    ) -> Result:
        """Verifies the files on disk, and gives the receipt."""
        receipt = self._receipt("", intent_id)
        shown = receipt if format == "json" else markdown.render(receipt)
        return _result({"receipt_id": receipt.id, "receipt": shown})

    def validate_review_claims(
        self, text: str, receipt_id: str = "", require_citations: bool = False
    ) -> Result:
        """Holds a summary against a receipt, or without `receipt_id` against the files on disk."""
        receipt = self._receipt(receipt_id, "")
        with self._desk.asking() as asker:
            return _result(asker.control.claims(receipt, text, require_citations=require_citations))

    def _receipt(self, receipt_id: str, intent_id: str) -> Any:
        if receipt_id:
            return self._call("receipts.get", receipt_id)
        store_of(self._desk.arguments, create=True)
        return self._desk.verification(None, intent_id)[1].receipt

    def _call(self, name: str, *positional: object, **named: object) -> Any:
        """Calls a method on the store's records as an Editor, who cannot end another actor's live intent."""
        with self._desk.asking() as asker:
            actor = replace(asker.actor, role=Role.EDITOR) if is_owner(asker.actor) else asker.actor
            return attrgetter(name)(asker.control)(asker.app_id, actor, *positional, **named)

    def _tree(self) -> Mapping[str, File]:
        return control.read_tree(self._desk.arguments).base

    def _app(self) -> App:
        return App(id=self._desk.arguments.app or "")


def _result(value: object) -> CallToolResult:
    return answer({**plain(value), "untrusted": UNTRUSTED})
