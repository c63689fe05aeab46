"""Judges a Change: operations JSON, a branch, the index, a folder, or a whole request."""

from argparse import ArgumentParser, Namespace

from ..session import cases as inputs
from ..session import judging
from . import output


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 allowed, 1 refused, 2 could not judge."
    inputs.add_arguments(parser)
    judging.add_arguments(parser)
    output.add_arguments(parser)


def run(arguments: Namespace) -> int:
    judging.require_one_judge(arguments)
    if arguments.every_app:
        from ..session.every_app import judge_apps

        return output.print_report(judge_apps(arguments), arguments)
    case = inputs.read_case(arguments)
    return output.print_report(judging.judge(case, arguments), arguments)
