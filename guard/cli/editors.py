"""`guard init`: adds the guard to an editor's settings."""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from ..agent.editors.settings import EDITORS, install
from ..model.errors import InputError
from .output import write


def add_init(parser: ArgumentParser) -> None:
    parser.epilog = "It keeps what the settings hold, and changes nothing when it is run again."
    parser.add_argument("editor", choices=list(EDITORS), help="whose settings")
    parser.add_argument("--tree", default=".", metavar="DIR", help="the project's folder (default: .)")


def run_init(arguments: Namespace) -> int:
    """Adds the guard's MCP server and its hooks to a project's settings for an editor."""
    editor, folder = EDITORS[arguments.editor], Path(arguments.tree)
    if not arguments.tree or not folder.is_dir():
        raise InputError(f"There is no folder `{arguments.tree}`.", "Name the project's with --tree DIR.")
    lines = install(editor, folder)
    if find_spec("mcp") is None:
        lines.append(
            "The server cannot start, since the `mcp` extra is not installed. The hooks work without it. "
            "Install the guard with its extra: `pip install '.[mcp]'`."
        )
    if shutil.which("guard") is None:
        lines.append("`guard` is not on PATH. Put it there, or write its full path into both files.")
    write(sys.stdout, "\n".join([*lines, editor.next, ""]))
    return 0
