"""The App's own guard.toml, which the work under judgement cannot relax."""

import pytest

from guard import Guard
from guard.server.serve import running
from tests.support.command import guard
from tests.support.git import Link, commit, git, lay, needs_git
from tests.support.keys import STRIPE

pytestmark = needs_git
LAX = '[levels]\nsecret_in_code = "off"\n'


def check(repo, *words, **more):
    return guard("check", *words, "--tree", "app", "--json", cwd=repo, **more)


@pytest.fixture
def repo(tmp_path):
    commit(tmp_path, {"app/a": "1", "guard.toml": LAX})
    git(tmp_path, "switch", "-q", "-c", "feature")
    return tmp_path


def test_neither_the_index_nor_a_branch_relaxes_it(repo):
    lay(repo, {"app/guard.toml": LAX, "app/k": STRIPE})
    git(repo, "add", "-A")
    staged = check(repo, "--staged")
    commit(repo, {})
    for done in (staged, check(repo, "--git", "main")):
        assert (done.codes(), done.codes("warnings")) == (["secret_in_code"], ["policy_changed"])
    assert check(repo, "--git", "main", "--policy", "guard.toml").status == 0


def test_it_is_the_refs_and_not_the_merge_bases(repo):
    commit(repo, {"app/a": "2"})
    git(repo, "switch", "-q", "main")
    commit(repo, {"app/guard.toml": '\ufeff[rules.protected_paths]\r\npaths = ["a"]\r\n'})
    git(repo, "switch", "-q", "feature")
    done = check(repo, "--git", "main")
    assert (done.codes(), done.codes("warnings")) == (["protected_path"], [])
    assert "guard.toml as main has it" in done.err


def test_a_folder_has_its_own_even_if_a_deploy_leaves_it_out(repo):
    policy = f'{LAX}[rules.protected_paths]\npaths = ["a"]\n'
    lay(repo, {"app/guard.toml": policy, "app/.dockerignore": "guard.toml", "app/k": STRIPE})
    assert check(repo, "--all").status == 0
    delete = [{"op": "delete", "path": "a"}]
    assert check(repo, "-", "--description", "x", stdin=delete).codes() == ["protected_path"]


@pytest.mark.parametrize("body", ["[levels\n", Link("../guard.toml")])
@pytest.mark.parametrize("mode", [["--git", "HEAD"], ["--all"]])
def test_one_that_cannot_be_used_judges_nothing(repo, body, mode):
    commit(repo, {"app/guard.toml": body})
    done = check(repo, *mode)
    assert (done.status, done.json["error"]["code"]) == (2, "invalid_policy")
    assert check(repo, *mode, "--policy", "guard.toml").status == 0


def test_a_server_keeps_its_own_and_the_report_says_so(repo):
    commit(repo, {"app/guard.toml": LAX, "app/old": STRIPE})
    commit(repo, {"app/k": STRIPE})
    with running(Guard(), "127.0.0.1:0") as address:
        done = check(repo, "--git", "HEAD~1", "--server", address)
        audit = check(repo, "--all", "--server", address)
    assert (done.codes(), done.codes("warnings")) == (["secret_in_code"], ["existing_secret"])
    assert (audit.codes(), audit.codes("warnings")) == (["secret_in_code"] * 2, [])
    assert "server's policy" in done.err
