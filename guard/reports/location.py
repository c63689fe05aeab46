"""Where in the repository a finding belongs, for the formats that a code host pins to a line."""

from pathlib import PurePosixPath
from posixpath import normpath

from ..model.verdict import Finding


def file_of(finding: Finding, root: str) -> str:
    """The finding's path from the repository's root, or "" if it has none or that leaves the App."""
    path = PurePosixPath(finding.path)
    # A file that was read may lie in a workspace package, outside the App. An operation's path may not.
    if finding.line and finding.path.startswith("../"):
        path, root = PurePosixPath(normpath(root / path)), ""
    if not path.parts or path.is_absolute() or ".." in path.parts:
        return ""
    return str(root / path)
