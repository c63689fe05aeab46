"""Verifies the files on disk, holds a summary against them, and clears the intent if both hold."""

from argparse import ArgumentParser, Namespace

from . import agent_flags, control


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 finished, 1 not finished, 2 could not tell."
    add = parser.add_argument
    add("--summary", required=True, metavar="TEXT", help="what changed")
    add("--intent", default="", metavar="ID", help="the intent (default: your one in this folder)")
    add("--note", default="", metavar="TEXT", help="what the next one to touch these files should know")
    control.add_json_argument(parser)
    agent_flags.add_arguments(parser)


def run(arguments: Namespace) -> int:
    from ..agent.results import brief
    from ..agent.task import Desk

    finished = Desk(arguments).finish(arguments.summary, arguments.intent, arguments.note)
    control.print_answer(brief(finished), arguments)
    return 0 if finished.finished else 1
