"""A Change with the platform's facts. proto/guard/v1/guard.proto says what each field promises."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from datetime import datetime
from enum import StrEnum

from .change import Change
from .frozen import frozen
from .tree import File


class Role(StrEnum):
    """Somebody's role on an App."""

    OWNER = "OWNER"
    ADMIN = "ADMIN"
    EDITOR = "EDITOR"
    MEMBER = "MEMBER"
    NONE = "NONE"


class Plan(StrEnum):
    """What an App's Owner pays for."""

    STARTER = "STARTER"
    PRO = "PRO"
    WORKSPACE = "WORKSPACE"


class DeployState(StrEnum):
    """How far a Deploy got."""

    IN_PROGRESS = "IN_PROGRESS"
    LIVE = "LIVE"
    SUPERSEDED = "SUPERSEDED"
    FAILED = "FAILED"


class ApprovalState(StrEnum):
    """Where a Charge Approval stands."""

    PENDING = "PENDING"
    APPROVED = "APPROVED"
    DECLINED = "DECLINED"
    USED = "USED"


@frozen(slots=True)
class Actor:
    """The person, or the person's agent, who asks. `agent` is None if unknown."""

    id: str = ""
    role: Role | None = None
    agent: bool | None = None


@frozen(slots=True)
class Deploy:
    """One version of the App."""

    id: str
    state: DeployState


@frozen(slots=True)
class ChargeApproval:
    """An Admin's answer to a charge."""

    id: str
    app_id: str
    state: ApprovalState
    expires_at: datetime
    url: str = ""


@frozen(slots=True)
class Billing:
    """The Owner's Plan, and how much of it is in use."""

    plan: Plan | None = None
    other_always_on_apps: int | None = None
    paid_always_on_apps: int | None = None
    approval: ChargeApproval | None = None


@frozen(slots=True)
class Secrets:
    """The names of all of the App's Secrets. Their values are never sent."""

    names: Sequence[str] = ()


@frozen(slots=True)
class App:
    """What the platform knows of the App.

    `github_repository` and `workspace` are "" if the App has none, and None if that is unknown.
    """

    id: str = ""
    name: str = ""
    github_repository: str | None = None
    deploys: Sequence[Deploy] = ()
    recent_changes: Sequence[datetime] = ()
    billing: Billing = Billing()
    secrets: Secrets | None = None
    workspace: str | None = None

    @property
    def title(self) -> str:
        """The name by which messages call the App."""
        return self.name or self.id or "this App"


@frozen(slots=True)
class LatestChanges:
    """How the App's latest code differs from the base: its new and changed `files`, and those `deleted`."""

    files: Mapping[str, File] = field(default_factory=dict)
    deleted: Sequence[str] = ()


@frozen(slots=True, kw_only=True)
class History:
    """What a branch's commits hold beside its result. Files go by `COMMIT:PATH`, the oldest first."""

    messages: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, File] = field(default_factory=dict)
    replaced: Mapping[str, File] = field(default_factory=dict)
    merged: Sequence[str] = ()


@frozen(slots=True, kw_only=True)
class Request:
    """A Change, and the facts that it is judged by. As a string, `change` is the tool's JSON arguments."""

    change: Change | str
    base_tree: Mapping[str, File] = field(default_factory=dict)
    live_manifest: str = ""
    app: App = App()
    actor: Actor = Actor()
    now: datetime | None = None
    preflight: bool = False
    push: bool = False
    audit: bool = False
    return_content: bool = False
    latest_changes: LatestChanges | None = None
    history: History | None = None


# How long a call that rehearses may take, unless it says otherwise, and the most that it may ask for.
REHEARSE_SECONDS = 300
MAX_REHEARSE_SECONDS = 3600
