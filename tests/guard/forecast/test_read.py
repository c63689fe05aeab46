import itertools
import warnings
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from guard.syntax.read import MAX_BYTES, Cache, read
from guard.syntax.reading import Reading
from guard.syntax.table import is_read, is_source
from guard.syntax.work import Work


def imports(path, text):
    return [(each.specifier, each.at_start, each.optional) for each in read(path, text.encode()).imports]


def functions(path, text):
    return [(each.name, each.branches) for each in read(path, text.encode()).functions]


def test_kinds_of_file():
    assert all(is_source(f"a.{suffix}") for suffix in ("ts", "d.mts", "cts", "tsx", "cjs", "JSX", "pyi"))
    assert (is_source("a.json"), is_read("a.json"), is_read("a.toml")) == (False, True, True)
    assert (read("a.go", b"{"), read("py", b"(")) == (None, None)


@pytest.mark.parametrize(
    ("text", "at_start"),
    [
        ('import a from "./a"', True),
        ('import "./a"', True),
        ('import type from "./a"', True),
        ('import {} from "./a"', True),
        ('import a, { type B } from "./a"', True),
        ('import { type A, b } from "./a"', True),
        ('import a from "./a" with { type: "json" }', True),
        ('import a = require("./a")', True),
        ('export * as a from "./a"', True),
        ("const a = require(`./a`)", True),
        ('import type A from "./a"', False),
        ('import { type A, type B } from "./a"', False),
        ('export { type A } from "./a"', False),
        ('export type * from "./a"', False),
        ('type A = import("./a").A', False),
        ('await import(/* lazy */ "./a")', False),
        ('function f() { require("./a") }', False),
    ],
)
def test_script_imports(text, at_start):
    assert imports("m.ts", text) == [("./a", at_start, False)]


@pytest.mark.parametrize("error", ["", "interface A<in out T> {}\n"])
def test_what_only_looks_like_an_import(error):
    text = (
        '// import "./a"\nx = `import "./b"`; require("./" + c); import(`./${d}`); Array.from("e"); require()'
    )
    assert imports("m.ts", error + text) == []


@pytest.mark.parametrize(
    "text", ['try { require("./a") } catch {}', 'x = [function (require, module) { require("./a") }]']
)
def test_optional_script_imports(text):
    assert [optional for _, _, optional in imports("m.js", text)] == [True]


def test_python_imports():
    text = """
import a.b as c, d
from ..e import (f as g, h)
from . import *
if typing.TYPE_CHECKING:
    import types_only
else:
    import otherwise
try:
    import fast
except ImportError:
    pass
def run():
    import late
"""
    assert imports("m.py", text) == [
        *((name, True, False) for name in ("a.b", "d", "..e", ".")),
        ("types_only", False, False),
        ("otherwise", True, False),
        ("fast", True, True),
        ("late", False, False),
    ]
    assert [each.names for each in read("m.py", text.encode()).imports[1:4]] == [(), ("f", "h"), ("*",)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("m.ts", 'class { ( <in out\nimport x from "a"\nf(]\nexport * from "b"\n'),
        ("m.py", 'x = f(\nimport a\n"""\nimport no\n"""\nfrom b import (\n    c,\n)\n'),
    ],
)
def test_imports_are_found_among_errors(path, text):
    assert [specifier for specifier, _, _ in imports(path, text)] == ["a", "b"]


def test_script_functions_and_symbols():
    text = """
class Cart { rate = 1; total(a) { for (const b of a) if (b && a) a.map((c) => c ? 1 : 2) } }
const api = { get: () => x ?? y }, { one, two: [three] } = z;
app.get("/x", function () { const local = 1; switch (a) { case 1: case 2: default: } });
interface Shape {}
"""
    expected = [("Cart.total", 3), ("Cart.total.a.map()", 1), ("api.get", 1), ('app.get("/x")', 2)]
    assert functions("m.ts", text) == expected
    assert read("m.ts", text.encode()).symbols == {"Cart", "rate", "total", "api", "one", "three", "Shape"}


def test_python_functions_and_symbols():
    text = """
A, B = 1, 2
class Cart:
    rate: int = 1
    def total(self, a):
        key = lambda b: b or 0
        if a and key:
            return [b for b in a if b]
        elif a:
            pass
"""
    assert functions("m.py", text) == [("Cart.total", 5), ("Cart.total.key.lambda", 1)]
    assert read("m.py", text.encode()).symbols == {"A", "B", "Cart", "rate", "total"}


@pytest.mark.parametrize(
    "data", [b"a;" * MAX_BYTES, "let a".encode("utf-16"), b"<?xml ?><TS>it's</TS>"], ids=len
)
def test_what_is_unread_says_why(data):
    reading = read("m.ts", data)
    assert reading.unread
    assert reading.fault is None


@pytest.mark.parametrize("path", ["m.ts", "m.py", "m.json", "m.toml"])
def test_deep_nesting_is_not_refused(path):
    reading = read(path, (b"" if path == "m.json" else b"a = ") + b"[" * 5000 + b"]" * 5000)
    assert not (reading.fault and reading.fault.sure)


def test_the_work_is_bounded():
    # For each comment, the grammar's scanner reads ahead over all that follow.
    assert "too much work" in read("m.py", b"def f():\n    pass\n" + b"    # note\n" * 50_000).unread


def test_a_parse_that_the_clock_ended_is_not_kept(monkeypatch):
    body = b"import './after-a-busy-moment.js';\n"
    with monkeypatch.context() as busy:
        ticks = itertools.count(step=60)
        clock = SimpleNamespace(monotonic=ticks.__next__, thread_time=ticks.__next__)
        busy.setattr("guard.syntax.grammar.time", clock)
        assert read("m.js", body).is_too_hard
    assert [each.specifier for each in read("m.js", body).imports] == ["./after-a-busy-moment.js"]


def test_the_interpreter_leaks_no_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert read("m.py", b'a = "\\d"; b = 1if a else 2\n').fault is None
    assert not caught


def test_threads_read_alike():
    texts = [f"import m{number}\ndef f(): return {number}; 1\n" for number in range(32)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: imports("m.py", text), texts))
    assert found == [[(f"m{number}", True, False)] for number in range(32)]


def test_the_cache_drops_what_was_used_longest_ago():
    asked = []
    cache = Cache(3000)

    def reader(data):
        asked.append(data)
        return Reading()

    for data in (b"a", b"b", b"a", b"c", b"a", b"b"):
        cache.read(reader, data)
    assert asked == [b"a", b"b", b"c", b"b"]


def test_a_call_that_outgrows_the_cache_leaves_its_first_results_for_the_next():
    asked = []
    cache = Cache(3000)

    def reader(data):
        asked.append(data)
        return Reading()

    for _ in range(2):
        with Work():
            for data in (b"a", b"b", b"c", b"d"):
                cache.read(reader, data)
    assert asked == [b"a", b"b", b"c", b"d", b"c", b"d"]
