from base64 import b64decode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Fault, File, Operation, RequestError
from guard.apply.draft import Draft
from guard.testing import delete, edit, write

# `-` sorts before `/` and `0` after it, so these lie on both sides of a folder's files.
PATHS = st.sampled_from(["a", "a/b", "a/b/c", "a-", "a0", "a/b-", "b"])
TEXT = st.text("xyñ", max_size=4)
OPERATIONS = st.one_of(
    st.builds(write, PATHS, TEXT | st.binary(max_size=3), executable=st.none() | st.booleans()),
    st.builds(edit, PATHS, st.text("xyñ", min_size=1, max_size=2), TEXT),
    st.builds(delete, PATHS),
)
BASE = {"a/b": File(b"xyx\xff", executable=True), "a-": File(b"xxx"), "b": File(b"x", symlink=True)}


def reference(files, operation):
    """Does an operation in the plainest way, and returns its fault."""
    path, old = operation.path, files.get(operation.path)
    if operation.op == "delete":
        return None if files.pop(path, None) else Fault.NOTHING_TO_DELETE
    if operation.op == "write":
        if any(other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in files):
            return Fault.PATH_BLOCKED
        data = b64decode(operation.base64) if operation.content is None else operation.content.encode()
        kept = bool(old and old.executable)
        files[path] = File(data, kept if operation.executable is None else operation.executable)
        return None
    if old and old.symlink:
        return Fault.BAD_OPERATION
    passage = operation.passage.encode()
    count = sum(old.data.startswith(passage, n) for n in range(len(old.data))) if old else 0
    if count != 1:
        return Fault.PASSAGE_REPEATED if count else Fault.PASSAGE_MISSING
    files[path] = File(old.data.replace(passage, operation.replacement.encode()), old.executable)
    return None


@given(st.lists(OPERATIONS, max_size=15))
def test_applying_agrees_with_the_reference(operations):
    base, expected = dict(BASE), dict(BASE)
    draft = Draft(base)
    for operation in operations:
        step = draft.plan(operation)
        draft.take(step)
        assert step.fault == reference(expected, operation)
        assert (dict(draft), len(draft)) == (expected, len(expected))
    assert base == BASE


def test_base64_may_be_wrapped():
    assert Draft({}).plan(Operation("write", "a", base64="aGVs\r\nbG8=\n")).data == b"hello"


def test_an_edit_of_a_file_without_a_body_is_the_callers_mistake():
    draft = Draft({"a": File()})
    assert not draft.applies(edit("a", "x", ""))
    with pytest.raises(RequestError, match="without its body"):
        draft.plan(edit("a", "x", ""))
