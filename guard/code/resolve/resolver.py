"""Resolves the imports of one tree, each once for a folder."""

from collections.abc import Callable
from typing import NamedTuple

from ...model.lazy import lazy
from ..reading import Import, Reading
from .javascript import JavaScript
from .layout import AnyCase, Layout, parent
from .python import SUFFIXES, Python
from .target import Kind, Target, unknown

_MAX_SPECIFIER = 1024
# The importer's folder, the specifier, and in Python the name taken and whether the importer is a script.
_Question = tuple[str, str, str | None, bool]


class Edge(NamedTuple):
    """An import and where it leads. In Python there is one for each `name` after `from … import`."""

    statement: Import
    name: str
    target: Target

    @property
    def subject(self) -> str:
        """The specifier, with the name if that is the module in question."""
        specifier = self.statement.specifier
        if not self.target.by_name:
            return specifier
        return specifier + self.name if specifier.endswith(".") else f"{specifier}.{self.name}"

    @property
    def is_missing(self) -> bool:
        return self.target.kind is Kind.MISSING


class Resolver:
    """With the resolver of the `base`, it knows an import whose file the Change deleted from a package's."""

    def __init__(
        self,
        layout: Layout,
        reading: Callable[[str], Reading | None],
        raise_if_cancelled: Callable[[], object] = bool,
        base: "Resolver | None" = None,
        answers: dict[_Question, Target] | None = None,
    ) -> None:
        self.layout = layout
        self.javascript = JavaScript(layout)
        self.python = Python(layout, reading)
        self._reading = reading
        self._raise_if_cancelled = raise_if_cancelled
        self._base = base
        self._answers = {} if answers is None else answers

    def edges(self, path: str, imports: tuple[Import, ...], data: bytes) -> list[Edge]:
        folder, is_python = parent(path), path.endswith(SUFFIXES)
        is_script = is_python and b"__main__" in data
        edges = []
        for statement in imports:
            for name in (statement.names or ("",)) if is_python else (None,):
                target = self._answer((folder, statement.specifier, name, is_script))
                if statement.optional and target.kind is Kind.MISSING:
                    target = unknown("is optional, and not there")
                edges.append(Edge(statement, name or "", target))
        return edges

    def _answer(self, question: _Question) -> Target:
        target = self._answers.get(question)
        if target is None:
            self._raise_if_cancelled()
            target = self._resolve(question)
            if target.kind is not Kind.OWN and (deleted := self._deleted(question)):
                target = Target(Kind.MISSING, by_name=target.by_name, deleted=deleted)
            if target.kind is Kind.MISSING and (other := self._any_case._resolve(question)).kind is Kind.OWN:
                target = target._replace(other_case=next(iter(other.files), ""))
            self._answers[question] = target
        return target

    def _resolve(self, question: _Question) -> Target:
        folder, specifier, name, is_script = question
        if len(specifier) > _MAX_SPECIFIER:
            return unknown("is too long to resolve")
        if name is None:
            return self.javascript.resolve(folder, specifier)
        return self.python.resolve(folder, specifier, name, is_script)

    def _deleted(self, question: _Question) -> str:
        """The file that it led to in the base, if that is gone and no package takes its place."""
        folder, specifier, name, _ = question
        was = self._base._answer(question) if self._base else None
        files = was.files if was and was.kind is Kind.OWN else ()
        gone = next((file for file in files if not self.layout.find(file)), "")
        if not gone:
            return ""
        if name is None:
            return "" if self.javascript.is_installed(folder, specifier) else gone
        return "" if self.python.is_supplied(folder, specifier) else gone

    @lazy
    def _any_case(self) -> "Resolver":
        return Resolver(AnyCase(self.layout.files), self._reading)
