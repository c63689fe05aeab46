"""What a source hands over to be judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..model.request import Request
from ..model.verdict import Skipped

if TYPE_CHECKING:
    from .difference import Difference

POLICY = "guard.toml"


@dataclass(frozen=True, slots=True)
class OwnPolicy:
    """The App's own policy file, and what to call it. `data` is None if it is no ordinary file."""

    name: str
    data: bytes | None = field(repr=False)


@dataclass(frozen=True, slots=True)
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
    source: "Difference | None" = field(default=None, repr=False)
