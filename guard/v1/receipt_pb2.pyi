import datetime

from google.protobuf import timestamp_pb2 as _timestamp_pb2
from guard.v1 import contract_pb2 as _contract_pb2
from guard.v1 import guard_pb2 as _guard_pb2
from guard.v1 import rehearsal_pb2 as _rehearsal_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class GetReceiptRequest(_message.Message):
    __slots__ = ("app_id", "actor", "receipt_id")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_ID_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    receipt_id: str
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., receipt_id: _Optional[str] = ...) -> None: ...

class GetReceiptResponse(_message.Message):
    __slots__ = ("receipt",)
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    receipt: Receipt
    def __init__(self, receipt: _Optional[_Union[Receipt, _Mapping]] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ("format_version", "id", "created_at", "allowed", "applied", "preflight", "request_digest", "result_digest", "policy_digest", "app_id", "actor_id", "role", "base", "description", "intent", "files", "rules", "findings", "findings_left_out", "contract", "blast", "decisions", "not_known", "change_digest", "may_have_held_keys", "deploy")
    FORMAT_VERSION_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    ALLOWED_FIELD_NUMBER: _ClassVar[int]
    APPLIED_FIELD_NUMBER: _ClassVar[int]
    PREFLIGHT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_DIGEST_FIELD_NUMBER: _ClassVar[int]
    RESULT_DIGEST_FIELD_NUMBER: _ClassVar[int]
    POLICY_DIGEST_FIELD_NUMBER: _ClassVar[int]
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_ID_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    BASE_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    INTENT_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    CONTRACT_FIELD_NUMBER: _ClassVar[int]
    BLAST_FIELD_NUMBER: _ClassVar[int]
    DECISIONS_FIELD_NUMBER: _ClassVar[int]
    NOT_KNOWN_FIELD_NUMBER: _ClassVar[int]
    CHANGE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    MAY_HAVE_HELD_KEYS_FIELD_NUMBER: _ClassVar[int]
    DEPLOY_FIELD_NUMBER: _ClassVar[int]
    format_version: int
    id: str
    created_at: _timestamp_pb2.Timestamp
    allowed: bool
    applied: bool
    preflight: bool
    request_digest: str
    result_digest: str
    policy_digest: str
    app_id: str
    actor_id: str
    role: str
    base: str
    description: str
    intent: IntentRecord
    files: _containers.RepeatedCompositeFieldContainer[_guard_pb2.ChangedFile]
    rules: _containers.RepeatedCompositeFieldContainer[RuleRecord]
    findings: _containers.RepeatedCompositeFieldContainer[FindingRecord]
    findings_left_out: int
    contract: ContractRecord
    blast: BlastRecord
    decisions: Decisions
    not_known: _containers.RepeatedScalarFieldContainer[str]
    change_digest: str
    may_have_held_keys: _containers.RepeatedScalarFieldContainer[str]
    deploy: ForecastRecord
    def __init__(self, format_version: _Optional[int] = ..., id: _Optional[str] = ..., created_at: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., allowed: _Optional[bool] = ..., applied: _Optional[bool] = ..., preflight: _Optional[bool] = ..., request_digest: _Optional[str] = ..., result_digest: _Optional[str] = ..., policy_digest: _Optional[str] = ..., app_id: _Optional[str] = ..., actor_id: _Optional[str] = ..., role: _Optional[str] = ..., base: _Optional[str] = ..., description: _Optional[str] = ..., intent: _Optional[_Union[IntentRecord, _Mapping]] = ..., files: _Optional[_Iterable[_Union[_guard_pb2.ChangedFile, _Mapping]]] = ..., rules: _Optional[_Iterable[_Union[RuleRecord, _Mapping]]] = ..., findings: _Optional[_Iterable[_Union[FindingRecord, _Mapping]]] = ..., findings_left_out: _Optional[int] = ..., contract: _Optional[_Union[ContractRecord, _Mapping]] = ..., blast: _Optional[_Union[BlastRecord, _Mapping]] = ..., decisions: _Optional[_Union[Decisions, _Mapping]] = ..., not_known: _Optional[_Iterable[str]] = ..., change_digest: _Optional[str] = ..., may_have_held_keys: _Optional[_Iterable[str]] = ..., deploy: _Optional[_Union[ForecastRecord, _Mapping]] = ...) -> None: ...

class ForecastRecord(_message.Message):
    __slots__ = ("runtime", "install", "build", "start", "forecast", "causes", "unchecked", "rehearsal")
    RUNTIME_FIELD_NUMBER: _ClassVar[int]
    INSTALL_FIELD_NUMBER: _ClassVar[int]
    BUILD_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    FORECAST_FIELD_NUMBER: _ClassVar[int]
    CAUSES_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    REHEARSAL_FIELD_NUMBER: _ClassVar[int]
    runtime: str
    install: str
    build: str
    start: str
    forecast: str
    causes: _containers.RepeatedCompositeFieldContainer[FindingRecord]
    unchecked: _containers.RepeatedScalarFieldContainer[str]
    rehearsal: _rehearsal_pb2.Rehearsal
    def __init__(self, runtime: _Optional[str] = ..., install: _Optional[str] = ..., build: _Optional[str] = ..., start: _Optional[str] = ..., forecast: _Optional[str] = ..., causes: _Optional[_Iterable[_Union[FindingRecord, _Mapping]]] = ..., unchecked: _Optional[_Iterable[str]] = ..., rehearsal: _Optional[_Union[_rehearsal_pb2.Rehearsal, _Mapping]] = ...) -> None: ...

class RuleRecord(_message.Message):
    __slots__ = ("id", "outcome", "reasons", "codes_off")
    class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        OUTCOME_UNSPECIFIED: _ClassVar[RuleRecord.Outcome]
        PASSED: _ClassVar[RuleRecord.Outcome]
        FOUND: _ClassVar[RuleRecord.Outcome]
        SKIPPED: _ClassVar[RuleRecord.Outcome]
    OUTCOME_UNSPECIFIED: RuleRecord.Outcome
    PASSED: RuleRecord.Outcome
    FOUND: RuleRecord.Outcome
    SKIPPED: RuleRecord.Outcome
    ID_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    REASONS_FIELD_NUMBER: _ClassVar[int]
    CODES_OFF_FIELD_NUMBER: _ClassVar[int]
    id: str
    outcome: RuleRecord.Outcome
    reasons: _containers.RepeatedScalarFieldContainer[str]
    codes_off: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., outcome: _Optional[_Union[RuleRecord.Outcome, str]] = ..., reasons: _Optional[_Iterable[str]] = ..., codes_off: _Optional[_Iterable[str]] = ...) -> None: ...

