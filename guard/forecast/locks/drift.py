"""What a manager's module reports, and which files belong to a workspace."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...imports.graph import Graph
from ...text.patterns import matches

_MAX_PATTERNS = 200
# What means the same to a package manager as in a .gitignore.
_PLAIN_GLOB = re.compile(r"!?[\w@*./ -]{1,200}")
_NEVER_MEMBER = re.compile(r"(?:^|/)(?:\.|node_modules/|bower_components/)")


class Drift(NamedTuple):
    """One reason why a frozen install stops: `path` says something of `package` that the lock file does not.

    `why` is a clause about the lock file, such as "lacks zod". `package` is empty if none is to blame.
    """

    path: str
    package: str
    why: str


def member_files(code: Graph, globs: Sequence[str], name: str) -> Iterator[str]:
    """Yields each file called `name` in a folder that the workspace's patterns surely take in."""
    excluding = [glob for glob in globs if glob.startswith("!")]
    if not globs or len(globs) > _MAX_PATTERNS or not all(map(_PLAIN_GLOB.fullmatch, excluding)):
        return
    patterns = [
        f"{'!' * glob.startswith('!')}/{posixpath.normpath(glob.lstrip('!'))}/{name}"
        for glob in (*globs, *excluding)
        if _PLAIN_GLOB.fullmatch(glob)
    ]
    stars = sum(pattern.count("*") for pattern in patterns)
    code.spend(10 * sum(map(len, patterns)))
    for path in sorted(path for path in code.files if path.endswith(f"/{name}")):
        code.spend(len(path) * stars // 4)
        if not _NEVER_MEMBER.search(path) and matches(patterns, path):
            yield path
