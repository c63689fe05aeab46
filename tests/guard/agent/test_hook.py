"""`guard hook` before a write: what it denies, and what it leaves alone."""

import json
import subprocess
import sys
import time

import pytest

from guard import Actor, Control, Guard, Policy
from guard.keys.samples import expand
from guard.server.serve import running
from tests.support.command import guard
from tests.support.git import Link, commit, git, lay, needs_git
from tests.support.keys import AWS, GITHUB, PEM, STRIPE

pytestmark = needs_git

CODE = "".join(f"export const price{n} = {n};\n" for n in range(9))
CONFLICT = "<<<<<<< HEAD\n{0}\n=======\nb\n>>>>>>> side\n"
PROTECT = '[rules.protected_paths]\npaths = ["db/**"]\n'
WAIVE = '[[waivers]]\ncode = "{}"\npaths = ["*.js"]\nreason = "Made up"\n'


@pytest.fixture
def app(tmp_path):
    commit(tmp_path / "shop", {".gitignore": ".env\n", "shop.js": CODE, "src/a.js": "a\n"})
    return tmp_path / "shop"


def answer(app, tool, /, *flags, **given):
    event = {"hook_event_name": "PreToolUse", "cwd": str(app), "tool_name": tool, "tool_input": given}
    done = guard("hook", *flags, stdin=event, cwd=app)
    assert (done.status, done.err) == (0, "")
    assert not any(key[-12:] in done.out for key in (STRIPE, AWS, GITHUB))
    return json.loads(done.out or "{}")


def findings(said):
    if not said:
        return []
    assert said["hookSpecificOutput"]["permissionDecision"] == "deny"
    _, warning, *lines = said["hookSpecificOutput"]["permissionDecisionReason"].split("\n")
    assert "untrusted" in warning
    return [json.loads(line) for line in lines if line.startswith("{")]


def codes(said):
    assert all(finding["fix"] for finding in findings(said))
    return [finding["code"] for finding in findings(said)]


def write(app, path, content, *flags):
    return answer(app, "Write", *flags, file_path=str(app / path), content=content)


def edit(app, path, old, new, **more):
    return answer(app, "Edit", file_path=str(app / path), old_string=old, new_string=new, **more)


def patch(app, *lines):
    return answer(app, "apply_patch", command="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("pay.js", STRIPE, ["secret_in_code"]),
        ("odd\\na\nme.js", STRIPE, ["secret_in_code"]),
        (f"{GITHUB}.txt", "", ["secret_in_code"]),
        ("big.js", "x\n" * 1_100_000 + STRIPE, ["secret_in_code"]),
        (".env", STRIPE, []),
        ("../other/pay.js", STRIPE, []),
        ("early.js", 'import "./not-yet.js";\nconst = ;', []),
        ("basemodo.toml", "half = ", []),
        ("shop.js", "export const price0 = 1;\n// ... rest unchanged\n", ["elided_code"]),
        ("shop.js", CONFLICT.format("a"), ["conflict_markers"]),
    ],
    ids=range(10),
)
def test_a_write(app, path, content, expected):
    assert codes(write(app, path, content)) == expected


def test_the_app_is_found_from_a_subfolder_and_through_a_link(app):
    commit(app, {"guard.toml": PROTECT, "db/1.sql": "", "src/link": Link("../db")})
    assert codes(write(app / "src", "link/1.sql", "x")) == ["protected_path"]
    assert write(app / "src", "../db/1.sql", "x", "--tree", app / "src") == {}


def test_a_file_that_git_tracks_is_not_ignored(app):
    lay(app, {".env": ""})
    git(app, "add", "-f", ".env")
    assert codes(write(app, ".env", STRIPE)) == ["secret_in_code"]


def test_without_a_repository(tmp_path):
    lay(tmp_path, {".gitignore": "local/\n", "guard.toml": PROTECT})
    assert write(tmp_path, "local/keys.js", STRIPE) == {}
    assert codes(write(tmp_path, "db/keys.js", STRIPE)) == ["secret_in_code", "protected_path"]


