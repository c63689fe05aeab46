"""`guard hook` before a deploy of the folder, and before a Change whose base the folder may lack."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from guard.agent.editors.command_line import deployed_by
from tests.guard.agent.test_hook import WAIVE, answer, codes
from tests.support.command import guard
from tests.support.git import commit, lay, needs_git
from tests.support.keys import STRIPE

APP = {
    "package.json": '{"type": "module", "scripts": {"start": "node server.js"}}',
    "server.js": 'import { createServer } from "node:http";\nimport { hi } from "./lib.js";\n'
    "createServer((_, out) => out.end(hi)).listen(process.env.PORT);\n",
    "lib.js": 'export const hi = "Hello";\n',
}
KEY = f'export const key = "{STRIPE}";\n'
COMMANDS = {
    "basemodo deploy --json 2>&1 | tail": ["."],
    "cd web && A=1 B='x y' ~/.basemodo/bin/basemodo deploy > out.txt": ["web"],
    "npx -y basemodo@latest deploy --name crm web": ["web"],
    "cd a && basemodo deploy $(pwd)/b": ["a/b"],
    "bunx basemodo --workspace acme deploy": ["."],
    'D="my app"; cd "$D"\ntimeout 60 basemodo \\\n deploy # it\'s live': ["my app"],
    "(cd a; basemodo deploy); basemodo deploy b": ["a", "b"],
    "cd a; cd -; bash -lc 'cd b && basemodo deploy'": ["b"],
    'url="$(basemodo deploy)"; url=$(basemodo deploy a)': [".", "a"],
    "cat <<'EOF' > notes\nit's\nbasemodo deploy a\nEOF\nbasemodo deploy": ["."],
    "echo basemodo deploy; git commit -m 'x; basemodo deploy' # basemodo deploy": [],
    "basemodo deploy --help; basemodo deploys; basemodo docs deploy": [],
    "basemodo deploy --template app; basemodo deploy --repository=a/b": [],
}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_folders_that_a_command_deploys(command):
    assert list(deployed_by(command, {"PWD": "/app"})) == [Path("/app", each) for each in COMMANDS[command]]


@pytest.fixture
def app(tmp_path):
    lay(tmp_path / "shop", APP)
    return tmp_path / "shop"


FOLDERS = {
    "sound": ({}, []),
    "a key": ({"pay.js": KEY}, ["secret_in_code"]),
    "a key that stays home": ({"pay.js": KEY, ".basemodoignore": "pay.js\n"}, []),
    "an import that stays home": ({".dockerignore": "lib.js\n"}, ["broken_import"]),
    "a broken file that nothing loads": ({"old.js": "function a() {\n"}, []),
    "a broken manifest": ({"basemodo.toml": "half = "}, ["invalid_manifest"]),
    "a Public Path": ({"basemodo.toml": 'public_paths = ["/hook"]\n'}, []),
    "a key and a broken policy": ({"pay.js": KEY, "guard.toml": "half = "}, ["secret_in_code"]),
    "nothing to start": ({".ignore": "*.js*\n"}, ["nothing_detected"]),
}


@pytest.mark.parametrize(("files", "expected"), FOLDERS.values(), ids=FOLDERS)
def test_a_deploy_is_denied_for_a_key_or_a_certain_failure(app, files, expected):
    lay(app, files)
    assert codes(answer(app, "Bash", command="basemodo deploy")) == expected


@needs_git
def test_a_committed_key_counts_and_an_uncommitted_waiver_does_not(app):
    commit(app, {"pay.js": KEY})
    lay(app, {"guard.toml": WAIVE.format("secret_in_code")})
    assert codes(answer(app.parent, "mcp__basemodo__deploy", path="shop")) == ["secret_in_code"]
    assert answer(app, "mcp__other__deploy") == answer(app, "mcp__basemodo__deploy", repository="a/b") == {}
    from_the_top = 'cd a && cd "$(git rev-parse --show-toplevel)" && basemodo deploy'
    assert codes(answer(app, "Bash", command=from_the_top)) == ["secret_in_code"]
    assert list(answer(app, "Bash", command="basemodo deploy $(ls)")) == ["systemMessage"]
    given = {"command": "basemodo deploy", "working_directory": str(app)}
    event = {"hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": given}
    assert json.loads(guard("hook", stdin=event, cwd=app.parent).out)["permission"] == "deny"


def edit(path, passage, replacement):
    return {"op": "edit", "path": path, "passage": passage, "replacement": replacement}


def write(path, content):
    return {"op": "write", "path": path, "content": content}


CHANGES = {
    "edits of unknown text": ([edit("lib.js", "Bye", "f({"), edit("lib.js", "f({", "g({")], []),
    "an edit of the manifest": ([edit("basemodo.toml", "1", "2")], []),
    "a delete of an unknown file": ([{"op": "delete", "path": "new.js"}], []),
    "an import of an unknown file": ([write("server.js", 'import "./new.js";\n')], []),
    "syntax of a later Python": ([write("app.py", "a = t'b'\n"), write("requirements.txt", "flask\n")], []),
    "a key in a replacement": ([edit("new.js", "a", KEY), edit("new.js", "b", "c")], ["secret_in_code"]),
    "a malformed edit": ([edit("new.js", "", "a")], ["invalid_operation"]),
    "a bad path": ([edit("../a.js", "a", "b")], ["invalid_path"]),
    "a file cut short": ([edit("b.js", "a", "b"), write("a.js", "function a() {\n")], ["syntax_error"]),
    "a passage that its own file lacks": ([write("a", "b"), edit("a", "c", "d")], ["passage_not_found"]),
}


@pytest.mark.parametrize(("operations", "expected"), CHANGES.values(), ids=CHANGES)
def test_a_change_on_another_base_is_denied_for_what_is_wrong_on_any(app, operations, expected):
    said = answer(app, "mcp__basemodo__change", base="d2", description="Work", operations=operations)
    assert (codes(said), "systemMessage" in said) == (expected, False)


@pytest.mark.parametrize(
    ("name", "base", "expected"),
    [("shop", "d1", ["passage_not_found"]), ("shop", "d12", []), ("crm", "d1", [])],
    ids=["that App at that base", "another base", "another App"],
)
def test_the_folder_is_the_base_only_if_it_says_so(app, name, base, expected):
    lay(app, {".basemodo/state": 'app = "shop"\ndeploy = "d1"\n'})
    change = {"app": name, "base": base, "description": "Work", "operations": [edit("lib.js", "Bye", "Hi")]}
    assert codes(answer(app, "mcp__basemodo__change", **change)) == expected


@pytest.mark.parametrize(("command", "is_judged"), [("ls", False), ("basemodo deploy", True)])
def test_only_a_deploy_loads_the_guard(app, command, is_judged):
    lay(app, {"pay.js": KEY})
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
    words = [sys.executable, "-X", "importtime", "-m", "guard", "hook"]
    done = subprocess.run(words, input=json.dumps(event), cwd=app, capture_output=True, text=True, check=True)
    loaded = [name in done.stderr for name in ("argparse", "guard.engine", "guard.model.verdict")]
    assert [*loaded, "secret_in_code" in done.stdout] == [is_judged] * 4


def test_a_server_judges_a_deploy_and_a_change(app, store_server):
    lay(app, {"pay.js": KEY, "lib.js": None})
    flags = ("--server", store_server, "--role", "editor", "--app", "shop")
    said = answer(app, "Bash", *flags, command="basemodo deploy")
    assert codes(said) == ["secret_in_code", "broken_import"]
    for replacement, expected in (("b", []), (KEY, ["secret_in_code"])):
        change = {"base": "d2", "description": "Work", "operations": [edit("new.js", "a", replacement)]}
        assert codes(answer(app, "mcp__basemodo__change", *flags, **change)) == expected


def test_no_shell_text_raises():
    rng = random.Random(1)
    parts = [*"'\"\\()`;&|<>#$~ \n-", "<<E", "E", "cd ", "sh -c ", "eval ", "basemodo deploy ", "A=", '"$(']
    for _ in range(3000):
        command = "".join(rng.choices(parts, k=rng.randrange(14)))
        assert all(each.is_absolute() for each in deployed_by(command, {"PWD": "/app"})), command
