import pytest

from guard.syntax.read import read

# The grammars reject these, so that the lexers have to judge what follows.
LAG = dict.fromkeys(("ts", "tsx", "js"), "type A = {| a: 1 |};\n") | {"py": "lazy import json\n"}
SAVED = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
}


def outcome(path, data):
    fault = read(path, data).fault
    return fault and ("sure" if fault.sure else "possible")


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("ts", "if (a) /[/(]'/.test(b); c = (d) / 2 + (e! / 3) + (f++ / 4) + (g.in / 5);"),
        ("ts", "a = `{${`(${{ b: '`' }.b}`}\\${`; c = <T>d; e = 'it\\'s \\\n(';"),
        ("ts", "const a = [1.] as const"),
        ("ts", "function f() {}\n/\\(/.test(a) // it's"),
        ("tsx", "a = <p title='{' {...b} /* ' */>it's :) http://c {d && <b>(e)</b>}<></></p>;"),
        ("tsx", "f = <T,>(a: T) => <List<T> b={1} />; type G = <T>(a: T) => T; h = <i>it's</i>"),
        ("js", "function f<T>(a: ?T): Array<T> { return <a>it's</a> }"),
        ("py", 'a = f"{b["(c"]:{d}>3} {{ {\n    e  # it\'s\n}" + t"{f"{g!r:\'^3}"}"'),
        ("py", "a = rf'\\{b}\\'' + f'\\N{EM DASH}' + '''(\n'''  # ("),
        ("py", "class A[T = int]:\n    def f[U](self): ..."),
        ("py", "try:\n    a = 1.\nexcept A, B:\n    from . import *"),
        ("py", "type A[T] = list[T]"),
    ],
)
def test_valid_code_is_never_sure(suffix, text, save):
    assert outcome(f"a.{suffix}", save(LAG[suffix] + text)) != "sure"


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.ts", "function f() {\n  g();\n", "sure"),
        ("a.ts", "f(a];\n", "sure"),
        ("a.ts", "f();\n}\n", "sure"),
        ("a.ts", "a = 'b;\nc = 1;\n", "sure"),
        ("a.ts", "a = `b ${c}", "sure"),
        ("a.ts", "a = 1; /* b", "sure"),
        ("a.ts", "const a =\n", "sure"),
        ("a.ts", "const a = 1 +* 2;\n", "possible"),
        ("a.jsx", "f(<div>\n<p>a</p>", "sure"),
        ("a.jsx", "export default () => <div>\n<p>a</p>", "sure"),
        # With no bracket open, the tag could be a type parameter.
        ("a.jsx", "export default () => <Box>\n<p>a</p>", "possible"),
        ("a.js", "#!/usr/bin/env node\nf(<a>it's</a>);\n", None),
        ("a.py", "def f():\n", "sure"),
        ("a.py", "def f():\n    # later\n", "sure"),
        ("a.py", "def f():\n    try:\n        a()\n", "sure"),
        ("a.py", "class A:\n    @property\n", "sure"),
        ("a.py", "if a:\n    b = c +", "sure"),
        ("a.py", "a = (1,\nb = 2\n", "sure"),
        ("a.py", 'def f():\n    """Does', "sure"),
        ("a.py", "def f():\n    a = 1\n      b = 2\n", "sure"),
        ("a.py", "print 'a'\n", "sure"),
        ("a.py", "def f[T](a: T):\n    return a\n", None),
        ("a.py", "", None),
        ("package.json", '{"a": 1,}', "sure"),
        ("package.json", "", "sure"),
        ("package.json", '{"é": 1}\n', None),
        ("tsconfig.json", '{\n// it\'s (\n"a": ["/*", ], /* b */\n}', None),
        ("a.json", "", None),
        ("a.json", '{"a": 1}\n{"a": 2}\n', None),
        ("a.json", '{"a": [1,\n', "sure"),
        ("a.json", '{"a": 1 "b": 2}', "possible"),
        ("a.toml", 'a = "b\nc = 1\n', "sure"),
        ("a.toml", "a = [\n1,\n", "sure"),
        ("a.toml", 'a = {\n  b = 1,\n}\nc = 07:30\nd = "\\e\\x41"\n', None),
        ("a.toml", "[a]\nb = 1\n", None),
    ],
)
def test_faults(path, text, expected, save):
    assert outcome(path, save(text)) == expected


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.py", "# coding: shift_jis\na = '表'\n".encode("shift_jis")),
        ("a.py", "# coding: latin-1\né = 'é'\n".encode("latin-1")),
        ("a.js", "f('é'); // é\n".encode("latin-1")),
        ("a.json", '{"a": 1}'.encode("utf-16")),
    ],
)
def test_other_encodings_are_never_sure(path, data):
    assert outcome(path, data) != "sure"