def test_only_a_key_that_an_edit_adds_is_denied(app):
    lay(app, {"pay.js": f'a = "{STRIPE}"\r\nb = "{AWS}"\r\nc = "{GITHUB[:20]}_"\r\n'})
    assert edit(app, "pay.js", f'a = "{STRIPE}"\nb', "a = env.KEY\nb") == {}
    assert edit(app, "pay.js", "a =", "first =") == {}
    assert edit(app, "pay.js", f"a = \u201c{STRIPE}\u201d", f'first = "{STRIPE}"') == {}
    assert codes(edit(app, "pay.js", "a =", f'copy = "{STRIPE}"\na =')) == ["secret_in_code"]
    assert [each["line"] for each in findings(edit(app, "pay.js", '_"', f'{GITHUB[20:]}"'))] == [3]
    assert ["line" in each for each in findings(edit(app, "pay.js", "absent", GITHUB))] == [False]


def test_a_new_key_after_many_old_ones(app):
    old = "".join(expand("sk_live_{alnum:24}")[:-2] + f"{n}\n" for n in range(10, 70))
    lay(app, {"pay.js": old})
    assert codes(write(app, "pay.js", old + GITHUB)) == ["secret_in_code"]


def test_conflicts_are_resolved_one_at_a_time(app):
    lay(app, {"shop.js": CONFLICT.format("a") + CONFLICT.format("c")})
    assert edit(app, "shop.js", CONFLICT.format("a"), "a\n") == {}
    assert codes(edit(app, "shop.js", "side\n", "side\n" + CONFLICT.format("d"))) == ["conflict_markers"]


def test_several_edits_are_judged_by_their_result(app):
    steps = [{"old_string": "= 1", "new_string": f'= "{STRIPE}"'}, {"old_string": STRIPE, "new_string": ""}]
    assert answer(app, "MultiEdit", file_path="shop.js", edits=steps) == {}
    assert codes(answer(app, "MultiEdit", file_path="shop.js", edits=steps[:1])) == ["secret_in_code"]
    assert len(codes(edit(app, "shop.js", ";", f'; "{STRIPE}"', replace_all=True))) == 9


def test_a_notebooks_cell(app):
    lay(app, {"n.ipynb": json.dumps({"cells": [{"id": "c", "source": ["a = 1\n", f'b = "{AWS}"']}]})})
    cell = {"notebook_path": "n.ipynb", "cell_id": "c"}
    assert answer(app, "NotebookEdit", **cell, new_source=f'b = "{AWS}"') == {}
    assert answer(app, "NotebookEdit", **cell, edit_mode="delete") == {}
    assert codes(answer(app, "NotebookEdit", **cell, new_source=PEM)) == ["secret_in_code"]


def test_a_patch(app):
    commit(app, {"guard.toml": PROTECT, "db/1.sql": "a\n", ".env": STRIPE, "old.js": f"a\n{AWS}\n"})
    added = [f"+{line}" for line in PEM.splitlines()]
    said = patch(
        app, "*** Add File: .env", *added, "*** Add File: k.pem", *added, "*** Delete File: db/1.sql"
    )
    assert [each["path"] for each in findings(said)] == ["k.pem", "db/1.sql"]
    assert patch(app, "*** Update File: old.js", "*** Move to: new.js", "@@", "-a", "+b", f" {AWS}") == {}
    assert codes(patch(app, "*** Update File: .env", "*** Move to: env.js")) == ["secret_in_code"]
    assert codes(patch(app, "*** Update File: old.js", "*** Move to: db/old.js")) == ["protected_path"]
    assert codes(patch(app, "*** Update File: shop.js", "@@", f"+{STRIPE}")) == ["secret_in_code"]
    gone = [f"-{line}" for line in CODE.splitlines()[2:]]
    assert codes(patch(app, "*** Update File: shop.js", "@@", *gone, "+// ... rest")) == ["elided_code"]


@pytest.mark.parametrize(
    ("code", "content"), [("secret_in_code", STRIPE), ("conflict_markers", CONFLICT)], ids=["key", "conflict"]
)
@pytest.mark.parametrize("policy", [WAIVE, '[levels]\n{} = "warn"\n'])
def test_the_policy_holds_once_it_is_committed(app, code, content, policy):
    lay(app, {"guard.toml": policy.format(code)})
    assert codes(write(app, "pay.js", content)) == [code]
    commit(app, {})
    assert write(app, "pay.js", content) == {}


