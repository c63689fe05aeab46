"""The choice of a runtime and a manager, among installations that the test lays out and that never run."""

import pytest

from guard.rehearsal.toolchain import toolchain_for
from guard.tools.homes import VERSION_FOLDERS
from guard.tools.recipe import Recipe


@pytest.fixture
def home(tmp_path, monkeypatch):
    for variable, usual, _ in VERSION_FOLDERS:
        monkeypatch.setenv(variable, usual if usual.startswith("~") else str(tmp_path / "none"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def node(prefix, major):
    parts = {"MAJOR": major, "MINOR": 1, "PATCH": 0}
    put(
        prefix / "include/node/node_version.h",
        "".join(f"#define NODE_{k}_VERSION {n}\n" for k, n in parts.items()),
    )
    for path in "bin/node", "bin/npm", "lib/library", "etc/npmrc":
        put(prefix / path)
    return prefix


@pytest.mark.parametrize(
    ("wanted", "name", "is_exact"),
    [
        pytest.param("20", "Node 20.1.0", True, id="installed"),
        pytest.param("18", "Node 20.1.0", False, id="the nearest"),
        pytest.param("22", "Node 24.1.0", False, id="the later of two as near"),
    ],
)
def test_the_version(home, wanted, name, is_exact):
    for major in 20, 24:
        node(home / f".nvm/versions/node/v{major}", major)
    found = toolchain_for(Recipe(manager="npm", version=wanted))
    assert (found.name, found.is_exact, found.lacks) == (name, is_exact, "")
    assert [path.name for path in found.read_only] == ["bin", "node", "lib"]


def test_a_runtime_in_the_home_folder_opens_none_of_the_rest(home):
    node(home, 24)
    found = toolchain_for(Recipe(manager="npm", version="24"))
    assert found.read_only == (home / "bin/node", home / "bin/npm", home / "include/node")


def test_python_is_found_behind_a_virtual_environment(home):
    real = put(home / "python/bin/python3.12")
    put(home / "python/lib/python3.12/os.py")
    (home / "bin").mkdir()
    (home / "bin/python3").symlink_to(real)
    found = toolchain_for(Recipe(manager="poetry", version="3.13"))
    assert (found.name, found.is_exact, found.interpreter) == ("Python 3.12", False, real)
    assert [path.name for path in found.read_only if not path.is_relative_to(home)] in (["uv"], [])


@pytest.mark.parametrize(
    "place",
    [
        pytest.param("tools/shims", id="a shim"),
        pytest.param("app/node_modules/.bin", id="the App's own"),
    ],
)
def test_what_is_no_manager(home, monkeypatch, place):
    node(home / ".nvm/versions/node/v24", 24)
    (home / "app").mkdir()
    monkeypatch.chdir(home / "app")
    monkeypatch.setenv("PATH", f"{put(home / place / 'pnpm').parent}:node_modules/.bin")
    assert toolchain_for(Recipe(manager="pnpm", version="24")).lacks == "pnpm is not installed here"


def test_a_missing_runtime(home):
    assert toolchain_for(Recipe(manager="pip", version="3.13")).lacks == "Python is not installed here"
    assert not toolchain_for(Recipe("static")).lacks
