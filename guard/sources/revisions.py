"""Resolves the names that people give commits to their ids. None stands for no commit: the empty tree."""

import re
import shlex

from ..model.errors import InputError
from .repository import FETCH_OBJECTS, Repository

_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_BRANCH = re.compile(r"\w[\w./+-]*")
_UNSHALLOW = "git fetch --unshallow"


def head(repository: Repository) -> str | None:
    if commit := _commit(repository, "HEAD"):
        return commit
    if repository.ask("symbolic-ref", "-q", "HEAD") and not repository.ask("rev-parse", "--verify", "HEAD"):
        return None
    raise InputError("HEAD names a commit that the repository does not have.", FETCH_OBJECTS)


def resolve(repository: Repository, ref: str) -> str | None:
    if ref == "HEAD":
        return head(repository)
    if _ID.fullmatch(ref) and not ref.strip("0"):
        return None
    if commit := _commit(repository, ref):
        _require_one_meaning(repository, ref)
        return commit
    if ref == empty_tree(repository):
        return None
    shallow = is_shallow(repository)
    where = "this shallow clone" if shallow else "this repository"
    raise InputError(f"`{ref}` names no commit in {where}.", _how_to_get(ref, shallow))


def merge_heads(repository: Repository) -> list[str]:
    """The commits that are being merged into HEAD, if a merge is waiting for its commit."""
    file = repository.top / (repository.ask("rev-parse", "--git-path", "MERGE_HEAD") or "")
    listed = file.read_text(errors="replace").split() if file.is_file() else []
    return [commit for commit in listed if _ID.fullmatch(commit)]


def merge_base(repository: Repository, ref: str, theirs: str | None, ours: str | None) -> str | None:
    if theirs is None or ours is None:
        return None
    if base := ours if theirs == ours else repository.ask("merge-base", theirs, ours):
        return base
    if is_shallow(repository):
        raise InputError(
            f"This shallow clone does not reach back to the merge base of HEAD and `{ref}`.",
            f"Run `{_UNSHALLOW}`.",
        )
    raise InputError(
        f"HEAD and `{ref}` have no merge base: their histories are unrelated.",
        f"Name the branch that HEAD grew from, or count every file as added with `--git {'0' * len(ours)}`.",
    )


def empty_tree(repository: Repository) -> str:
    """Gives the id of the empty tree, which depends on the repository's hash function."""
    return repository.run("hash-object", "-t", "tree", "--stdin").decode().strip()


def subject(repository: Repository, commit: str) -> str:
    shown = repository.run("rev-list", "-1", "--encoding=UTF-8", "--format=%s", commit, "--")
    return shown.partition(b"\n")[2].decode(errors="replace").strip()


def _commit(repository: Repository, ref: str) -> str | None:
    found = repository.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    return found if found and _ID.fullmatch(found) else None


def _require_one_meaning(repository: Repository, ref: str) -> None:
    """Raises if a tag and a branch share the name. git takes the tag, which any contributor may have made."""
    name = re.split(r"[~^]|@\{", ref)[0]
    if name == "HEAD" or _ID.fullmatch(name):
        return
    places = [f"refs/{kind}{name}" for kind in ("remotes/", "heads/", "tags/", "")]
    listed = repository.ask("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", *places) or ""
    targets = {full: ids[-1] for full, *ids in map(str.split, listed.splitlines()) if full in places}
    if len(set(targets.values())) > 1:
        meant = [place for place in places if place in targets]
        raise InputError(
            f"`{name}` is ambiguous: {' and '.join(meant)} name different commits.",
            f"Give the full name, such as `{meant[0]}{ref.removeprefix(name)}`.",
        )


def is_shallow(repository: Repository) -> bool:
    return repository.ask("rev-parse", "--is-shallow-repository") == "true"


def _how_to_get(ref: str, shallow: bool) -> str:
    if not _BRANCH.fullmatch(ref) or ".." in ref:
        name = "Give --git one branch, tag or commit, such as `origin/main`."
        return f"Run `{_UNSHALLOW}` if it lies further back. {name}" if shallow else name
    if _ID.fullmatch(ref):
        wanted = ref
    elif ref.startswith("origin/"):
        # The ref is spelled in full, since a single-branch clone would not keep the branch under that name.
        wanted = f"{ref.removeprefix('origin/')}:refs/remotes/{ref}"
    else:
        wanted = f"{ref}:{ref}"
    return (
        f"Check its spelling, or run `{_UNSHALLOW if shallow else 'git fetch'} origin {shlex.quote(wanted)}`."
    )
