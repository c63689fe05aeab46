"""A report or a receipt replaces an earlier one, and never a file that the command reads."""

import pytest

from guard.reports import FORMATS
from tests.support.command import guard
from tests.support.git import commit, lay, needs_git

pytestmark = needs_git
VERIFY = ("verify", "--worktree", "--policy", "../policy", "--facts=../facts.json")
READ = {
    "a source file": "lib.js",
    "an empty source file": "pkg/__init__.py",
    "JSON that is no report": "package.json",
    "a link to a source file": "../soft",
    "a second name of a source file": "../hard",
    "a source file in a linked folder": "../door/lib.js",
    "the facts": "../facts.json",
    "the policy": "../policy/guard.toml",
    "a layer of the policy": "../policy/apps/crm.toml",
    "the default store": ".git/guard/.guard/store.db",
    "git's index": ".git/index",
}


@pytest.fixture
def app(tmp_path):
    app = tmp_path / "shop"
    commit(app, {"lib.js": "// Mine.\n", "pkg/__init__.py": "", "package.json": "{}"})
    lay(tmp_path, {"facts.json": "{}", "policy/guard.toml": "#\n", "policy/apps/crm.toml": "#\n"})
    return app


@pytest.mark.parametrize("name", READ.values(), ids=READ)
def test_what_is_read_is_not_replaced(app, name):
    (app / "../soft").symlink_to(app / "lib.js")
    (app / "../door").symlink_to(app)
    if name == "../hard":
        (app / name).hardlink_to(app / "lib.js")
    guard("intent", "list", cwd=app)
    before = (app / name).read_bytes()
    for words in (["--output", name], ["--receipt", name], ["--no-such-flag", "--output", name]):
        done = guard(*VERIFY, *words, cwd=app)
        assert (done.status, words[0] in done.err, (app / name).read_bytes()) == (2, True, before)


@pytest.mark.parametrize("form", FORMATS)
def test_an_earlier_report_and_receipt_in_the_app_are_replaced(app, form):
    words = (*VERIFY, "--format", form, "--output", "report", "--receipt", "receipt")
    assert guard(*words, "--no-such-flag", cwd=app).status == 2
    assert [guard(*words, cwd=app).status for _ in range(2)] == [0, 0]


def test_a_file_that_the_command_has_just_made_is_kept(app):
    assert guard(*VERIFY, "--receipt", "both", "--output", "both", cwd=app).status == 2
    assert guard("receipt", "both", cwd=app).status == 0
