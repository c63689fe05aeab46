"""Resolves the imports of one tree, by handing each to the resolver of its file's language."""

import hashlib
import threading
from collections.abc import Callable, Mapping, Sequence
from posixpath import splitext
from typing import NamedTuple, TypeVar, cast

from ..model.lazy import lazy
from ..model.tree import File
from ..project.layout import AnyCaseLayout, Layout, join, parent
from ..project.roles import is_media
from ..syntax.reading import Import, Reading
from ..syntax.table import is_declaration
from ..syntax.work import LOAD, RESOLUTION, active, spend, spend_units
from .protocol import Lookup, Resolver
from .summaries import KeptSummary
from .table import resolver_of
from .target import IN_SUBMODULE, SHADOWED, Kind, Target, unknown

_MAX_SPECIFIER = 1024
# The targets, edges and summaries that are kept for all trees together. They take up to about 150 MB.
_MAX_ANSWERS = 400_000
_MAX_TREES = 64
# So many characters of a summary take as much memory as one target.
_LENGTH_OF_AN_ANSWER = 128
# An import that finds no file is also sought in the base, in other letter case, and among built files.
_LOOKUPS_OF_A_MISS = 3

# A question is a resolver's class and then the fields of a `Lookup`. A plain tuple is quicker to make.
_Question = tuple[type[Resolver], str, str, str, bool]
_R = TypeVar("_R", bound=Resolver)


class Edge(NamedTuple):
    """An import and where it leads. An import that lists `names` has one edge for each."""

    statement: Import
    name: str
    target: Target

    @property
    def subject(self) -> str:
        """How a finding names the import: its specifier, plus the name if that is what was not found."""
        specifier = self.statement.specifier
        if not self.target.by_name:
            return specifier
        return specifier + self.name if specifier.endswith(".") else f"{specifier}.{self.name}"

    @property
    def is_missing(self) -> bool:
        return self.target.kind is Kind.MISSING


class Links:
    """One file's import `statements`, with their `edges`. Calls share it, so nobody changes it."""

    def __init__(
        self, path: str, statements: tuple[Import, ...], edges: Sequence[Edge], work: int = 0
    ) -> None:
        self.path = path
        self.statements = statements
        self.edges = edges
        self.work = work

    @lazy
    def unresolved(self) -> Sequence[Edge]:
        return tuple(edge for edge in self.edges if edge.is_missing or edge.target.reason)

    @lazy
    def imported(self) -> Mapping[str, None]:
        return {file: None for edge in self.edges for file in edge.target.files if file != self.path}

    @lazy
    def loaded(self) -> Mapping[str, Edge]:
        loaded: dict[str, Edge] = {}
        if is_declaration(self.path):
            return loaded
        for edge in self.edges:
            if edge.statement.at_start and not edge.statement.erased and edge.target.runs:
                for file in edge.target.files:
                    if file != self.path and not is_declaration(file):
                        loaded.setdefault(file, edge)
        return loaded


class _Answers:
    """What has been found out about the trees of one `shape`. Without that, it serves only one call."""

    def __init__(self, shape: bytes = b"") -> None:
        self.shape = shape
        self.targets: dict[_Question, tuple[Target, int]] = {}
        self.links: dict[str, Links] = {}
        self.summaries: dict[str, KeptSummary] = {}
        self._edges = 0

    @property
    def size(self) -> int:
        length = sum(each.length for each in list(self.summaries.values()))
        return len(self.targets) + self._edges + length // _LENGTH_OF_AN_ANSWER

    def keep_links(self, path: str, links: Links) -> None:
        """Keeps a file's links in place of its earlier ones, if there is room."""
        more = len(links.edges) - (len(self.links[path].edges) if path in self.links else 0)
        if self.size + more <= _MAX_ANSWERS:
            self._edges += more
            self.links[path] = links

    def keep_summary(self, name: str, summary: KeptSummary) -> None:
        self.summaries.pop(name, None)
        if self.size + summary.length // _LENGTH_OF_AN_ANSWER <= _MAX_ANSWERS:
            self.summaries[name] = summary


# The answers for each shape, with the most recently used last.
_SHARED: dict[bytes, _Answers] = {}
_SHARED_LOCK = threading.Lock()


