"""A CheckRequest in protobuf's JSON form, with errors that name the field and never quote its value."""

import json
import re
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from ..apply.arguments import is_unicode
from ..keys.mask import mask
from ..model.errors import InputError, RequestError
from ..model.request import Request
from ..text.json_text import JsonObject, parse
from ..text.words import closest
from ..v1 import guard_pb2 as pb
from .parts import quoted
from .request import request_from_proto

_SEE_PROTO = "proto/guard/v1/guard.proto describes a CheckRequest."
_BASE64 = re.compile(r"[\w+/\r\n-]*+[=\r\n]*", re.ASCII)
_KINDS = {
    FieldDescriptor.TYPE_BOOL: "true or false",
    FieldDescriptor.TYPE_BYTES: "a string in base64",
    FieldDescriptor.TYPE_STRING: "a string, without lone surrogates",
    FieldDescriptor.TYPE_UINT32: "a whole number, from 0 to 4294967295",
}


def request_from_json(data: bytes, name: str) -> Request:
    """The request in a file's bytes. `name` is what errors call the file."""
    message = pb.CheckRequest()
    _fill(message, _load(data, name), "")
    return request_from_proto(message)


def _load(data: bytes, name: str) -> object:
    try:
        return parse(data)
    except json.JSONDecodeError as error:
        fault = f"is not JSON, at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"
    except UnicodeDecodeError as error:
        fault = f"is not {error.encoding.upper()} text, at byte {error.start}"
    except (RecursionError, ValueError):
        fault = "is nested too deeply, or has a number that is too long"
    raise InputError(mask(f"{name} {fault}."), f"Save the request as JSON in UTF-8. {_SEE_PROTO}")


def _fill(message: Message, document: object, at: str) -> None:
    """Fills a message value by value, since json_format's errors quote values and it takes `[]` for `{}`."""
    subject = at or "The request"
    if isinstance(message, Timestamp):
        if not _parse(document, message):
            raise RequestError(f'{at} must be a time such as "2027-01-15T12:00:00Z".', _SEE_PROTO)
        return
    if not isinstance(document, JsonObject):
        raise RequestError(f"{subject} must be a JSON object.", _SEE_PROTO)
    if document.repeated:
        twice = quoted(document.repeated[0])
        raise RequestError(f"The request gives {twice} twice in one object.", "Keep one of them.")
    message.SetInParent()
    given: dict[str, str] = {}
    for key, value in document.items():
        field = _field(message, key, subject)
        if value is None:
            continue
        if (rival := given.setdefault((field.containing_oneof or field).name, key)) != key:
            raise RequestError(f"{subject} sets both {rival} and {key}.", "Keep one of them.")
        _set(message, field, value, f"{at}.{key}" if at else key)


def _field(message: Message, key: str, subject: str) -> Any:
    fields = message.DESCRIPTOR.fields
    for field in fields:
        if key in (field.name, field.json_name):
            return field
    names = [field.name for field in fields]
    meant = closest(key, names)
    fix = f"Did you mean `{meant}`?" if meant else f"Its fields are {', '.join(names)}."
    raise RequestError(f"{subject} has the unknown field {quoted(key)}.", fix)


def _set(message: Message, field: FieldDescriptor, value: object, at: str) -> None:
    if field.is_repeated:
        if not isinstance(value, list):
            raise RequestError(f"{at} must be a list.", _SEE_PROTO)
        for index, item in enumerate(value):
            _append(message, field, item, f"{at}[{index}]")
    elif field.message_type:
        _fill(getattr(message, field.name), value, at)
    elif field.enum_type:
        # json_format would read `true` as 1, which is OWNER.
        if type(value) not in (str, int) or not _parse(value, message, field.name):
            names = (member.name for member in field.enum_type.values if member.number)
            raise RequestError(f"{at} must be one of {', '.join(names)}.", _SEE_PROTO)
    elif _is_plain_text(field, value) or not _parse(value, message, field.name):
        raise RequestError(f"{at} must be {_KINDS[field.type]}.", _SEE_PROTO)


def _append(message: Message, field: FieldDescriptor, item: object, at: str) -> None:
    if field.message_type:
        _fill(getattr(message, field.name).add(), item, at)
    elif isinstance(item, str) and is_unicode(item):
        getattr(message, field.name).append(item)
    else:
        raise RequestError(f"{at} must be {_KINDS[field.type]}.", _SEE_PROTO)


def _is_plain_text(field: FieldDescriptor, value: object) -> bool:
    # json_format drops what is not base64, so text sent as `data` would be judged as other bytes.
    return field.type == field.TYPE_BYTES and isinstance(value, str) and not _BASE64.fullmatch(value)


def _parse(value: Any, message: Message, field: str = "") -> bool:
    """Sets one field, or else the whole message, and says whether the value was fit for it."""
    # protobuf raises SystemError when it looks up a name that has a lone surrogate.
    if isinstance(value, str) and not is_unicode(value):
        return False
    try:
        ParseDict({field: value} if field else value, message)
    except (ParseError, TypeError, ValueError, OverflowError, RecursionError):
        return False
    return True
