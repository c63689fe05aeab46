"""An App before and after, wherever it was read from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ..model.lazy import lazy
from ..model.request import History
from ..model.tree import File
from ..model.verdict import Skipped
from .case import OwnPolicy

MANIFEST = "basemodo.toml"
# This rule promises that every file was searched, so a file that was not read is reported under it.
SEARCH = "secret_in_code"


@dataclass(frozen=True, kw_only=True)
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
