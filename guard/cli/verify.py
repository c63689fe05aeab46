"""Judges a Change as `check` does, and holds it to the patch contract: it may not break the App's code."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from . import check, control, inputs, judging, output
from .flags import add_limit

if TYPE_CHECKING:
    from ..contract.answer import Contract, Forecast

_UNKNOWN_NAMED = 5


def add_arguments(parser: ArgumentParser) -> None:
    check.add_arguments(parser)
    control.add_strictness_argument(parser)
    add_limit(parser.add_argument)
    control.add_intent_arguments(parser)
    parser.add_argument("--receipt", metavar="FILE", help="write the receipt there, as JSON")
    parser.add_argument(
        "--idempotency-key", default="", metavar="TEXT", help="so that a retry is stored once"
    )


def run(arguments: Namespace) -> int:
    judging.require_one_judge(arguments)
    case = inputs.read_case(arguments)
    # Only the verdict is printed, so the files need not come back.
    request = replace(
        case.request, return_content=False, actor=control.actor_of(arguments, case.request.actor)
    )
    with control.opened(arguments, case.policy) as opened:
        answer = opened.verify(
            request,
            strictness=arguments.strictness,
            limit=arguments.limit,
            intent=arguments.intent,
            idempotency_key=arguments.idempotency_key,
            return_receipt=arguments.receipt is not None,
        )
    if answer.receipt:
        from ..control.receipts.document import to_json

        output.save(arguments.receipt, to_json(answer.receipt), "--receipt")
    kept = [f"The receipt is {answer.receipt_id}."] if answer.receipt_id else []
    case = replace(case, notes=[*case.notes, *_notes(answer.contract), *kept])
    report = judging.report_on(case, answer.verdict, arguments, answer.contract.strictness)
    beside = {"contract": answer.contract, "deploy": answer.deploy, "receipt_id": answer.receipt_id}
    verdict = answer.verdict
    listed = {finding.fingerprint for finding in (*verdict.refusals, *verdict.warnings, *verdict.waived)}
    old_causes = [cause for cause in answer.deploy.causes if cause.fingerprint not in listed]
    report = replace(report, beside=beside, forecast=forecast_line(answer.deploy), old_causes=old_causes)
    return output.print_report(report, arguments)


def forecast_line(deploy: "Forecast") -> str:
    """Says in a line or two how the Deploy would go."""
    runtime = f"As {deploy.runtime}, it" if deploy.runtime else "It"
    if not deploy.forecast:
        unchecked = f" Not checked: {' '.join(deploy.unchecked)}" if deploy.unchecked else ""
        return f"{runtime} has no known cause to fail.{unchecked}"
    first, more = deploy.causes[0], len(deploy.causes) + deploy.causes_left_out - 1
    place = f" at {first.path}{f':{first.line}' if first.line else ''}" if first.path else ""
    others = f", and {more:,} more" if more else ""
    return f"{runtime} would fail with {deploy.forecast}: {first.code}{place}{others}."


def _notes(contract: "Contract") -> Iterator[str]:
    named = contract.unknown.items[:_UNKNOWN_NAMED]
    yield from (f"Unknown to the contract: {each.path}: {each.reason.rstrip('.')}." for each in named)
    if more := contract.unknown.total - len(named):
        yield f"{more:,} more files are unknown to the contract; --json lists them."
    profile = f", for a Change of {contract.profile}" if contract.profile else ""
    lists = {"introduced": contract.introduced, "resolved": contract.resolved, "existing": contract.existing}
    lists |= {"external": contract.external} if contract.external.total else {}
    counts = ", ".join(f"{findings.total:,} {name}" for name, findings in lists.items())
    yield f"The contract is {contract.status} at {contract.strictness}{profile}: {counts}."
