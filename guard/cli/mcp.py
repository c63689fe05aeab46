"""Serves change control to an agent, as MCP tools over standard input and output."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from ..model.errors import InputError
from ..session import cases as inputs
from ..session import judging
from . import agent_flags


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "`guard init` adds this server to an editor's settings."
    parser.add_argument("--advanced", action="store_true", help="add eight tools for the single steps")
    agent_flags.add_arguments(parser)


def run(arguments: Namespace) -> int:
    judging.require_one_judge(arguments)
    if find_spec("mcp") is None:
        raise InputError(
            "`guard mcp` needs the MCP SDK.", "Install the guard with its extra: `basemodo-guard[mcp]`."
        )
    if not Path(tree := inputs.tree_of(arguments)).is_dir():
        raise InputError(f"There is no folder `{tree}`.", "Name the App's folder with --tree DIR.")
    from ..agent.task import Desk
    from ..agent.tools import server_for

    server_for(Desk(arguments), advanced=arguments.advanced).run()
    return 0