class TreeResolver:
    """Resolves each import once for a folder, in whichever language it is written.

    Given the resolver of the `base`, it tells an import whose file the Change deleted from a package's.
    """

    def __init__(
        self,
        layout: Layout,
        reading: Callable[[str], Reading | None],
        base: "TreeResolver | None" = None,
        answers: _Answers | None = None,
    ) -> None:
        self.layout = layout
        self._resolvers: dict[type[Resolver], Resolver] = {}
        self._reading = reading
        self._base = base
        self.answers = answers or _Answers()

    def of(self, resolver: type[_R]) -> _R:
        """This tree's instance of a language's resolver."""
        if resolver not in self._resolvers:
            self._resolvers[resolver] = resolver(self.layout, self._reading)
        return cast(_R, self._resolvers[resolver])

    def kept_links(self, path: str, imports: tuple[Import, ...]) -> Links | None:
        """What `links` gave in an earlier call. Whoever uses them must pay their `work` again."""
        links = self.answers.links.get(path)
        # Readings are kept by content, so the very same imports mean the very same body.
        return links if links and links.statements is imports else None

    def links(self, path: str, imports: tuple[Import, ...], data: bytes) -> Links:
        """Says where each of a file's imports leads. `data` is the file's body."""
        start = _spent()
        edges = self.edges(path, imports, data)
        links = Links(path, imports, edges, _spent() - start)
        self.answers.keep_links(path, links)
        return links

    def edges(self, path: str, imports: tuple[Import, ...], data: bytes) -> list[Edge]:
        if (resolver := resolver_of(path)) is None:
            return []
        folder, is_script = parent(path), resolver.is_script(data)
        edges = []
        for statement in imports:
            resolver = resolver_of(path, statement.form) or resolver
            for name in statement.names or ("",):
                target = self._answer((resolver, folder, statement.specifier, name, is_script))
                if target == SHADOWED and splitext(path)[0] == join(folder, statement.specifier):
                    # No module imports itself, so it means the other one.
                    target = self._answer((resolver, parent(folder), statement.specifier, name, is_script))
                if target.deleted and target.files and (statement.erased or is_declaration(path)):
                    target = Target(Kind.OWN, target.files)
                if statement.optional and target.kind is Kind.MISSING:
                    target = unknown("is optional, and not there")
                edges.append(Edge(statement, name, target))
        return edges

    def _answer(self, question: _Question) -> Target:
        """Resolves a question once, and adds to a failure the deleted or differently cased file behind it."""
        if known := self.answers.targets.get(question):
            target = known[0]
            spend_units(known[1])
        else:
            start = _spent()
            depth = question[1].count("/") + question[2].count("/")
            spend(RESOLUTION)
            spend(LOAD, depth * (len(question[1]) + len(question[2])))
            target = self._resolve(question)
            if target.kind is not Kind.OWN and (deleted := self._deleted(question, target)):
                target = Target(Kind.MISSING, by_name=target.by_name, deleted=deleted)
            elif target.is_only_declared and (deleted := self._deleted(question, target)):
                # Its declarations stay, and are enough for an import of types.
                target = Target(Kind.MISSING, target.files, deleted=deleted)
            is_lost = target.kind is Kind.MISSING and not (target.deleted and target.files)
            if is_lost and (other := self._any_case._resolve(question)).kind is Kind.OWN:
                target = target._replace(other_case=next(iter(other.files), ""))
            if target.kind in (Kind.MISSING, Kind.UNKNOWN):
                spend(RESOLUTION, _LOOKUPS_OF_A_MISS)
            self._keep(question, target, _spent() - start)
        return target

    def _keep(self, question: _Question, target: Target, units: int) -> None:
        if self.answers.shape and self._is_for_this_call_only():
            self.answers = _Answers()
        self.answers.targets[question] = target, units

    def _is_for_this_call_only(self) -> bool:
        """Whether another call must resolve for itself: to pay for the settings, or to read them anew."""
        work = active()
        return work is not None and (work.has_costly_setup or not work.unsure.isdisjoint(self.layout.given))

    def _resolve(self, question: _Question) -> Target:
        lookup = Lookup(*question[1:])
        if len(lookup.specifier) > _MAX_SPECIFIER:
            return unknown("is too long to resolve")
        return self.of(question[0]).resolve(lookup)

    def _deleted(self, question: _Question, now: Target) -> str:
        """The file that the import led to in the base, if that is gone and no package takes its place."""
        if self._base is None or now == IN_SUBMODULE:
            return ""
        was = self._base._answer(question)
        files = was.files if was.kind is Kind.OWN else ()
        if now.is_only_declared:
            files = tuple(file for file in files if not is_declaration(file))
        elif now.by_name and now.files:
            # The module has become a package, which may well pass the name on.
            module = self._base._answer((*question[:3], "", question[4]))
            files = tuple(file for file in files if file not in module.files)
        gone = next((file for file in files if not self.layout.find(file)), "")
        return gone if gone and not self.of(question[0]).is_installed(Lookup(*question[1:])) else ""

    @lazy
    def _any_case(self) -> "TreeResolver":
        return TreeResolver(AnyCaseLayout(self.layout.files), self._reading)


def _spent() -> int:
    """The work so far that is paid again each time that an answer is used."""
    work = active()
    return work.spent - work.spent_once if work else 0


def decides_imports(path: str) -> bool:
    """Whether resolving may read the file's body, so that an edit to it can change where imports lead."""
    resolver = resolver_of(path)
    return resolver.decides_imports(path) if resolver else not is_media(path)


def shared_answers(files: Mapping[str, File]) -> _Answers:
    """What earlier calls found for a tree of this shape: the same paths, links and deciding bodies."""
    paths = sorted(files)
    digest = hashlib.sha256(repr(paths).encode(errors="surrogatepass"))
    for place, path in enumerate(paths):
        file = files[path]
        if not (file.symlink or decides_imports(path)):
            continue
        # Nothing is shared here, because the resolver must find out for itself whether it needs that body.
        if file.data is None:
            return _Answers()
        digest.update(b"%d %d %d " % (place, file.symlink, len(file.data)))
        digest.update(file.data)
    shape = digest.digest()
    with _SHARED_LOCK:
        answers = _SHARED.pop(shape, None)
        if answers is None or len(answers.targets) > _MAX_ANSWERS:
            answers = _Answers(shape)
        _SHARED[shape] = answers
        while len(_SHARED) > 1 and (
            len(_SHARED) > _MAX_TREES or sum(each.size for each in _SHARED.values()) > _MAX_ANSWERS
        ):
            del _SHARED[next(iter(_SHARED))]
    return answers
