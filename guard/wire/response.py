"""The answers to Check and ListRules, both ways. An answer that makes no sense is a ServerError."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from google.protobuf.json_format import MessageToDict

from ..model.errors import ServerError
from ..model.verdict import ChangedFile, Finding, Level, Response, RuleInfo, Skipped, Status, Verdict
from ..v1 import guard_pb2 as pb
from .parts import file_from_proto, files_to_proto, operation_from_proto

T = TypeVar("T")

_STATUSES = {pb.ChangedFile.Status.Value(status): status for status in Status}
_LEVELS = {pb.Rule.Code.Level.Value(level.name): level for level in Level}

_CHECK_SERVER = "Nothing was judged. Check that the address is a guard's, of this version."


def response_to_proto(response: Response) -> pb.CheckResponse:
    message = pb.CheckResponse(written=files_to_proto(response.written) if response.written else None)
    # Filled in place: a message that is passed to a constructor gets copied.
    verdict_to_proto(response.verdict, message.verdict)
    return message


def verdict_to_proto(verdict: Verdict, into: pb.Verdict | None = None) -> pb.Verdict:
    target = pb.Verdict() if into is None else into
    target.allowed = verdict.allowed
    target.id = verdict.id
    target.policy_digest = verdict.policy_digest
    target.preflight = verdict.preflight
    for finding in verdict.refusals:
        target.refusals.append(finding_to_proto(finding))
    for finding in verdict.warnings:
        target.warnings.append(finding_to_proto(finding))
    for finding in verdict.waived:
        target.waived.append(finding_to_proto(finding))
    for skipped in verdict.skipped:
        target.skipped.add(rule=skipped.rule, reason=skipped.reason)
    add_file = target.files.add
    for file in verdict.files:
        add_file(path=file.path, status=file.status, blob_id=file.blob_id, executable=file.executable)
    return target


def finding_to_proto(finding: Finding) -> pb.Finding:
    message = pb.Finding(
        code=finding.code,
        message=finding.message,
        fix=finding.fix,
        docs=finding.docs,
        rule=finding.rule,
        path=finding.path,
        line=finding.line,
        column=finding.column,
        operation=finding.operation,
        suggestion=finding.suggestion.to_dict() if finding.suggestion else None,
        operations=[operation.to_dict() for operation in finding.operations],
        fingerprint=finding.fingerprint,
        excerpt=finding.excerpt,
        quotes_app=finding.quotes_app,
    )
    # Present even when empty, so that no client has to test for it before looking inside.
    message.details.SetInParent()
    message.details.update(finding.details)
    return message


def response_from_proto(message: pb.CheckResponse) -> Response:
    if not message.HasField("verdict"):
        raise ServerError("The server's answer has no verdict.", _CHECK_SERVER)
    written = {file.path: file_from_proto(file) for file in message.written}
    return Response(verdict_from_proto(message.verdict), written)


def verdict_from_proto(verdict: pb.Verdict) -> Verdict:
    if verdict.allowed == bool(verdict.refusals):
        raise ServerError(
            "The server's verdict has an `allowed` that contradicts its refusals.", _CHECK_SERVER
        )
    return Verdict(
        allowed=verdict.allowed,
        refusals=[finding_from_proto(finding) for finding in verdict.refusals],
        warnings=[finding_from_proto(finding) for finding in verdict.warnings],
        waived=[finding_from_proto(finding) for finding in verdict.waived],
        skipped=[Skipped(skipped.rule, skipped.reason) for skipped in verdict.skipped],
        files=[
            ChangedFile(file.path, _known(_STATUSES, file.status, "status"), file.blob_id, file.executable)
            for file in verdict.files
        ],
        id=verdict.id,
        policy_digest=verdict.policy_digest,
        preflight=verdict.preflight,
    )


def finding_from_proto(message: pb.Finding) -> Finding:
    return Finding(
        code=message.code,
        message=message.message,
        fix=message.fix,
        docs=message.docs,
        rule=message.rule,
        path=message.path,
        line=message.line,
        column=message.column,
        operation=message.operation if message.HasField("operation") else None,
        details=_detail(MessageToDict(message.details)),
        suggestion=operation_from_proto(message.suggestion) if message.HasField("suggestion") else None,
        operations=tuple(map(operation_from_proto, message.operations)),
        fingerprint=message.fingerprint,
        excerpt=message.excerpt,
        quotes_app=message.quotes_app,
    )


def _detail(value: Any) -> Any:
    """Restores whole numbers and sorts keys: a Struct has only floats, in no stable order."""
    if isinstance(value, dict):
        return {key: _detail(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return [_detail(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def rules_to_proto(rules: Iterable[RuleInfo], policy_digest: str) -> pb.ListRulesResponse:
    message = pb.ListRulesResponse(policy_digest=policy_digest)
    for rule in rules:
        codes = [pb.Rule.Code(code=code, level=level.name) for code, level in rule.levels.items()]
        message.rules.add(id=rule.id, summary=rule.summary, codes=codes)
    return message


def rules_from_proto(message: pb.ListRulesResponse) -> list[RuleInfo]:
    return [
        RuleInfo(
            rule.id, rule.summary, {code.code: _known(_LEVELS, code.level, "level") for code in rule.codes}
        )
        for rule in message.rules
    ]


def _known(members: Mapping[int, T], number: int, field: str) -> T:
    if number not in members:
        raise ServerError(f"The server's answer has the unknown {field} {number}.", _CHECK_SERVER)
    return members[number]
