"""Holds one question's answers about all the sources of a tree, in memory and in the command's pack."""

import hashlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from ..syntax.pack import Question, open_pack
from ..syntax.work import Work

T = TypeVar("T")
V = TypeVar("V")

_MAX_VIEWS = 8
# Beside its answer, a file's entry and digest take as much memory as so many characters do.
_LENGTH_OF_A_ROW = 32


class Summary(dict[str, T]):
    """The answer for each source, in the order of their paths. Calls share it, so nobody changes it."""

    def __init__(self, answers: Mapping[str, T]) -> None:
        super().__init__(answers)
        self._views: dict[Hashable, Any] = {}

    def updated(self, answers: Mapping[str, T]) -> Self:
        """The summary with these answers. Most edits change none, and it then keeps its views."""
        is_same = all(self[path] == answer for path, answer in answers.items())
        return self if is_same else type(self)({**self, **answers})

    def view(self, key: Hashable, make: Callable[[], V]) -> V:
        """What `make` gives. It may depend only on the key, the summary and the shape, and spend no work."""
        found: V | None = self._views.get(key)
        if found is None:
            if len(self._views) >= _MAX_VIEWS:
                self._views.clear()
            found = self._views[key] = make()
        return found


class KeptSummary(NamedTuple):
    """A summary with the digest of each body that it is about. An empty digest matches no body."""

    summary: Summary[Any]
    digests: Mapping[str, str]
    # Roughly how many characters its answers have.
    characters: int = 0

    @property
    def length(self) -> int:
        """The memory that it takes, counted in characters."""
        return self.characters + _LENGTH_OF_A_ROW * len(self.summary)

    def stale(self, digests: Mapping[str, str]) -> list[str]:
        """The files that must be asked anew."""
        earlier = self.digests
        return [path for path, digest in digests.items() if not digest or earlier.get(path) != digest]

    def updated(self, answers: Mapping[str, Any], digests: Mapping[str, str]) -> "KeptSummary":
        growth = len(repr([*answers.values()])) - len(repr([self.summary[path] for path in answers]))
        return KeptSummary(self.summary.updated(answers), digests, self.characters + growth)


def from_pack(shape: bytes, name: str, sources: Sequence[str]) -> KeptSummary:
    """What an earlier command has saved. Without that, every file is stale."""
    kept = pack.find(_question(shape, name)) if shape and (pack := open_pack()) else None
    if kept is None:
        return KeptSummary(Summary(dict.fromkeys(sources)), {})
    rows = {path: row or ("", None) for path, row in zip(sources, kept.result, strict=True)}
    summary = Summary({path: answer for path, (_, answer) in rows.items()})
    return KeptSummary(summary, {path: digest for path, (digest, _) in rows.items()}, kept.weight // 4)


def to_pack(
    shape: bytes, name: str, kept: KeptSummary, bodies: Mapping[str, bytes], gain: int, work: Work
) -> None:
    """Has the command save a summary. `gain` is the work that this spares the next one."""
    if pack := open_pack():
        rows = [(bodies[path], [kept.digests[path], answer]) for path, answer in kept.summary.items()]
        pack.add_rows(_question(shape, name), rows, gain, work)


def _question(shape: bytes, name: str) -> Question:
    return Summary, hashlib.sha256(shape + name.encode()).digest(), ()
