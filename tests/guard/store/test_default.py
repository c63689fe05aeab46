"""Which store a command opens."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.command import guard
from tests.support.git import commit, git, needs_git

DECLARE = ("intent", "declare", "--app", "crm", "--actor", "ana", "--purpose", "Edit", "--allow", "a.ts")


@pytest.fixture(autouse=True)
def _no_variable(monkeypatch):
    monkeypatch.delenv("GUARD_STORE", raising=False)


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_without_git_the_default_is_in_the_apps_folder_and_ignores_itself(tmp_path):
    assert guard(*DECLARE, cwd=tmp_path).status == 0
    assert names(tmp_path)[:4] == [".guard", ".guard/.gitignore", ".guard/store.db", ".guard/work"]
    assert (tmp_path / ".guard" / ".gitignore").read_text() == "*\n"


def test_the_flag_wins_over_the_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("GUARD_STORE", "variable.db")
    assert guard(*DECLARE, "--store", "flag.db", cwd=tmp_path).status == 0
    assert names(tmp_path) == ["flag.db"]
    assert guard(*DECLARE, cwd=tmp_path).status == 0
    assert names(tmp_path) == ["flag.db", "variable.db"]


def test_a_link_in_the_app_is_not_followed(tmp_path):
    for name in ("app", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "app" / ".guard").symlink_to(tmp_path / "elsewhere")
    done = guard(*DECLARE, cwd=tmp_path / "app")
    assert (done.status, "link" in done.err) == (2, True)
    assert names(tmp_path / "elsewhere") == []


def test_a_file_that_is_no_store_is_exit_2(tmp_path):
    (tmp_path / "notes.txt").write_text("Notes\n")
    done = guard(*DECLARE, "--store", "notes.txt", cwd=tmp_path)
    assert (done.status, "notes.txt" in done.err) == (2, True)
    assert (tmp_path / "notes.txt").read_text() == "Notes\n"


def test_a_subfolder_gets_no_second_store_by_accident(tmp_path):
    inside = tmp_path / "src" / "lib"
    inside.mkdir(parents=True)
    assert guard(*DECLARE, cwd=tmp_path).status == 0
    done = guard(*DECLARE, cwd=inside)
    assert (done.status, "--tree" in done.err, names(inside)) == (2, True, [])
    assert guard(*DECLARE, "--tree", ".", cwd=inside).status == 0
    assert guard("intent", "list", "--app", "crm", "--actor", "ana", cwd=inside).status == 0


@pytest.mark.parametrize("mark", ["basemodo.toml", ".git"])
def test_an_app_inside_another_has_its_own_store(tmp_path, mark):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / mark).touch()
    assert guard(*DECLARE, cwd=tmp_path).status == 0
    assert guard(*DECLARE, cwd=tmp_path / "inner").status == 0


def remember(folder, word, *flags):
    """Leaves a note and an intent that have this word."""
    for words in (
        ("memory", "add", "--path", "a.ts", "--type", "note", f"Mind the {word}."),
        ("intent", "declare", "--purpose", word, "--allow", f"{word}.ts"),
    ):
        assert guard(*words, "--app=crm", *flags, cwd=folder).status == 0


def remember_in_the_worktree(folder, word):
    (folder / ".guard").mkdir(exist_ok=True)
    remember(folder, word, "--store", ".guard/store.db")


def knows(folder, word):
    notes = guard("memory", "search", word, "--app=crm", "--json", cwd=folder).json["notes"]
    intents = guard("intent", "list", "--app=crm", "--json", cwd=folder).json["items"]
    return notes["total"] == 1 and word in str(notes) and word in [each["purpose"] for each in intents]


@needs_git
def test_each_app_of_a_repository_keeps_its_own_through_a_clean(tmp_path):
    commit(tmp_path, {"web/a.ts": "", "web/src/b.ts": "", "api/a.ts": ""})
    remember(tmp_path / "web", "cart")
    remember_in_the_worktree(tmp_path / "api", "ledger")
    assert knows(tmp_path / "api", "ledger")
    git(tmp_path, "clean", "-fdxq")
    assert (knows(tmp_path / "web", "cart"), knows(tmp_path / "api", "ledger")) == (True, True)
    assert not knows(tmp_path / "api", "cart")
    assert "has a store already" in guard(*DECLARE, cwd=tmp_path / "web/src").err


@needs_git
def test_the_stores_of_all_worktrees_become_one(tmp_path):
    main, linked = tmp_path / "main", tmp_path / "linked"
    commit(main, {"a.ts": ""})
    git(main, "worktree", "add", "-q", str(linked))
    remember(main, "cart")
    remember_in_the_worktree(main, "ledger")
    remember_in_the_worktree(linked, "invoice")
    assert all(knows(folder, word) for folder in (linked, main) for word in ("cart", "ledger", "invoice"))
    assert list(tmp_path.rglob("store.*")) == [main / ".git/guard/.guard/store.db"]


@needs_git
def test_a_submodule_keeps_its_store_in_its_own_git_folder(tmp_path):
    commit(tmp_path / "part", {"a.ts": ""})
    commit(tmp_path / "whole", {"a.ts": ""})
    git(tmp_path / "whole", "-c", "protocol.file.allow=always", "submodule", "add", str(tmp_path / "part"))
    remember(tmp_path / "whole/part", "cart")
    assert list(tmp_path.rglob("store.db")) == [tmp_path / "whole/.git/modules/part/guard/.guard/store.db"]


@needs_git
def test_processes_that_move_at_once_lose_nothing(tmp_path):
    commit(tmp_path, {"a.ts": ""})
    remember_in_the_worktree(tmp_path, "cart")
    words = ("ledger", "invoice", "coupon")
    declare = [sys.executable, "-m", "guard", "intent", "declare", "--app=crm"]
    runs = [subprocess.Popen([*declare, "--purpose", word, "--allow", word], cwd=tmp_path) for word in words]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert knows(tmp_path, "cart")
    assert len(guard("intent", "list", "--app=crm", "--json", cwd=tmp_path).json["items"]) == 4


@needs_git
def test_the_hook_reads_a_store_that_it_moved(tmp_path):
    commit(tmp_path, {"a.ts": ""})
    remember_in_the_worktree(tmp_path, "cart")
    write = {"file_path": str(tmp_path / "cart.ts"), "content": "a"}
    event = {"hook_event_name": "PreToolUse", "cwd": str(tmp_path), "tool_name": "Write", "tool_input": write}
    assert "deny" in guard("hook", "--app=crm", "--actor=other", stdin=event, cwd=tmp_path).out
    assert not (tmp_path / ".guard/store.db").exists()


def test_a_store_and_its_journal_are_their_owners_alone(tmp_path):
    def modes():
        return {file.name: file.stat().st_mode & 0o777 for file in tmp_path.glob("s.db*")}

    remember(tmp_path, "cart", "--store=s.db")
    with closing(sqlite3.connect(tmp_path / "s.db")) as connection:
        connection.execute("DELETE FROM guard_notes")
        assert modes() == {"s.db": 0o600, "s.db-journal": 0o600}
    (tmp_path / "s.db").chmod(0o664)
    assert guard("intent", "list", "--store=s.db", cwd=tmp_path).status == 0
    assert modes() == {"s.db": 0o600}
