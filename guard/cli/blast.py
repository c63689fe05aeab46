"""Says what a change to some files would reach: their dependents, processes and tests."""

import os
import posixpath
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ..control.origins import files_named
from ..control.radius import Depth, Section, sections_at
from ..model.request import App
from ..reports import mermaid
from ..session.cases import TREE_HELP, tree_of
from . import control
from .flags import add_limit, one_of
from .streams import write


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file that is about to change or be written, or a folder")
    add("--tree", metavar="DIR", help=TREE_HELP)
    add("--depth", **one_of(Depth), default="direct", help="of the dependents (default: direct)")
    add(
        "--include",
        nargs="+",
        action="extend",
        type=lambda name: name.lower().replace("-", "_"),
        choices=[*map(str, Section)],
        metavar="SECTION",
        help=f"only these of {', '.join(Section)}",
    )
    add_limit(add)
    add("--app", metavar="ID", help="the App's id, for its intents and waivers")
    add("--format", **one_of(("text", "json", "mermaid")), default="text", help="(default: text)")
    control.add_intent_arguments(parser)
    control.add_arguments(parser)


def run(arguments: Namespace) -> int:
    folder = control.read_tree(arguments)
    files = sorted(folder.base)
    with control.opened(arguments, folder.policy) as opened:
        app = App(id=arguments.app or "")
        actor, intent = control.who_asks(opened, arguments, app)
        radius = opened.blast(
            [_from_root(path, tree_of(arguments), files) for path in arguments.paths],
            folder.base,
            depth=Depth(arguments.depth),
            include=_sections(arguments),
            limit=arguments.limit,
            app=app,
            actor=actor,
            intent=intent,
        )
    if arguments.format == "mermaid":
        write(sys.stdout, mermaid.render(radius))
    else:
        control.print_answer(radius, arguments)
    return 0


def _from_root(typed: str, tree: str, files: Sequence[str]) -> str:
    """A path is from the App's root if it or its folder is there, and else as the shell completes it."""
    if not typed or files_named(typed, files) or _is_in_known_folder(typed, files):
        return typed
    path = Path(os.path.abspath(typed.replace("\\", "/")))  # noqa: PTH100  Its own link is not followed.
    root = Path(tree).resolve()
    above = (folder for folder in (*reversed(path.parents), path) if os.path.realpath(folder) == str(root))
    return next((path.relative_to(folder).as_posix() for folder in above), typed)


def _is_in_known_folder(typed: str, files: Sequence[str]) -> bool:
    """Whether it is a new file in one of the App's folders, and no file where we are."""
    folder = posixpath.dirname(posixpath.normpath(typed.replace("\\", "/")))
    return bool(folder and files_named(folder, files)) and not os.path.lexists(typed)


def _sections(arguments: Namespace) -> list[Section]:
    """The picture needs the imports, and in an outline they would say the dependents over again."""
    asked = [Section(name) for name in arguments.include or ()]
    if arguments.format == "json":
        return asked
    if arguments.format == "mermaid":
        return [*asked, Section.IMPORTS] if asked else []
    return asked or [*sections_at(Depth(arguments.depth)) - {Section.IMPORTS}]
