"""`guard blast` and `guard budget`: what to know before editing."""

import os
import posixpath
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ..control.origins import files_named
from ..control.radius import Depth, Section, sections_at
from ..reports import mermaid
from ..session.cases import case_of, facts_of
from ..session.session import Session
from ..session.sharing import who_asks
from . import flags
from .answers import print_answer
from .flags import TREE_HELP, add_limit, one_of, options_of
from .output import write


def add_blast(parser: ArgumentParser) -> None:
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
    flags.add_intent_arguments(parser)
    flags.add_control_arguments(parser)


def run_blast(arguments: Namespace) -> int:
    """Says what a change to some files would reach: their dependents, processes and tests."""
    session = Session(options_of(arguments))
    folder = session.read_tree()
    files = sorted(folder.base)
    with session.control(folder.policy) as opened:
        actor, intent = who_asks(session, opened, session.app)
        radius = opened.blast(
            [_from_root(path, session.tree, files) for path in arguments.paths],
            folder.base,
            depth=Depth(arguments.depth),
            include=_sections(arguments),
            limit=arguments.limit,
            app=session.app,
            actor=actor,
            intent=intent,
        )
    if arguments.format == "mermaid":
        write(sys.stdout, mermaid.render(radius))
    else:
        print_answer(radius, arguments)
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


def add_budget(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 a Change could land now, 1 it could not, 2 could not tell."
    add = parser.add_argument
    add("--tree", metavar="DIR", help=TREE_HELP)
    add("--app", metavar="ID", help="the App's id")
    add("--facts", metavar="FILE", help="JSON with a request's `app` and `actor`")
    add("--live-manifest", metavar="FILE", help="the live basemodo.toml (default: the folder's own)")
    flags.add_strictness_argument(parser)
    flags.add_intent_arguments(parser)
    flags.add_control_arguments(parser)


def run_budget(arguments: Namespace) -> int:
    """Says, before any editing, how much room the next Change has and what would refuse it."""
    session = Session(options_of(arguments))
    case = case_of(session, facts_of(session.options), session.read_tree())
    request = case.request
    with session.control(case.policy) as opened:
        actor, intent = who_asks(session, opened, request.app, request.actor)
        budget = opened.budget(
            request.base_tree,
            app=request.app,
            actor=actor,
            intent=intent,
            live_manifest=request.live_manifest,
            strictness=session.options.strictness,
            now=request.now,
        )
    print_answer(budget, arguments)
    return 0 if budget.edit_allowed else 1
