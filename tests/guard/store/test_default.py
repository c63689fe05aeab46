"""Which store a command opens."""

import pytest

from tests.support.command import guard

DECLARE = ("intent", "declare", "--app", "crm", "--actor", "ana", "--purpose", "Edit", "--allow", "a.ts")


@pytest.fixture(autouse=True)
def _no_variable(monkeypatch):
    monkeypatch.delenv("GUARD_STORE", raising=False)


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_the_default_is_in_the_apps_folder_and_ignores_itself(tmp_path):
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
