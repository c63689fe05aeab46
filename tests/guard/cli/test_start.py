"""Starting is most of a short command's time, so the common ones must import nothing heavy."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from guard.keys.samples import expand
from tests.support.command import ROOT
from tests.support.git import commit

HEAVY = {
    "alembic",
    "cel_expr_python",
    "detect_secrets",
    "google.protobuf",
    "grpc",
    "guard.control.facade",
    "guard.engine.expressions",
    "guard.forecast",
    "guard.mends",
    "guard_rules.diagnosis.detective",
    "importlib.metadata",
    "logging",
    "pydantic",
    "pydantic_core",
    "sqlalchemy",
    "tomlkit",
    "tree_sitter",
}
# What no verdict on sound code needs, though it reads that code.
NOT_FOR_CODE = {"alembic", "detect_secrets", "grpc", "nodesemver", "packaging", "pydantic", "tomlkit", "yaml"}
PROGRAM = "import sys; from guard.cli.main import main; print(main(), *sys.modules)"


def run(words, given):
    """The lines that the command printed, and the modules that it imported. It must exit with 0."""
    command = [sys.executable, "-c", PROGRAM, *words]
    done = subprocess.run(command, input=json.dumps(given), capture_output=True, text=True, check=True)
    *said, last = done.stdout.splitlines()
    status, *modules = last.split()
    assert status == "0"
    return said, set(modules)


def test_ending_at_once_keeps_the_status_the_output_and_the_exit_handlers():
    program = "import atexit; from guard.cli.main import main; main(); atexit.register(print, 'handled')"
    words = ["check", "examples/changes/public.json", "--tree", "examples/app"]
    done = subprocess.run([sys.executable, "-c", program, *words], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "handled")


def test_the_hook_before_a_write(tmp_path):
    commit(tmp_path, {"a.js": "const a = 1;\n", "basemodo.toml": 'name = "shop"\n'})
    given = {"file_path": str(tmp_path / "a.js"), "content": "const a = 2;\n"}
    event = {"hook_event_name": "PreToolUse", "cwd": str(tmp_path), "tool_name": "Write", "tool_input": given}
    said, modules = run(["hook"], event)
    assert said == []
    assert "guard_rules.secret_in_code" in modules
    assert not modules & HEAVY


def test_a_check_of_operations_on_an_app_with_a_manifest(tmp_path):
    (tmp_path / "basemodo.toml").write_bytes(Path(ROOT, "tests/benchmarks/basemodo.toml").read_bytes())
    operations = [{"op": "write", "path": "a.js", "content": "const a = 1;\n"}]
    _, modules = run(["check", "--tree", tmp_path, "--description", "Add a constant"], operations)
    assert not modules & {*HEAVY, "guard.sources.repository", "guard_rules.contract", "shutil"}


@pytest.fixture
def app(tmp_path):
    """A Node App with a lock file, a manifest and an id that is called a token. One file is edited."""
    package = {"name": "shop", "scripts": {"start": "node a.js"}, "dependencies": {"ms": "^2.1.0"}}
    lock = {"lockfileVersion": 3, "packages": {"": package, "node_modules/ms": {"version": "2.1.3"}}}
    files = {
        "a.js": 'require("ms");\n',
        "ids.js": expand('const token = "{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}";\n'),
        "basemodo.toml": 'name = "shop"\n',
        "package.json": json.dumps(package),
        "package-lock.json": json.dumps(lock),
    }
    commit(tmp_path, files)
    (tmp_path / "a.js").write_text('require("ms")("1s");\n')
    return tmp_path


def test_a_verify_without_a_store(app):
    _, modules = run(["verify", "--worktree", "--tree", app], None)
    assert "guard_rules.contract.lockfile_stale" in modules
    assert not modules & {*NOT_FOR_CODE, "guard.rehearsal", "guard.store", "logging", "sqlalchemy"}


def test_a_task_with_a_store_that_is_up_to_date(app):
    run(["start", "b.js", "--purpose", "Add a file", "--tree", app, "--actor", "bo"], None)
    for words in (["start", "a.js", "--purpose", "Parse a time"], ["finish", "--summary", "Changed a.js."]):
        _, modules = run([*words, "--tree", app, "--actor", "ada"], None)
        assert "sqlalchemy" in modules
        assert not modules & {*NOT_FOR_CODE, "sqlalchemy.dialects.postgresql"}
