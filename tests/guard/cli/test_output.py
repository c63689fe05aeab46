import json
import subprocess
import sys

import pytest

from guard.reports import FORMATS
from tests.support.command import ROOT, guard
from tests.support.reports import junit_suite, sarif_run

ALLOWED = ["check", "examples/changes/allowed.json", "--tree", "examples/app"]
REFUSED = ["check", "examples/changes/public.json", "--tree", "examples/app"]
SAYS_NO_VERDICT = {
    "text": lambda said: said.startswith("error["),
    "json": lambda said: not json.loads(said)["allowed"] and json.loads(said)["error"],
    "sarif": lambda said: (
        not (run := sarif_run(said))["invocations"][0]["executionSuccessful"]
        and run["invocations"][0]["toolExecutionNotifications"][0]["level"] == "error"
        and run["results"] == []
    ),
    "junit": lambda said: junit_suite(said).errors == 1,
    "github": lambda said: said.startswith("::error title=No verdict"),
    "markdown": lambda said: said.startswith("## Basemodo guard: no verdict"),
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_status_is_the_same_and_output_prints_the_text(name, tmp_path):
    file = tmp_path / "report"
    for words, status in ((ALLOWED, 0), (REFUSED, 1)):
        assert guard(*words, "--format", name).status == status
        assert guard(*words, "--format", name, "--output", file) == guard(*words)
    assert "allow_public_required" in file.read_text("utf-8")


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("mistake", [["--policy", "missing.toml"], ["--nope"], ["--json=1"], ["--tree"]])
def test_no_verdict_never_looks_like_a_pass(name, mistake, tmp_path):
    file = tmp_path / "report"
    assert guard(*ALLOWED, "--format", name, "--output", file).status == 0
    done = guard(*ALLOWED, *mistake, f"--format={name}", f"--output={file}")
    assert (done.status, done.out) == (2, "")
    assert SAYS_NO_VERDICT[name](file.read_text("utf-8"))
    done = guard(*ALLOWED, *mistake, "--format", name)
    assert SAYS_NO_VERDICT[name](done.out or done.err)


def test_an_earlier_pass_is_gone_before_judging_starts(tmp_path, monkeypatch):
    file, seen = tmp_path / "report", []
    guard(*ALLOWED, "--json", "--output", file)
    monkeypatch.setattr("guard.engine.guard.Guard.check", lambda *_: seen.append(file.read_text()))
    guard(*ALLOWED, "--json", "--output", file)
    assert SAYS_NO_VERDICT["json"](seen[0])


@pytest.mark.parametrize("name", ["missing/report", "."])
def test_an_unwritable_file_is_no_verdict(tmp_path, name):
    done = guard(*ALLOWED, "--output", tmp_path / name)
    assert (done.status, done.out) == (2, "")
    assert f"Cannot write {tmp_path / name}: " in done.err


@pytest.mark.parametrize("flag", ["", "--policy="])
def test_the_report_never_replaces_an_input(tmp_path, flag):
    (tmp_path / "in").write_text("[]")
    done = guard("check", f"{flag}in", "--output", "./in", cwd=tmp_path)
    assert (done.status, (tmp_path / "in").read_text()) == (2, "[]")
    assert "--output" in done.err


@pytest.mark.parametrize("name", ["json", "JSON"])
def test_an_input_that_is_named_like_a_format_is_kept_too(tmp_path, name):
    (tmp_path / name).write_text("[]")
    done = guard("check", name, "--output", name, cwd=tmp_path)
    assert (done.status, (tmp_path / name).read_text()) == (2, "[]")
    (tmp_path / name).unlink()
    for words in (["--format", name], [f"--format={name}"]):
        assert guard("check", "--all", *words, "--output", name, cwd=tmp_path).status == 0


def test_the_file_is_utf_8(tmp_path):
    file = tmp_path / "report"
    guard("check", "--tree", "examples/app", "--output", file, stdin=[{"op": "delete", "path": "año 日本"}])
    assert "año 日本".encode() in file.read_bytes()


def test_rules_has_only_json(tmp_path):
    assert guard("rules", "--output", tmp_path / "a").status == guard("rules", "--format", "json").status == 2
    assert not list(tmp_path.iterdir())


def test_sarif_help_says_what_the_code_means():
    (rule,) = sarif_run(guard(*REFUSED, "--format", "sarif").out)["tool"]["driver"]["rules"]
    assert guard("rules", rule["id"], "--json").json["meaning"][:30] in rule["help"]["text"]


def test_only_the_format_asked_for_is_imported():
    program = "import sys; from guard.cli.main import main; main(); print(*sys.modules)"
    words = [sys.executable, "-c", program, *REFUSED, "--format", "junit"]
    modules = subprocess.run(words, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()[-1].split()
    assert [name for name in FORMATS if f"guard.reports.{name}" in modules] == ["text", "junit"]


def test_the_markdown_report_is_written_beside_another_and_an_error_replaces_it(tmp_path):
    beside = tmp_path / "report.md"
    words = ("check", "examples/changes/allowed.json", "--json", "--markdown", beside, "--tree")
    assert guard(*words, "examples/app").json["allowed"]
    assert beside.read_text("utf-8").startswith("## Basemodo guard: allowed")
    assert guard(*words, "no-such-folder").status == 2
    assert "no-such-folder" in beside.read_text("utf-8")
