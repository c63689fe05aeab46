"""Says which files have imports that are not all known, and why."""

from collections import defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

from ..project.layout import parent
from ..syntax.reading import TOO_HARD, TooHardError
from ..syntax.table import resolver_of
from .protocol import Resolver
from .resolver import TreeResolver

if TYPE_CHECKING:
    from .graph import Graph


def unknown_files(code: "Graph", tree: TreeResolver) -> dict[str, str]:
    """Each such source or file of settings, with the first reason, sorted."""
    reasons = {path: reason for path in code.sources if (reason := _doubt(code, path))}
    folders: dict[type[Resolver], set[str]] = defaultdict(set)
    for path in code.sources:
        if resolver := resolver_of(path):
            folders[resolver].add(parent(path))
    with suppress(TooHardError), code.work:
        for resolver, its_folders in folders.items():
            reasons.update(tree.of(resolver).faults(its_folders))
    return dict(sorted(reasons.items()))


def _doubt(code: "Graph", path: str) -> str:
    reading = code.reading(path)
    if reading is None:
        return "It is a symbolic link." if code.files[path].symlink else "It has no body."
    if reading.unread:
        return f"It is not read: {reading.unread}."
    if reading.fault and reading.fault.sure:
        return "It does not parse."
    for edge in code.unresolved(path):
        if edge.target.reason:
            return f'The import "{edge.subject}" {edge.target.reason}.'
    return f"It is not read: {TOO_HARD}." if code.is_too_hard(path) else ""
