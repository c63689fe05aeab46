"""Gets a case its verdict, in this process or from a server."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from typing import TYPE_CHECKING

from ..cli import remote
from ..cli.flags import one_of
from ..model.errors import InputError, PolicyError
from ..model.request import App, Billing, Plan, Request
from ..model.verdict import Skipped, Strictness, Verdict
from ..reports.report import Report
from ..sources.case import Case, OwnPolicy

if TYPE_CHECKING:
    from ..engine.guard import Guard
    from ..engine.ruleset import RuleSet


def add_arguments(parser: ArgumentParser) -> None:
    remote.add_arguments(parser)
    add_policy_argument(parser)


def add_policy_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--policy", metavar="PATH", help="a policy in TOML, or a folder of its layers")


def add_layer_arguments(parser: ArgumentParser) -> None:
    """For a command that has no request to choose the layers of a policy's folder."""
    add = parser.add_argument_group("whose layers, in a policy's folder").add_argument
    add("--app", default="", metavar="ID", help="an App's id")
    add("--workspace", default="", metavar="ID", help="a Workspace's id")
    add("--plan", **one_of(Plan), help="a Plan")


def app_of_layers(arguments: Namespace) -> App:
    plan = Plan(arguments.plan.upper()) if arguments.plan else None
    return App(id=arguments.app, workspace=arguments.workspace, billing=Billing(plan))


def require_one_judge(arguments: Namespace) -> None:
    remote.require_server_for_flags(arguments)
    if arguments.server is not None and arguments.policy is not None:
        raise InputError(
            "--policy cannot go with --server: the server has its own policy.",
            "Leave one out, or give the file to `guard serve --policy FILE`.",
        )


def local_guard(arguments: Namespace, own: OwnPolicy | None = None) -> "Guard":
    """The guard of a policy. It is kept with the arguments, since a pipe gives its policy only once.

    With --server it has the defaults, which serve to shape a Change's edits and to explain codes.
    """
    from ..control.own_keys import PolicyKeys
    from ..engine.guard import rules_for
    from ..keys.mask import put_in_force

    own = own if uses_own_policy(arguments) else None
    guards: dict[OwnPolicy | None, Guard] = vars(arguments).setdefault("guards", {})
    if own not in guards:
        # A plugin's stray print must not end up in the command's output.
        with redirect_stdout(sys.stderr):
            guards[own] = _load_guard(arguments, own)
    # For all that the command goes on to say, whichever layers its request names.
    put_in_force(PolicyKeys(guards[own].policy).of_every_app())
    put_in_force(rules_for(guards[own], None).own_keys)
    return guards[own]


def uses_own_policy(arguments: Namespace) -> bool:
    """Whether the App's own guard.toml holds, and not a server's policy or the one that --policy names."""
    return arguments.policy is None and getattr(arguments, "server", None) is None


def rules_in_force(
    arguments: Namespace,
    own: OwnPolicy | None = None,
    strictness: Strictness | None = None,
    app: App | None = None,
) -> "RuleSet":
    """The rules of `check`, or with a `strictness` those of `verify`."""
    from ..engine.guard import rules_for

    return rules_for(local_guard(arguments, own), app, strictness)


def _load_guard(arguments: Namespace, own: OwnPolicy | None) -> "Guard":
    """The guard of the policy that --policy names, else of the App's own, else of the defaults."""
    from ..engine.guard import Guard
    from ..engine.policy import Policy
    from ..engine.tenants import load_guard

    if (path := arguments.policy) is not None:
        # A command that is about the policy itself stops at a mistake in any tenant's file.
        return Guard(Policy.load(path)) if "checks_policy" in arguments else load_guard(path)
    if own is None:
        return Guard()
    if own.data is None:
        raise PolicyError(
            f"{own.name} is not an ordinary file, and links are not followed.",
            "Put an ordinary file in its place, or name the policy with --policy FILE.",
        )
    return Guard(Policy(own.data, own.name))


def size_limits(arguments: Namespace, own: OwnPolicy | None) -> dict[str, int]:
    """The most that one Change may have under the policy, such as `max_operations`."""
    from ..engine import runner
    from ..engine.proposal import Proposal

    ruleset = rules_in_force(arguments, own)
    with redirect_stdout(sys.stderr):
        rooms = runner.headroom(ruleset.enforced, Proposal(Request(change="{}"), ruleset.levels))
    return {f"max_{name}": room.max for name, room in rooms.items()}


def judge(case: Case, arguments: Namespace) -> Report:
    return report_on(case, verdict_on(case, arguments), arguments)


def verdict_on(case: Case, arguments: Namespace) -> Verdict:
    # A plugin's stray print must not end up in the report.
    with redirect_stdout(sys.stderr):
        return _ask_engine(case, arguments) if arguments.server is None else _ask_server(case, arguments)


def report_on(
    case: Case, verdict: Verdict, arguments: Namespace, strictness: Strictness | None = None
) -> Report:
    """Makes the report. The engine has masked its verdict; what the source adds is masked here."""
    from ..keys.mask import mask

    verdict = _with_the_rest_of_a_push(case, verdict, arguments)
    found = verdict.refusals or verdict.warnings or verdict.waived
    only_json = arguments.format == "json" and arguments.output is None
    codes = (
        rules_in_force(arguments, case.policy, strictness, case.request.app).codes
        if found and not only_json
        else {}
    )
    said, routine = _policy_notes(case, arguments)
    routine = [mask(note) for note in (*case.routine, *routine)]
    skipped = [Skipped(entry.rule, mask(entry.reason)) for entry in case.skipped]
    return Report(
        replace(verdict, skipped=[*verdict.skipped, *skipped]),
        subject=mask(case.subject),
        notes=[*(mask(note) for note in (*case.notes, *said)), *routine],
        routine=routine,
        fixed_codes={name for name, code in codes.items() if code.fixed},
        meanings={name: code.meaning for name, code in codes.items()},
        root=mask(case.root),
    )


def _with_the_rest_of_a_push(case: Case, verdict: Verdict, arguments: Namespace) -> Verdict:
    from .beyond import with_links, with_manifests

    def ask(request: Request) -> Verdict:
        return verdict_on(replace(case, request=request), arguments)

    if case.source is None or not case.request.push or case.request.audit:
        return verdict
    verdict = with_links(verdict, case.request, case.source, ask)
    if getattr(arguments, "every_app", None):
        return verdict
    return with_manifests(verdict, case.request, case.source, ask)


def _policy_notes(case: Case, arguments: Namespace) -> tuple[list[str], list[str]]:
    """Which policy held: as a note if that may surprise, and otherwise as a routine one."""
    if case.policy is None or arguments.policy is not None:
        return [], []
    if arguments.server is not None:
        return [f"The server's policy was used, not {case.policy.name}."], []
    return [], [f"The policy is {case.policy.name}."]


def _ask_engine(case: Case, arguments: Namespace) -> Verdict:
    return local_guard(arguments, case.policy).check(case.request).verdict


def _ask_server(case: Case, arguments: Namespace) -> Verdict:
    # Only the verdict is printed, so the files need not come back.
    with remote.connect(arguments) as client:
        return client.check(replace(case.request, return_content=False)).verdict
