"""Each RPC's arguments and answer agree with its messages, however deep, and survive the way both ways."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime
from enum import Enum
from types import NoneType, UnionType
from typing import TypeVar, Union, get_args, get_origin, get_type_hints

import pytest

from guard import Actor, File, Guard, Role
from guard.model.plain import plain
from guard.testing import APP, request, write
from guard.wire.control import EMPTY_TREE, RPCS, SERVICE

JUDGED = request(write("../a", "Hello"))
VERDICT = Guard().check(JUDGED).verdict
# These messages are translated by hand, and test_wire.py tries their fields.
WHOLE = {
    "guard.v1.CheckRequest": JUDGED,
    "guard.v1.App": APP,
    "guard.v1.Actor": Actor("ana", Role.EDITOR),
    "guard.v1.Verdict": VERDICT,
    "guard.v1.Finding": VERDICT.refusals[0],
    "google.protobuf.Timestamp": datetime(2027, 1, 15, tzinfo=UTC),
}
each_rpc = pytest.mark.parametrize("rpc", RPCS, ids=lambda rpc: rpc.name)


def sample(field, hint):
    """A value of the hinted type that is not the field's zero. It fails where the two do not agree."""
    if get_origin(hint) in (Union, UnionType):
        hint = next(option for option in get_args(hint) if option is not NoneType)
    message = field.message_type
    if message and message.full_name == "guard.v1.File":
        assert (issubclass(get_origin(hint), Mapping), get_args(hint)) == (True, (str, File))
        return {"a.js": File(b"a", executable=True)}
    if message and message.GetOptions().map_entry:
        key, value = map(sample, message.fields, get_args(hint))
        return {key: value}
    return [item(field, get_args(hint)[0])] if field.is_repeated else item(field, hint)


def item(field, hint):
    if field.enum_type:
        assert issubclass(hint, Enum), field.full_name
        assert {each.name for each in hint} == {each.name for each in field.enum_type.values if each.number}
        return list(hint)[-1]
    if field.message_type is None:
        value = {field.TYPE_STRING: field.name, field.TYPE_BOOL: True}.get(field.type, field.number)
        value = 0.5 if field.type in (field.TYPE_DOUBLE, field.TYPE_FLOAT) else value
        assert type(value) is hint, field.full_name
        return value
    if (whole := WHOLE.get(field.message_type.full_name)) is not None:
        assert type(whole) is hint, field.full_name
        return whole
    return instance(field.message_type, hint)


def instance(message, hint):
    kind = get_origin(hint) or hint
    assert is_dataclass(kind), message.full_name
    assert {each.name for each in fields(kind)} == set(message.fields_by_name), message.full_name
    hints = {
        name: each[get_args(hint)] if any(isinstance(inner, TypeVar) for inner in get_args(each)) else each
        for name, each in get_type_hints(kind).items()
    }
    return kind(**{field.name: sample(field, hints[field.name]) for field in message.fields})


def arguments_of(rpc):
    hints, message = get_type_hints(rpc.function), rpc.new_request().DESCRIPTOR
    return {each.name: sample(each, hints[each.name]) for each in message.fields if each.name != EMPTY_TREE}


def sent(rpc, arguments):
    data = rpc.request_to_proto(**arguments).SerializeToString()
    return rpc.request_from_proto(rpc.new_request().FromString(data))


def test_the_table_lists_the_services_rpcs():
    assert [rpc.name for rpc in RPCS] == [method.name for method in SERVICE.methods]


@each_rpc
def test_the_arguments_are_the_requests_fields(rpc):
    arguments = arguments_of(rpc)
    assert arguments.keys() == rpc.parameters.keys() - {"self", "watch"}
    assert sent(rpc, arguments) == arguments


@each_rpc
def test_the_answer_is_the_responses_fields(rpc):
    hint, message = get_type_hints(rpc.function)["return"], rpc.new_response().DESCRIPTOR
    first, *others = message.fields
    is_wrapped = not others and first.name not in get_type_hints(get_origin(hint) or hint)
    answer = item(first, hint) if is_wrapped else instance(message, hint)
    received = rpc.response_from_proto(rpc.response_to_proto(answer).SerializeToString())
    assert (type(received), plain(received)) == (type(answer), plain(answer))


@each_rpc
def test_a_zero_that_is_sent_is_not_taken_for_another_default(rpc):
    for field in rpc.new_request().DESCRIPTOR.fields:
        if field.name not in (EMPTY_TREE, "tree") and not (field.has_presence or field.enum_type):
            parameter = rpc.parameters[field.name]
            assert parameter.default in (parameter.empty, (), field.default_value), field.full_name


@pytest.mark.parametrize("rpc", [rpc for rpc in RPCS if "tree" in rpc.parameters], ids=lambda rpc: rpc.name)
def test_an_empty_tree_arrives_as_one_and_no_tree_as_none(rpc):
    arguments = arguments_of(rpc)
    assert dict(sent(rpc, {**arguments, "tree": {}})["tree"]) == {}
    if rpc.parameters["tree"].default is None:
        assert "tree" not in sent(rpc, {**arguments, "tree": None})
