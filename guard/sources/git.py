"""Reads what a branch or the index changes, from git's objects and never from the working files."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..model.errors import InputError
from ..model.verdict import Skipped
from . import revisions
from .case import POLICY, OwnPolicy
from .difference import MANIFEST, SEARCH, Difference
from .names import as_text, stand_ins
from .objects import SUBMODULE, SYMLINK, Entry, GitTree, list_changes, list_tree, read_files
from .repository import Repository, find_repository

_NAMED = 50
_BETWEEN = "The commits in between were not read: a key that one added and another took out is not found."


@dataclass(frozen=True, slots=True)
class _Range:
    """Two trees to compare, and what to call them. `after` is None for the index."""

    before: str
    after: str | None
    before_name: str
    after_name: str
    ref: str
    ref_commit: str | None
    description: str = ""


def read_branch(tree: str, ref: str) -> Difference:
    """Reads what HEAD changed since its merge base with `ref`."""
    repository, root = find_repository(tree)
    return _compare(repository, root, _branch(repository, ref))


def branch_paths(tree: str, ref: str) -> list[str]:
    """Lists the paths that HEAD changed since its merge base with `ref`, links and submodules included."""
    repository, root = find_repository(tree)
    sides = _branch(repository, ref)
    changes = list_changes(repository, sides.before, sides.after, root)
    names = stand_ins(changes)
    return [names.get(path, path) for path in changes]


def _branch(repository: Repository, ref: str) -> _Range:
    theirs, ours = revisions.resolve(repository, ref), revisions.head(repository)
    base = revisions.merge_base(repository, ref, theirs, ours) or revisions.empty_tree(repository)
    description = revisions.subject(repository, ours) if ours else ""
    return _Range(base, ours or base, "the merge base", "HEAD", as_text(ref), theirs, description)


def read_staged(tree: str) -> Difference:
    """Reads what the next commit would change."""
    repository, root = find_repository(tree)
    ours = revisions.head(repository)
    sides = _Range(ours or revisions.empty_tree(repository), None, "HEAD", "the index", "HEAD", ours)
    return _compare(repository, root, sides)


def _compare(repository: Repository, root: str, sides: _Range) -> Difference:
    before = list_tree(repository, sides.before, root)
    changes = list_changes(repository, sides.before, sides.after, root)
    if root and not before and not changes:
        raise InputError(
            f"Neither {sides.before_name} nor {sides.after_name} has files in `{as_text(root)}`.",
            "Name the App's folder with --tree DIR, letter case too. `git ls-files` lists what git has.",
        )
    if (manifest := changes.get(MANIFEST, before.get(MANIFEST))) and not manifest.is_file:
        raise InputError(
            f"{MANIFEST} is {_kind(manifest)} in {sides.after_name}, so what it opens cannot be judged.",
            "Put an ordinary file in its place, and stage it with `git add`.",
        )
    names = stand_ins(before.keys() | changes.keys())
    before = {names.get(path, path): entry for path, entry in before.items()}
    changes = {names.get(path, path): entry for path, entry in changes.items()}
    base = {path: entry for path, entry in before.items() if entry.mode != SUBMODULE}
    written = {path: entry for path, entry in changes.items() if entry and entry.is_file}
    # A file that becomes a link is a file no more. A link that stays one has only a new target.
    deleted = [
        path
        for path, entry in changes.items()
        if path in base and path not in written and (entry is None or entry.mode != base[path].mode)
    ]
    needed = {path: base[path] for path in (MANIFEST, *written, *deleted) if path in base}
    files = list(read_files(repository, [*needed.values(), *written.values()]))
    old, new = dict(zip(needed, files, strict=False)), dict(zip(written, files[len(needed) :], strict=True))
    uncarried = _uncarried(before, changes)
    reasons = [f"{each}, and was not searched." for each in list(uncarried.values())[:_NAMED]]
    if len(uncarried) > _NAMED:
        reasons.append(f"Nor were {len(uncarried) - _NAMED} more links or submodules searched.")
    if sides.after not in (None, sides.before):
        reasons.append(_BETWEEN)
    return Difference(
        base=GitTree(repository, base, old),
        changed={**dict.fromkeys(deleted), **new},
        subject=f"{sides.after_name} against {sides.ref}" + (f" in {as_text(root)}" if root else ""),
        root=as_text(root),
        policy=_policy(repository, root, sides),
        manifest=old.get(MANIFEST),
        manifest_of=sides.before_name,
        description=sides.description,
        skipped=[Skipped(SEARCH, reason) for reason in reasons],
        uncarried=uncarried,
        true_names={name: as_text(path) for path, name in names.items()},
    )


def _uncarried(before: Mapping[str, Entry], changes: Mapping[str, Entry | None]) -> dict[str, str]:
    found = {}
    for path, entry in changes.items():
        if entry and not entry.is_file:
            found[path] = f"{path} is {_kind(entry)} that changed"
        elif path in before and before[path].mode == SUBMODULE:
            found[path] = f"{path} is a submodule that was removed"
    return found


def _kind(entry: Entry) -> str:
    return "a symbolic link" if entry.mode == SYMLINK else "a submodule"


def _policy(repository: Repository, root: str, sides: _Range) -> OwnPolicy | None:
    """Reads the policy as the ref has it now.

    That way a branch cannot relax it, nor keep an old one by not merging.
    """
    entry = sides.ref_commit and list_tree(repository, sides.ref_commit, root, POLICY).get(POLICY)
    if not entry:
        return None
    files = list(read_files(repository, [entry])) if entry.is_file else []
    return OwnPolicy(f"{POLICY} as {sides.ref} has it", files[0].data if files else None)
