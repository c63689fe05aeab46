"""One tree of an App's files, each read when it is first asked for, within the call's budget of work."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial, wraps
from itertools import compress, repeat
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast
from weakref import proxy

import stringzilla

from ..apply.draft import Draft
from ..manifest.read import ManifestFile, manifest_of
from ..model.lazy import lazy
from ..model.tree import File
from ..syntax.read import analyse, read
from ..syntax.reading import Reading, SyntaxFault, TooHardError
from ..syntax.table import is_read, is_source, language_of
from ..syntax.work import (
    LOAD,
    PARSE,
    PER_BASE_BYTE,
    PER_BASE_FILE,
    PER_WRITTEN_BYTE,
    Work,
    active,
    cost,
    spend,
    spend_units,
)
from ..text.toml import has_long_key
from .layout import Layout

P = ParamSpec("P")
T = TypeVar("T")
AnyProject = TypeVar("AnyProject", bound="Project")

_TOML = (".toml", "uv.lock", "poetry.lock")


class Project:
    """The files of one tree, and what each says by itself.

    `raise_if_cancelled` is called before each piece of work. The tree shares one budget of `work` with those
    that `after` gives, and they reuse its answers wherever their Change cannot affect them.
    """

    def __init__(self, files: Mapping[str, File], raise_if_cancelled: Callable[[], object] = bool) -> None:
        self.files = files
        self.unsent: set[str] = set()
        self.work = active() or Work(raise_if_cancelled)
        self.work.file_trees.append(files)
        if not active():
            self.work.grants.append(partial(_grant_for_base, files))
        # What each analysis that is marked `once` has made of this tree.
        self.analyses: dict[Hashable, Any] = {}
        # This tree, for a part of it to keep. A strong reference would keep the files after the call's end.
        self.weak: Self = proxy(self)
        self._base: Self | None = None
        self._changed: Mapping[str, File | None] = {}
        # The files of which some reading was ended for taking too much work.
        self._too_hard: set[str] = set()
        self._readings: dict[str, Reading | None] = {}
        # The base's bodies that have been read. The call keeps them anyway, and a tree may be slow to ask.
        self._read_bodies: dict[str, bytes] = {}

    def after(self, changed: Mapping[str, File | None]) -> Self:
        """The same code with these files written, or deleted where the value is None."""
        if not changed:
            return self
        files = Draft(self.files)
        files.touched.update(changed)
        with self.work:
            result = type(self)(files)
        result._base, result._changed = self, changed
        if self._base is None:
            result._read_bodies = self._read_bodies
        self.work.grants.append(partial(_grant_for_change, changed))
        return result

    @lazy
    def sources(self) -> Sequence[str]:
        """The sorted paths of the files in a language that can import other files."""
        if self._base:
            return self._with_changes(self._base.sources, is_source)
        return list(filter(is_source, self.readable))

    @lazy
    def readable(self) -> Sequence[str]:
        """The sorted paths of the sources, and of the data files whose syntax is checked."""
        if self._base:
            return self._with_changes(self._base.readable, is_read)
        return sorted(filter(is_read, self.files))

    @lazy
    def bodies(self) -> Mapping[str, bytes]:
        """The `data` of each of the sources, which is empty where there is none."""
        return {path: self.data(path) or b"" for path in self.sources}

    @lazy
    def layout(self) -> Layout:
        """An index of the folders and the JSON settings. Making one takes a pass over all the files."""
        return Layout(self.files)

    @lazy
    def manifest(self) -> ManifestFile:
        return manifest_of(self.files)

    def data(self, path: str) -> bytes | None:
        """The file's body. None if there is no such file, it came without a body, or it is a link."""
        if path in self._changed:
            file = self._changed[path]
        elif path in self._read_bodies:
            return self._read_bodies[path]
        else:
            file = self.files.get(path)
        return None if file is None or file.symlink else file.data

    def script(self, path: str) -> bytes:
        """The body of a file that says what runs, such as a Dockerfile. It is empty where `data` is None.

        A file that came without its body is added to `unsent`.
        """
        if (file := self.files.get(path)) and file.data is None and not file.symlink:
            self.unsent.add(path)
        self.work.settings.add(path)
        return self.data(path) or b""

    def reading(self, path: str) -> Reading | None:
        """What the file imports and defines. None if it has no `data`, or is in no known language."""
        if path not in self._readings:
            self._readings[path] = self._read(path)
        return self._readings[path]

    @staticmethod
    def spend(units: int) -> None:
        """Charges the work of a rule, or of its parser, at about a unit a microsecond. That may end it."""
        spend_units(units)

    def is_too_hard(self, path: str) -> bool:
        """Whether a reading of the file was ended for taking too much work, so that it may hide any fault."""
        reading = self.reading(path)
        return path in self._too_hard or (reading is not None and reading.is_too_hard)

    def analysis(
        self, path: str, reader: Callable[..., T], *settings: Hashable, walks: bool = True
    ) -> T | None:
        """What `reader(body, language, *settings)` finds in a file. None if the file is not read.

        A reader that `walks` the file's tree costs as much as its reading did. Any other only searches it.
        """
        reading, data = self.reading(path), self.data(path)
        if reading is None or reading.unread or data is None:
            return None
        # Most walks end at once in a tree that has an error.
        price = reading.work // (2 if reading.fault else 1) if walks else cost(LOAD, len(data))
        with self.work:
            found = analyse(reader, data, language_of(path), *settings, price=price)
        if found is None:
            self._too_hard.add(path)
        return found

    def parsed(self, path: str, parser: Callable[[bytes], T]) -> T | None:
        """What `parser` makes of the file's `data`, or None. It is kept by content, so never change it."""
        if (data := self.data(path)) is None:
            return None
        self.work.settings.add(path)
        with self.work:
            found = analyse(_boxed, data, parser, path.endswith(_TOML), price=cost(LOAD, len(data)))
        if found is None:
            self._too_hard.add(path)
        return found[0] if found else None

    def faults(self, path: str, version: str = "") -> Sequence[SyntaxFault] | None:
        """All that some tool rejects in a file. `version` is that of Python. None if it is not read."""
        from ..syntax.faults import faults_of

        reading = self.reading(path)
        return self.analysis(path, faults_of, reading and reading.fault, version)

    def _with_changes(self, paths: Sequence[str], is_wanted: Callable[[str], bool]) -> list[str]:
        written = [path for path, file in self._changed.items() if file is not None and is_wanted(path)]
        return sorted([path for path in paths if path not in self._changed] + written)

    def _read(self, path: str) -> Reading | None:
        if self._base and path not in self._changed:
            return self._base.reading(path)
        self._read_first()
        if not is_read(path) or (data := self.data(path)) is None:
            return None
        if self._base is None:
            self._read_bodies[path] = data
        with self.work:
            return read(path, data, path in self.work.written)

    def _read_first(self) -> None:
        self.work.raise_if_cancelled()
        while self.work.first:
            self.work.first.pop()()


