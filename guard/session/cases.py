"""From the command's arguments to the request that they describe. Each mode imports only what it uses."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..model.change import Change
from ..model.errors import InputError, PolicyError
from ..model.request import Request
from ..model.verdict import Skipped
from ..sources.case import POLICY, Case
from ..sources.difference import MANIFEST, SEARCH, Difference
from ..sources.files import STANDARD_INPUT, name_of, read_bytes, read_text
from . import judging

if TYPE_CHECKING:
    from ..sources.sides import Sides

GIT_HELP = "what HEAD changed since its merge base with REF"
TREE_HELP = "the App's folder, which is only read (default: .)"

_MODES = ("file", "git", "staged", "worktree", "all")
_OF_CHANGE = ("base", "description", "approval", "allow_public")
_OF_PREFLIGHT = (*_MODES, "every_app", "as_change", "tree", "app", *_OF_CHANGE, "facts", "live_manifest")
_DIFFERENCES = "--git REF, --staged, --worktree or --all"
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n")
NOTHING_DIFFERS = "No file differs, so nothing was compared."
_NAMED = 50
_NO_DESCRIPTION = "Work that is not committed yet"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what to judge (one of these)").add_argument
    add("file", nargs="?", metavar="FILE", help="operations JSON (default: -, standard input)")
    add("--git", metavar="REF", help=GIT_HELP)
    add("--staged", action="store_true", default=None, help="what the index changes in HEAD")
    add_worktree_argument(add)
    add("--all", action="store_true", default=None, help="the folder as it is, every file as added")
    add("--request", metavar="FILE", help="a whole CheckRequest in JSON (- is standard input)")
    add = parser.add_argument_group("a pre-flight (all but --request)").add_argument
    add("--tree", metavar="DIR", help=TREE_HELP)
    add("--every-app", action="store_true", default=None, help="each App in that folder that changed")
    add("--as-change", action="store_true", default=None, help="as one Change with its limits, not a push")
    add("--app", metavar="ID", help="the App's id")
    add("--base", metavar="DEPLOY", help="the Deploy that the Change is made on")
    add("--description", metavar="TEXT", help="what the Change does, in one line")
    add("--approval", metavar="ID", help="the Charge Approval that an earlier refusal gave")
    add("--allow-public", action="store_true", default=None, help="agree to the paths that it opens")
    add("--facts", metavar="FILE", help="JSON with a request's `app` and `actor`")
    add("--live-manifest", metavar="FILE", help="the live basemodo.toml (default: the base's own)")


def add_worktree_argument(add: Callable[..., object]) -> None:
    about = "the files on disk, against HEAD or its merge base with REF"
    add("--worktree", nargs="?", const="HEAD", metavar="REF", help=about)


def read_case(arguments: Namespace) -> Case:
    if arguments.request is not None:
        return _from_request(arguments)
    if _mode(arguments) == "FILE":
        return _from_operations(arguments)
    return case_of_difference(arguments, read_difference(arguments))


def _mode(arguments: Namespace) -> str:
    """The flag that says what to judge."""
    if STANDARD_INPUT in (arguments.facts, arguments.live_manifest):
        raise InputError("Only FILE and --request can be standard input.", "Name a file instead of -.")
    modes = given(arguments, _MODES)
    if len(modes) > 1:
        raise InputError(
            f"{' and '.join(modes)} each say what to judge.", "Give one. The App's folder goes after --tree."
        )
    return modes[0] if modes else "FILE"


def tree_of(arguments: Namespace) -> str:
    if arguments.tree == "":
        raise InputError("There is no folder ``.", "Name the App's folder with --tree DIR.")
    return arguments.tree or "."


def _from_request(arguments: Namespace) -> Case:
    if others := given(arguments, _OF_PREFLIGHT):
        raise InputError(
            f"--request holds the whole request, so it cannot go with {', '.join(others)}.",
            "Put that in the request, or leave --request out.",
        )
    data, name = read_bytes(arguments.request), name_of(arguments.request)
    from ..wire import request_from_json

    return Case(request_from_json(data, name), subject=name)


def _from_operations(arguments: Namespace) -> Case:
    from ..sources.operations import change_json
    from ..sources.working import read_base

    if arguments.as_change:
        raise InputError(f"--as-change needs {_DIFFERENCES}.", "Add one, or leave it out.")
    file = STANDARD_INPUT if arguments.file is None else arguments.file
    change = change_json(read_bytes(file), name_of(file), _change_flags(arguments))
    request = replace(facts_of(arguments), change=change)
    folder = read_base(tree_of(arguments))
    return case_of(arguments, request, replace(folder, subject=f"{name_of(file)} on {folder.subject}"))


def read_difference(arguments: Namespace) -> Difference:
    """Reads what --git, --staged, --worktree or --all names."""
    tree = tree_of(arguments)
    if _mode(arguments) == "FILE":
        raise InputError(f"--every-app needs {_DIFFERENCES}.", "Add one, or leave it out.")
    if arguments.all:
        from ..sources.working import read_all

        return read_all(tree)
    from ..sources.git import compare

    return compare(read_sides(arguments, tree))


def read_sides(arguments: Namespace, tree: str) -> "Sides":
    """Lists what --git, --staged or --worktree compares in a folder."""
    from ..sources.sides import of_branch, of_index

    if arguments.worktree is not None:
        return of_branch(tree, arguments.worktree, on_disk=True)
    return of_index(tree) if arguments.staged else of_branch(tree, arguments.git)


def case_of_difference(arguments: Namespace, difference: Difference, may_be_change: bool = True) -> Case:
    """The difference as a push, or with --as-change as the one Change that makes it."""
    from ..sources.to_operations import as_change, as_push

    difference = _past_a_broken_policy(arguments, difference)
    facts, flags = replace(facts_of(arguments), history=difference.history), _change_flags(arguments)
    is_empty = not difference.changed and not difference.uncarried
    notes = [NOTHING_DIFFERS] * is_empty
    # No Change is empty, so a branch that leaves the App alone needs none.
    if arguments.as_change and may_be_change and not is_empty:
        operations = as_change(difference, judging.size_limits(arguments, difference.policy))
        stand_in = _NO_DESCRIPTION if arguments.git is None else difference.description
        request = replace(facts, change=Change(operations, **{"description": stand_in, **flags}))
    else:
        change = Change(as_push(difference), **flags)
        request = replace(facts, change=change, push=True, audit=difference.is_audit)
        if odd := [name for name in difference.true_names if name in difference.changed]:
            notes.append(f"Names that no Change can carry were judged percent-encoded, such as {odd[0]}.")
    return case_of(arguments, request, difference, notes)


def _past_a_broken_policy(arguments: Namespace, difference: Difference) -> Difference:
    """Lets the default policy judge a difference that touches nothing but a guard.toml that does not load.

    Otherwise a typo in that file would leave every later commit without a verdict, its mend too.
    """
    if difference.is_audit or not judging.uses_own_policy(arguments) or difference.policy is None:
        return difference
    try:
        judging.local_guard(arguments, difference.policy)
    except PolicyError as error:
        merged = difference.history.merged if difference.history else ()
        if difference.changed.keys() - {POLICY} or POLICY not in (*difference.changed, *merged):
            fix = f"{error.fix} Commit that alone: a commit that changes only {POLICY} is judged without it."
            raise PolicyError(error.message, fix) from None
        note = f"The default policy judged this, since {difference.policy.name} does not load."
        return replace(difference, policy_in=lambda _: None, notes=[*difference.notes, note])
    return difference


def case_of(arguments: Namespace, request: Request, source: Difference, notes: Sequence[str] = ()) -> Case:
    whose, routine = source.manifest_of, []
    if arguments.live_manifest is not None:
        live = read_text(arguments.live_manifest)
    elif source.manifest and not source.manifest.symlink:
        live = (source.manifest.data or b"").decode(errors="replace")
        own = f"{whose[0].upper()}{whose[1:]}'s own {MANIFEST}"
        routine = [f"{own} stood in for the live manifest (`--live-manifest FILE`)."]
    else:
        live, routine = "", [f"The live manifest was taken as empty: {whose} has no {MANIFEST} file."]
    request = replace(request, base_tree=source.base, live_manifest=live, preflight=True)
    skipped = [*source.skipped, *_large_files(source)]
    return Case(
        request, source.subject, [*notes, *source.notes], skipped, source.root, source.policy, routine, source
    )


def _large_files(source: Difference) -> Iterator[Skipped]:
    """Names the changed files that only point to their content, which Git LFS keeps elsewhere."""
    pointers = [
        path for path, file in source.changed.items() if file and _LFS_POINTER.match(file.data or b"")
    ]
    for path in pointers[:_NAMED]:
        yield Skipped(SEARCH, f"{path} is a Git LFS pointer, and the file itself was not searched.")
    if pointers[_NAMED:]:
        yield Skipped(SEARCH, f"Nor were {len(pointers) - _NAMED:,} more files in Git LFS searched.")


def _change_flags(arguments: Namespace) -> dict[str, Any]:
    return {name: value for name in _OF_CHANGE if (value := getattr(arguments, name)) is not None}


def facts_of(arguments: Namespace) -> Request:
    facts = Request(change="")
    if arguments.facts is not None:
        from ..sources.facts import read_facts

        facts = read_facts(arguments.facts)
    app = facts.app
    if arguments.app is None:
        return facts
    if app.id and arguments.app not in (app.id, app.name):
        raise InputError(
            f"--app names {arguments.app}, but {arguments.facts} is about {app.id}.",
            "Leave --app out, or give that App's facts.",
        )
    return replace(facts, app=replace(app, id=app.id or arguments.app))


def given(arguments: Namespace, names: Iterable[str]) -> list[str]:
    """Those of these arguments that the command line has, as it spells them."""
    present = (name for name in names if getattr(arguments, name) is not None)
    return ["FILE" if name == "file" else f"--{name.replace('_', '-')}" for name in present]
