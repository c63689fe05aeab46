"""Chooses the two sides that git is to compare, and lists what differs between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from . import revisions
from .commits import Commit, list_commits
from .files import as_text
from .objects import Entry, list_changes, list_tree
from .repository import Repository, find_repository
from .worktree import has_uncommitted, list_disk_changes

_LEFT_OUT = "Edits that are not {} were left out. `--worktree` judges them."


@dataclass(kw_only=True)
class Sides:
    """What a base has below `root`, and what differs from it. In `changes`, None is a deletion."""

    repository: Repository
    root: str
    before: dict[str, Entry]
    changes: dict[str, Entry | None]
    before_name: str
    after_name: str
    ref: str
    ref_commit: str | None
    commits: Sequence[Commit] = ()
    description: str = ""
    # The paths at which `before` has the version of a branch that is being merged.
    merged: list[str] = field(default_factory=list)
    notes: Sequence[str] = ()


def of_branch(tree: str, ref: str, *, on_disk: bool = False) -> Sides:
    """HEAD, or with `on_disk` the files on disk, against the merge base of HEAD and `ref`."""
    repository, root = find_repository(tree)
    theirs = revisions.resolve(repository, ref)
    ours = theirs if ref == "HEAD" else revisions.head(repository)
    base = revisions.merge_base(repository, ref, theirs, ours) or revisions.empty_tree(repository)
    is_dirty = not on_disk and has_uncommitted(repository, root, staged_too=True)
    sides = Sides(
        repository=repository,
        root=root,
        before=list_tree(repository, base, root),
        changes=list_disk_changes(repository, base, root)
        if on_disk
        else list_changes(repository, base, ours or base, root),
        before_name="HEAD" if on_disk and ref == "HEAD" else "the merge base",
        after_name="the disk" if on_disk else "HEAD",
        ref=as_text(ref),
        ref_commit=theirs,
        commits=list_commits(repository, ours, theirs) if ours and ours != base else (),
        description=revisions.subject(repository, ours) if ours and not on_disk else "",
        notes=[_LEFT_OUT.format("committed")] * is_dirty,
    )
    return _with_merge(sides, base) if on_disk and ours == base else sides


def of_index(tree: str) -> Sides:
    """What the next commit would change."""
    repository, root = find_repository(tree)
    ours = revisions.head(repository)
    base = ours or revisions.empty_tree(repository)
    sides = Sides(
        repository=repository,
        root=root,
        before=list_tree(repository, base, root),
        changes=list_changes(repository, base, None, root),
        before_name="HEAD",
        after_name="the index",
        ref="HEAD",
        ref_commit=ours,
        notes=[_LEFT_OUT.format("staged")] * has_uncommitted(repository, root, staged_too=False),
    )
    return _with_merge(sides, base) if ours else sides


def _with_merge(sides: Sides, head: str) -> Sides:
    """During a merge, moves what the other branch changed into the base, so that it is not judged as new."""
    repository = sides.repository
    for other in revisions.merge_heads(repository):
        fork = repository.ask("merge-base", head, other) or revisions.empty_tree(repository)
        for path, theirs in list_changes(repository, fork, other, sides.root).items():
            if path not in sides.changes:
                continue
            sides.merged.append(path)
            sides.before.pop(path, None)
            if theirs:
                sides.before[path] = theirs
            if sides.changes[path] == theirs:
                del sides.changes[path]
    return sides