def once(analysis: Callable[Concatenate[AnyProject, P], T]) -> Callable[Concatenate[AnyProject, P], T]:
    """Makes a function of a tree work its answer out only once for each tree and each set of arguments.

    The function is given the tree's `weak` reference, so its answer is of use only while the tree lives.
    """

    @wraps(analysis)
    def kept(project: AnyProject, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        key = (analysis, *arguments, *keywords.items())
        if key not in project.analyses:
            project.analyses[key] = analysis(project.weak, *arguments, **keywords)
        return cast(T, project.analyses[key])

    return kept


@once
def holding(project: Project, *words: bytes) -> Sequence[str]:
    """The sorted paths of the sources that have any of these words."""
    base, changed = project._base, project._changed
    kept = set(holding(base, *words)).difference(changed) if base else set()
    bodies = (
        {path: project.data(path) or b"" for path in filter(is_source, changed)} if base else project.bodies
    )
    for word in words:
        kept.update(compress(bodies, map(stringzilla.contains, bodies.values(), repeat(word))))
    return sorted(kept)


def _grant_for_change(changed: Mapping[str, File | None]) -> int:
    return PER_WRITTEN_BYTE * sum(len(file.data or b"") for file in changed.values() if file)


def _grant_for_base(files: Mapping[str, File]) -> int:
    return sum(PER_BASE_FILE + PER_BASE_BYTE * len(file.data or b"") for file in files.values())


def _boxed(data: bytes, parser: Callable[[bytes], T], is_toml: bool) -> tuple[T]:
    """Tells a parser's own None from a body that is too hard, for which `load_toml` gives None too."""
    from ..syntax.data_reader import toml_values

    spend(PARSE, toml_values(data) if is_toml else 0)
    found = parser(data)
    if found is None and is_toml and has_long_key(data):
        raise TooHardError
    return (found,)