def test_strictness_has_the_policys_floor(app):
    assert write(app, "a.js", CONFLICT, "--strictness", "relaxed") == {}
    commit(app, {"guard.toml": 'min_strictness = "ci"\n'})
    assert codes(write(app, "a.js", CONFLICT, "--strictness", "relaxed")) == ["conflict_markers"]


def test_a_broken_policy_can_be_mended_and_lets_no_key_through(app):
    commit(app, {"guard.toml": "[levels"})
    said = write(app, "guard.toml", "[levels]\n")
    assert list(said) == ["systemMessage"]
    assert "guard.toml as HEAD has it, line 1" in said["systemMessage"]
    assert codes(write(app, "pay.js", STRIPE)) == ["secret_in_code"]


def test_a_path_that_another_actor_holds(app, store_url):
    with Control(store=store_url) as control:
        control.intents.declare("shop", Actor("ann"), "Tidy\nup", [*(f"a{n}.js" for n in range(30)), "src/"])
    (found,) = findings(write(app, "src/b.js", "", "--store", store_url, "--actor", "bob"))
    assert (found["code"], "ann" in found["message"]) == ("intent_conflict", True)
    assert write(app, "shop.js", CODE + "\n", "--store", store_url, "--actor", "bob") == {}
    assert write(app, "src/b.js", "", "--store", store_url, "--actor", "ann") == {}


def test_the_default_store_is_read_and_never_made(app, monkeypatch):
    assert write(app, "shop.js", "") == {}
    assert not list(app.rglob("store.db"))
    assert (
        guard(
            "intent", "declare", "--actor", "ann", "--purpose", "Tidy", "--allow", "shop.js", cwd=app
        ).status
        == 0
    )
    assert codes(write(app, "shop.js", "")) == ["intent_conflict"]
    later = time.time() + 1800
    monkeypatch.setattr(time, "time", lambda: later)
    assert write(app, "shop.js", "") == {}


def test_a_broken_store_is_told_and_stops_no_other_check(app):
    lay(app.parent, {"store.db": "no database" * 50})
    said = write(app, "pay.js", STRIPE, "--store", app.parent / "store.db")
    assert (codes(said), "cannot be read" in said["systemMessage"]) == (["secret_in_code"], True)


def test_a_server_has_the_policy_and_the_intents(app, sqlite_url):
    policy = Policy(PROTECT + WAIVE.format("secret_in_code"))
    with Control(store=sqlite_url) as control:
        control.intents.declare("shop", Actor("ann"), "Tidy", ["db/"])
    with running(Guard(policy), "127.0.0.1:0", store=sqlite_url) as address:
        flags = ("--server", address, "--role", "editor", "--app", "shop")
        assert codes(write(app, "db/a.js", STRIPE, *flags)) == ["intent_conflict", "protected_path"]
        assert write(app, "early.js", 'import "./not-yet.js";\n', *flags) == {}


def test_a_server_without_a_store_is_no_trouble(app):
    with running(Guard(), "127.0.0.1:0") as address:
        for named in ((), ("--app", "shop")):
            assert write(app, "a.js", "a", "--server", address, "--role", "editor", *named) == {}


def test_a_write_waits_for_no_slow_import(app, tmp_path):
    with Control(store=str(tmp_path / "s.db")) as control:
        control.intents.declare("shop", Actor("ann"), "Tidy", ["shop.js"])
    given = {"file_path": "shop.js", "content": CONFLICT}
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given})
    command = [sys.executable, "-X", "importtime", "-m", "guard", "hook", "--store", tmp_path / "s.db"]
    done = subprocess.run(command, input=event, cwd=app, capture_output=True, text=True, check=True)
    assert codes(json.loads(done.stdout)) == ["intent_conflict", "conflict_markers"]
    slow = ("sqlalchemy", "alembic", "grpc", "guard_rules.contract", "guard.agent.task")
    assert [name for name in slow if f" {name}" in done.stderr] == []
