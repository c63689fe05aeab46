from guard.v1 import guard_pb2 as _guard_pb2
from guard.v1 import intent_pb2 as _intent_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DeclareIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "purpose", "allow", "related", "forbid", "tree", "on_conflict", "ttl_seconds", "lease_seconds", "limit", "empty_tree")
    class OnConflict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        ON_CONFLICT_UNSPECIFIED: _ClassVar[DeclareIntentRequest.OnConflict]
        REFUSE: _ClassVar[DeclareIntentRequest.OnConflict]
        QUEUE: _ClassVar[DeclareIntentRequest.OnConflict]
    ON_CONFLICT_UNSPECIFIED: DeclareIntentRequest.OnConflict
    REFUSE: DeclareIntentRequest.OnConflict
    QUEUE: DeclareIntentRequest.OnConflict
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    PURPOSE_FIELD_NUMBER: _ClassVar[int]
    ALLOW_FIELD_NUMBER: _ClassVar[int]
    RELATED_FIELD_NUMBER: _ClassVar[int]
    FORBID_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    ON_CONFLICT_FIELD_NUMBER: _ClassVar[int]
    TTL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LEASE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    purpose: str
    allow: _containers.RepeatedScalarFieldContainer[str]
    related: _containers.RepeatedScalarFieldContainer[str]
    forbid: _containers.RepeatedScalarFieldContainer[str]
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    on_conflict: DeclareIntentRequest.OnConflict
    ttl_seconds: int
    lease_seconds: int
    limit: int
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., purpose: _Optional[str] = ..., allow: _Optional[_Iterable[str]] = ..., related: _Optional[_Iterable[str]] = ..., forbid: _Optional[_Iterable[str]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., on_conflict: _Optional[_Union[DeclareIntentRequest.OnConflict, str]] = ..., ttl_seconds: _Optional[int] = ..., lease_seconds: _Optional[int] = ..., limit: _Optional[int] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class DeclareIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class GetIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class GetIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class ListIntentsRequest(_message.Message):
    __slots__ = ("app_id", "actor", "include_ended", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_ENDED_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    include_ended: bool
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., include_ended: _Optional[bool] = ..., limit: _Optional[int] = ...) -> None: ...

class ListIntentsResponse(_message.Message):
    __slots__ = ("intents",)
    INTENTS_FIELD_NUMBER: _ClassVar[int]
    intents: _intent_pb2.IntentList
    def __init__(self, intents: _Optional[_Union[_intent_pb2.IntentList, _Mapping]] = ...) -> None: ...

class CheckIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id", "paths", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    paths: _containers.RepeatedScalarFieldContainer[str]
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ..., paths: _Optional[_Iterable[str]] = ..., limit: _Optional[int] = ...) -> None: ...

class CheckIntentResponse(_message.Message):
    __slots__ = ("check",)
    CHECK_FIELD_NUMBER: _ClassVar[int]
    check: _intent_pb2.IntentCheck
    def __init__(self, check: _Optional[_Union[_intent_pb2.IntentCheck, _Mapping]] = ...) -> None: ...

class WidenIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id", "allow", "tree", "limit", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    ALLOW_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    allow: _containers.RepeatedScalarFieldContainer[str]
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    limit: int
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ..., allow: _Optional[_Iterable[str]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., limit: _Optional[int] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class WidenIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class RenewIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ...) -> None: ...

class RenewIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class PromoteIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ...) -> None: ...

class PromoteIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class RecoverIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ...) -> None: ...

class RecoverIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class ClearIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ...) -> None: ...

class ClearIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class ResetIntentRequest(_message.Message):
    __slots__ = ("app_id", "actor", "intent_id")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    INTENT_ID_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    intent_id: str
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., intent_id: _Optional[str] = ...) -> None: ...

class ResetIntentResponse(_message.Message):
    __slots__ = ("intent",)
    INTENT_FIELD_NUMBER: _ClassVar[int]
    intent: _intent_pb2.IntentStatus
    def __init__(self, intent: _Optional[_Union[_intent_pb2.IntentStatus, _Mapping]] = ...) -> None: ...

class GcIntentsRequest(_message.Message):
    __slots__ = ("app_id", "actor")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ...) -> None: ...

class GcIntentsResponse(_message.Message):
    __slots__ = ("dropped",)
    DROPPED_FIELD_NUMBER: _ClassVar[int]
    dropped: _intent_pb2.DroppedIntents
    def __init__(self, dropped: _Optional[_Union[_intent_pb2.DroppedIntents, _Mapping]] = ...) -> None: ...
