"""What a person or an editor's settings asked for, with types."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..model.page import LIMIT
from ..model.request import REHEARSE_SECONDS, Role
from ..model.verdict import Strictness

if TYPE_CHECKING:
    from ..engine.watch import Watch

# But for token_file, each is the argument of Client that has its name.
OF_TLS = ("tls_ca", "tls_cert", "tls_key", "tls_name")
OF_CLIENT = ("timeout", "retries", "tls", *OF_TLS, "token_file", "insecure")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Options:
    """A field takes the value of the flag that has its name, and keeps its default if there is none.

    It has no `repr`, since a store's URL may hold a password.
    """

    # What to judge. At most one of these is given.
    file: str | None = None
    git: str | None = None
    staged: bool = False
    worktree: str | None = None
    all: bool = False
    request: str | None = None

    # The App, and what a pre-flight is told of it and of the Change.
    tree: str | None = None
    app: str | None = None
    every_app: bool = False
    as_change: bool = False
    base: str | None = None
    description: str | None = None
    approval: str | None = None
    allow_public: bool = False
    facts: str | None = None
    live_manifest: str | None = None

    # How to judge. With `checks_policy`, a mistake in any tenant's file of the policy is an error.
    policy: str | None = None
    checks_policy: bool = False
    strictness: Strictness = Strictness.CI

    # Whether the App or its package manager is run, and how. `new_watch` hears of that, and can stop it.
    relock: bool = False
    rehearse: bool = False
    rehearse_seconds: float = REHEARSE_SECONDS
    sandbox: str = "bubblewrap"
    screenshots: str | None = None
    new_watch: "Callable[[], Watch] | None" = None

    # Whose records, and where. Unless `uses_store`, not even the default store is opened.
    actor: str | None = None
    role: Role | None = None
    intent: str = ""
    uses_store: bool = False
    store: str | None = None
    embedding_model: str | None = None
    idempotency_key: str = ""

    # What the answer holds. A report that `explains_codes` says what each of its codes means.
    limit: int = LIMIT
    verbose: bool = False
    receipt: str | None = None
    explains_codes: bool = True

    # The server that judges, if this process does not.
    server: str | None = None
    timeout: float | None = None
    retries: int | None = None
    tls: bool = False
    tls_ca: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    tls_name: str | None = None
    token_file: str | None = None
    insecure: bool = False

    @property
    def relocks(self) -> bool:
        return self.relock or self.rehearse

    def given(self, names: Iterable[str]) -> dict[str, Any]:
        """The values of those of these options that differ from their defaults."""
        return {name: value for name in names if (value := getattr(self, name)) != getattr(Options, name)}

    def flags(self, names: Iterable[str]) -> list[str]:
        """Those of these options that are given, as the command line spells them."""
        return list(map(flag_of, self.given(names)))


def flag_of(name: str) -> str:
    return "FILE" if name == "file" else f"--{name.replace('_', '-')}"
