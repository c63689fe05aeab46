"""Whose an intent is when one person has several worktrees, and whose the changes are after a merge."""

import json
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from guard.agent.briefing import importers_of
from guard.contract.scope import Scope
from guard.model.tree import File
from tests.guard.agent.test_task import NAME, PRICE, codes, finish, start
from tests.support.agents import APP
from tests.support.command import guard
from tests.support.git import commit, git, lay, needs_git
from tests.support.keys import STRIPE

pytestmark = needs_git


@pytest.fixture
def app(tmp_path):
    commit(tmp_path / "shop", APP)
    git(tmp_path / "shop", "config", "user.name", "Ann")
    git(tmp_path / "shop", "config", "user.email", "ann@example.com")
    return tmp_path / "shop"


@pytest.fixture
def side(app):
    git(app, "worktree", "add", "-q", "../side")
    return app.parent / "side"


@pytest.fixture(params=["here", "server"])
def flags(request):
    if request.param == "here":
        return ()
    return ("--server", request.getfixturevalue("store_server"), "--app", "shop", "--role", "owner")


def test_an_intent_belongs_to_its_worktree(app, side, flags):
    held = start(side, "shop.js", *flags)["intent_id"]
    given = {"file_path": "shop.js", "content": PRICE["shop.js"]}
    event = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": given})
    said = [guard("hook", *flags, stdin=event, cwd=folder).out for folder in (app, side)]
    assert ["intent_conflict" in each for each in said] == [True, False]
    lay(app, NAME)
    assert guard("verify", "--worktree", *flags, cwd=app).status == 0
    lay(app, PRICE)
    assert guard("verify", "--worktree", "--json", *flags, cwd=app).codes() == ["intent_conflict"]
    assert "Do not edit" in start(app, "shop.js", *flags)["next"]
    for words in (
        ("finish", "--summary", "Done.", "--intent", held),
        ("start", "about.js", "--intent", held),
        ("verify", "--worktree", "--intent", held),
        ("intent", "widen", held, "--allow", "about.js"),
        ("intent", "recover", held),
    ):
        assert "another worktree" in guard(*words, *flags, cwd=app).err
    git(app, "worktree", "remove", "--force", side)
    assert guard("intent", "clear", held, *flags, cwd=app).status == 0
    assert start(app, "shop.js", *flags)["edit_allowed"]


@pytest.mark.parametrize(
    "words",
    [
        pytest.param(("merge", "--no-edit", "side"), id="merge"),
        pytest.param(("merge", "--no-commit", "side"), id="merge that waits"),
        pytest.param(("pull", "--no-rebase", "--no-edit", ".", "side"), id="pull"),
        pytest.param(("pull", "--rebase", ".", "side"), id="pull with rebase"),
        pytest.param(("rebase", "side"), id="rebase"),
    ],
)
def test_what_is_brought_in_is_not_the_agents(app, side, words):
    commit(app, {"earlier.js": "1\n"})
    start(app, "shop.js")
    commit(side, NAME | {"theirs.txt": STRIPE})
    commit(app, PRICE | {"stray.js": "1\n"})
    git(app, *words)
    done = finish(app)
    assert codes(done) == [("outside_scope", "stray.js")]
    assert sorted(done["files"]) == ["shop.js (modified)", "stray.js (added)"]


def test_in_a_file_that_both_changed_only_the_agents_lines_count(app, side):
    lines = "".join(f"// {number}\n" for number in range(9))
    commit(app, {"notes.js": lines})
    git(side, "merge", git(app, "rev-parse", "HEAD").strip())
    start(app, "notes.js")
    commit(side, {"notes.js": f'const key = "{STRIPE}";\n{lines}'})
    commit(app, {"notes.js": f"{lines}// Mine\n"})
    git(app, "merge", "--no-edit", "side")
    done = finish(app)
    assert (done["finished"], done["files"]) == (True, ["notes.js (modified)"])


def test_a_lapsed_intent_goes_to_the_worktree_that_recovers_it(app, side):
    held = start(side, "shop.js")["intent_id"]
    with closing(sqlite3.connect(next(app.rglob("store.db")))) as store, store:
        store.execute("UPDATE guard_intents SET lease_ends_at = 1")
    assert guard("intent", "recover", held, cwd=app).status == 0
    assert "No such intent" in finish(side)["error"]["message"]
    assert finish(app, "--intent", held)["finished"]


def test_its_own_branch_is_the_agents_though_it_is_merged_in(app):
    start(app, "shop.js")
    git(app, "checkout", "-qb", "mine")
    commit(app, {"shop.js": f'export const price = "{STRIPE}";\n'})
    git(app, "checkout", "-q", "-")
    git(app, "merge", "mine")
    assert codes(finish(app)) == [("secret_in_code", "shop.js")]


def test_the_resolution_of_a_conflict_is_the_agents(app, side):
    commit(side, NAME | {"theirs.js": "1\n"})
    commit(app, {"about.js": "export const name = 3;\n"})
    start(app, "shop.js")
    with suppress(subprocess.CalledProcessError, AssertionError):
        git(app, "merge", "side")
    commit(app, {"about.js": "export const name = 4;\n"})
    assert codes(finish(app)) == [("outside_scope", "about.js")]


@pytest.mark.parametrize(
    ("summary", "is_finished"),
    [
        pytest.param("Nothing needed changing.", True, id="true"),
        pytest.param("Changed `shop.js`.", False, id="false"),
    ],
)
def test_finishing_with_no_change_frees_the_paths(app, summary, is_finished):
    start(app, "shop.js")
    assert finish(app, summary=summary)["finished"] is is_finished
    assert start(app, "shop.js", "--actor", "other")["edit_allowed"]


@pytest.mark.parametrize(
    ("allow", "changed", "unexpected"),
    [
        pytest.param("package.json", ["package-lock.json"], [], id="beside it"),
        pytest.param("pyproject.toml", ["uv.lock", "yarn.lock"], ["yarn.lock"], id="another language's"),
        pytest.param("apps/a/", ["apps/a/package.json", "pnpm-lock.yaml"], [], id="a workspace's"),
        pytest.param("a/package.json", ["b/bun.lock"], ["b/bun.lock"], id="a sibling's"),
        pytest.param("src/", ["src/a.js", "bun.lock"], ["bun.lock"], id="no manifest"),
    ],
)
def test_a_lock_file_goes_with_its_manifest(allow, changed, unexpected):
    assert Scope([allow]).check(changed).unexpected == unexpected


def test_importers_are_counted_and_those_that_take_most_come_first():
    texts = {f"a{n}.js": 'import { a } from "./lib.js";' for n in range(8)}
    texts |= {"z.js": 'import { a, b } from "./lib.js";', "lib.js": "export const a = 1, b = 2;"}
    lines = importers_of(["lib.js"], {path: File(text.encode()) for path, text in texts.items()})["lib.js"]
    assert (lines[0], lines[-1]) == ("z.js: a, b", "and 3 more, of 9 importers")
