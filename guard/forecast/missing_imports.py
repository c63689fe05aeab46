"""Finds the imports that lead to no file, and tells whether one has only moved with its code."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..imports.graph import Graph
from ..imports.resolver import Edge
from ..syntax.python.language import PYTHON
from ..syntax.table import language_of
from ..syntax.work import LOAD, spend
from .deploy.load import DeployError
from .deploy.loading import loading_of


class MissingImport(NamedTuple):
    """A file's first import of an absent module. A page works without one that `is_cosmetic`."""

    path: str
    edge: Edge
    fails: DeployError | None
    is_cosmetic: bool


class Written(NamedTuple):
    """An import as it is written, and the file that has it."""

    path: str
    specifier: str

    @property
    def destination(self) -> str:
        """Where it points: a file that moves has to spell a relative one anew."""
        specifier = self.specifier
        if not (dots := len(specifier) - len(specifier.lstrip("."))):
            return f"/{specifier}"
        if language_of(self.path) is PYTHON:
            specifier = "../" * (dots - 1) + specifier[dots:].replace(".", "/")
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.path), specifier))


def missing_imports(code: Graph) -> Iterator[MissingImport]:
    """One for each file and module, however often that is imported and however many names are taken."""
    for path in filter(code.unresolved, code.sources):
        missing = defaultdict(list)
        for edge in code.unresolved(path):
            if edge.is_missing:
                missing[edge.subject].append(edge)
        for subject, same in missing.items():
            edge = same[0]
            loads = (load for each in same for load in loading_of(code).of_import(path, each.statement))
            # The compiler is content with declarations.
            errors = [load.error for load in loads if not (load.loader.checks_types and edge.target.files)]
            is_code = subject.partition("?")[0].endswith((".js", ".mjs", ".css"))
            is_cosmetic = edge.statement.form == "link" and not errors and not is_code
            yield MissingImport(path, edge, min(errors, default=None), is_cosmetic)


def drops_an_import(before: Graph, after: Graph, path: str) -> bool:
    """Whether a file had a specifier that it has no more."""
    old, new = ({edge.statement.specifier for edge in code.edges(path)} for code in (before, after))
    return not old <= new


def has_moved(before: Graph, after: Graph, was: Written, now: Written) -> bool:
    """Whether an import that reads like an old one is that one: its file or other code moved with it."""
    if was.path == now.path:
        return True
    old, new = before.data(was.path) or b"", after.data(now.path) or b""
    spend(LOAD, len(old) + len(new))
    is_namesake = posixpath.basename(was.path) == posixpath.basename(now.path)
    if was.path not in after.files and (
        is_namesake or old.split() == new.split() or was.destination == now.destination
    ):
        return True
    lost = _lines(old) - _lines(after.data(was.path))
    gained = _lines(new) - _lines(before.data(now.path))
    specifier = was.specifier.encode(errors="replace")
    return any(specifier not in line for line in lost & gained)


def _lines(data: bytes | None) -> set[bytes]:
    """The lines that say more than a bracket does."""
    return {line for line in map(bytes.strip, (data or b"").splitlines()) if line.strip(b"{}()[];,")}
