import os
import pty
import subprocess
import sys
from importlib.metadata import version

import pytest

from guard.keys.samples import expand
from tests.support.command import ROOT, guard

KEY = expand("sk_live_{alnum:24}")
COMMAND = [sys.executable, "-m", "guard"]
REFUSED = ["check", "examples/changes/public.json", "--tree", "examples/app"]


def test_help_and_version():
    assert guard("--version").out == f"guard {version('basemodo-guard')}\n"
    assert all(name in guard("--help").out for name in ("check", "serve", "rules"))
    assert guard("check", "--help").status == 0
    assert guard().status == 2


@pytest.mark.parametrize("words", [[KEY], ["check", f"--{KEY}"], ["check", KEY], ["rules", KEY]])
def test_an_echoed_argument_is_masked(words):
    done = guard(*words, "--json")
    assert done.status == 2
    assert "sk_live_" in done.json["error"]["message"]
    assert KEY[-12:] not in done.out + done.err


@pytest.mark.parametrize(
    ("error", "status"), [(ValueError(KEY[8:]), 2), (SystemExit(0), 2), (KeyboardInterrupt(), 130)]
)
def test_anything_unexpected_is_never_a_yes_or_a_traceback(monkeypatch, error, status):
    def fail(*_):
        print("a stray line")
        raise error

    monkeypatch.setattr("guard.engine.guard.Guard.check", fail)
    done = guard(*REFUSED, "--json")
    assert (done.status, done.json["allowed"], done.json["error"]["code"]) == (
        status,
        False,
        "could_not_judge",
    )
    assert KEY[8:] not in done.out + done.err


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--version"], {"pydantic", "grpc", "google.protobuf"}),
        (["check", "--help"], {"pydantic", "grpc", "google.protobuf"}),
        (["serve", "--help"], {"pydantic", "grpc", "google.protobuf"}),
        (REFUSED, {"grpc", "google.protobuf"}),
    ],
)
def test_a_command_imports_only_what_it_needs(words, unwanted):
    program = "import sys; from guard.cli.main import main; print(main(), *sys.modules)"
    done = subprocess.run([sys.executable, "-c", program, *words], cwd=ROOT, capture_output=True, text=True)
    status, *modules = done.stdout.splitlines()[-1].split()
    assert status in "01"
    assert not unwanted & set(modules)


def test_a_closed_pipe_keeps_the_verdicts_status():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *REFUSED], cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_terminal_that_is_not_utf_8():
    done = subprocess.run(
        [*COMMAND, "check", "--tree", "examples/app"],
        input='[{"op": "delete", "path": "año 日本"}]'.encode(),
        cwd=ROOT,
        env={**os.environ, "PYTHONIOENCODING": "latin-1"},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (1, b"")
    assert b"a\xf1o \\u65e5\\u672c" in done.stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_no_color(no_color, coloured):
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([*COMMAND, "check"], stdin=terminal, stderr=terminal, env=env, timeout=60)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Nothing is piped" in shown
    assert (b"\x1b[" in shown) == coloured


def test_a_stray_word_points_to_the_help_of_its_own_command():
    assert "See `guard intent list --help`" in guard("intent", "list", "stray").err


@pytest.mark.parametrize(
    "words",
    [
        [*REFUSED, "--format", "GitHub"],
        [*REFUSED, "--nope", "--format", "JSON"],
        ["blast", "src/lib/money.js", "--tree", "examples/shop", "--depth", "Direct", "--format", "Mermaid"],
        ["blast", "missing.js", "--tree", "examples/shop", "--format", "JSON"],
        ["rules", "--strictness", "CI"],
    ],
)
def test_a_choice_may_be_typed_in_any_letter_case(words):
    done = guard(*words)
    assert done.out
    assert done == guard(*map(str.lower, words))


def test_a_wrong_flag_does_not_make_the_hook_block():
    assert guard("hook", "--wrong").status == 1
