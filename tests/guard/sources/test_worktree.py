"""What `--worktree` and `--all` read from the disk of a repository."""

import os

import pytest

from tests.support.command import guard
from tests.support.git import commit, git, lay, needs_git
from tests.support.keys import AWS, STRIPE
from tests.support.repos import found, judged

pytestmark = needs_git


def statuses(done):
    return {file["path"]: file["status"] for file in done.json["files"]}


def snapshot(folder):
    return {path: path.read_bytes() for path in (folder / ".git").rglob("*") if path.is_file()}


def test_the_disk_is_judged_and_the_repository_left_alone(tmp_path):
    commit(
        tmp_path,
        {".gitignore": ".env\n", **{f"{name}.js": name for name in ("gone", "edit", "same", "back")}},
    )
    lay(tmp_path, {"back.js": STRIPE, "staged.js": "1"})
    git(tmp_path, "add", "-A")
    lay(tmp_path, {"back.js": "back", "gone.js": None, "edit.js": "2", "d/new.js": STRIPE, ".env": AWS})
    os.utime(tmp_path / "same.js", (1, 1))
    before = snapshot(tmp_path)
    done = judged(tmp_path, "--worktree")
    assert statuses(done) == {
        "d/new.js": "ADDED",
        "edit.js": "MODIFIED",
        "gone.js": "DELETED",
        "staged.js": "ADDED",
    }
    assert found(done) == [("secret_in_code", "d/new.js")]
    assert found(judged(tmp_path, "--worktree", "--tree", "d")) == [("secret_in_code", "new.js")]
    assert snapshot(tmp_path) == before


def test_a_repository_without_commits(tmp_path):
    git(tmp_path, "init", "-q")
    lay(tmp_path, {"a.js": STRIPE})
    assert found(judged(tmp_path, "--worktree")) == [("secret_in_code", "a.js")]


@pytest.mark.parametrize(
    ("attributes", "autocrlf", "is_changed"),
    [("", "true", False), ("* text=auto", "false", False), ("", "false", True), ("* -text", "true", True)],
)
def test_line_ends_are_those_that_git_would_commit(tmp_path, attributes, autocrlf, is_changed):
    commit(tmp_path, {"a.js": "1\n2\n", ".gitattributes": attributes})
    git(tmp_path, "config", "core.autocrlf", autocrlf)
    lay(tmp_path, {"a.js": "1\r\n2\r\n"})
    assert bool(statuses(judged(tmp_path, "--worktree"))) == is_changed


def test_a_mode_that_reads_git_says_when_it_left_edits_out(tmp_path):
    def says(*mode):
        return "--worktree" in guard("check", *mode, cwd=tmp_path).out

    commit(tmp_path, {"a.js": "1"})
    os.utime(tmp_path / "a.js", (1, 1))
    assert (says("--git", "HEAD"), says("--staged")) == (False, False)
    lay(tmp_path, {"b.js": "1"})
    assert (says("--git", "HEAD"), says("--staged")) == (True, True)
    git(tmp_path, "add", "-A")
    assert (says("--git", "HEAD"), says("--staged")) == (True, False)


def test_a_sparse_index(tmp_path):
    commit(tmp_path, {"in/a.js": "1", "out/deep/b.js": "1"})
    commit(tmp_path, {"out/deep/b.js": STRIPE})
    git(tmp_path, "sparse-checkout", "set", "--sparse-index", "in")
    git(tmp_path, "reset", "-q", "--soft", "HEAD~1")
    for mode in ("--staged", "--worktree", "--all"):
        assert found(judged(tmp_path, mode)) == [("secret_in_code", "out/deep/b.js")]


def test_an_audit_searches_what_is_tracked_though_ignored(tmp_path):
    commit(tmp_path, {".dockerignore": "*\n", ".gitignore": "local\n", ".env": f"KEY={STRIPE}", "local": AWS})
    done = judged(tmp_path, "--all")
    assert found(done) == [("secret_in_code", ".env")]
    assert "all ignored" not in done.out


@pytest.mark.parametrize("ignored", ["*\n!/src\n", "db.js\n"])
def test_a_dockerignore_excuses_no_broken_import(tmp_path, ignored):
    commit(tmp_path, {".dockerignore": ignored, "src/main.js": 'import "./db.js";\n', "src/db.js": ""})
    commit(tmp_path, {"src/db.js": None})
    assert found(judged(tmp_path, "--git", "HEAD~1", command="verify")) == [("broken_import", "src/main.js")]


def test_an_intent_is_held_against_the_disk(tmp_path):
    commit(tmp_path, {"a.js": "1"})
    who = ("--app", "shop", "--actor", "me", "--json")
    declared = guard("intent", "declare", "--purpose", "Edit", "--allow", "a.js", *who, cwd=tmp_path)
    for files, status in (({"a.js": "2"}, 0), ({"b.js": "1"}, 1)):
        lay(tmp_path, files)
        done = guard("intent", "check", declared.json["id"], "--worktree", *who, cwd=tmp_path)
        assert done.status == status
