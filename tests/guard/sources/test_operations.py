import json

import pytest

from guard import InputError
from guard.apply.arguments import read_change
from guard.sources.operations import change_json, change_or_json

OPERATIONS = [{"op": "write", "path": "año.txt", "content": "mañana 😀\r\n"}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_list_as_editors_and_powershell_save_it(encoding):
    data = json.dumps(OPERATIONS, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode(encoding)
    assert json.loads(change_json(data, "c.json", {"base": "d2"})) == {"operations": OPERATIONS, "base": "d2"}


def test_flags_override_fields_and_repeated_keys_stay():
    text = change_json(b'{"base": "a", "x": {"y": 1, "y": 2}, "base": "b"}', "c.json", {"base": "d2"})
    assert text == '{"base":"d2","x":{"y":1,"y":2},"base":"d2"}'


@pytest.mark.parametrize(
    ("data", "line"), [(b"", 1), (b"[\n{},\n]", 3), (b'[\r\n"a\xf1o"]', 2), ("[\n\n'a']".encode("utf-16"), 3)]
)
def test_text_that_is_not_json_names_its_line(data, line):
    with pytest.raises(InputError, match=rf"c\.json, line {line}\b"):
        change_json(data, "c.json", {})


@pytest.mark.parametrize(
    ("data", "is_sound"),
    [
        pytest.param(json.dumps(OPERATIONS).encode(), True, id="a list"),
        pytest.param(b'{"app": "shop", "base": "d1", "operations": [{"path": "a"}]}', True, id="an object"),
        pytest.param(b'{"base": "a", "base": "b"}', False, id="a repeated key"),
        pytest.param(b'[{"op": "delete", "path": "a", "path": "b"}]', False, id="a malformed operation"),
        pytest.param(b'{"description": "\\ud83d"}', False, id="half a surrogate pair"),
        pytest.param(b"[" * 100_000, False, id="deep"),
    ],
)
def test_only_sound_arguments_become_the_change_that_their_text_would_give(data, is_sound):
    text = change_json(data, "c.json", {"base": "d2"})
    assert change_or_json(data, "c.json", {"base": "d2"}) == (read_change(text)[0] if is_sound else text)
