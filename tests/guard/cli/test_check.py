import json

import pytest

from guard import Guard
from guard.keys.samples import expand
from guard.server.serve import running
from tests.support.command import ROOT, guard

KEY = expand("sk_live_{alnum:24}")
APP = ("--tree", "examples/app")
WRITE = [{"op": "write", "path": "a.txt", "content": "a"}]


def check(name, *words):
    return guard("check", f"examples/changes/{name}.json", *APP, "--json", *words)


def test_an_allowed_change_has_no_error_and_leaves_the_folder_alone():
    before = (ROOT / "examples/app/server.js").read_bytes()
    done = check("allowed")
    assert (done.status, done.json["allowed"], done.json["preflight"]) == (0, True, True)
    assert "error" not in done.json
    assert (ROOT / "examples/app/server.js").read_bytes() == before


def test_the_first_refusal_is_the_error():
    done = check("refused")
    first = done.json["refusals"][0]
    assert done.status == 1
    assert done.json["error"] == {name: first[name] for name in ("code", "message", "fix", "docs")}


def test_flags_override_the_file():
    assert check("public", "--allow-public").codes("warnings") == ["opens_paths"]
    assert check("allowed", "--description", "").codes() == ["description_required"]
    assert check("allowed", "--facts", "examples/facts.json", "--base", "d9").codes() == ["stale_base"]


def test_facts_leave_nothing_skipped_that_they_answer():
    skipped = {entry["rule"] for entry in check("allowed", "--facts", "examples/facts.json").json["skipped"]}
    assert not skipped & {"editors_only", "code_on_github", "stale_base", "charge"}


def test_the_live_manifest_is_the_folders_own_unless_given(tmp_path):
    assert "folder's own" in check("public").err
    (tmp_path / "live.toml").write_bytes(b'\xef\xbb\xbfpublic_paths = ["/*"]\r\n')
    done = check("public", "--live-manifest", tmp_path / "live.toml")
    assert (done.status, done.err) == (0, "")
    (tmp_path / "live.toml").write_text('public_paths = ["/*"]', "utf-16")
    assert "not UTF-8" in check("public", "--live-manifest", tmp_path / "live.toml").json["error"]["message"]


def test_app_names_the_app_for_a_waiver(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('[[waivers]]\ncode = "secret_in_code"\npaths = ["k"]\napps = ["app-7"]\nreason = "x"\n')
    words = ("check", *APP, "--description", "x", "--policy", policy, "--app")
    leak = [{"op": "write", "path": "k", "content": KEY}]
    assert [guard(*words, app, stdin=leak).status for app in ("app-7", "app-8")] == [0, 1]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('{"description": "a", "description": "b", "operations": []}', "invalid_change"),
        ('[{"op": "delete", "path": "server.js", "path": "b"}]', "invalid_operation"),
        ('[{"op": "write", "path": "a", "content": "\\ud800"}]', "invalid_operation"),
        ('[{"op": "write", "path": "a", "content": NaN}]', "invalid_operation"),
        ('{"op": "delete", "path": "server.js"}', "invalid_change"),
        ("null", "invalid_change"),
        pytest.param("[" * 50_000 + "]" * 50_000, "invalid_change", id="deep"),
        pytest.param("[" + "1" * 5000 + "]", "invalid_change", id="long number"),
    ],
)
def test_a_mistake_in_the_json_is_a_refusal(text, code):
    done = guard("check", *APP, "--description", "x", "--json", stdin=text)
    assert (done.status, set(done.codes())) == (1, {code})


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["--request", "-", "--tree", "."], "--tree"),
        (["--request", "-", "a.json"], "FILE"),
        (["--request", "-", "--description", ""], "--description"),
        (["--request", "missing.json"], "missing.json"),
        (["--server", "127.0.0.1:1", "--policy", "p.toml"], "--policy"),
        ([*APP, "--policy", "missing.toml"], "missing.toml"),
        (["--tree", "missing"], "missing"),
        (["--tree", ""], "no folder"),
        (["examples"], "--tree"),
        ([*APP, "--facts", "-"], "standard input"),
        ([*APP, "--facts", "examples/changes/allowed.json"], "`base`"),
        ([*APP, "--facts", "examples/facts.json", "--app", "other"], "app-7"),
        (["--desc", "x"], "--desc"),
    ],
)
def test_what_cannot_be_judged_is_exit_2(words, named):
    done = guard("check", *words, "--json", stdin=WRITE)
    assert (done.status, done.json["allowed"], done.json["refusals"]) == (2, False, [])
    assert named in done.json["error"]["message"] + done.json["error"]["fix"]


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_what_the_folder_adds_to_the_report_is_masked(tmp_path, form):
    (tmp_path / KEY).mkdir()
    (tmp_path / KEY / f"{KEY}.txt").symlink_to("nowhere")
    done = guard("check", "--tree", tmp_path / KEY, "--description", "x", *form, stdin=WRITE)
    assert "link" in done.out
    assert KEY[-12:] not in done.out + done.err


def test_a_server_gives_the_same_report():
    request = json.loads((ROOT / "examples/facts.json").read_text())
    request |= {"change": {"base": "d2", "operations": WRITE}, "base_tree": [{"path": "b", "content": KEY}]}
    with running(Guard(), "127.0.0.1:0") as address:
        for words, stdin in ((["examples/changes/refused.json", *APP], ""), (["--request", "-"], request)):
            here = guard("check", *words, stdin=stdin)
            assert here.status == 1
            assert guard("check", *words, "--server", address, stdin=stdin) == here
    assert check("allowed", "--server", address).json["error"]["code"] == "server_error"


def test_an_app_judged_from_above_its_folder_is_pointed_out(tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "basemodo.toml").write_text('public_paths = ["/"]\n')
    assert "shop/basemodo.toml is the manifest of another App" in guard("check", "--all", cwd=tmp_path).out
    assert "was not read" not in guard("check", "--all", "--tree", "shop", cwd=tmp_path).out
