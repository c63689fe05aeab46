from guard.v1 import guard_pb2 as _guard_pb2
from guard.v1 import note_pb2 as _note_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class SearchNotesRequest(_message.Message):
    __slots__ = ("app_id", "actor", "words", "match", "types", "statuses", "confidences", "semantic", "detail", "limit", "tree", "empty_tree")
    class Match(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        MATCH_UNSPECIFIED: _ClassVar[SearchNotesRequest.Match]
        ANY: _ClassVar[SearchNotesRequest.Match]
        ALL: _ClassVar[SearchNotesRequest.Match]
    MATCH_UNSPECIFIED: SearchNotesRequest.Match
    ANY: SearchNotesRequest.Match
    ALL: SearchNotesRequest.Match
    APP_ID_FIELD_NUMBER: _ClassVar[int]
    ACTOR_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    TYPES_FIELD_NUMBER: _ClassVar[int]
    STATUSES_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCES_FIELD_NUMBER: _ClassVar[int]
    SEMANTIC_FIELD_NUMBER: _ClassVar[int]
    DETAIL_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    TREE_FIELD_NUMBER: _ClassVar[int]
    EMPTY_TREE_FIELD_NUMBER: _ClassVar[int]
    app_id: str
    actor: _guard_pb2.Actor
    words: str
    match: SearchNotesRequest.Match
    types: _containers.RepeatedScalarFieldContainer[_note_pb2.Note.Type]
    statuses: _containers.RepeatedScalarFieldContainer[_note_pb2.Note.Status]
    confidences: _containers.RepeatedScalarFieldContainer[_note_pb2.Note.Confidence]
    semantic: bool
    detail: _note_pb2.Note.Detail
    limit: int
    tree: _containers.RepeatedCompositeFieldContainer[_guard_pb2.File]
    empty_tree: bool
    def __init__(self, app_id: _Optional[str] = ..., actor: _Optional[_Union[_guard_pb2.Actor, _Mapping]] = ..., words: _Optional[str] = ..., match: _Optional[_Union[SearchNotesRequest.Match, str]] = ..., types: _Optional[_Iterable[_Union[_note_pb2.Note.Type, str]]] = ..., statuses: _Optional[_Iterable[_Union[_note_pb2.Note.Status, str]]] = ..., confidences: _Optional[_Iterable[_Union[_note_pb2.Note.Confidence, str]]] = ..., semantic: _Optional[bool] = ..., detail: _Optional[_Union[_note_pb2.Note.Detail, str]] = ..., limit: _Optional[int] = ..., tree: _Optional[_Iterable[_Union[_guard_pb2.File, _Mapping]]] = ..., empty_tree: _Optional[bool] = ...) -> None: ...

class SearchNotesResponse(_message.Message):
    __slots__ = ("notes", "next")
    NOTES_FIELD_NUMBER: _ClassVar[int]
    NEXT_FIELD_NUMBER: _ClassVar[int]
    notes: _note_pb2.NoteList
    next: str
    def __init__(self, notes: _Optional[_Union[_note_pb2.NoteList, _Mapping]] = ..., next: _Optional[str] = ...) -> None: ...
