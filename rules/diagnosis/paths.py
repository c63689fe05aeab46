"""Finds the files that a path which names none may have been meant for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from heapq import nsmallest

from guard import Failure, File, Proposal

from .budget import DiagnosisBudget, OverBudgetError

_LISTED = 5
# A file with one of these names is imported by the name of its folder.
_INDEXES = ("index", "__init__")
# So many files of one name say nothing, and would take long to rank.
_MAX_NAMESAKES = 1000
_COST_OF_A_FILE = 2000
# The rank of a path that shares nothing but a stem.
_UNRELATED = 5


class NearPaths:
    """Looks up paths by their file's name. It reads no body, and makes its index when first asked."""

    def __init__(self, proposal: Proposal) -> None:
        self._proposal = proposal
        self._by_stem: dict[str, list[str]] | None = None
        # Apart from the passages' own budget, since one search of a large App would spend that.
        self._budget = DiagnosisBudget()

    def of(self, failure: Failure) -> list[str]:
        """The paths that differ in letter case, extension or folders, the nearest first."""
        asked = failure.operation.path.casefold()
        paths = {path for stem in _stems(asked) for path in self._index().get(stem, ())[:_MAX_NAMESAKES]}
        ranked = [(_distance(asked, path.casefold()), path) for path in paths if path in failure.files]
        return [path for distance, path in nsmallest(_LISTED, ranked) if distance[0] < _UNRELATED]

    def holding(self, failure: Failure, near: Sequence[str]) -> str | None:
        """A file that has the edit's passage, among those whose body was sent. Near ones are tried first."""
        passage = (failure.operation.passage or "").encode()
        with suppress(OverBudgetError):
            for paths in (near, failure.files):
                for path in paths:
                    self._budget.spend(_COST_OF_A_FILE)
                    file = failure.files.get(path, File())
                    if file.data and not file.symlink and self._budget.find(file.data, passage) >= 0:
                        return path
        return None

    def _index(self) -> dict[str, list[str]]:
        if self._by_stem is None:
            named = [operation.path for operation in self._proposal.change.operations]
            wanted = {stem for path in named for stem in _stems(path.casefold())}
            self._by_stem = defaultdict(list)
            for path in dict.fromkeys((*self._proposal.base, *named)):
                for stem in wanted.intersection(_stems(path.casefold())):
                    self._by_stem[stem].append(path)
        return self._by_stem


def _stems(path: str) -> Iterator[str]:
    """The file's name without its extension and, for an index, its folder's name."""
    folder, stem = _folder_and_stem(path)
    yield stem
    if stem in _INDEXES:
        yield folder.rpartition("/")[2]


def _distance(asked: str, path: str) -> tuple[int, int]:
    """Ranks a path by what differs, and then by the folders that the two do not share."""
    mine, its = (_module(each) for each in (asked, path))
    same_name = asked.rpartition("/")[2] == path.rpartition("/")[2]
    differences = (
        asked == path,
        mine == its,
        same_name and _is_below(asked, path),
        _is_below(mine, its),
        same_name,
        True,
    )
    return differences.index(True), len(set(asked.split("/")) ^ set(path.split("/")))


def _module(path: str) -> str:
    """The path as an import would spell it."""
    folder, stem = _folder_and_stem(path)
    return folder if stem in _INDEXES and folder else f"{folder}/{stem}".lstrip("/")


def _folder_and_stem(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name.rpartition(".")[0] or name


def _is_below(one: str, other: str) -> bool:
    return one.endswith(f"/{other}") or other.endswith(f"/{one}")
