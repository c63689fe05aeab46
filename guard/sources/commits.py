"""Reads what the commits of a branch hold that neither its base nor its tip has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..model.request import History
from ..model.tree import File
from .files import as_text
from .objects import ABSENT, RAW, Entry, GitTree, list_records, path_inside
from .repository import Repository


class Commit(NamedTuple):
    """One commit of a branch. A shallow clone shows no parents for the oldest that it has."""

    id: str
    has_parents: bool
    message: str


class _Versions(GitTree):
    """Old versions of files. There may be gigabytes of them, so `items` holds one at a time."""

    def items(self) -> Iterator[tuple[str, File]]:  # type: ignore[override]
        return self._stream()


def list_commits(repository: Repository, tip: str, without: str | None) -> list[Commit]:
    """Lists the commits that `tip` reaches and `without` does not, parents first."""
    words = ("--topo-order", "--reverse", "--encoding=UTF-8", "--format=%x00%H%x00%P%x00%B%x00")
    listed = repository.run("rev-list", *words, tip, *([f"^{without}"] if without else []), "--")
    fields = listed.decode(errors="replace").split("\0")
    return [Commit(*each) for each in zip(fields[1::4], map(bool, fields[2::4]), fields[3::4], strict=True)]


def read_history(
    repository: Repository,
    root: str,
    commits: Sequence[Commit],
    base: Mapping[str, Entry],
    result: Mapping[str, Entry],
    read: Mapping[str, File],
) -> History:
    """The history between a base and its result. `read` has the blobs that were read already, by id."""
    old = {entry.id for entry in base.values()}
    written: dict[tuple[str, str], tuple[str, Entry]] = {}
    replaced: dict[tuple[str, str], tuple[str, Entry]] = {}
    for commit, path, before, after in _edits(repository, root, commits):
        for versions, entries in ((replaced, before), (written, [after])):
            for entry in (each for each in entries if each.mode != ABSENT and each.is_file):
                if entry.id not in old:
                    versions.setdefault((path, entry.id), (f"{commit}:{as_text(path)}", entry))
    at_tip = {(path, entry.id) for path, entry in result.items()}
    own = {blob for _, blob in written}
    files = dict(version for key, version in written.items() if key not in at_tip)
    # Each parent of a merge has a version of its own, so these go by their blobs.
    others = {
        f"{blob}:{as_text(path)}": entry for (path, blob), (_, entry) in replaced.items() if blob not in own
    }
    return History(
        messages={commit.id: commit.message for commit in commits},
        files=_Versions(repository, files, {name: read[e.id] for name, e in files.items() if e.id in read}),
        replaced=_Versions(repository, others, {}),
    )


def _edits(
    repository: Repository, root: str, commits: Sequence[Commit]
) -> Iterator[tuple[str, str, list[Entry], Entry]]:
    """Each commit's changed paths, with what its parents and it have there.

    A merge changes only the paths at which it differs from every parent.
    """
    ids = "".join(f"{commit.id}\n" for commit in commits).encode()
    records = iter(
        list_records(repository, root, "", "diff-tree", "--stdin", "--root", "-c", *RAW, stdin=ids)
    )
    commit = ""
    for record in records:
        if not record.startswith(":"):
            commit = record
            continue
        # A record has a colon for each parent, then all the modes, all the ids, and a status.
        fields, sides = record.lstrip(":").split(), record.count(":") + 1
        *before, after = map(Entry, fields[:sides], fields[sides : 2 * sides])
        if path := path_inside(root, next(records)):
            yield commit, path, before, after
