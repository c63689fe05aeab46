"""Finds the imports that lead to no file, and tells whether one has only moved with its code."""

import posixpath
import re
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
from .deploy.typescript import keeps_unused_imports
from .generated import may_be_generated

_TESTS_HOST = re.compile(rb"\btypeof[ (]++(?:module|exports|require)\b")


class MissingImport(NamedTuple):
    """A file's first import of an absent module. The App may well work without one that `is_harmless`."""

    path: str
    edge: Edge
    fails: DeployError | None
    is_harmless: bool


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
    for path in code.unsound:
        missing = defaultdict(list)
        for edge in code.unresolved(path):
            if edge.is_missing or _is_never_uploaded(code, path, edge):
                missing[edge.subject].append(edge)
        for same in missing.values():
            edge = same[0]
            loads = (load for each in same for load in loading_of(code).of_import(path, each.statement))
            # The compiler is content with declarations.
            errors = [load.error for load in loads if not (load.loader.checks_types and edge.target.files)]
            is_harmless = not errors and all(_is_harmless(code, path, each) for each in same)
            yield MissingImport(path, edge, min(errors, default=None), is_harmless)


def _is_never_uploaded(code: Graph, path: str, edge: Edge) -> bool:
    """Whether the Deploy surely needs an ignored file, which nothing in it writes."""
    ignored = edge.target.ignored
    return bool(
        ignored and loading_of(code).of_import(path, edge.statement) and not may_be_generated(code, *ignored)
    )


def _is_harmless(code: Graph, path: str, edge: Edge) -> bool:
    """Whether it is a page's mere ornament, is erased by the compiler, or is in a branch for another host."""
    statement = edge.statement
    if statement.form == "link":
        return not edge.subject.partition("?")[0].endswith((".js", ".mjs", ".css"))
    if statement.form == "require" and statement.conditional:
        is_run = any(load.runs for load in loading_of(code).of(path))
        return not is_run and _asks_for_commonjs(code.data(path) or b"", statement.offset)
    if statement.erased == "unused":
        return not keeps_unused_imports(code)(path)
    return statement.erased == "type" and language_of(path) is not PYTHON


def _asks_for_commonjs(data: bytes, offset: int) -> bool:
    """Whether the code before an offset tests for CommonJS, as the wrapper of a bundle for browsers does."""
    return _TESTS_HOST.search(data, max(0, offset - 1000), offset) is not None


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
