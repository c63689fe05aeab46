"""Tells how many branches the functions of an App have."""

from collections.abc import Sequence

from ..imports.graph import Graph
from ..imports.per_file import per_file
from ..syntax.reading import Function


def functions_in(code: Graph, path: str) -> Sequence[Function] | None:
    """None if the file is not read or is broken, since one function may then seem to hold those after it."""
    reading = code.reading(path)
    return None if reading is None or (reading.fault and reading.fault.sure) else reading.functions


def most_in(functions: Sequence[Function]) -> int:
    return max((function.branches for function in functions), default=0)


@per_file
def most_branches(code: Graph, path: str) -> int:
    """The most branches that one function of the file has."""
    return most_in(functions_in(code, path) or ())
