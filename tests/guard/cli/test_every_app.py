"""Apps in folders, with and without `--every-app`."""

import json

import pytest

from tests.support.git import Link, commit, needs_git
from tests.support.keys import AWS, STRIPE
from tests.support.repos import found, judged, waiver

pytestmark = needs_git
LAST = ("--git", "HEAD~1", "--every-app")
OPEN = 'name = "web"\npublic_paths = ["/*"]\n'
WEB = {"basemodo.toml": OPEN, "index.html": "<p>Hello</p>\n", "test/key.txt": STRIPE}


def under(folder, files):
    return {f"{folder}/{path}": body for path, body in files.items()}


def verified(folder, *commits):
    for files in commits:
        commit(folder, files)
    return judged(folder, *LAST, command="verify")


def test_each_app_that_changed_is_judged_and_the_rest_is_searched(tmp_path):
    apps = {f"{name}/basemodo.toml": f'name = "{name}"\n' for name in ("web", "api", "still")}
    change = {
        "web/basemodo.toml": OPEN,
        "api/a.js": f'import "./b.js"; // {STRIPE}',
        "x.js": f'import "./y"; // {AWS}',
    }
    done = verified(tmp_path, apps, change)
    assert sorted(found(done)) == [
        ("allow_public_required", "web/basemodo.toml"),
        ("broken_import", "api/a.js"),
        ("secret_in_code", "api/a.js"),
        ("secret_in_code", "x.js"),
    ]
    assert [(app["folder"], app["allowed"]) for app in done.json["apps"]] == [("api", False), ("web", False)]
    assert found(done, "warnings") == []
    assert found(judged(tmp_path, *LAST[:2]), "warnings") == [("nested_manifest", "web/basemodo.toml")]


@pytest.mark.parametrize("own", [{}, {"guard.toml": ""}])
def test_adding_moving_and_deleting_an_app(tmp_path, own):
    web, gone = WEB | own, dict.fromkeys(WEB | own)
    added = verified(tmp_path, {"README.md": "1"}, under("web", web))
    assert sorted(code for code, _ in found(added)) == ["allow_public_required", "secret_in_code"]
    assert found(verified(tmp_path, under("web", gone) | under("apps/web", web))) == []
    assert found(verified(tmp_path, under("apps/web", gone))) == []


def test_an_app_below_opens_no_path_without_consent(tmp_path):
    commit(tmp_path, {"web/basemodo.toml": 'name = "web"\n'})
    commit(tmp_path, {"web/basemodo.toml": OPEN})
    assert found(judged(tmp_path, *LAST[:2])) == [("allow_public_required", "web/basemodo.toml")]
    assert found(judged(tmp_path, *LAST[:2], "--allow-public")) == []
    commit(tmp_path, {"web/basemodo.toml": None, "apps/web/basemodo.toml": OPEN})
    assert found(judged(tmp_path, *LAST[:2])) == []


def test_another_app_in_the_place_of_one_needs_consent(tmp_path):
    other = {"web/basemodo.toml": None, "crm/basemodo.toml": OPEN.replace("web", "crm")}
    done = verified(tmp_path, {"web/basemodo.toml": OPEN}, other)
    assert ("allow_public_required", "crm/basemodo.toml") in found(done)


@pytest.mark.parametrize(
    "policy",
    [
        {"guard.toml": waiver("secret_in_code", "web/test/**")},
        {"web/guard.toml": waiver("secret_in_code", "test/**")},
    ],
)
def test_the_nearest_policy_says_which_keys_are_waived(tmp_path, policy):
    commit(tmp_path, under("web", WEB) | policy)
    commit(tmp_path, {"web/test/key.txt": AWS, "web/pay.js": STRIPE.replace("live_", "live_X")})
    commit(tmp_path, {"web/pay.js": None})
    done = judged(tmp_path, "--git", "HEAD~2", "--every-app")
    assert found(done, "waived") == [("secret_in_code", "web/test/key.txt")]
    assert found(done) == [("secret_in_history", "web/pay.js")]


def test_an_app_is_held_to_its_workspaces_lock_file(tmp_path):
    def package(**needs):
        return json.dumps({"name": "web", "main": "index.js", "dependencies": needs})

    packages = {
        "": {"workspaces": ["apps/*"]},
        "apps/web": {},
        "node_modules/web": {"resolved": "apps/web", "link": True},
    }
    base = {
        "package.json": '{"workspaces": ["apps/*"]}',
        "package-lock.json": json.dumps({"lockfileVersion": 3, "packages": packages}),
        **under("apps/web", {"basemodo.toml": "", "package.json": package(), "index.js": ""}),
    }
    done = verified(tmp_path, base, {"apps/web/package.json": package(zod="^4.0.0")})
    assert found(done) == [("lockfile_stale", "apps/web/package.json")]


@pytest.mark.parametrize("flags", [("--all", "--app", "web"), ("--request", "r.json"), ()])
def test_flags_that_do_not_go_with_it(tmp_path, flags):
    done = judged(tmp_path, "--every-app", *flags)
    assert (done.status, "--every-app" in done.err) == (2, True)


@pytest.mark.parametrize("mode", [LAST, ("--all", "--every-app")])
def test_a_manifest_that_is_a_link_is_not_passed(tmp_path, mode):
    commit(tmp_path, {"web/basemodo.toml": "", "open.toml": OPEN})
    commit(tmp_path, {"web/basemodo.toml": Link("../open.toml")})
    assert judged(tmp_path, *mode).status == 2


ROOT_APP = {"package.json": '{"main": "server.js"}', "server.js": 'require("./lib.js");\n', "lib.js": ""}
DOCS = {"docs/basemodo.toml": 'name = "docs"\n', "docs/index.html": "<p>Hi</p>"}


@pytest.mark.parametrize(
    ("base", "change", "code"),
    [
        pytest.param({}, DOCS | {"lib.js": None}, "broken_import", id="beside a new App"),
        pytest.param(DOCS, {"lib.js": None}, "broken_import", id="beside an old App"),
        pytest.param(DOCS, {"package.json": None}, "nothing_detected", id="losing what made it one"),
    ],
)
def test_the_root_is_an_app_without_a_manifest(tmp_path, base, change, code):
    assert [each for each, _ in found(verified(tmp_path, ROOT_APP | base, change))] == [code]


def test_the_app_at_the_root_may_move_into_a_folder(tmp_path):
    moved = dict.fromkeys(ROOT_APP) | under("web", ROOT_APP | {"basemodo.toml": ""})
    assert found(verified(tmp_path, ROOT_APP, moved)) == []
