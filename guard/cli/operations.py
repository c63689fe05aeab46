"""Prints the operations of the one Change that makes a branch, ready for `basemodo change`."""

import json
import sys
from argparse import ArgumentParser, Namespace

from ..apply.paths import path_mistake
from ..model.errors import InputError
from ..session import cases as inputs
from ..session import judging
from ..sources.git import read_branch
from ..sources.to_operations import as_change
from .streams import write


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Nothing is judged and no key is masked: run `guard check --git REF --as-change` first."
    parser.add_argument("--git", metavar="REF", required=True, help=inputs.GIT_HELP)
    parser.add_argument("--tree", metavar="DIR", help=inputs.TREE_HELP)
    judging.add_policy_argument(parser)


def run(arguments: Namespace) -> int:
    difference = read_branch(inputs.tree_of(arguments), arguments.git)
    operations = as_change(difference, judging.size_limits(arguments, difference.policy))
    for operation in operations:
        if mistake := path_mistake(operation.path):
            raise InputError(
                f"No Change can name {operation.path}: {mistake}.",
                "Rename it with `git mv`, or send the whole folder with `basemodo deploy`.",
            )
    # In ASCII, so that no console's encoding can alter a file on its way.
    write(sys.stdout, json.dumps([operation.to_dict() for operation in operations], indent=2) + "\n")
    return 0
