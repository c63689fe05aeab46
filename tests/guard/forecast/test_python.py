"""Python is judged as CPython judges it, and no file crashes or stalls its readers."""

import ast
import subprocess
import sys
import uuid

import pytest

from guard import Codebase, File
from guard.syntax.python import ruff as python_ruff
from guard.syntax.python.faults import python_fault
from guard.syntax.python.tree import python_tree
from guard.syntax.read import read
from guard.syntax.reading import TooHardError
from guard.testing import verify, write

APP = "from flask import Flask\nimport shop\napp = Flask(__name__)\n"
FLASK = {"requirements.txt": "flask\n", ".python-version": "3.15", "app.py": APP}
# A sum is a tree as deep as it is long, and ruff's stack overflows on it.
KILLS_RUFF = b"a = " + b"1+" * 32_000 + b"1\n"


def rows(**named):
    return pytest.mark.parametrize("text", named.values(), ids=named)


def nested(levels, last="a = 'b'"):
    return "".join(" " * depth + "if 1:\n" for depth in range(levels)) + " " * levels + last + "\n"


def unseen(text):
    """The text with a comment that keeps every cache from knowing it."""
    return f"{text}\n# {uuid.uuid4()}\n".encode()


def refusals(text, tree=None):
    return [each.code for each in verify(write("shop.py", text), tree=tree).verdict.refusals]


@pytest.fixture
def runs(monkeypatch):
    """The commands that start ruff."""
    commands, run = [], python_ruff._run
    monkeypatch.setattr(python_ruff, "_run", lambda *given: commands.append(given[0]) or run(*given))
    return commands


@rows(
    late_future=b"import a\nfrom __future__ import annotations",
    unknown_future=b"from __future__ import magic",
    inner_star=b"def f():\n from a import *",
    two_stars=b"*a, *b = c",
    loose_break=b"break",
    loose_continue=b"continue",
    loose_yield=b"class A:\n yield",
    loose_return=b"return",
    early_bare_except=b"try: a\nexcept: b\nexcept A: c",
    global_and_nonlocal=b"def f(a):\n def g():\n  global a\n  nonlocal a",
    unbound_nonlocal=b"def f():\n nonlocal a",
    late_global=b"def f():\n a = 1\n global a",
    late_nonlocal=b"def f(a):\n def g():\n  a = 1\n  nonlocal a",
    timely_nonlocal=b"def f(a):\n def g():\n  [a for a in b]\n  nonlocal a\n  a = 1",
    await_in_plain_function=b"def f():\n await a",
    yield_from_in_async=b"async def f():\n yield from a",
    async_generator_returns=b"async def f():\n yield\n return 1",
    inner_generator=b"async def f():\n def g():\n  yield\n  return 1\n return 1",
    repeated_keyword=b"f(a=1, a=2)",
    mixed_tabs=b"if a:\n\tb\n        c",
    noqa=b"# ruff: noqa\nreturn  # noqa",
    disabled=b"# ruff: disable[F706]\nreturn  # ruff: ignore[F706]\n# ruff: enable[F706]",
    declared_encoding=b"# coding: latin-1\n\xe9 = '\xe9'",
    undeclared_encoding=b"a = 1\nb = '\xe9'",
    unknown_encoding=b"# coding: none\n",
    carriage_returns=b"if a:\r b\r",
)
def test_it_agrees_with_this_interpreter(text):
    try:
        compile(text, "a.py", "exec")
    except SyntaxError:
        assert python_fault(text, sys.version_info.minor).sure
    else:
        assert python_fault(text, sys.version_info.minor) is None


def test_the_limit_on_indentation_is_that_of_cpython():
    ast.parse(nested(99))
    with pytest.raises(IndentationError):
        ast.parse(nested(100))
    assert (refusals(nested(99)), refusals(nested(100))) == ([], ["syntax_error"])


def test_indentation_in_a_string_or_in_brackets_is_no_level():
    steps = "".join(" " * depth + "1,\n" for depth in range(150))
    assert refusals(f'a = """\n{steps}"""\nb = [\n{steps}]\n') == []


@rows(
    then_a_string=nested(511),
    then_nested_strings=nested(390, 'f"{' * 255 + "a" + '}"' * 255),
    after_an_open_bracket="(\n" + nested(511),
    after_an_open_string='"""\n' + nested(511),
    widened_by_backslashes="".join(" \\\n" * depth + "if 1:\n" for depth in range(511)) + " " * 600 + "'a'",
)
def test_deep_indentation_gets_no_yes_and_the_process_lives(text):
    script = (
        "import sys; from guard.syntax.read import read; reading = read('a.py', sys.stdin.buffer.read());"
        "assert reading.is_too_hard or reading.fault.sure"
    )
    subprocess.run([sys.executable, "-c", script], input=text.encode(), check=True)


