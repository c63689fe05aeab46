"""`frozen` must give what `dataclass(frozen=True)` gives, so each test runs on both."""

import pickle
from dataclasses import FrozenInstanceError, asdict, dataclass, field, replace
from functools import partial

import pytest

from guard import Actor, Request
from guard.model.frozen import frozen


@pytest.fixture(params=[frozen, partial(dataclass, frozen=True)], ids=["frozen", "dataclass"])
def define(request):
    return request.param


@pytest.fixture
def note(define):
    @define(slots=True)
    class Note:
        text: str
        secret: bytes = field(default=b"", repr=False)
        details: dict = field(default_factory=dict, hash=False)
        seen: int = field(default=0, compare=False)

    return Note


def test_equal_values_are_equal_and_hash_alike(note):
    assert note("a", b"k", {"x": 1}, seen=1) == note("a", b"k", {"x": 1}, seen=2)
    assert hash(note("a", b"k", {"x": 1})) == hash(("a", b"k"))
    assert all(note("a") != other for other in (note("b"), note("a", b"k"), note("a", details={1: 1}), "a"))


def test_a_subclass_has_its_own_fields_and_is_not_equal_to_its_parent(define, note):
    @define()
    class Signed(note):
        by: str = ""

    assert Signed("a") != note("a")
    assert Signed("a", by="me") != Signed("a", by="you")


def test_the_repr_leaves_out_what_is_hidden(note):
    assert repr(note("a", b"key")) == f"{note.__qualname__}(text='a', details={{}}, seen=0)"


def test_it_is_copied_and_never_changed(note):
    assert asdict(replace(note("a"), seen=1)) == {"text": "a", "secret": b"", "details": {}, "seen": 1}
    with pytest.raises(FrozenInstanceError):
        note("a").text = "b"


def test_a_request_pickles_and_takes_only_keywords():
    request = Request(change="{}", actor=Actor("ada"))
    assert pickle.loads(pickle.dumps(request)) == request
    with pytest.raises(TypeError):
        Request("{}")
