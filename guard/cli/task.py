"""`guard start`, `finish` and `mcp`: an agent's task, at the command line and as tools."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from importlib.util import find_spec
from os.path import relpath
from pathlib import Path
from posixpath import join

from ..model.errors import InputError
from ..session.session import Session
from . import flags
from .answers import print_answer
from .flags import options_of


def add_start(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 you may edit, 1 another intent is in the way, 2 could not tell."
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file that will change, or a folder")
    parser.add_argument("--purpose", default="", metavar="TEXT", help="what the change is for")
    parser.add_argument("--intent", default="", metavar="ID", help="widen this intent, and declare none")
    flags.add_json_argument(parser)
    flags.add_agent_arguments(parser)


def run_start(arguments: Namespace) -> int:
    """Declares a change, and says who is in the way, who imports its files, and what is noted on them."""
    from ..agent.results import brief
    from ..agent.task import AgentTask

    session = Session(options_of(arguments))
    task = AgentTask(session)
    # In a subfolder, paths are typed from there.
    below = "" if arguments.tree is not None or task.tree == "." else relpath(Path.cwd(), task.tree)
    started = task.start(arguments.purpose, [join(below, path) for path in arguments.paths], arguments.intent)
    print_answer(brief(started), arguments)
    return 0 if started.edit_allowed else 1


def add_finish(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 finished, 1 not finished, 2 could not tell."
    add = parser.add_argument
    add("--summary", required=True, metavar="TEXT", help="what changed")
    add("--intent", default="", metavar="ID", help="the intent (default: your one in this folder)")
    add("--note", default="", metavar="TEXT", help="what the next one to touch these files should know")
    add("--fix", action="store_true", help="first mend the files, and widen the intent where a mend needs it")
    flags.add_json_argument(parser)
    flags.add_agent_arguments(parser)


def run_finish(arguments: Namespace) -> int:
    """Verifies the files on disk, holds a summary against them, and clears the intent if both hold."""
    from ..agent.results import brief
    from ..agent.task import AgentTask

    session = Session(options_of(arguments))
    finished = AgentTask(session).finish(arguments.summary, arguments.intent, arguments.note, arguments.fix)
    if arguments.format != "json":
        # An outline would fold their lines. Its `next` says how to apply them.
        finished = replace(finished, findings=[replace(each, operations=()) for each in finished.findings])
    print_answer(brief(finished), arguments)
    return 0 if finished.finished else 1


def add_mcp(parser: ArgumentParser) -> None:
    parser.epilog = "`guard init` adds this server to an editor's settings."
    parser.add_argument("--advanced", action="store_true", help="add eight tools for the single steps")
    flags.add_rehearsal_arguments(parser)
    flags.add_agent_arguments(parser)


def run_mcp(arguments: Namespace) -> int:
    """Serves change control to an agent, as MCP tools over standard input and output."""
    session = Session(options_of(arguments))
    if find_spec("mcp") is None:
        raise InputError(
            "`guard mcp` needs the MCP SDK.", "Install the guard with its extra: `basemodo-guard[mcp]`."
        )
    if not Path(tree := session.tree).is_dir():
        raise InputError(f"There is no folder `{tree}`.", "Name the App's folder with --tree DIR.")
    from ..agent.server import watch_of_call
    from ..agent.task import AgentTask
    from ..agent.tools import server_for

    session = session.with_options(new_watch=watch_of_call)
    server_for(AgentTask(session), advanced=arguments.advanced).run()
    return 0
