"""Finds the files that a Change renames or moves, which it can only say as a delete and a write."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from posixpath import basename, splitext

from ..imports.graph import Graph
from ..imports.table import resolver_of
from ..project.layout import join, parent, upwards
from ..project.project import once
from ..syntax.table import is_source
from ..syntax.work import LOAD, WALK, blocks, spend

# The share of their words that two files must have in common, and the share if they have the same name.
_ALIKE = 0.8
_ALIKE_AS_NAMESAKES = 0.6
# Comparing files that differ ends after this many units of work, and each pair costs some whatever its size.
_MAX_COMPARING = 500_000
_PER_PAIR = 10
# With fewer words than this, a file is little more than the name that it defines.
_FEWEST_WORDS = 4
_WORD = re.compile(rb"[\w\x80-\xff]+")
# How people and file managers name a file or a folder that they put aside, such as `src copy`.
_SPARE = re.compile(
    r"(?i)(?:(?:[ ._-](?:old|bak|backup|orig)| copy(?: \d+)?| ?\(\d+\))(?=[./]|\Z)"
    r"|(?<![^/])[._]*(?:old|bak|backups?|archived?|trash)/)"
)


@once
def successors(after: Graph, before: Graph) -> Mapping[str, str]:
    """Maps each deleted file to the one added file that has its content, or nearly, if there is just one."""
    with after.work:
        spend(LOAD, len(before.files) + len(after.files))
        pairs = _Pairing(_only_in(before, after), _only_in(after, before)).pair()
    return {old: new for old, new in pairs.items() if not _is_set_aside(old, new)}


def _is_set_aside(old: str, new: str) -> bool:
    """Whether the new name is that of a spare copy, which its author may not mean anything to import."""
    return len(_SPARE.findall(new)) > len(_SPARE.findall(old))


def _only_in(code: Graph, other: Graph) -> dict[str, bytes]:
    bodies = {path: code.data(path) for path in code.files if path not in other.files}
    return {path: data for path, data in bodies.items() if data is not None}


class _TooManyError(Exception):
    """The files are too many or too long to compare each with each."""


class _Pairing:
    """Pairs files by the surest sign first. A file that is paired is out of the later rounds."""

    def __init__(self, gone: dict[str, bytes], added: dict[str, bytes]) -> None:
        self._gone, self._added = gone, added
        self._bodies = gone | added
        self._words: dict[str, tuple[bytes, ...]] = {}
        self._pairs: dict[str, str] = {}
        self._work_left = _MAX_COMPARING

    def pair(self) -> dict[str, str]:
        spend(LOAD, sum(map(len, self._bodies.values())))
        self._by(self._content)
        self._by(self._words_of)
        # A round that is cut short pairs nothing more, as it may not have seen a rival.
        with suppress(_TooManyError):
            self._with_their_folders()
            self._by_likeness()
            self._with_their_folders()
        return self._pairs

    def _by(self, key: Callable[[str], Hashable]) -> None:
        """Pairs files that share a key. Among copies, as many must come as go, and each keeps its name."""
        for old, new in _groups(list(self._gone), list(self._added), lambda path: (_kind(path), key(path))):
            if len(old) == len(new) and key(old[0]):
                named = _groups(old, new, basename) if old[1:] else [(old, new)]
                self._take({was[0]: now[0] for was, now in named if len(was) == len(now) == 1})

    def _with_their_folders(self) -> None:
        """Pairs the files that went where the others of their folder did, such as an empty `__init__.py`."""
        folders = defaultdict(set)
        for old, new in self._pairs.items():
            for was, now in _folders_moved(old, new):
                folders[was].add(now)
        for old in list(self._gone):
            places = [join(now, old[len(was) :]) for was in upwards(parent(old)) for now in folders[was]]
            self._spend(len(places))
            fits = {new for new in places if new in self._added and self._is_alike(old, new)}
            if len(fits) == 1:
                self._take({old: fits.pop()})

    def _by_likeness(self) -> None:
        """Pairs the files that are like each other, and like no third."""
        old, new = (list(filter(self._words_of, side)) for side in (self._gone, self._added))
        alike = [(was, now) for was in old for now in new if self._is_alike(was, now)]
        rivals: dict[str, int] = defaultdict(int)
        for was, now in alike:
            rivals[was] += 1
            rivals[now] += 1
        self._take({was: now for was, now in alike if rivals[was] == rivals[now] == 1})

    def _is_alike(self, old: str, new: str) -> bool:
        from rapidfuzz.distance import Indel  # Few Changes need it.

        self._spend(_PER_PAIR)
        if _kind(old) != _kind(new):
            return False
        was, now = self._words_of(old), self._words_of(new)
        if not (was and now):
            return self._content(old) == self._content(new)
        self._spend(blocks(len(was) * len(now)) + (len(was) + len(now)) // 8)
        if len(was) == len(now) >= _FEWEST_WORDS and self._differs_by_a_name(old, new):
            return True
        is_namesake = splitext(basename(old))[0] == splitext(basename(new))[0]
        return Indel.normalized_similarity(was, now) >= (_ALIKE_AS_NAMESAKES if is_namesake else _ALIKE)

    def _differs_by_a_name(self, old: str, new: str) -> bool:
        """Whether the files are the same but for the name of one thing that they define."""
        words = zip(self._words_of(old), self._words_of(new), strict=True)
        names = {(was, now) for was, now in words if was != now}
        if len(names) != 1:
            return False
        [(was, now)], content = names, self._content(old)
        is_defined = re.search(rb"(?<!default )\b(?:const|let|function|class|def) %b\b" % was, content)
        return bool(is_defined) and re.sub(rb"\b%b\b" % was, now, content) == self._content(new)

    def _spend(self, units: int) -> None:
        self._work_left -= units
        if self._work_left < 0:
            raise _TooManyError
        spend(WALK, units)

    def _content(self, path: str) -> bytes:
        return self._bodies[path].strip().replace(b"\r\n", b"\n")

    def _words_of(self, path: str) -> tuple[bytes, ...]:
        """The words of a source file. Two pictures or sets of data may have nearly the same, and differ."""
        if path not in self._words:
            self._words[path] = tuple(_WORD.findall(self._bodies[path])) if is_source(path) else ()
        return self._words[path]

    def _take(self, pairs: Mapping[str, str]) -> None:
        for old, new in pairs.items():
            del self._gone[old], self._added[new]
        self._pairs.update(pairs)


def _kind(path: str) -> Hashable:
    """What a file and its successor have in common. A script may become TypeScript, but not a style sheet."""
    return resolver_of(path) or splitext(path)[1].lower()


def _groups(
    old: list[str], new: list[str], key: Callable[[str], Hashable]
) -> list[tuple[list[str], list[str]]]:
    """For each key, the old paths and the new paths that have it."""
    groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, paths in enumerate((old, new)):
        for path in paths:
            groups[key(path)][side].append(path)
    return list(groups.values())


def _folders_moved(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The moves of a folder that would each explain the move of a file."""
    while old and new and basename(old) == basename(new):
        old, new = parent(old), parent(new)
        yield old, new
