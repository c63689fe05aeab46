"""Says, before any editing, how much room the next Change has and what would refuse it."""

from argparse import ArgumentParser, Namespace

from ..session import cases as inputs
from . import control


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 a Change could land now, 1 it could not, 2 could not tell."
    add = parser.add_argument
    add("--tree", metavar="DIR", help=inputs.TREE_HELP)
    add("--app", metavar="ID", help="the App's id")
    add("--facts", metavar="FILE", help="JSON with a request's `app` and `actor`")
    add("--live-manifest", metavar="FILE", help="the live basemodo.toml (default: the folder's own)")
    control.add_strictness_argument(parser)
    control.add_intent_arguments(parser)
    control.add_arguments(parser)


def run(arguments: Namespace) -> int:
    case = inputs.case_of(arguments, inputs.facts_of(arguments), control.read_tree(arguments))
    request = case.request
    with control.opened(arguments, case.policy) as opened:
        actor, intent = control.who_asks(opened, arguments, request.app, request.actor)
        budget = opened.budget(
            request.base_tree,
            app=request.app,
            actor=actor,
            intent=intent,
            live_manifest=request.live_manifest,
            strictness=arguments.strictness,
            now=request.now,
        )
    control.print_answer(budget, arguments)
    return 0 if budget.edit_allowed else 1
