"""Tests a rule in a few lines: builds a request that is allowed until an argument says otherwise."""

import base64
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from .engine.guard import Guard
from .engine.policy import Policy
from .engine.rule import Rule
from .model.change import Change, Operation
from .model.request import Actor, App, Billing, Deploy, DeployState, Plan, Request, Role
from .model.tree import File
from .model.verdict import Finding, Strictness, Verdict

if TYPE_CHECKING:
    from .contract.answer import Verification

__all__ = ["APP", "NOW", "check", "codes", "delete", "edit", "request", "verify", "write"]

NOW = datetime(2027, 1, 15, 12, tzinfo=UTC)
APP = App(
    id="app-7",
    name="crm",
    github_repository="",
    workspace="",
    deploys=(Deploy("d2", DeployState.LIVE), Deploy("d1", DeployState.SUPERSEDED)),
    billing=Billing(Plan.WORKSPACE, other_always_on_apps=0),
)
_CHANGE = Change(description="Try a Change", base="d2")
_TREE = {"index.html": "<h1>CRM</h1>\n"}


def write(path: str, content: str | bytes = "", *, executable: bool | None = None) -> Operation:
    if isinstance(content, bytes):
        return Operation("write", path, base64=base64.b64encode(content).decode(), executable=executable)
    return Operation("write", path, content=content, executable=executable)


def edit(path: str, passage: str, replacement: str) -> Operation:
    return Operation("edit", path, passage=passage, replacement=replacement)


def delete(path: str) -> Operation:
    return Operation("delete", path)


def request(
    *operations: Operation,
    tree: Mapping[str, str | bytes | File] | None = None,
    role: Role | None = Role.OWNER,
    **fields: Any,
) -> Request:
    """An Owner's Change to APP at NOW. `tree` adds files; `fields` are a Change's or a Request's."""
    of_change = {name: fields.pop(name) for name in Change.__dataclass_fields__ if name in fields}
    allowed = Request(
        change=replace(_CHANGE, operations=operations, **of_change),
        base_tree={path: _file(body) for path, body in {**_TREE, **(tree or {})}.items()},
        app=APP,
        actor=Actor("person-1", role, agent=False),
        now=NOW,
    )
    return replace(allowed, **fields)


def check(
    *operations: Operation, rules: Iterable[type[Rule]] = (), policy: str = "", **facts: Any
) -> Verdict:
    """The verdict on `request(*operations, **facts)`, with `rules` beside the built-in ones.

    `policy` is TOML. It may hold the settings of `rules`, and need not name them in `plugins`.
    """
    return Guard(Policy(policy), rules=rules).check(request(*operations, **facts)).verdict


def verify(
    *operations: Operation,
    rules: Iterable[type[Rule]] = (),
    policy: str = "",
    strictness: Strictness | str = Strictness.CI,
    **facts: Any,
) -> "Verification":
    """As `check`, with the patch contract."""
    from .control.facade import Control

    control = Control(Guard(Policy(policy), rules=rules))
    return control.verify(request(*operations, **facts), strictness=Strictness(strictness))


def codes(findings: Iterable[Finding]) -> list[str]:
    return [finding.code for finding in findings]


def _file(body: str | bytes | File) -> File:
    if isinstance(body, File):
        return body
    return File(body.encode() if isinstance(body, str) else body)
