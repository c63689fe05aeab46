"""An App before and after, wherever it was read from, and the case that is made of it to be judged."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import field

from ..model.frozen import frozen
from ..model.lazy import lazy
from ..model.request import History, Request
from ..model.tree import File
from ..model.verdict import Skipped

MANIFEST = "basemodo.toml"
# This rule promises that every file was searched, so a file that was not read is reported under it.
SEARCH = "secret_in_code"


@frozen(slots=True)
class OwnPolicy:
    """The App's own policy file, and what to call it. `data` is None if it is no ordinary file."""

    name: str
    data: bytes | None = field(repr=False)


@frozen(kw_only=True)
class Difference:
    """A base, and each file that differs from it. In `changed`, None stands for a deleted file."""

    base: Mapping[str, File]
    changed: Mapping[str, File | None] = field(default_factory=dict)
    subject: str
    root: str
    # This gives the policy file that is in force in a folder below the root, or in the root itself for "".
    policy_in: Callable[[str], OwnPolicy | None]
    # This manifest stands in for the live one. `manifest_of` says whose it is, such as "the merge base".
    manifest: File | None
    manifest_of: str
    description: str = ""
    skipped: Sequence[Skipped] = ()
    # No operation can make a link or a submodule. This says what happened to each one that differs.
    uncarried: Mapping[str, str] = field(default_factory=dict)
    # This gives the true name of each file that goes by a stand-in.
    true_names: Mapping[str, str] = field(default_factory=dict)
    history: History | None = None
    # In an audit, every file counts as added, and yet the manifest is taken to be live.
    is_audit: bool = False
    # These say what a reader should know of this difference, such as edits that it leaves out.
    notes: Sequence[str] = ()

    @lazy
    def policy(self) -> OwnPolicy | None:
        """The App's own policy file."""
        return self.policy_in("")


@frozen(slots=True)
class Case:
    """A request, with what to call it, what was assumed to make it, and what it leaves out.

    Its texts are not masked yet.
    """

    request: Request
    subject: str
    notes: Sequence[str] = ()
    skipped: Sequence[Skipped] = ()
    # This is the App's folder from the root of its repository, such as "" or "apps/crm".
    root: str = ""
    policy: OwnPolicy | None = None
    # These are the notes that every such case has, which only `--verbose` shows.
    routine: Sequence[str] = ()
    source: Difference | None = field(default=None, repr=False)
    # A part of a larger judgement is held to `only` the rules with these ids, or to all `without` those.
    only: Collection[str] | None = None
    without: Collection[str] = ()
