"""What imports what in one tree."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from ..model.lazy import lazy
from ..project.layout import parent
from ..syntax.reading import TOO_HARD, Import, TooHardError
from ..syntax.table import is_source
from .cycles import groups, shortest
from .linked import Linked
from .per_file import per_file
from .protocol import Resolver
from .resolver import Edge
from .table import resolver_of


class Graph(Linked):
    """A project whose imports are resolved, each file's when they are first asked for."""

    def edges(self, path: str) -> Sequence[Edge]:
        """Each of the file's imports, with where it leads."""
        return self.links(path).edges

    def resolve(self, path: str, statement: Import, name: str = "") -> Edge:
        """Where an import would lead if this source file had it, and took that name."""
        statement = statement._replace(names=(name,) if name else ())
        with self.work:
            return self._resolver.edges(path, (statement,), self.data(path) or b"")[0]

    def unresolved(self, path: str) -> Sequence[Edge]:
        """Those of the file's `edges` that lead nowhere, or somewhere unknown."""
        return self.links(path).unresolved

    def imports(self, path: str) -> Collection[str]:
        """The App's other files that this one imports."""
        return self.links(path).imported

    def importers(self, path: str) -> Collection[str]:
        """The App's files that import this one."""
        return self._importers.get(path, ())

    def reaching(self, origins: Iterable[str]) -> Mapping[str, int]:
        """Maps each file that depends on an origin to the fewest imports between them. An origin has 0."""
        steps = dict.fromkeys(origins, 0)
        queue = list(steps)
        for path in queue:
            for importer in self.importers(path):
                if importer not in steps:
                    steps[importer] = steps[path] + 1
                    queue.append(importer)
        return steps

    def loads(self, path: str) -> Mapping[str, Edge]:
        """The files that run because this one does, each with the first import that runs it."""
        return self.links(path).loaded

    @lazy
    def cycles(self) -> Sequence[tuple[str, ...]]:
        """The groups of files that load one another, each sorted."""
        loaded = _loaded(self)
        return loaded.view(groups, lambda: groups(loaded, lambda path: loaded.get(path, ())))

    def group_of(self, path: str) -> tuple[str, ...]:
        """The group in `cycles` that holds the file. It is empty if the file is in no cycle."""
        return self._groups.get(path, ())

    def cycle_through(self, path: str) -> list[str]:
        """A shortest cycle: it starts at `path`, and its last file imports that. Empty if there is none."""
        return shortest(path, set(self.group_of(path)), self.loads)

    def module_file(self, dotted: str) -> str | None:
        """The file of a Python module, named as from the App's root or its `src/`."""
        from .python import PythonResolver  # Like every resolver, it loads when first used.

        return self._resolver.of(PythonResolver).module_file(dotted)

    def lacks_settings(self, paths: Iterable[str]) -> bool:
        """Whether resolving these files' imports, or any earlier ones, needed a body that was not sent."""
        for path in paths:
            self.edges(path)
        return bool(self._resolver.layout.lacking)

    @lazy
    def unsound(self) -> Sequence[str]:
        """The sorted sources that are not read, do not parse, or have `unresolved` imports."""
        return [path for path, is_sound in _is_sound(self).items() if not is_sound]

    @lazy
    def unknown(self) -> Mapping[str, str]:
        """The files whose imports are not all known, each with the first reason, sorted."""
        doubtful = {*self.unsound, *filter(is_source, self._too_hard)}
        reasons = {path: reason for path in doubtful if (reason := self._why_unknown(path))}
        folders = _imported(self).view(_folders, lambda: _folders(self.sources))
        with suppress(TooHardError), self.work:
            for resolver, its_folders in folders.items():
                reasons.update(self._resolver.of(resolver).faults(its_folders))
        return dict(sorted(reasons.items()))

    def _why_unknown(self, path: str) -> str:
        reading = self.reading(path)
        if reading is None:
            return "It is a symbolic link." if self.files[path].symlink else "It has no body."
        if reading.unread:
            return f"It is not read: {reading.unread}."
        if reading.fault and reading.fault.sure:
            return "It does not parse."
        for edge in self.unresolved(path):
            if edge.target.reason:
                return f'The import "{edge.subject}" {edge.target.reason}.'
        return f"It is not read: {TOO_HARD}." if self.is_too_hard(path) else ""

    @lazy
    def _importers(self) -> Mapping[str, list[str]]:
        imported = _imported(self)
        return imported.view(_reversed, lambda: _reversed(imported))

    @lazy
    def _groups(self) -> Mapping[str, tuple[str, ...]]:
        return {path: group for group in self.cycles for path in group}


@per_file
def _is_sound(code: Graph, path: str) -> bool:
    reading = code.reading(path)
    return not (
        reading is None or reading.unread or reading.fault or code.unresolved(path) or code.is_too_hard(path)
    )


@per_file
def _imported(code: Graph, path: str) -> list[str]:
    return list(code.imports(path))


@per_file
def _loaded(code: Graph, path: str) -> list[str]:
    return list(code.loads(path))


def _reversed(imported: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    importers = defaultdict(list)
    for path, files in imported.items():
        for file in files:
            importers[file].append(path)
    return dict(importers)


def _folders(sources: Iterable[str]) -> dict[type[Resolver], set[str]]:
    """The folders in which each resolver has files."""
    folders = defaultdict(set)
    for path in sources:
        if resolver := resolver_of(path):
            folders[resolver].add(parent(path))
    return folders
