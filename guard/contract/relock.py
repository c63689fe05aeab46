"""What came of asking an App's package manager to renew its lock file, as plain data."""

from collections.abc import Mapping
from dataclasses import field

from ..model.frozen import frozen


@frozen()
class Relocked:
    """At most one of these is set. The text in it is the App's or a tool's, and is not yet masked."""

    # The lock file as the manager leaves it, and the list of packages if any were added. None deletes a file.
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    # The manager's own words for a package or a version that does not exist, or for a conflict.
    error: str = ""
    # Why nothing can be said, as a clause.
    doubt: str = ""
