"""Which paths an intent takes in."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from posixpath import basename, split

from ..model.frozen import frozen
from ..model.lazy import lazy
from ..text.patterns import matches

WHOLE_APP = "./"


class ScopeStatus(StrEnum):
    CLEAN = "clean"
    EXPANDED = "expanded"
    VIOLATED = "violated"


@frozen(kw_only=True)
class ScopeCheck:
    """Each list is whole and sorted. A path is in one at most; `untouched` has entries of `allow`."""

    status: ScopeStatus
    related: Sequence[str] = ()
    unexpected: Sequence[str] = ()
    forbidden: Sequence[str] = ()
    untouched: Sequence[str] = ()


@frozen()
class Scope:
    """A name stands for the file or the folder, whichever it is: no tree can have both."""

    allow: Sequence[str] = ()
    related: Sequence[str] = ()
    forbid: Sequence[str] = ()

    def allows(self, path: str) -> bool:
        return not self._allowed.isdisjoint(upwards(path))

    def takes_in(self, paths: Collection[str]) -> set[str]:
        """Those of a Change's paths that it allows, and the lock files of the manifests that it allows.

        In a workspace, the lock file is in a folder above the manifest.
        """
        allowed = set(filter(self.allows, paths))
        if not (others := set(paths) - allowed):
            return allowed
        from ..tools.managers import MANAGERS  # The tools are slow to import.

        manifests = {lock: each.list_file for each in MANAGERS.values() for lock in each.lock_files}
        for path in others:
            folder, name = split(path)
            if name in manifests:
                listed = (each for each in (*self.allow, *allowed) if basename(each) == manifests[name])
                allowed |= {path for each in listed if (folder or ".") in upwards(each)}
        return allowed

    def forbids(self, path: str) -> bool:
        return matches(self.forbid, path)

    def overlap(self, other: "Scope") -> list[str]:
        """What both allow: of two entries that meet, the narrower."""
        return sorted({*filter(other.allows, self.allow), *filter(self.allows, other.allow)})

    def check(self, paths: Iterable[str]) -> ScopeCheck:
        touched, near = sorted(set(paths)), _names(self.related)
        forbidden = set(filter(self.forbids, touched))
        beyond = sorted({*touched} - forbidden - self.takes_in(touched))
        unexpected = [path for path in beyond if near.isdisjoint(upwards(path))]
        reached = {name for path in touched for name in upwards(path)}
        within = ScopeStatus.EXPANDED if beyond else ScopeStatus.CLEAN
        return ScopeCheck(
            status=ScopeStatus.VIOLATED if forbidden or unexpected else within,
            related=sorted({*beyond} - {*unexpected}),
            unexpected=unexpected,
            forbidden=sorted(forbidden),
            untouched=[entry for entry in self.allow if entry.rstrip("/") not in reached],
        )

    @lazy
    def _allowed(self) -> set[str]:
        return _names(self.allow)


def _names(entries: Iterable[str]) -> set[str]:
    return {entry.rstrip("/") for entry in entries}


def upwards(path: str) -> Iterator[str]:
    """The path, and each folder that it lies in."""
    name = path.rstrip("/")
    while name:
        yield name
        name = name.rpartition("/")[0]
    yield "."
