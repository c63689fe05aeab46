"""Gathers a file's functions and symbols from its nodes, which come in the order of the text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..reading import Function, Import, Reading, SyntaxFault

if TYPE_CHECKING:
    from tree_sitter import Node

# Bounds the length of a name, however deep the function is.
_NAME_PARTS = 12


@dataclass(slots=True)
class OpenFunction:
    name: str
    offset: int
    branches: int = 0


class Scope(NamedTuple):
    """What holds for everything up to `end`. `named` is the chain of nodes that may lend it a name."""

    end: int
    named: tuple["Node", ...] = ()
    function: OpenFunction | None = None
    at_start: bool = True
    optional: bool = False


class Outline:
    """`label` gives the part that a node adds to the name of the function at an offset, if any."""

    def __init__(self, size: int, label: Callable[["Node", int], str]) -> None:
        self.imports: list[Import] = []
        self.symbols: set[str] = set()
        self.scope = Scope(size + 1)
        self._outer: list[Scope] = []
        self._functions: list[OpenFunction] = []
        self._label = label

    def move_to(self, node: "Node") -> None:
        start = node.start_byte
        while start >= self.scope.end:
            self.scope = self._outer.pop()

    def enter(
        self, node: "Node", *, named: bool = False, later: bool = False, optional: bool = False
    ) -> None:
        """What is inside a `later` node does not run when the file is loaded."""
        outer = self.scope
        self._outer.append(outer)
        chain = (*outer.named[-_NAME_PARTS:], node) if named else outer.named
        at_start = outer.at_start and not later
        self.scope = Scope(node.end_byte, chain, outer.function, at_start, outer.optional or optional)

    def enter_function(self, node: "Node", *, optional: bool = False) -> None:
        self.enter(node, named=True, later=True, optional=optional)
        start = node.start_byte
        labels = (self._label(outer, start) for outer in self.scope.named)
        function = OpenFunction(".".join(filter(None, labels)) or "(anonymous)", start)
        self._functions.append(function)
        self.scope = self.scope._replace(function=function)

    def branch(self) -> None:
        if self.scope.function:
            self.scope.function.branches += 1

    def define(self, name: str) -> None:
        if name and not self.scope.function:
            self.symbols.add(name)

    def add_import(
        self, specifier: str, offset: int, names: tuple[str, ...] = (), later: bool = False
    ) -> None:
        at_start = self.scope.at_start and not later
        self.imports.append(Import(specifier, offset, names, at_start, self.scope.optional))

    def reading(self, fault: SyntaxFault | None) -> Reading:
        imports = tuple(sorted(self.imports, key=lambda found: found.offset))
        functions = tuple(Function(each.name, each.offset, each.branches) for each in self._functions)
        return Reading(imports, functions, frozenset(self.symbols), fault)
