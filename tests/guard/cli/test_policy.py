import json
import shlex
import shutil

import pytest

from tests.support.command import ROOT, guard


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "examples/policy", tmp_path / "policy")


def test_a_difference_is_named_and_exits_1(folder):
    (folder / "apps/status-page.toml").unlink()
    done = guard("policy", "test", folder)
    assert done.status == 1
    assert "friday-status-page.json: refusals: expected none, got friday_freeze." in done.out


@pytest.mark.parametrize("text", ["{", "[]", '{"request": {}, "refusal": []}', '{"request": {"ap": 1}}'])
def test_a_case_that_cannot_be_read_is_an_error_that_names_it(folder, text):
    (folder / "cases/bad.json").write_text(text)
    done = guard("policy", "test", folder)
    assert (done.status, "bad.json" in done.err) == (2, True)


def test_a_folder_without_cases_does_not_pass(tmp_path):
    assert guard("policy", "test", tmp_path).status == 2


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ('paths = ["*"]\nexpires = 2020-01-01', "expired on 2020-01-01"),
        ('fingerprint = "abc"', "32 hexadecimal digits"),
        ('paths = ["*"]\napps = ["other"]', "leaves out the App"),
        ('paths = ["!a"]', "none of its `paths`"),
        ('paths = ["*"]\n[levels]\npossible_secret = "off"', "its code is off"),
    ],
)
def test_a_useless_waiver_is_a_warning(folder, lines, said):
    (folder / "apps/a.toml").write_text(f'[[waivers]]\ncode = "possible_secret"\nreason = "Why"\n{lines}')
    done = guard("policy", "test", folder)
    assert (done.status, said in done.out) == (0, True)


def test_show_prints_what_the_page_shows_and_the_digest_of_a_verdict():
    page = (ROOT / "docs/policy.md").read_text("utf-8")
    command, *lines = page.partition("```text\n$ guard ")[2].partition("```")[0].splitlines()
    shown = guard(*shlex.split(command)).out
    assert all(line.removesuffix("…") in shown for line in lines)
    request = json.loads((ROOT / "examples/policy/cases/friday-status-page.json").read_text())["request"]
    request["app"]["billing"] = {"plan": "STARTER"}
    done = guard("check", "--request", "-", "--policy", "examples/policy", "--json", stdin=request)
    assert f"digest: {done.json['policy_digest']}" in shown


def test_rules_lists_a_workspaces_own():
    assert "friday_freeze" in guard("rules", "--policy", "examples/policy", "--workspace", "acme").out


def test_a_tenants_mistake_stops_only_the_commands_about_the_policy(tmp_path):
    (tmp_path / "workspaces").mkdir()
    (tmp_path / "guard.toml").touch()
    (tmp_path / "workspaces/globex.toml").write_text("[broken")
    for command in (["rules"], ["policy", "test", "examples/policy/cases"]):
        assert guard(*command, "--policy", tmp_path).status == 2
    for workspace, status in (("acme", 0), ("globex", 2)):
        change = {"description": "Add a", "operations": [{"op": "write", "path": "a", "content": "a"}]}
        request = json.dumps({"preflight": True, "app": {"workspace": workspace}, "change": change})
        assert guard("check", "--request", "-", "--policy", tmp_path, stdin=request).status == status
