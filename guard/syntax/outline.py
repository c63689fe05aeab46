"""Gathers a file's functions and symbols from its nodes, which come in the order of the text."""

import re
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..model.lazy import lazy
from .reading import Erased, Form, Function, Import, Reading, SyntaxFault

if TYPE_CHECKING:
    from tree_sitter import Node

# Bounds the length of a name, however deep the function is.
_NAME_PARTS = 12
_RETURN = re.compile(rb"return\b")


@dataclass(slots=True)
class OpenFunction:
    """A function whose branches are still being counted."""

    name: str
    offset: int
    is_outermost: bool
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

    def __init__(self, data: bytes, label: Callable[["Node", int], str]) -> None:
        self.imports: list[Import] = []
        self.symbols: set[str] = set()
        self.region = Region(len(data) + 1)
        self._outer: list[Region] = []
        self._functions: list[OpenFunction] = []
        self._label = label
        self._data = data
        # Nodes nest, so whatever starts before one of these offsets is inside such a node.
        self._branch_end = self._types_end = self._main_end = 0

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
        outer, start = self.region, node.start_byte
        chain = (*outer.named[-_NAME_PARTS:], node)
        name = ".".join(filter(None, [self._label(each, start) for each in chain]))
        function = OpenFunction(name or "(anonymous)", start, not outer.function)
        self._functions.append(function)
        self._outer.append(outer)
        self.region = Region(node.end_byte, chain, function, False, outer.optional or optional)

    def enter_types(self, node: "Node") -> None:
        """Starts a region that only a type checker reads."""
        self._types_end = max(self._types_end, node.end_byte)
        self.enter(node, later=True)

    def enter_main(self, node: "Node") -> None:
        """Starts a region that runs only when the file is the program."""
        self._main_end = max(self._main_end, node.end_byte)
        self.enter(node, later=True)

    def branch(self, end: int) -> None:
        """Counts one branch in the current function, if there is one. The code up to `end` may not run."""
        self.skippable(end)
        if self.region.function:
            self.region.function.branches += 1

    def skippable(self, end: int) -> None:
        """Notes that the code from here up to `end` may not run."""
        self._branch_end = max(self._branch_end, end)

    def define(self, name: str) -> None:
        """Records a name that the file defines, unless it is local to a function."""
        if name and not self.region.function:
            self.symbols.add(name)

    def add_import(
        self,
        specifier: str,
        offset: int,
        names: tuple[str, ...] = (),
        form: Form = "import",
        erased: Erased = "",
    ) -> None:
        region, function = self.region, self.region.function
        erased = "type" if offset < self._types_end else erased
        at_start = region.at_start and erased != "type" and form not in ("dynamic", "worker")
        conditional = offset < self._branch_end
        within = "__main__" if offset < self._main_end else ""
        if function:
            within = function.name if function.is_outermost and function.name.isidentifier() else ""
            # The function may have returned before it comes to the import.
            conditional |= bisect(self._returns, function.offset) != bisect(self._returns, offset)
        self.imports.append(
            Import(specifier, offset, names, at_start, region.optional, form, erased, conditional, within)
        )

    @lazy
    def _returns(self) -> list[int]:
        return [found.start() for found in _RETURN.finditer(self._data)]

    def reading(self, fault: SyntaxFault | None) -> Reading:
        imports = tuple(sorted(self.imports, key=lambda found: found.offset))
        functions = tuple(Function(each.name, each.offset, each.branches) for each in self._functions)
        return Reading(imports, functions, frozenset(self.symbols), fault)
