from guard.v1 import contract_pb2 as _contract_pb2
from guard.v1 import guard_pb2 as _guard_pb2
from guard.v1 import note_pb2 as _note_pb2
from guard.v1 import trajectory_pb2 as _trajectory_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ListRelevantNotesRequest(_message.Message):
    __slots__ = ("app_id", "actor", "paths", "intent", "tree", "drafts", "stale", "detail", "limit", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    INTENT_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    DRAFTS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    paths: _containers.RepeatedScalarFieldContainer[str]
    intent: str
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    drafts: bool
    stale: bool
    detail: _note_pb2.Note.Detail
    limit: int
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., paths: _Optional[_Iterable[str]] = ..., intent: _Optional[str] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., drafts: _Optional[bool] = ..., stale: _Optional[bool] = ..., detail: _Optional[_Union[_note_pb2.Note.Detail, str]] = ..., limit: _Optional[int] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class ListRelevantNotesResponse(_message.Message):
    __slots__ = ("notes", "left_out", "trajectories", "experiences", "next")
    NOTES_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    TRAJECTORIES_FIELD_NUMBER: _ClassVar[int]
    EXPERIENCES_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    notes: ListedNoteList
    left_out: LeftOut
    trajectories: _trajectory_pb2.TrajectoryList
    experiences: _trajectory_pb2.ExperienceList
    next: str
    def __init__(self, notes: _Optional[_Union[ListedNoteList, _Mapping]] = ..., left_out: _Optional[_Union[LeftOut, _Mapping]] = ..., trajectories: _Optional[_Union[_trajectory_pb2.TrajectoryList, _Mapping]] = ..., experiences: _Optional[_Union[_trajectory_pb2.ExperienceList, _Mapping]] = ..., next: _Optional[str] = ...) -> None: ...

class ListedNote(_message.Message):
    __slots__ = ("note", "reason")
    NOTE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    note: _note_pb2.Note
    reason: str
    def __init__(self, note: _Optional[_Union[_note_pb2.Note, _Mapping]] = ..., reason: _Optional[str] = ...) -> None: ...

class ListedNoteList(_message.Message):
    __slots__ = ("items", "total", "shown", "truncated")
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    SHOWN_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedCompositeFieldContainer[ListedNote]
    total: int
    shown: int
    truncated: bool
    def __init__(self, items: _Optional[_Iterable[_Union[ListedNote, _Mapping]]] = ..., total: _Optional[int] = ..., shown: _Optional[int] = ..., truncated: _Optional[bool] = ...) -> None: ...

class LeftOut(_message.Message):
    __slots__ = ("drafts", "stale")
    DRAFTS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    drafts: int
    stale: int
    def __init__(self, drafts: _Optional[int] = ..., stale: _Optional[int] = ...) -> None: ...

class ListNotesForSymbolRequest(_message.Message):
    __slots__ = ("app_id", "actor", "name", "tree", "drafts", "stale", "detail", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    DRAFTS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    name: str
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    drafts: bool
    stale: bool
    detail: _note_pb2.Note.Detail
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., name: _Optional[str] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., drafts: _Optional[bool] = ..., stale: _Optional[bool] = ..., detail: _Optional[_Union[_note_pb2.Note.Detail, str]] = ..., limit: _Optional[int] = ...) -> None: ...

class ListNotesForSymbolResponse(_message.Message):
    __slots__ = ("files", "notes", "left_out", "next")
    FILES_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    LEFT_OUT_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    files: _contract_pb2.PathList
    notes: ListedNoteList
    left_out: LeftOut
    next: str
    def __init__(self, files: _Optional[_Union[_contract_pb2.PathList, _Mapping]] = ..., notes: _Optional[_Union[ListedNoteList, _Mapping]] = ..., left_out: _Optional[_Union[LeftOut, _Mapping]] = ..., next: _Optional[str] = ...) -> None: ...

class GetNoteCoverageRequest(_message.Message):
    __slots__ = ("app_id", "actor", "tree", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., limit: _Optional[int] = ...) -> None: ...

class GetNoteCoverageResponse(_message.Message):
    __slots__ = ("sources", "covered", "uncovered", "next")
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    COVERED_FIELD_NUMBER: _ClassVar[int]
    UNCOVERED_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    sources: int
    covered: _contract_pb2.PathList
    uncovered: _contract_pb2.PathNoteList
    next: str
    def __init__(self, sources: _Optional[int] = ..., covered: _Optional[_Union[_contract_pb2.PathList, _Mapping]] = ..., uncovered: _Optional[_Union[_contract_pb2.PathNoteList, _Mapping]] = ..., next: _Optional[str] = ...) -> None: ...

class RefreshMemoryRequest(_message.Message):
    __slots__ = ("app_id", "actor", "tree", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., limit: _Optional[int] = ...) -> None: ...

class RefreshMemoryResponse(_message.Message):
    __slots__ = ("added", "archived", "outdated", "kept", "next")
    ADDED_FIELD_NUMBER: _ClassVar[int]
    ARCHIVED_FIELD_NUMBER: _ClassVar[int]
    OUTDATED_FIELD_NUMBER: _ClassVar[int]
    KEPT_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    added: _note_pb2.NoteList
    archived: _note_pb2.NoteList
    outdated: _note_pb2.NoteList
    kept: int
    next: str
    def __init__(self, added: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ..., archived: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ..., outdated: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ..., kept: _Optional[int] = ..., next: _Optional[str] = ...) -> None: ...
