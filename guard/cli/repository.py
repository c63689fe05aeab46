"""`guard baseline` and `guard operations`: print what a repository's files come to, for other tools."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

from ..apply.paths import path_mistake
from ..model.change import Change
from ..model.errors import InputError
from ..model.request import Request
from ..model.verdict import Finding
from ..reports.style import PLAIN
from ..session.cases import size_limits
from ..session.session import Session
from ..sources.difference import SEARCH, Difference
from ..sources.git import read_branch
from ..sources.to_operations import as_change, as_push
from . import flags
from .flags import GIT_HELP, TREE_HELP, options_of
from .output import write

if TYPE_CHECKING:
    from ..engine.guard import Guard

_ROTATE = (
    "A waiver does not make a key safe. Rotate each real one, and say in `reason` why the rest may stay.\n"
)


def add_baseline(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Add them with `guard baseline >> guard.toml`. What the policy waives already is left out."
    )
    parser.add_argument("--tree", metavar="DIR", help=TREE_HELP)
    flags.add_policy_argument(parser)


def run_baseline(arguments: Namespace) -> int:
    """Prints a waiver for each key that the App holds already, ready to add to its guard.toml."""
    from ..keys.mask import mask
    from ..sources.working import read_all

    session = Session(options_of(arguments))
    folder = read_all(session.tree)
    guard = session.guard(folder.policy)
    with redirect_stdout(sys.stderr):
        waivers = sorted({(each.path, _waiver(each)) for each in _unwaived(folder, guard)})
    write(sys.stdout, "".join(waiver for _, waiver in waivers))
    write(sys.stderr, "".join(f"skipped: {PLAIN.escape(mask(each.reason))}\n" for each in folder.skipped))
    write(sys.stderr, _ROTATE if waivers else "There is nothing to waive.\n")
    return 0


def _unwaived(folder: Difference, guard: "Guard") -> Iterator[Finding]:
    """Every finding of the search for keys that a waiver could cover.

    A key has one code when its file changes and another when it does not, so each file is judged both ways.
    """
    from ..engine.guard import narrowed, rules_for

    search, codes = narrowed(guard, only=[SEARCH], every_finding=True), rules_for(guard, None).codes
    files = {path: file for path, file in folder.changed.items() if file}
    for base, operations in (({}, as_push(folder)), (files, [])):
        verdict = search.check(Request(change=Change(operations), base_tree=base, preflight=True)).verdict
        yield from (each for each in (*verdict.refusals, *verdict.warnings) if not codes[each.code].fixed)


def _waiver(finding: Finding) -> str:
    reason = PLAIN.escape(f"In the baseline: {finding.details.get('kind', 'a key')} in {finding.path}")
    return (
        f'\n[[waivers]]\ncode = "{finding.code}"\nfingerprint = "{finding.fingerprint}"\n'
        f"reason = {json.dumps(reason, ensure_ascii=False)}\n"
    )


def add_operations(parser: ArgumentParser) -> None:
    parser.epilog = "Nothing is judged and no key is masked: run `guard check --git REF --as-change` first."
    parser.add_argument("--git", metavar="REF", required=True, help=GIT_HELP)
    parser.add_argument("--tree", metavar="DIR", help=TREE_HELP)
    flags.add_policy_argument(parser)


def run_operations(arguments: Namespace) -> int:
    """Prints the operations of the one Change that makes a branch, ready for `basemodo change`."""
    session = Session(options_of(arguments))
    difference = read_branch(session.tree, arguments.git)
    operations = as_change(difference, size_limits(session, difference.policy))
    for operation in operations:
        if mistake := path_mistake(operation.path):
            raise InputError(
                f"No Change can name {operation.path}: {mistake}.",
                "Rename it with `git mv`, or send the whole folder with `basemodo deploy`.",
            )
    # In ASCII, so that no console's encoding can alter a file on its way.
    write(sys.stdout, json.dumps([operation.to_dict() for operation in operations], indent=2) + "\n")
    return 0
