"""Matches the names that files take from one another with those that they export."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Any

from ...imports.graph import Graph
from ...imports.per_file import per_file
from ...imports.resolver import Edge
from ...project.project import once
from ...syntax.names import Lack, Taken
from ..deploy.loading import loading_of
from .index import ExportIndex, plain_names_in, script_of, source_of
from .python import python_lack, served_lacks
from .scripts import looks_for_types, script_lack

# Why a file may lack a name: its module does not plainly export it, or does so only as a type, which the
# file takes or passes on without marking it as one.
_ABSENT, _TYPE_TAKEN, _TYPE_PASSED_ON = range(3)


class Linker(ExportIndex):
    """Finds the imported names that are missing. A name that is made at run time never is."""

    def doubtful(self, paths: Collection[str]) -> set[str]:
        """Those of these files that may have `lacks`. Most plainly get all that they take."""
        if not paths:
            return set()
        names = _names(self.code)
        doubtful = {
            path
            for path, doubt in names.view(_doubts, lambda: set(_doubts(names)))
            if doubt == _ABSENT or looks_for_types(self, path, doubt == _TYPE_PASSED_ON)
        }
        return doubtful.union(served.path for served in loading_of(self.code).served).intersection(paths)

    def lacks(self, path: str) -> list[Lack]:
        """The names that the file takes and does not get, and those that a server misses in it, in order.

        A name that is imported twice is given once, where it does the most harm.
        """
        found = list(filter(None, self._in_python(path) if path.endswith(".py") else self._in_script(path)))
        if not found:
            return []
        worst: dict[tuple[str, str], Lack] = {}
        for lack in sorted(found, key=lambda lack: (not lack.fails, not lack.certain)):
            worst.setdefault((lack.specifier, lack.name), lack)
        return sorted(worst.values(), key=lambda lack: (lack.offset, lack.name))

    def _in_python(self, path: str) -> Iterator[Lack | None]:
        for edge, module in _python_takings(self.code, path):
            if edge.name not in self.plain(module).values:
                yield python_lack(self, path, edge, module)
        yield from served_lacks(self, path)

    def _in_script(self, path: str) -> Iterator[Lack | None]:
        for edge, each in _script_takings(self.code, path):
            plain = self.plain(edge.target.files[0])
            if each.name not in plain.values and not (each.is_type and each.name in plain.types):
                yield script_lack(self, path, edge, each)


def _python_takings(code: Graph, path: str) -> Iterator[tuple[Edge, str]]:
    """Each import of a name that must be found in one of the App's own modules, with that module."""
    for edge in code.edges(path):
        if not edge.statement.optional and edge.name not in ("", "*") and (module := source_of(path, edge)):
            yield edge, module


def _script_takings(code: Graph, path: str) -> Iterator[tuple[Edge, Taken]]:
    """Each name that must be found in the one script that its import leads to."""
    edges = [edge for edge in code.edges(path) if not edge.statement.optional and script_of(edge)]
    taken = plain_names_in(code, path).taken if edges else {}
    for edge in edges:
        yield from ((edge, each) for each in taken.get(edge.statement.offset, ()) if each.name != "*")


@per_file
def _names(code: Graph, path: str) -> list[Any]:
    """The values and the types that a file plainly exports, and what it takes from each module and how.

    Names are joined by spaces, which takes far less memory than a list does.
    """
    taken: dict[tuple[str, str], list[str]] = defaultdict(list)
    if path.endswith(".py"):
        for edge, module in _python_takings(code, path):
            taken[module, edge.statement.form].append(edge.name)
    else:
        for edge, each in _script_takings(code, path):
            taken[edge.target.files[0], "type" if each.is_type else edge.statement.form].append(each.name)
    plain = plain_names_in(code, path)
    values, types = (" ".join(sorted(names)) for names in (plain.values, plain.types))
    return [values, types, [[*how, " ".join(names)] for how, names in taken.items()]]


def _doubts(names: Mapping[str, list[Any]]) -> Iterator[tuple[str, int]]:
    """Each file that takes a name which its module does not plainly export as a value, with the reason."""
    split = cache(lambda text: frozenset(text.split()))
    for path, (_, _, takings) in names.items():
        for module, form, taken in takings:
            values, types, _ = names.get(module) or ("", "", ())
            if not (others := split(taken) - split(values)):
                continue
            if not others <= split(types):
                yield path, _ABSENT
            elif form != "type":
                yield path, _TYPE_PASSED_ON if form == "reexport" else _TYPE_TAKEN


@once
def exports_of(code: Graph) -> Linker:
    return Linker(code)
