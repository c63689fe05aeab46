"""An App's code and what imports what, read as it is asked for and never run."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar
from weakref import proxy

from ..imports.cycles import groups, shortest
from ..imports.resolver import Edge, Links, TreeResolver, shared_answers
from ..imports.unknown import unknown_files
from ..manifest.read import ManifestFile, manifest_of
from ..model.lazy import lazy
from ..model.tree import File
from ..model.weak import weakly
from ..project.layout import Layout
from ..syntax.read import analyse, read
from ..syntax.reading import Reading, SyntaxFault, TooHardError
from ..syntax.table import is_read, is_source, language_of
from ..syntax.work import PER_BASE_BYTE, PER_BASE_FILE, Work, active, spend
from ..text.toml import has_long_key
from .deploy.recipe import Recipe, detect

if TYPE_CHECKING:
    from ..syntax.name_fault import NameFault
    from .deploy.loading import Loading
    from .exports.exports import Exports
    from .startup.answer import Startup

T = TypeVar("T")

_TOML = (".toml", "uv.lock", "poetry.lock")
_NO_LINKS = Links("", (), ())


class Codebase:
    """Answers questions about the code in one tree, and reads each file only when a question needs it.

    `go_on` is called before each piece of work, and may raise to cancel it. The tree shares one budget of
    work with those that `after` gives. A file that is past it is `unknown`.

    Its parts, such as `loading` and `exports`, refer back to it weakly, so that it and its files are freed as
    soon as a call ends. Keep the Codebase for as long as you use one of them.
    """

    def __init__(self, files: Mapping[str, File], go_on: Callable[[], object] = bool) -> None:
        self.files = files
        self.unsent: set[str] = set()
        self._work = active() or Work(go_on)
        self._work.file_trees.append(files)
        if not active():
            self._work.grants.append(partial(_grant_for_base, files))
        # The files of which some reading was ended for taking too much work.
        self._too_hard: set[str] = set()
        self._readings: dict[str, Reading | None] = {}
        self._startups: dict[frozenset[str], Startup] = {}
        self._links: dict[str, Links] = {}

    def after(self, changed: Mapping[str, File | None]) -> "Codebase":
        """The same code with these files written, or deleted where the value is None."""
        from .changed import ChangedCodebase

        return ChangedCodebase(self, changed) if changed else self

    @lazy
    def sources(self) -> Sequence[str]:
        """The sorted paths of the files in a language that can import other files."""
        return list(filter(is_source, self.readable))

    @lazy
    def readable(self) -> Sequence[str]:
        """The sorted paths of the sources, and of the data files whose syntax is checked."""
        return sorted(filter(is_read, self.files))

    @lazy
    def layout(self) -> Layout:
        """An index of the folders and the JSON settings. Making one takes a pass over all the files."""
        return Layout(self.files)

    @lazy
    def manifest(self) -> ManifestFile:
        return manifest_of(self.files)

    @lazy
    def recipe(self) -> Recipe:
        """How Basemodo would install, build and start this tree."""
        return detect(self)

    @lazy
    def loading(self) -> "Loading":
        """Which files the build and the start surely load, and with which tool."""
        from .deploy.loading import Loading

        return Loading(proxy(self))

    @lazy
    def exports(self) -> "Exports":
        """Which names the files take from one another, and which of those are missing."""
        from .exports.exports import Exports

        return Exports(proxy(self))

    def startup(self, secrets: Collection[str]) -> "Startup":
        """Which variables loading needs, and where the web process listens, given the Secrets' names."""
        from .startup.answer import startup_of

        if (names := frozenset(secrets)) not in self._startups:
            self._startups[names] = startup_of(self, names)
        return self._startups[names]

    def data(self, path: str) -> bytes | None:
        """The file's body. None if there is no such file, it came without a body, or it is a link."""
        file = self.files.get(path)
        return None if file is None or file.symlink else file.data

    def script(self, path: str) -> bytes:
        """The body of a file that says what runs, such as a Dockerfile. It is empty where `data` is None.

        A file that came without its body is added to `unsent`.
        """
        if (file := self.files.get(path)) and file.data is None and not file.symlink:
            self.unsent.add(path)
        self._work.settings.add(path)
        return self.data(path) or b""

    def reading(self, path: str) -> Reading | None:
        """What the file imports and defines. None if it has no `data`, or is in no known language."""
        if path not in self._readings:
            self._readings[path] = self._read(path)
        return self._readings[path]

    @staticmethod
    def spend(units: int) -> None:
        """Charges the work of a rule, or of its parser, at about a unit a microsecond. That may end it."""
        spend(units)

    def is_too_hard(self, path: str) -> bool:
        """Whether a reading of the file was ended for taking too much work, so that it may hide any fault."""
        reading = self.reading(path)
        return path in self._too_hard or (reading is not None and reading.is_too_hard)

    def _analysis(
        self, path: str, reader: Callable[..., T], *settings: Hashable, walks: bool = True
    ) -> T | None:
        """What `reader(body, language, *settings)` finds in a file. None if the file is not read.

        A reader that `walks` the file's tree costs as much as its reading did. Any other only searches it.
        """
        reading, data = self.reading(path), self.data(path)
        if reading is None or reading.unread or data is None:
            return None
        # Most walks end at once in a tree that has an error.
        price = reading.work // (2 if reading.fault else 1) if walks else len(data) // 16
        with self._work:
            found = analyse(reader, data, language_of(path), *settings, price=price)
        if found is None:
            self._too_hard.add(path)
        return found

    def parsed(self, path: str, parser: Callable[[bytes], T]) -> T | None:
        """What `parser` makes of the file's `data`, or None. It is kept by content, so never change it."""
        if (data := self.data(path)) is None:
            return None
        self._work.settings.add(path)
        with self._work:
            found = analyse(_boxed, data, parser, path.endswith(_TOML), price=len(data) // 4)
        if found is None:
            self._too_hard.add(path)
        return found[0] if found else None

    def faults(self, path: str, version: str = "") -> Sequence[SyntaxFault] | None:
        """All that some tool rejects in a file. `version` is that of Python. None if it is not read."""
        from ..syntax.faults import faults_of

        reading = self.reading(path)
        return self._analysis(path, faults_of, reading and reading.fault, version)

    def name_faults(self, paths: Collection[str], with_loaded: bool = True) -> Sequence["NameFault"]:
        """The names that do not exist where they are used: in these files, and in what the Deploy runs."""
        from .names.survey import name_faults

        return name_faults(self, paths, with_loaded)

    def edges(self, path: str) -> Sequence[Edge]:
        """Each of the file's imports, with where it leads."""
        return self._links_of(path).edges

    def unresolved(self, path: str) -> Sequence[Edge]:
        """Those of the file's `edges` that lead nowhere, or somewhere unknown."""
        return self._links_of(path).unresolved

    def imports(self, path: str) -> Collection[str]:
        """The App's other files that this one imports."""
        return self._links_of(path).imported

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
        return self._links_of(path).loaded

    @lazy
    def cycles(self) -> Sequence[tuple[str, ...]]:
        """The groups of files that load one another, each sorted."""
        return groups(self.sources, self.loads)

    def group_of(self, path: str) -> tuple[str, ...]:
        """The group in `cycles` that holds the file. It is empty if the file is in no cycle."""
        return self._groups.get(path, ())

    def cycle_through(self, path: str) -> list[str]:
        """A shortest cycle: it starts at `path`, and its last file imports that. Empty if there is none."""
        return shortest(path, set(self.group_of(path)), self.loads)

    def module_file(self, dotted: str) -> str | None:
        """The file of a Python module, named as from the App's root or its `src/`."""
        from ..imports.python import PythonResolver  # Like every resolver, it loads when first used.

        return self._resolver.of(PythonResolver).module_file(dotted)

    def lacks_settings(self, paths: Iterable[str]) -> bool:
        """Whether resolving these files' imports, or any earlier ones, needed a body that was not sent."""
        for path in paths:
            self.edges(path)
        return bool(self._resolver.layout.lacking)

    @lazy
    def unknown(self) -> Mapping[str, str]:
        """The files whose imports are not all known, each with the first reason, sorted."""
        return unknown_files(self, self._resolver)

    def _read(self, path: str) -> Reading | None:
        self._work.raise_if_cancelled()
        while self._work.first:
            self._work.first.pop()()
        data = self.data(path) if is_read(path) else None
        with self._work:
            return None if data is None else read(path, data, path in self._work.written)

    def _links_of(self, path: str) -> Links:
        if path not in self._links:
            self._links[path] = self._resolve(path)
        return self._links[path]

    def _resolve(self, path: str) -> Links:
        reading = self.reading(path) if is_source(path) else None
        if reading is None or not reading.imports:
            return _NO_LINKS
        try:
            with self._work:
                return self._resolver.links(path, reading.imports, self.data(path) or b"")
        except TooHardError:
            self._too_hard.add(path)
            return _NO_LINKS

    @lazy
    def _resolver(self) -> TreeResolver:
        return self._new_resolver()

    def _new_resolver(self) -> TreeResolver:
        return TreeResolver(Layout(self.files), weakly(self.reading), answers=shared_answers(self.files))

    @lazy
    def _importers(self) -> Mapping[str, list[str]]:
        importers = defaultdict(list)
        for path in self.sources:
            for imported in self.imports(path):
                importers[imported].append(path)
        return importers

    @lazy
    def _groups(self) -> Mapping[str, tuple[str, ...]]:
        return {path: group for group in self.cycles for path in group}


def _grant_for_base(files: Mapping[str, File]) -> int:
    return sum(PER_BASE_FILE + PER_BASE_BYTE * len(file.data or b"") for file in files.values())


def _boxed(data: bytes, parser: Callable[[bytes], T], is_toml: bool) -> tuple[T]:
    """Tells a parser's own None from a body that is too hard, for which `load_toml` gives None too."""
    from ..syntax.data_reader import toml_work

    spend(toml_work(data) if is_toml else 0)
    found = parser(data)
    if found is None and is_toml and has_long_key(data):
        raise TooHardError
    return (found,)