class FindingRecord(_message.Message):
    __slots__ = ("code", "rule", "fingerprint", "path", "line", "effect", "standing")
    class Effect(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        EFFECT_UNSPECIFIED: _ClassVar[FindingRecord.Effect]
        REFUSED: _ClassVar[FindingRecord.Effect]
        WARNED: _ClassVar[FindingRecord.Effect]
        WAIVED: _ClassVar[FindingRecord.Effect]
        NOTHING: _ClassVar[FindingRecord.Effect]
    EFFECT_UNSPECIFIED: FindingRecord.Effect
    REFUSED: FindingRecord.Effect
    WARNED: FindingRecord.Effect
    WAIVED: FindingRecord.Effect
    NOTHING: FindingRecord.Effect
    class Standing(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STANDING_UNSPECIFIED: _ClassVar[FindingRecord.Standing]
        INTRODUCED: _ClassVar[FindingRecord.Standing]
        RESOLVED: _ClassVar[FindingRecord.Standing]
        EXISTING: _ClassVar[FindingRecord.Standing]
        EXTERNAL: _ClassVar[FindingRecord.Standing]
    STANDING_UNSPECIFIED: FindingRecord.Standing
    INTRODUCED: FindingRecord.Standing
    RESOLVED: FindingRecord.Standing
    EXISTING: FindingRecord.Standing
    EXTERNAL: FindingRecord.Standing
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    EFFECT_FIELD_NUMBER: _ClassVar[int]
    STANDING_FIELD_NUMBER: _ClassVar[int]
    code: str
    rule: str
    fingerprint: str
    path: str
    line: int
    effect: FindingRecord.Effect
    standing: FindingRecord.Standing
    def __init__(self, code: _Optional[str] = ..., rule: _Optional[str] = ..., fingerprint: _Optional[str] = ..., path: _Optional[str] = ..., line: _Optional[int] = ..., effect: _Optional[_Union[FindingRecord.Effect, str]] = ..., standing: _Optional[_Union[FindingRecord.Standing, str]] = ...) -> None: ...

class ContractRecord(_message.Message):
    __slots__ = ("status", "strictness", "profile", "unverified", "unknown")
    STATUS_FIELD_NUMBER: _ClassVar[int]
    STRICTNESS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    status: _contract_pb2.Contract.Status
    strictness: _contract_pb2.Contract.Strictness
    profile: _contract_pb2.Contract.Profile
    unverified: _containers.RepeatedScalarFieldContainer[str]
    unknown: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, status: _Optional[_Union[_contract_pb2.Contract.Status, str]] = ..., strictness: _Optional[_Union[_contract_pb2.Contract.Strictness, str]] = ..., profile: _Optional[_Union[_contract_pb2.Contract.Profile, str]] = ..., unverified: _Optional[_Iterable[str]] = ..., unknown: _Optional[_Iterable[str]] = ...) -> None: ...

class IntentRecord(_message.Message):
    __slots__ = ("id", "purpose", "state", "scope", "unexpected", "forbidden")
    ID_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    UNEXPECTED_FIELD_NUMBER: _ClassVar[int]
    FORBIDDEN_FIELD_NUMBER: _ClassVar[int]
    id: str
    purpose: str
    state: str
    scope: str
    unexpected: _containers.RepeatedScalarFieldContainer[str]
    forbidden: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., purpose: _Optional[str] = ..., state: _Optional[str] = ..., scope: _Optional[str] = ..., unexpected: _Optional[_Iterable[str]] = ..., forbidden: _Optional[_Iterable[str]] = ...) -> None: ...

class BlastRecord(_message.Message):
    __slots__ = ("level", "direct_dependents", "transitive_dependents", "tests", "processes")
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    DIRECT_DEPENDENTS_FIELD_NUMBER: _ClassVar[int]
    TRANSITIVE_DEPENDENTS_FIELD_NUMBER: _ClassVar[int]
    TESTS_FIELD_NUMBER: _ClassVar[int]
    PROCESSES_FIELD_NUMBER: _ClassVar[int]
    level: str
    direct_dependents: int
    transitive_dependents: int
    tests: int
    processes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, level: _Optional[str] = ..., direct_dependents: _Optional[int] = ..., transitive_dependents: _Optional[int] = ..., tests: _Optional[int] = ..., processes: _Optional[_Iterable[str]] = ...) -> None: ...

class Decisions(_message.Message):
    __slots__ = ("allow_public", "approval", "waivers")
    ALLOW_PUBLIC_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_FIELD_NUMBER: _ClassVar[int]
    WAIVERS_FIELD_NUMBER: _ClassVar[int]
    allow_public: bool
    approval: str
    waivers: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, allow_public: _Optional[bool] = ..., approval: _Optional[str] = ..., waivers: _Optional[_Iterable[str]] = ...) -> None: ...
