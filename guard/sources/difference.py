"""An App before and after, wherever it was read from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..model.tree import File
from ..model.verdict import Skipped
from .case import OwnPolicy

MANIFEST = "basemodo.toml"
# This rule promises that every file was searched, so a file that was not read is reported under it.
SEARCH = "secret_in_code"


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """A base, and each file that differs from it. In `changed`, None stands for a deleted file."""

    base: Mapping[str, File]
    changed: Mapping[str, File | None] = field(default_factory=dict)
    subject: str
    root: str
    policy: OwnPolicy | None
    # This manifest stands in for the live one. `manifest_of` says whose it is, such as "the merge base".
    manifest: File | None
    manifest_of: str
    description: str = ""
    skipped: Sequence[Skipped] = ()
    # No operation can make a link or a submodule. This says what happened to each one that differs.
    uncarried: Mapping[str, str] = field(default_factory=dict)
    # This gives the true name of each file that goes by a stand-in.
    true_names: Mapping[str, str] = field(default_factory=dict)
