"""Change control's messages, both ways. Each field has the name of its argument or attribute."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from google.protobuf.message import Message

from ..model.errors import RequestError
from . import request, response
from .parts import BaseTree, add_files

_REQUEST = "guard.v1.CheckRequest"
_FILE = "guard.v1.File"


class _ByHand(NamedTuple):
    """Translates a message that is not change control's own. Each takes a value and its field's name."""

    write: Callable[[Any, str], Message]
    read: Callable[[Any, str], Any]


def _unnamed(write: Callable[[Any], Message], read: Callable[[Any], Any]) -> _ByHand:
    return _ByHand(lambda value, _: write(value), lambda message, _: read(message))


_BY_HAND = {
    _REQUEST: _unnamed(request.request_to_proto, request.request_from_proto),
    "guard.v1.App": _unnamed(request.app_to_proto, request.app_from_proto),
    "guard.v1.Actor": _unnamed(request.actor_to_proto, request.actor_from_proto),
    "guard.v1.Verdict": _unnamed(response.verdict_to_proto, response.verdict_from_proto),
    "guard.v1.Finding": _unnamed(response.finding_to_proto, response.finding_from_proto),
    "google.protobuf.Timestamp": _ByHand(request.moment_to_proto, request.moment_from_proto),
}

hints_of = cache(get_type_hints)


def write_fields(values: Mapping[str, Any], message: Message) -> None:
    for name, value in values.items():
        if value is not None:
            _write(message, message.DESCRIPTOR.fields_by_name[name], value)


def write_value(value: Any, message: Message) -> None:
    """Copies each field of a dataclass into the message's field of the same name."""
    message.SetInParent()
    write_fields({field.name: getattr(value, field.name) for field in fields(value)}, message)


def _write(message: Message, field: Any, value: Any) -> None:
    target, kind = getattr(message, field.name), field.message_type
    if kind is None:
        plain = [_scalar(field, item) for item in _listed(field, value)]
        target.extend(plain) if field.is_repeated else setattr(message, field.name, plain[0])
    elif kind.GetOptions().map_entry:
        target.update(value)
    elif kind.full_name == _FILE:
        add_files(value, target)
    elif kind.full_name == _REQUEST:
        request.request_to_proto(value, into=target)
    else:
        for item in _listed(field, value):
            part = target.add() if field.is_repeated else target
            if by_hand := _BY_HAND.get(kind.full_name):
                part.SetInParent()
                part.CopyFrom(by_hand.write(item, field.name))
            else:
                write_value(item, part)


def _listed(field: Any, value: Any) -> list[Any]:
    return list(value) if field.is_repeated and not isinstance(value, str) else [value]


def _scalar(field: Any, value: Any) -> Any:
    if field.enum_type is None:
        return value
    name = value.name if isinstance(value, Enum) else str(value).upper()
    # protobuf raises SystemError when it looks up a name that has a lone surrogate.
    if not name.isascii() or name not in field.enum_type.values_by_name:
        raise _no_member(field)
    return field.enum_type.values_by_name[name].number


def read_field(message: Message, name: str, hint: Any) -> Any:
    """Reads a field as the type that `hint` names. An unset message, enum or optional field is None."""
    field: Any = message.DESCRIPTOR.fields_by_name[name]
    value, kind = getattr(message, name), field.message_type
    if get_origin(hint) in (Union, UnionType):
        hint = next(option for option in get_args(hint) if option is not NoneType)
    if field.has_presence and not message.HasField(name):
        return None
    if kind and kind.GetOptions().map_entry:
        return dict(sorted(value.items()))
    if kind and kind.full_name == _FILE:
        return BaseTree(value, name)
    if field.is_repeated:
        return [_read_item(field, item, get_args(hint)[0]) for item in value]
    return _read_item(field, value, hint) if value != 0 or field.enum_type is None else None


def read_value(message: Message, hint: Any) -> Any:
    """Builds the dataclass that `hint` names, which may be generic in the type of its `items`."""
    kind = get_origin(hint) or hint
    hints = hints_of(kind)
    filled = {name: _filled(each, get_args(hint)) for name, each in hints.items()}
    return kind(**{field.name: read_field(message, field.name, filled[field.name]) for field in fields(kind)})


def _filled(hint: Any, arguments: tuple[Any, ...]) -> Any:
    return hint[arguments] if any(isinstance(each, TypeVar) for each in get_args(hint)) else hint


def _read_item(field: Any, value: Any, hint: Any) -> Any:
    if field.enum_type:
        if not value or value not in field.enum_type.values_by_number:
            raise _no_member(field)
        return hint[field.enum_type.values_by_number[value].name]
    if field.message_type is None:
        return value
    by_hand = _BY_HAND.get(field.message_type.full_name)
    return by_hand.read(value, field.name) if by_hand else read_value(value, hint)


def _no_member(field: Any) -> RequestError:
    names = ", ".join(value.name for value in field.enum_type.values[1:])
    return RequestError(f"{field.name} has an unknown value.", f"Send one of {names}.")
