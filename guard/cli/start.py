"""Declares a change, and says who is in the way, who imports its files, and what is noted on them."""

from argparse import ArgumentParser, Namespace
from os.path import relpath
from pathlib import Path
from posixpath import join

from . import agent_flags, control


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 you may edit, 1 another intent is in the way, 2 could not tell."
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file that will change, or a folder")
    parser.add_argument("--purpose", default="", metavar="TEXT", help="what the change is for")
    parser.add_argument("--intent", default="", metavar="ID", help="widen this intent, and declare none")
    control.add_json_argument(parser)
    agent_flags.add_arguments(parser)


def run(arguments: Namespace) -> int:
    from ..agent.results import brief
    from ..agent.task import Desk

    is_named, desk = arguments.tree is not None, Desk(arguments)
    # In a subfolder, paths are typed from there.
    below = "" if is_named or desk.tree == "." else relpath(Path.cwd(), desk.tree)
    started = desk.start(arguments.purpose, [join(below, path) for path in arguments.paths], arguments.intent)
    control.print_answer(brief(started), arguments)
    return 0 if started.edit_allowed else 1
