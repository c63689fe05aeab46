"""The tree, policy, store and actor that some options name, in this process or on a server."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..model.errors import GuardError, InputError, PolicyError
from ..model.lazy import lazy
from ..model.request import Actor, App
from ..model.verdict import Strictness
from ..sources.difference import Difference, OwnPolicy
from ..sources.files import read_text
from ..sources.layout import place_of, top_of
from ..text.encoding import without_bom
from .failures import hide_own_keys
from .misuses import judges_strangers, require_sound
from .options import OF_CLIENT, OF_TLS, Options, flag_of

if TYPE_CHECKING:
    from ..client import Client
    from ..control.protocol import ControlCalls
    from ..engine.guard import Guard
    from ..engine.ruleset import RuleSet
    from ..sources.sides import Sides
    from ..sources.workspace import Workspace

_OF_RECORDS = ("app", "actor", "role", "tree", "store", "server", *OF_TLS, "token_file")
_HINT = re.compile(r"`(guard (?:intent|memory|start|finish) [^`]*)`")


class Session:
    """One run of a command, a hook or an MCP server. It imports and opens each thing only when asked."""

    def __init__(self, options: Options) -> None:
        require_sound(options)
        self.options = options
        self.is_local = options.server is None
        # The App's own guard.toml holds, unless a server's policy does, or the one that --policy names.
        self.uses_own_policy = self.is_local and options.policy is None
        self._guards: dict[OwnPolicy | None, Guard] = {}

    def with_options(self, **changes: Any) -> "Session":
        """A session with some other options. It shares the policies, since a pipe gives its text once."""
        other = Session(replace(self.options, **changes))
        other._guards = self._guards
        return other

    def without_store(self) -> "Session":
        """A session for judging more than one App's folder, which is all that a store knows of."""
        return self.with_options(store=None, uses_store=False)

    @property
    def tree(self) -> str:
        """The App's folder."""
        if self.options.tree == "":
            raise InputError("There is no folder ``.", "Name the App's folder with --tree DIR.")
        return self.options.tree or "."

    def read_tree(self) -> Difference:
        """Reads the App's folder as a base, with nothing changed yet."""
        from ..sources.working import read_base

        return read_base(self.tree)

    def read_sides(self, folder: str) -> "Sides":
        """Lists what --git, --staged or --worktree compares in a folder."""
        from ..sources.sides import of_branch, of_index

        if self.options.worktree is not None:
            return of_branch(folder, self.options.worktree, on_disk=True)
        return of_index(folder) if self.options.git is None else of_branch(folder, self.options.git)

    @lazy
    def workspace(self) -> "Workspace":
        """The repository around the Apps, which git lists once."""
        from ..sources.repository import find_repository
        from ..sources.workspace import Workspace

        return Workspace(self.read_sides(str(find_repository(self.tree)[0].top)))

    def guard(self, own: OwnPolicy | None = None) -> "Guard":
        """The guard of the policy that --policy names, else of the App's `own`, else of the defaults.

        With --server it has the defaults, which serve to shape a Change's edits and to explain codes.
        """
        from ..control.own_keys import PolicyKeys
        from ..engine.guard import rules_for
        from ..keys.mask import put_in_force

        own = own if self.uses_own_policy else None
        if own not in self._guards:
            # A plugin's stray print must not end up in the command's output.
            with redirect_stdout(sys.stderr):
                self._guards[own] = _load_guard(self.options, own)
        guard = self._guards[own]
        # These stay masked in all that the command goes on to say, whichever layers its request names.
        put_in_force(PolicyKeys(guard.policy).of_every_app())
        put_in_force(rules_for(guard, None).own_keys)
        return guard

    def rules(
        self, own: OwnPolicy | None = None, strictness: Strictness | None = None, app: App | None = None
    ) -> "RuleSet":
        """The rules of `check`, or with a `strictness` those of `verify`."""
        from ..engine.guard import rules_for

        return rules_for(self.guard(own), app, strictness)

    def connect(self) -> "Client":
        """A client of the server that --server names."""
        if self.options.server is None:
            raise InputError("No server was named.", "Add --server HOST:PORT.")
        # gRPC reads this when it is imported. Its core would repeat our errors, in its own words.
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")
        from ..client import Client

        settings = self.options.given(OF_CLIENT)
        if "token_file" in settings:
            settings["token"] = without_bom(read_text(settings.pop("token_file"))).strip()
        return Client(self.options.server, **settings)

    def store(self, create: bool = False) -> str | None:
        """Picks the store: --store, else GUARD_STORE, else the default one. A server has its own."""
        from .store import default_store, refuse_a_second_store

        options = self.options
        if not self.is_local and options.store is not None:
            raise InputError(
                "--store cannot go with --server: the server has its own store.", "Leave one out."
            )
        if not (self.is_local and options.uses_store):
            return None
        if not self.has_default_store:
            return os.environ["GUARD_STORE"] if options.store is None else options.store
        # A whole request comes from no folder.
        if options.request:
            return None
        if create and options.tree is None:
            refuse_a_second_store(Path.cwd())
        return default_store(Path(self.tree), create)

    @property
    def has_default_store(self) -> bool:
        """Whether the records are those that belong to the App's folder, since nothing names others."""
        return self.is_local and self.options.store is None and "GUARD_STORE" not in os.environ

    @contextmanager
    def control(
        self,
        own: OwnPolicy | None = None,
        create_store: bool = False,
        *,
        only: Collection[str] | None = None,
        without: Collection[str] = (),
    ) -> Iterator["ControlCalls"]:
        """Opens change control. Unless `create_store`, the default store must exist to be used.

        `only` and `without` choose among the rules of this process. A server runs all of its own.
        """
        from ..control.facade import Control
        from ..engine.guard import narrowed

        options = self.options
        if not self.is_local and options.embedding_model is not None:
            fix = "Leave one out, or give it to `guard serve`."
            raise InputError("--embedding-model cannot go with --server: the server has its own model.", fix)
        store = self.store(create_store)
        try:
            # A plugin's stray print must not end up in the answer.
            with redirect_stdout(sys.stderr):
                if not self.is_local:
                    with self.connect() as client:
                        yield client.control
                    return
                guard = narrowed(self.guard(own), only=only, without=without)
                if own is None and options.policy is None:
                    hide_own_keys(options)
                model = options.embedding_model or os.environ.get("GUARD_EMBEDDING_MODEL")
                store_app = self.app_id if store and options.app is None and options.request is None else ""
                with (
                    self._readings_kept(),
                    Control(
                        guard,
                        store=store,
                        embedding_model=model,
                        store_app=store_app,
                        sandbox=options.sandbox,
                        screenshots=options.screenshots,
                        private_packages=not judges_strangers(),
                    ) as control,
                ):
                    yield control
        except GuardError as error:
            error.fix = self.runnable(error.fix)
            raise

    def _readings_kept(self) -> AbstractContextManager[None]:
        """Keeps the readings of the App's files on disk, for the next command."""
        from ..keys.mask import keys_in_force
        from ..syntax.pack import Pack, kept_on_disk

        # A whole request comes from no folder.
        if self.options.request:
            return nullcontext()
        app = Path(self.tree).resolve()
        return kept_on_disk(Pack(app, [top_of(app) or app], keys_in_force()))

    @property
    def app(self) -> App:
        """The App as a request names it, which only --app does."""
        return App(id=self.options.app or "")

    @property
    def app_id(self) -> str:
        """The store's App: --app, else GUARD_APP, else the name of the main worktree's folder.

        A folder's name is too weak for a server, which many teams may share.
        """
        if (named := self.options.app or os.environ.get("GUARD_APP")) or not self.is_local:
            return named or ""
        folder = Path(self.tree).resolve()
        place = place_of(folder)
        return place.name if place else folder.name

    def actor(self, known: Actor | None = None, *, needs_id: bool = True) -> Actor:
        """Who asks, from the options and from what is `known` by the facts or the request."""
        known, named, role = known or Actor(), self.options.actor, self.options.role
        if (known.id and named not in (None, known.id)) or (known.role and role not in (None, known.role)):
            raise InputError("--actor or --role contradicts the facts' `actor`.", "Leave the flag out.")
        actor_id = known.id or named or (self._default_actor_id() if needs_id else "")
        return Actor(actor_id, known.role or role, known.agent)

    def _default_actor_id(self) -> str:
        """GUARD_ACTOR, else git's user, else the login name."""
        import getpass

        from ..sources.repository import Repository

        if named := os.environ.get("GUARD_ACTOR"):
            return named
        with suppress(InputError):
            if user := Repository(Path(self.tree), os.environ).ask("config", "user.name"):
                return user
        with suppress(OSError, KeyError):
            return getpass.getuser()
        return ""

    def runnable(self, text: str) -> str:
        """Gives each command that a text suggests the flags that said whose records these are, and where."""
        import shlex

        given = self.options.given(_OF_RECORDS)
        if "role" in given:
            given["role"] = given["role"].lower()
        # A store's URL may hold a password.
        flags = [f"{flag_of(name)}={value}" for name, value in given.items() if value and "://" not in value]
        flags += self.options.flags(["tls"])
        return _HINT.sub(lambda hint: f"`{hint[1]} {shlex.join(flags)}`", text) if flags else text


def _load_guard(options: Options, own: OwnPolicy | None) -> "Guard":
    from ..engine.guard import Guard
    from ..engine.policy import Policy

    if (path := options.policy) is not None:
        from ..engine.tenants import load_guard

        # A command that is about the policy itself stops at a mistake in any tenant's file.
        return Guard(Policy.load(path)) if options.checks_policy else load_guard(path)
    if own is None:
        return Guard()
    if own.data is None:
        raise PolicyError(
            f"{own.name} is not an ordinary file, and links are not followed.",
            "Put an ordinary file in its place, or name the policy with --policy FILE.",
        )
    return Guard(Policy(own.data, own.name))