@rows(
    nested_finally="def f(a):\n"
    + "".join(f"{' ' * n}try:\n{' ' * n} if a: return\n{' ' * n}finally:\n" for n in range(1, 19))
    + " " * 19
    + "pass\n",
    many_captures=f"match []:\n case [{','.join(f'a{n}' for n in range(15_000))}]: pass\n",
    many_fields="a = 1\nb = f'" + "{a}" * 20_000 + "'\n",
)
def test_valid_code_that_is_costly_to_cpython_is_allowed(text):
    assert refusals(text, FLASK) == []


def test_what_would_stall_the_interpreter_does_not_reach_it():
    with pytest.raises(TooHardError):
        python_tree(b"import " + b"a." * 20_000 + b"a")
    assert python_tree(b"# coding: punycode\na = 1\n-") is None


@rows(
    reused_quotes='d = {"a": 1}\nprint(f"{d["a"]!r:>{d["a"]}}" "b" f"{f"{d}"}")',
    template='print(t"", t"{print}")',
    generic_function="def f[T: int = int](a: T) -> T:\n    return T\nf(1)",
    generic_class="class A[\n    T,\n](list[T]):\n    a: T",
    alias="type A[T] = list[T | Later]\nclass Later: pass",
    bare_handlers="try:\n    pass\nexcept OSError, KeyError:\n    pass",
    lazy_import="lazy import json\nprint(json)",
)
def test_newer_syntax_hides_no_undefined_name_and_invents_none(text):
    verdict = verify(write("shop.py", text), tree=FLASK).verdict
    assert not verdict.refusals
    assert "undefined_name" not in [each.code for each in verdict.warnings]
    assert refusals(f"{text}\nprint(missing)\n", FLASK) == ["undefined_name"]


def test_a_name_inside_a_newer_string_is_seen():
    assert refusals('print(f"{missing["a"]}")', FLASK) == ["undefined_name"]


def test_a_bracket_that_is_left_open_is_blamed_where_it_opens():
    fault = read("a.py", b"a = '('\nb = [\n  1,\n  2,\n\nc = 3\n").fault
    assert (fault.offset, fault.what) == (12, "`[` is never closed")


@rows(
    parameter="def f(hidden, hidden): pass",
    keyword="f(hidden=1, hidden=2)",
    pattern_key="match a:\n case {'`hidden': 1, '`hidden': 2}: pass",
)
def test_a_fault_does_not_quote_the_file(text):
    assert "hidden" not in python_fault(text.encode()).what


def test_no_settings_reach_ruff_and_it_leaves_nothing(tmp_path, monkeypatch):
    (tmp_path / "ruff.toml").write_text('builtins = ["missing"]\n')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUFF_OUTPUT_FILE", str(tmp_path / "out"))
    assert python_ruff.report_on(unseen("missing  # noqa")).undefined == (("missing", 1),)
    assert [file.name for file in tmp_path.iterdir()] == ["ruff.toml"]


def test_one_process_answers_for_many_files_and_none_for_known_ones(runs):
    files = {f"m{n}.py": File(unseen("\n" * n + "return")) for n in range(40)}
    for _ in range(2):
        code = Codebase(files)
        assert [code.faults(path)[0].offset for path in files] == list(range(40))
        assert len(runs) == 1


def test_a_file_that_kills_ruff_costs_the_others_nothing(runs):
    files = {f"m{n}.py": File(unseen("return")) for n in range(32)}
    code = Codebase({"bad.py": File(KILLS_RUFF), **files})
    assert all(code.faults(path) for path in files)
    assert 1 < len(runs) <= 12
    with pytest.raises(TooHardError):
        python_ruff.report_on(KILLS_RUFF)


def test_a_large_file_is_in_no_other_files_batch(runs):
    code = Codebase({"large.py": File(KILLS_RUFF * 2), "a.py": File(unseen("return"))})
    assert code.faults("a.py")
    assert len(runs) == 1


def test_a_file_on_which_ruff_gives_no_answer_in_time_gets_no_yes(monkeypatch):
    text = unseen("a = 1").decode()
    with monkeypatch.context() as patch:
        patch.setattr(python_ruff, "_LONGEST_WAIT", 0)
        assert refusals(text) == ["contract_unverified"]
    assert refusals(text) == []


def test_without_a_temporary_folder_each_file_is_still_judged(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    code = Codebase({f"m{n}.py": File(unseen("return")) for n in range(3)})
    assert all(code.faults(path) for path in code.files)
