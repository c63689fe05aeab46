from guard.v1 import guard_pb2 as _guard_pb2
from guard.v1 import rehearsal_pb2 as _rehearsal_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Contract(_message.Message):
    __slots__ = ("status", "strictness", "profile", "introduced", "resolved", "existing", "unverified", "unknown", "external")
    class Strictness(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STRICTNESS_UNSPECIFIED: _ClassVar[Contract.Strictness]
        RELAXED: _ClassVar[Contract.Strictness]
        CI: _ClassVar[Contract.Strictness]
        STRICT: _ClassVar[Contract.Strictness]
    STRICTNESS_UNSPECIFIED: Contract.Strictness
    RELAXED: Contract.Strictness
    CI: Contract.Strictness
    STRICT: Contract.Strictness
    class Status(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        STATUS_UNSPECIFIED: _ClassVar[Contract.Status]
        ACCEPTED: _ClassVar[Contract.Status]
        VIOLATED: _ClassVar[Contract.Status]
        UNVERIFIED: _ClassVar[Contract.Status]
    STATUS_UNSPECIFIED: Contract.Status
    ACCEPTED: Contract.Status
    VIOLATED: Contract.Status
    UNVERIFIED: Contract.Status
    class Profile(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        PROFILE_UNSPECIFIED: _ClassVar[Contract.Profile]
        CODE: _ClassVar[Contract.Profile]
        DEPENDENCIES: _ClassVar[Contract.Profile]
        CONFIGURATION: _ClassVar[Contract.Profile]
        ASSETS: _ClassVar[Contract.Profile]
        DOCUMENTATION: _ClassVar[Contract.Profile]
    PROFILE_UNSPECIFIED: Contract.Profile
    CODE: Contract.Profile
    DEPENDENCIES: Contract.Profile
    CONFIGURATION: Contract.Profile
    ASSETS: Contract.Profile
    DOCUMENTATION: Contract.Profile
    STATUS_FIELD_NUMBER: _ClassVar[int]
    STRICTNESS_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    INTRODUCED_FIELD_NUMBER: _ClassVar[int]
    RESOLVED_FIELD_NUMBER: _ClassVar[int]
    EXISTING_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    EXTERNAL_FIELD_NUMBER: _ClassVar[int]
    status: Contract.Status
    strictness: Contract.Strictness
    profile: Contract.Profile
    introduced: FindingList
    resolved: FindingList
    existing: FindingList
    unverified: PathList
    unknown: PathNoteList
    external: FindingList
    def __init__(self, status: _Optional[_Union[Contract.Status, str]] = ..., strictness: _Optional[_Union[Contract.Strictness, str]] = ..., profile: _Optional[_Union[Contract.Profile, str]] = ..., introduced: _Optional[_Union[FindingList, _Mapping]] = ..., resolved: _Optional[_Union[FindingList, _Mapping]] = ..., existing: _Optional[_Union[FindingList, _Mapping]] = ..., unverified: _Optional[_Union[PathList, _Mapping]] = ..., unknown: _Optional[_Union[PathNoteList, _Mapping]] = ..., external: _Optional[_Union[FindingList, _Mapping]] = ...) -> None: ...

class Forecast(_message.Message):
    __slots__ = ("runtime", "install", "build", "start", "forecast", "causes", "causes_left_out", "unchecked", "rehearsal")
    RUNTIME_FIELD_NUMBER: _ClassVar[int]
    INSTALL_FIELD_NUMBER: _ClassVar[int]
    BUILD_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    FORECAST_FIELD_NUMBER: _ClassVar[int]
    CAUSES_FIELD_NUMBER: _ClassVar[int]
    CAUSES_LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    UNCHECKED_FIELD_NUMBER: _ClassVar[int]
    REHEARSAL_FIELD_NUMBER: _ClassVar[int]
    runtime: str
    install: str
    build: str
    start: str
    forecast: str
    causes: _containers.RepeatedCompositeFieldContainer[_guard_pb2.Finding]
    causes_left_out: int
    unchecked: _containers.RepeatedScalarFieldContainer[str]
    rehearsal: _rehearsal_pb2.Rehearsal
    def __init__(self, runtime: _Optional[str] = ..., install: _Optional[str] = ..., build: _Optional[str] = ..., start: _Optional[str] = ..., forecast: _Optional[str] = ..., causes: _Optional[_Iterable[_Union[_guard_pb2.Finding, _Mapping]]] = ..., causes_left_out: _Optional[int] = ..., unchecked: _Optional[_Iterable[str]] = ..., rehearsal: _Optional[_Union[_rehearsal_pb2.Rehearsal, _Mapping]] = ...) -> None: ...

class FindingList(_message.Message):
    __slots__ = ("items", "total", "shown", "truncated")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[_guard_pb2.Finding]
    total: int
    shown: int
    truncated: bool
    def __init__(self, items: _Optional[_Iterable[_Union[_guard_pb2.Finding, _Mapping]]] = ..., total: _Optional[int] = ..., shown: _Optional[int] = ..., truncated: _Optional[bool] = ...) -> None: ...

class PathList(_message.Message):
    __slots__ = ("items", "total", "shown", "truncated")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedScalarFieldContainer[str]
    total: int
    shown: int
    truncated: bool
    def __init__(self, items: _Optional[_Iterable[str]] = ..., total: _Optional[int] = ..., shown: _Optional[int] = ..., truncated: _Optional[bool] = ...) -> None: ...

class PathNote(_message.Message):
    __slots__ = ("path", "reason")
    PATH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    path: str
    reason: str
    def __init__(self, path: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class PathNoteList(_message.Message):
    __slots__ = ("items", "total", "shown", "truncated")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[PathNote]
    total: int
    shown: int
    truncated: bool
    def __init__(self, items: _Optional[_Iterable[_Union[PathNote, _Mapping]]] = ..., total: _Optional[int] = ..., shown: _Optional[int] = ..., truncated: _Optional[bool] = ...) -> None: ...
