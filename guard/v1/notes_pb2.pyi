from guard.v1 import guard_pb2 as _guard_pb2
from guard.v1 import note_pb2 as _note_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Noted(_message.Message):
    __slots__ = ("id", "status", "code", "next")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    id: str
    status: _note_pb2.Note.Status
    code: str
    next: str
    def __init__(self, id: _Optional[str] = ..., status: _Optional[_Union[_note_pb2.Note.Status, str]] = ..., code: _Optional[str] = ..., next: _Optional[str] = ...) -> None: ...

class AddNoteRequest(_message.Message):
    __slots__ = ("app_id", "actor", "text", "paths", "type", "confidence", "tree", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PATHS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    text: str
    paths: _containers.RepeatedScalarFieldContainer[str]
    type: _note_pb2.Note.Type
    confidence: _note_pb2.Note.Confidence
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., text: _Optional[str] = ..., paths: _Optional[_Iterable[str]] = ..., type: _Optional[_Union[_note_pb2.Note.Type, str]] = ..., confidence: _Optional[_Union[_note_pb2.Note.Confidence, str]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class AddNoteResponse(_message.Message):
    __slots__ = ("noted",)
    NOTED_FIELD_NUMBER: _ClassVar[int]
    noted: Noted
    def __init__(self, noted: _Optional[_Union[Noted, _Mapping]] = ...) -> None: ...

class ApproveNoteRequest(_message.Message):
    __slots__ = ("app_id", "actor", "note_id", "as_person")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    NOTE_ID_FIELD_NUMBER: _ClassVar[int]
    AS_PERSON_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    note_id: str
    as_person: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., note_id: _Optional[str] = ..., as_person: _Optional[bool] = ...) -> None: ...

class ApproveNoteResponse(_message.Message):
    __slots__ = ("noted",)
    NOTED_FIELD_NUMBER: _ClassVar[int]
    noted: Noted
    def __init__(self, noted: _Optional[_Union[Noted, _Mapping]] = ...) -> None: ...

class RejectNoteRequest(_message.Message):
    __slots__ = ("app_id", "actor", "note_id", "as_person")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    NOTE_ID_FIELD_NUMBER: _ClassVar[int]
    AS_PERSON_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    note_id: str
    as_person: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., note_id: _Optional[str] = ..., as_person: _Optional[bool] = ...) -> None: ...

class RejectNoteResponse(_message.Message):
    __slots__ = ("noted",)
    NOTED_FIELD_NUMBER: _ClassVar[int]
    noted: Noted
    def __init__(self, noted: _Optional[_Union[Noted, _Mapping]] = ...) -> None: ...

class ArchiveNoteRequest(_message.Message):
    __slots__ = ("app_id", "actor", "note_id", "as_person")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    NOTE_ID_FIELD_NUMBER: _ClassVar[int]
    AS_PERSON_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    note_id: str
    as_person: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., note_id: _Optional[str] = ..., as_person: _Optional[bool] = ...) -> None: ...

class ArchiveNoteResponse(_message.Message):
    __slots__ = ("noted",)
    NOTED_FIELD_NUMBER: _ClassVar[int]
    noted: Noted
    def __init__(self, noted: _Optional[_Union[Noted, _Mapping]] = ...) -> None: ...

class GetNoteRequest(_message.Message):
    __slots__ = ("app_id", "actor", "note_id", "tree", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    NOTE_ID_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    note_id: str
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., note_id: _Optional[str] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class GetNoteResponse(_message.Message):
    __slots__ = ("note",)
    NOTE_FIELD_NUMBER: _ClassVar[int]
    note: _note_pb2.Note
    def __init__(self, note: _Optional[_Union[_note_pb2.Note, _Mapping]] = ...) -> None: ...

class ListNotesForPathRequest(_message.Message):
    __slots__ = ("app_id", "actor", "path", "tree", "detail", "limit", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    path: str
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    detail: _note_pb2.Note.Detail
    limit: int
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., path: _Optional[str] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., detail: _Optional[_Union[_note_pb2.Note.Detail, str]] = ..., limit: _Optional[int] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class ListNotesForPathResponse(_message.Message):
    __slots__ = ("notes",)
    NOTES_FIELD_NUMBER: _ClassVar[int]
    notes: _note_pb2.NoteList
    def __init__(self, notes: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ...) -> None: ...

class ListStaleNotesRequest(_message.Message):
    __slots__ = ("app_id", "actor", "tree", "detail", "limit")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    detail: _note_pb2.Note.Detail
    limit: int
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., detail: _Optional[_Union[_note_pb2.Note.Detail, str]] = ..., limit: _Optional[int] = ...) -> None: ...

class ListStaleNotesResponse(_message.Message):
    __slots__ = ("notes",)
    NOTES_FIELD_NUMBER: _ClassVar[int]
    notes: _note_pb2.NoteList
    def __init__(self, notes: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ...) -> None: ...

class ListDraftNotesRequest(_message.Message):
    __slots__ = ("app_id", "actor", "tree", "detail", "limit", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    detail: _note_pb2.Note.Detail
    limit: int
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., detail: _Optional[_Union[_note_pb2.Note.Detail, str]] = ..., limit: _Optional[int] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class ListDraftNotesResponse(_message.Message):
    __slots__ = ("notes",)
    NOTES_FIELD_NUMBER: _ClassVar[int]
    notes: _note_pb2.NoteList
    def __init__(self, notes: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ...) -> None: ...

class GetMemoryStatusRequest(_message.Message):
    __slots__ = ("app_id", "actor", "tree", "empty_tree")
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class GetMemoryStatusResponse(_message.Message):
    __slots__ = ("total", "by_status", "by_freshness", "next")
    class ByStatusEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class ByFreshnessEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    BY_STATUS_FIELD_NUMBER: _ClassVar[int]
    BY_FRESHNESS_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    total: int
    by_status: _containers.ScalarMap[str, int]
    by_freshness: _containers.ScalarMap[str, int]
    next: str
    def __init__(self, total: _Optional[int] = ..., by_status: _Optional[_Mapping[str, int]] = ..., by_freshness: _Optional[_Mapping[str, int]] = ..., next: _Optional[str] = ...) -> None: ...
