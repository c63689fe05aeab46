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
    """A function whose branches are still being counted."""

    name: str
    offset: int
    branches: int = 0


class Region(NamedTuple):
    """What is true of all the code from here up to the offset `end`.

    `named` holds the enclosing nodes, which may each add a part to the name of a function inside.
    """

    end: int
    named: tuple["Node", ...] = ()
    function: OpenFunction | None = None
    at_start: bool = True
    optional: bool = False


class Outline:
    """Builds a `Reading` as a reader walks through a file's nodes.

    `label` gives the part, if any, that a node adds to the name of the function at an offset.
    """

    def __init__(self, size: int, label: Callable[["Node", int], str]) -> None:
        self.imports: list[Import] = []
        self.symbols: set[str] = set()
        self.region = Region(size + 1)
        self._outer: list[Region] = []
        self._functions: list[OpenFunction] = []
        self._label = label

    def move_to(self, node: "Node") -> None:
        """Leaves every region that ends before this node."""
        start = node.start_byte
        while start >= self.region.end:
            self.region = self._outer.pop()

    def enter(
        self, node: "Node", *, named: bool = False, later: bool = False, optional: bool = False
    ) -> None:
        """Starts a region that lasts to the node's end.

        A `named` node adds to the names of the functions in it. The code in a `later` one does not run when
        the file is loaded, and the imports in an `optional` one may fail.
        """
        outer = self.region
        self._outer.append(outer)
        chain = (*outer.named[-_NAME_PARTS:], node) if named else outer.named
        at_start = outer.at_start and not later
        self.region = Region(node.end_byte, chain, outer.function, at_start, outer.optional or optional)

    def enter_function(self, node: "Node", *, optional: bool = False) -> None:
        self.enter(node, named=True, later=True, optional=optional)
        start = node.start_byte
        labels = (self._label(outer, start) for outer in self.region.named)
        function = OpenFunction(".".join(filter(None, labels)) or "(anonymous)", start)
        self._functions.append(function)
        self.region = self.region._replace(function=function)

    def branch(self) -> None:
        """Counts one branch in the current function, if there is one."""
        if self.region.function:
            self.region.function.branches += 1

    def define(self, name: str) -> None:
        """Records a name that the file defines, unless it is local to a function."""
        if name and not self.region.function:
            self.symbols.add(name)

    def add_import(
        self, specifier: str, offset: int, names: tuple[str, ...] = (), later: bool = False
    ) -> None:
        at_start = self.region.at_start and not later
        self.imports.append(Import(specifier, offset, names, at_start, self.region.optional))

    def reading(self, fault: SyntaxFault | None) -> Reading:
        imports = tuple(sorted(self.imports, key=lambda found: found.offset))
        functions = tuple(Function(each.name, each.offset, each.branches) for each in self._functions)
        return Reading(imports, functions, frozenset(self.symbols), fault)
