import random
import tomllib

import pytest

from guard.text.toml import Document, TomlError

TEXT = '''\
name = "año" # [decoy]
note = """
name = "decoy"
"""
list = [
  "one", # "two"
  ["x", "two"],
  { inner = 1 },
]
dotted."a.b" = 1
[[job]]
id = 1
[other]
[[job]]
  id = 2
[job.limits]
cpu = 1
'''
SAVED = {"plain": TEXT, "crlf": TEXT.replace("\n", "\r\n"), "bom": "\ufeff" + TEXT}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("location", "starts"),
    [
        (("name",), 'name = "año"'),
        (("list", 0), '"one"'),
        (("list", 1, 1), '"two"]'),
        (("list", 2, "inner"), "inner"),
        (("dotted", "a.b"), "dotted"),
        (("job", 0, "id"), "id = 1"),
        (("job", 1, "id"), "id = 2"),
        (("job", 1, "limits", "cpu"), "cpu"),
        (("other", "missing"), "[other]"),
    ],
)
def test_where_a_value_stands(text, location, starts):
    data = text.encode()
    assert data[Document(data).offset(location) :].startswith(starts.encode())


def test_the_values_are_those_of_the_standard_library():
    assert Document(TEXT.encode()).values == tomllib.loads(TEXT)


@pytest.mark.parametrize(
    ("data", "line", "named"),
    [
        (b"a = 1\n\n[web\n", 3, "not TOML"),
        (b"a = 1\nb = two\n", 2, "not TOML"),
        (b"a = 1\r\nb = 2\r\nc = two\r\n", 3, "not TOML"),
        (b"a = 1\na = 2\nb = 3\n", 2, "already exists"),
        (b"[t]\na = 1\n[t]\nb = 1\nc = 1\n", 3, "already exists"),
        pytest.param(b'a = 1\nb = """\nc\nd\n', 2, "end of file", id="open string"),
        pytest.param(b"[t]\na = 1\na.b = 2\nc = 3\n", 3, "not TOML", id="key under a value"),
        pytest.param(b"[t]\nx = {a = 1, a = 2}\nc = 3\n", 2, "already exists", id="inline clash"),
        (b"a = [\n1,\n\n", 2, "end of file"),
        (b"\xef\xbb\xbfa = 1\n# a\xf1o\n", 2, "not UTF-8"),
        ("a = 1".encode("utf-16"), 1, "not UTF-8"),
        ("a = 1".encode("utf-16-le"), 1, "UTF-16"),
        pytest.param(b"a = " + b"[" * 5000 + b"]" * 5000, 1, "not TOML", id="deep"),
        pytest.param(b"a" + b".a" * 5000 + b" = 1", 1, "not TOML", id="dots"),
        pytest.param(b"a = " + b"9" * 5000, 1, "not TOML", id="digits"),
    ],
)
def test_what_is_not_toml_is_placed(data, line, named):
    with pytest.raises(TomlError) as caught:
        Document(data)
    mistake = caught.value.mistake
    assert data.count(b"\n", 0, mistake.offset) + 1 == line
    assert named in mistake.message


@pytest.mark.parametrize(
    ("data", "named"), [(b"a = 1\rb = 2\r", "bare CR"), (b"```toml\na = 1\n```", "fence")]
)
def test_the_fix_names_a_cause_that_the_parser_does_not(data, named):
    with pytest.raises(TomlError) as caught:
        Document(data)
    assert named in caught.value.mistake.fix


VALUES = ['"a # ["', "'[b]'", '"""\nc = "1" ]\n"""', "1.5", "1979-05-27 07:32:00", "true"]
KEYS = ["k{}", '"k.{}"', "'k={}'", '"k\\u0041{}"']


def add_value(rng, parts, location, expected, depth=0):
    """Writes a random value, and notes in `expected` where each of its keys and entries starts."""
    brackets = rng.choice(["[]", "{}", ""]) if depth < 3 else ""
    parts.append(brackets[:1] or rng.choice(VALUES))
    for number in range(rng.randint(0, 3) * bool(brackets)):
        parts.append(", " * (number > 0) + rng.choice(["", "# ] ,\n"]) * (brackets == "[]"))
        key = "" if brackets == "[]" else rng.choice(KEYS).format(number)
        here = (*location, next(iter(tomllib.loads(f"{key} = 1"))) if key else number)
        expected[here] = len("".join(parts))
        parts.append(key and f"{key} = ")
        add_value(rng, parts, here, expected, depth + 1)
    parts.append(brackets[1:])


def test_every_key_and_entry_of_a_random_value_is_placed():
    rng, placed = random.Random(0), 0
    for _ in range(200):
        parts, expected = ["[[t]]\n[[t]]\nv = "], {}
        add_value(rng, parts, ("t", 1, "v"), expected)
        document = Document("".join(parts).encode())
        assert {location: document.offset(location) for location in expected} == expected, document.data
        placed += len(expected)
    assert placed > 400


def test_a_string_of_several_lines_is_the_same_with_crlf():
    assert Document(b'a = """\r\nb\r\nc"""\r\n').values == {"a": "b\nc"}
