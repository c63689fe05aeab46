"""From the command's arguments to the request that they describe. Each mode imports only what it uses."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ..model.change import Change
from ..model.errors import InputError
from ..model.request import Request
from ..sources.case import Case
from ..sources.difference import MANIFEST, Difference
from ..sources.files import STANDARD_INPUT, name_of, read_bytes, read_text
from . import judging

GIT_HELP = "what HEAD changed since its merge base with REF"
TREE_HELP = "the App's folder, which is only read (default: .)"

_MODES = ("file", "git", "staged", "all")
_OF_CHANGE = ("base", "description", "approval", "allow_public")
_OF_PREFLIGHT = (*_MODES, "as_change", "tree", "app", *_OF_CHANGE, "facts", "live_manifest")
_NO_DESCRIPTION = "Work that is not committed yet"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what to judge (one of these)").add_argument
    add("file", nargs="?", metavar="FILE", help="operations JSON (default: -, standard input)")
    add("--git", metavar="REF", help=GIT_HELP)
    add("--staged", action="store_true", default=None, help="what the index changes in HEAD")
    add("--all", action="store_true", default=None, help="the folder as it is, every file as added")
    add("--request", metavar="FILE", help="a whole CheckRequest in JSON (- is standard input)")
    add = parser.add_argument_group("a pre-flight (all but --request)").add_argument
    add("--tree", metavar="DIR", help=TREE_HELP)
    add("--as-change", action="store_true", default=None, help="as one Change with its limits, not a push")
    add("--app", metavar="ID", help="the App's id")
    add("--base", metavar="DEPLOY", help="the Deploy that the Change is made on")
    add("--description", metavar="TEXT", help="what the Change does, in one line")
    add("--approval", metavar="ID", help="the Charge Approval that an earlier refusal gave")
    add("--allow-public", action="store_true", default=None, help="agree to the paths that it opens")
    add("--facts", metavar="FILE", help="JSON with a request's `app` and `actor`")
    add("--live-manifest", metavar="FILE", help="the live basemodo.toml (default: the base's own)")


def read_case(arguments: Namespace) -> Case:
    if STANDARD_INPUT in (arguments.facts, arguments.live_manifest):
        raise InputError("Only FILE and --request can be standard input.", "Name a file instead of -.")
    if arguments.request is not None:
        return _from_request(arguments)
    modes = _given(arguments, _MODES)
    if len(modes) > 1:
        raise InputError(
            f"{' and '.join(modes)} each say what to judge.", "Give one. The App's folder goes after --tree."
        )
    return _from_operations(arguments) if modes in ([], ["FILE"]) else _from_difference(arguments)


def tree_of(arguments: Namespace) -> str:
    if arguments.tree == "":
        raise InputError("There is no folder ``.", "Name the App's folder with --tree DIR.")
    return arguments.tree or "."


def _from_request(arguments: Namespace) -> Case:
    if given := _given(arguments, _OF_PREFLIGHT):
        raise InputError(
            f"--request holds the whole request, so it cannot go with {', '.join(given)}.",
            "Put that in the request, or leave --request out.",
        )
    data, name = read_bytes(arguments.request), name_of(arguments.request)
    from ..wire import request_from_json

    return Case(request_from_json(data, name), subject=name)


def _from_operations(arguments: Namespace) -> Case:
    from ..sources.operations import change_json
    from ..sources.working import read_base

    if arguments.as_change:
        raise InputError("--as-change needs --git REF, --staged or --all.", "Add one, or leave it out.")
    file = STANDARD_INPUT if arguments.file is None else arguments.file
    change = change_json(read_bytes(file), name_of(file), _change_flags(arguments))
    request = replace(facts_of(arguments), change=change)
    folder = read_base(tree_of(arguments))
    return case_of(arguments, request, replace(folder, subject=f"{name_of(file)} on {folder.subject}"))


def _from_difference(arguments: Namespace) -> Case:
    from ..sources.to_operations import as_change, as_push

    facts, difference, flags = facts_of(arguments), _difference(arguments), _change_flags(arguments)
    notes = []
    if not difference.changed and not difference.uncarried:
        notes.append("No file differs, so nothing was compared.")
    # No Change is empty, so a branch that leaves the App alone needs none.
    if arguments.as_change and not notes:
        operations = as_change(difference, judging.size_limits(arguments, difference.policy))
        stand_in = _NO_DESCRIPTION if arguments.git is None else difference.description
        request = replace(facts, change=Change(operations, **{"description": stand_in, **flags}))
    else:
        change = Change(as_push(difference), **flags)
        request = replace(facts, change=change, push=True, audit=bool(arguments.all))
        if odd := [name for name in difference.true_names if name in difference.changed]:
            notes.append(f"Names that no Change can carry were judged percent-encoded, such as {odd[0]}.")
    return case_of(arguments, request, difference, notes)


def _difference(arguments: Namespace) -> Difference:
    tree = tree_of(arguments)
    if arguments.all:
        from ..sources.working import read_all

        return read_all(tree)
    from ..sources.git import read_branch, read_staged

    return read_staged(tree) if arguments.staged else read_branch(tree, arguments.git)


def case_of(arguments: Namespace, request: Request, source: Difference, notes: Sequence[str] = ()) -> Case:
    whose = source.manifest_of
    if arguments.live_manifest is not None:
        live = read_text(arguments.live_manifest)
    elif source.manifest and not source.manifest.symlink:
        live = (source.manifest.data or b"").decode(errors="replace")
        own = f"{whose[0].upper()}{whose[1:]}'s own {MANIFEST}"
        notes = [*notes, f"{own} stood in for the live manifest (`--live-manifest FILE`)."]
    else:
        live, notes = "", [*notes, f"The live manifest was taken as empty: {whose} has no {MANIFEST} file."]
        notes += _other_manifest(source)
    request = replace(request, base_tree=source.base, live_manifest=live, preflight=True)
    return Case(request, source.subject, notes, source.skipped, source.root, source.policy)


def _other_manifest(source: Difference) -> list[str]:
    """Judged from above its folder, an App opens paths and adds charges unnoticed."""
    paths = {*source.base, *source.changed}
    inner = min((path for path in paths if path.endswith(f"/{MANIFEST}")), default=None)
    if inner is None or MANIFEST in paths:
        return []
    return [f"{inner} was not read as a manifest. If it is the App's, name its folder with --tree."]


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


def _given(arguments: Namespace, names: Iterable[str]) -> list[str]:
    given = (name for name in names if getattr(arguments, name) is not None)
    return ["FILE" if name == "file" else f"--{name.replace('_', '-')}" for name in given]
