"""Matches the names that files take from one another with those that they export."""

from collections.abc import Iterator

from ...imports.graph import Graph
from ...imports.resolver import Edge
from ...project.project import once
from ...syntax.names import Lack
from .index import ExportIndex, script_of, source_of
from .python import python_lack, served_lacks
from .scripts import script_lack


class Linker(ExportIndex):
    """Finds the imported names that are missing. A name that is made at run time never is."""

    def lacks(self, path: str) -> list[Lack]:
        """The names that the file takes and does not get, and those that a server misses in it, in order.

        A name that is imported twice is given once, where it does the most harm.
        """
        worst: dict[tuple[str, str], Lack] = {}
        for lack in sorted(self._all_lacks(path), key=lambda lack: (not lack.fails, not lack.certain)):
            worst.setdefault((lack.specifier, lack.name), lack)
        return sorted(worst.values(), key=lambda lack: (lack.offset, lack.name))

    def _all_lacks(self, path: str) -> Iterator[Lack]:
        is_python = path.endswith(".py")
        for edge in self.code.edges(path):
            if edge.target.files and not edge.statement.optional:
                yield from filter(None, (self._in_python if is_python else self._in_script)(path, edge))
        if is_python:
            yield from served_lacks(self, path)

    def _in_python(self, path: str, edge: Edge) -> Iterator[Lack | None]:
        if edge.name in ("", "*") or edge.name in self.plain(edge.target.files[0]).values:
            return
        if module := source_of(path, edge):
            yield python_lack(self, path, edge, module)

    def _in_script(self, path: str, edge: Edge) -> Iterator[Lack | None]:
        names = self.plain(path).taken.get(edge.statement.offset)
        if names and (module := script_of(edge)):
            plain = self.plain(module)
            for each in names:
                if each.name in plain.values or each.name == "*":
                    continue
                if not (each.is_type and each.name in plain.types):
                    yield script_lack(self, path, edge, each)


@once
def exports_of(code: Graph) -> Linker:
    return Linker(code)
