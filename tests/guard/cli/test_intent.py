"""`guard intent`, on a store of its own and through a real server."""

from functools import partial

import pytest

from guard import Guard
from guard.server.serve import running
from tests.support.command import guard
from tests.support.git import Link, commit, git


def intent(where, actor, *words):
    return guard("intent", *words, "--app", "shop", "--actor", actor, "--role", "editor", "--json", *where)


@pytest.fixture(params=["sqlite_url", "postgresql_url", "store_server"])
def run(request):
    flag = "--server" if request.param == "store_server" else "--store"
    return partial(intent, [flag, request.getfixturevalue(request.param)])


def test_the_whole_cycle(run):
    assert run("ann", "list").json == {"items": [], "total": 0, "shown": 0, "truncated": False}
    words = ("declare", "--purpose", "Round prices", "--allow", "src/lib/money.js")
    first = run("ann", *words, "--related", "test/", "--forbid", "*.toml", "--tree", "examples/shop")
    anns = first.json["id"]
    assert (first.status, first.json["edit_allowed"], first.json["blast"]["level"]) == (0, True, "medium")
    refused = run("bob", *words)
    assert (refused.status, refused.json["error"]["code"]) == (1, "intent_conflict")
    assert refused.json["conflicts"]["items"][0]["actor_id"] == "ann"
    queued = run("bob", *words, "--on-conflict", "queue")
    bobs = queued.json["id"]
    assert (queued.status, queued.json["state"], "lease_seconds_left" in queued.json) == (0, "queued", False)
    assert [run("bob", action, bobs).status for action in ("get", "promote", "renew", "recover")] == [
        0,
        1,
        1,
        1,
    ]
    checks = [run("ann", "check", anns, path) for path in ("src/lib/money.js", "test/a.js", "basemodo.toml")]
    assert [(done.status, done.json["status"]) for done in checks] == [
        (0, "clean"),
        (0, "expanded"),
        (1, "violated"),
    ]
    assert [run("ann", action, anns).status for action in ("renew", "reset", "clear")] == [0, 0, 0]
    assert run("bob", "promote", bobs).json["edit_allowed"]
    assert (run("bob", "list").json["total"], run("bob", "list", "--all").json["total"]) == (1, 2)
    assert run("bob", "gc").json == {"expired": 0, "closed": 0}
    for wrong, said in (
        (("get", "int_0"), "has no intent"),
        (("clear", bobs), "bob's"),
        ((*words, "--ttl", "0"), "60 to 86,400"),
        (("declare", "--purpose", "Nothing"), "scope is empty"),
        (("check", bobs), "--git"),
    ):
        done = run("ann", *wrong)
        assert (done.status, said in done.json["error"]["message"] + done.json["error"]["fix"]) == (2, True)


def test_a_branch_is_checked_with_the_folders_own_store(tmp_path):
    git(tmp_path, "init")
    base = commit(tmp_path, {"src/a.js": "1", "old.js": "2"})
    commit(tmp_path, {"src/a.js": "3", "old.js": None, "link": Link("src/a.js")})
    who = ("--app", "shop", "--actor", "ann")
    mine = guard("intent", "declare", "--purpose", "Work", "--allow", "src", *who, "--json", cwd=tmp_path)
    done = guard("intent", "check", mine.json["id"], "--git", base, *who, cwd=tmp_path)
    assert done.status == 1
    assert "unexpected:\n  - link\n  - old.js\n" in done.out
    assert git(tmp_path, "status", "--porcelain") == ""


def test_a_server_without_a_store_names_the_flag():
    with running(Guard(), "127.0.0.1:0") as address:
        done = intent(["--server", address], "ann", "list")
    assert (done.status, "--store" in done.err) == (2, True)
