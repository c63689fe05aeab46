"""From a session's options to the request that they describe. Each mode imports only what it uses."""

import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import replace

from ..model.change import Change
from ..model.errors import InputError, PolicyError
from ..model.request import Request
from ..model.verdict import Skipped
from ..sources.difference import MANIFEST, SEARCH, Case, Difference, OwnPolicy
from ..sources.files import STANDARD_INPUT, is_piped, name_of, read_bytes, read_text
from ..sources.layout import POLICY
from .options import Options
from .session import Session

_MODES = ("file", "git", "staged", "worktree", "all")
_OF_CHANGE = ("base", "description", "approval", "allow_public")
_OF_PREFLIGHT = (*_MODES, "every_app", "as_change", "tree", "app", *_OF_CHANGE, "facts", "live_manifest")
_DIFFERENCES = "--git REF, --staged, --worktree or --all"
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\r?\n")
NOTHING_DIFFERS = "No file differs, so nothing was compared."
_NAMED = 50
_NO_DESCRIPTION = "Work that is not committed yet"


def read_case(session: Session) -> Case:
    if session.options.request is not None:
        return _from_request(session.options, session.options.request)
    if _mode(session.options) == "FILE":
        return _from_operations(session)
    return case_of_difference(session, read_difference(session))


def _mode(options: Options) -> str:
    """The flag that says what to judge."""
    if STANDARD_INPUT in (options.facts, options.live_manifest):
        raise InputError("Only FILE and --request can be standard input.", "Name a file instead of -.")
    modes = options.flags(_MODES)
    if len(modes) > 1:
        raise InputError(
            f"{' and '.join(modes)} each say what to judge.", "Give one. The App's folder goes after --tree."
        )
    return modes[0] if modes else "FILE"


def _from_request(options: Options, file: str) -> Case:
    if others := options.flags(_OF_PREFLIGHT):
        raise InputError(
            f"--request holds the whole request, so it cannot go with {', '.join(others)}.",
            "Put that in the request, or leave --request out.",
        )
    data, name = read_bytes(file), name_of(file)
    from ..wire import request_from_json

    return Case(request_from_json(data, name), subject=name)


def _from_operations(session: Session) -> Case:
    from ..sources.operations import change_or_json

    if session.options.as_change:
        raise InputError(f"--as-change needs {_DIFFERENCES}.", "Add one, or leave it out.")
    file = STANDARD_INPUT if session.options.file is None else session.options.file
    change = change_or_json(_read_change(file), name_of(file), session.options.given(_OF_CHANGE))
    request = replace(facts_of(session.options), change=change)
    folder = session.read_tree()
    return case_of(session, request, replace(folder, subject=f"{name_of(file)} on {folder.subject}"))


def _read_change(file: str) -> bytes:
    """Whoever pipes nothing most likely means their own edits, so the fix names the flag for those."""
    if file != STANDARD_INPUT:
        return read_bytes(file)
    data = read_bytes(file) if is_piped() else b""
    if not data.removeprefix(BOM_UTF8).strip():
        raise InputError(
            "Nothing is piped to standard input.",
            "To judge the files on disk, add `--worktree`. "
            "Or give `--staged`, `--git REF`, `--all`, or a FILE of operations in JSON.",
        )
    return data


def read_difference(session: Session) -> Difference:
    """Reads what --git, --staged, --worktree or --all names."""
    tree = session.tree
    if _mode(session.options) == "FILE":
        raise InputError(f"--every-app needs {_DIFFERENCES}.", "Add one, or leave it out.")
    if session.options.all:
        from ..sources.working import read_all

        return read_all(tree)
    from ..sources.git import compare

    return compare(session.read_sides(tree))


def case_of_difference(session: Session, difference: Difference, may_be_change: bool = True) -> Case:
    """The difference as a push, or with --as-change as the one Change that makes it."""
    from ..sources.to_operations import as_change, as_push

    difference = _past_a_broken_policy(session, difference)
    facts, flags = (
        replace(facts_of(session.options), history=difference.history),
        session.options.given(_OF_CHANGE),
    )
    is_empty = not difference.changed and not difference.uncarried
    notes = [NOTHING_DIFFERS] if is_empty else []
    # No Change is empty, so a branch that leaves the App alone needs none.
    if session.options.as_change and may_be_change and not is_empty:
        operations = as_change(difference, size_limits(session, difference.policy))
        stand_in = _NO_DESCRIPTION if session.options.git is None else difference.description
        request = replace(facts, change=Change(operations, **{"description": stand_in, **flags}))
    else:
        change = Change(as_push(difference), **flags)
        request = replace(facts, change=change, push=True, audit=difference.is_audit)
        if odd := [name for name in difference.true_names if name in difference.changed]:
            notes.append(f"Names that no Change can carry were judged percent-encoded, such as {odd[0]}.")
    return case_of(session, request, difference, notes)


def _past_a_broken_policy(session: Session, difference: Difference) -> Difference:
    """Lets the default policy judge a difference that touches nothing but a guard.toml that does not load.

    Otherwise a typo in that file would leave every later commit without a verdict, its mend too.
    """
    if difference.is_audit or not session.uses_own_policy or difference.policy is None:
        return difference
    try:
        session.guard(difference.policy)
    except PolicyError as error:
        merged = difference.history.merged if difference.history else ()
        if difference.changed.keys() - {POLICY} or POLICY not in (*difference.changed, *merged):
            fix = f"{error.fix} Commit that alone: a commit that changes only {POLICY} is judged without it."
            raise PolicyError(error.message, fix) from None
        note = f"The default policy judged this, since {difference.policy.name} does not load."
        return replace(difference, policy_in=lambda _: None, notes=[*difference.notes, note])
    return difference


def case_of(session: Session, request: Request, source: Difference, notes: Sequence[str] = ()) -> Case:
    whose, routine = source.manifest_of, []
    if session.options.live_manifest is not None:
        live = read_text(session.options.live_manifest)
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


def facts_of(options: Options) -> Request:
    """A request with what --facts and --app say, and no Change yet."""
    facts = Request(change="")
    if options.facts is not None:
        from ..sources.operations import read_facts

        facts = read_facts(options.facts)
    app = facts.app
    if options.app is None:
        return facts
    if app.id and options.app not in (app.id, app.name):
        raise InputError(
            f"--app names {options.app}, but {options.facts} is about {app.id}.",
            "Leave --app out, or give that App's facts.",
        )
    return replace(facts, app=replace(app, id=app.id or options.app))


def size_limits(session: Session, own: OwnPolicy | None) -> dict[str, int]:
    """The most that one Change may have under the policy, such as `max_operations`."""
    from ..engine import runner
    from ..engine.proposal import Proposal

    ruleset = session.rules(own)
    with redirect_stdout(sys.stderr):
        rooms = runner.headroom(ruleset.enforced, Proposal(Request(change="{}"), ruleset.levels))
    return {f"max_{name}": room.max for name, room in rooms.items()}
