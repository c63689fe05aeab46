"""Finds the files that are the likeliest cause of a budget of work that ran out.

The work for one import depends on many files at once, so it cannot be booked to one of them. But it grows
with their length, so the file that is longest for its kind is the first to look at.
"""

import re
from collections.abc import Container

from ..imports.graph import Graph
from ..imports.resolver import decides_imports
from ..imports.table import all_resolvers
from ..syntax.table import is_read, is_source

_LOCK_FILE = re.compile(r"[.-]lock(?:\.json|\.yaml)?$|shrinkwrap\.json$")
# Ordinary source and lock files are about so many times as long as ordinary settings.
_LONGER = 50
# A file is left out if the first is so many times as long, each for its kind.
_FAR_BEHIND = 10


def is_settings(code: Graph, path: str) -> bool:
    """Whether the file says how others are resolved, installed or started, as far as this call has seen."""
    if path in code.work.settings and decides_imports(path):
        return True
    return any(resolver.is_settings(path) for resolver in all_resolvers())


def costly_files(code: Graph, changed: Container[str]) -> list[str]:
    """The likeliest causes in a tree, the likeliest first. A file that no rule parses is never one."""
    lengths = {}
    for path in code.files:
        if is_settings(code, path) and not _LOCK_FILE.search(path):
            lengths[path] = _LONGER * len(code.data(path) or b"")
        elif is_source(path) or is_settings(code, path) or (path in changed and is_read(path)):
            lengths[path] = len(code.data(path) or b"")
    least = max(lengths.values(), default=0) / _FAR_BEHIND
    likely = [path for path, length in lengths.items() if length > least]
    return sorted(likely, key=lambda path: (-lengths[path], path))
