"""Both handlers, calling Verify on a server with a store."""

import json
import shutil

import pytest

from guard import Actor, Client, Guard, Operation, Role
from guard.server.serve import running
from guard.testing import delete, edit, write
from tests.support.git import commit
from tests.support.platform import Platform
from tests.support.rehearsals import APP, needs_sandbox

OWNER, OTHER = Actor("person-1", Role.OWNER), Actor("person-2", Role.EDITOR)
EDIT = edit("src/main.js", "3000", "8080")

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture
def platform(handler, store_server, tmp_path):
    return Platform(handler, store_server, tmp_path / "app")


@pytest.fixture
def remote(platform):
    with Client(platform.address) as client:
        yield client.control


def test_a_change_inside_anothers_intent_is_turned_away(platform, remote):
    app = platform.facts["app"]["id"]
    theirs = remote.intents.declare(app, OTHER, purpose="Move the port", allow=["src/"])
    assert platform.change(EDIT, flags=["--verify"])["error"]["code"] == "intent_conflict"
    assert platform.head() == platform.base

    platform.facts["actor"] = {"id": OTHER.id, "role": OTHER.role}
    flags = ["--intent", theirs.id, "--idempotency-key", "call-1"]
    assert platform.change(EDIT, flags=flags)["deploy"] == platform.head() != platform.base
    kept = platform.git("log", "-1", "--format=%(trailers:key=Guard-Verdict,valueonly)").strip()
    receipt = remote.receipts.get(app, OWNER, kept)
    assert (receipt.allowed, receipt.intent.id, receipt.intent.scope) == (True, theirs.id, "clean")
    assert platform.change(EDIT, flags=flags)["error"]["code"] == "stale_base"


def test_it_sends_the_bodies_that_the_contract_reads(platform):
    platform.base = commit(platform.folder, {"new.js": 'import "./old.js";\n'})
    assert platform.change(delete("old.js"), flags=["--verify"])["error"]["code"] == "broken_import"


def test_the_forecast_is_passed_on(platform):
    start = '{"type": "module", "scripts": {"start": "node app.js"}}'
    platform.base = commit(platform.folder, {"package.json": start, "app.js": 'import "./db.js";\n'})
    refused = platform.change(write("b.js", 'import "./c.js";\n'), flags=["--verify"])
    allowed = platform.change(EDIT, flags=["--verify"])
    assert [warning["code"] for warning in allowed["warnings"]] == ["deploy_still_fails"]
    assert refused["error"]["code"] == "broken_import"
    for forecast in (refused["forecast"], allowed["forecast"]):
        assert (forecast["fails"], forecast["causes"][0]["path"]) == ("web_exited", "app.js")


@needs_sandbox
def test_it_passes_on_what_a_rehearsal_found(handler, tmp_path):
    with running(Guard(), "127.0.0.1:0", rehearse=True) as address:
        platform = Platform(handler, address, tmp_path / "app")
        answer = platform.change(*(write(*each) for each in APP.items()), flags=["--rehearse"])
    rehearsal = answer["forecast"]["rehearsal"]
    assert (rehearsal["outcome"], answer["deploy"]) == ("live", platform.head())
    assert rehearsal["pages"] == [{"path": "/", "status": 200, "state": "ok", "reason": ""}]


def test_the_operations_that_it_passes_on_mend_the_change(platform):
    change = [write("a.js", 'import "./B.js";\n'), write("b.js", "")]
    [refusal] = platform.change(*change, flags=["--verify"])["error"]["refusals"]
    mends = [Operation(**each) for each in refusal["operations"]]
    assert platform.change(*change, *mends, flags=["--verify"])["deploy"] == platform.head()
    assert platform.git("show", "main:a.js") == 'import "./b.js";'


def test_it_adds_a_lock_files_operations_itself_unless_more_is_wrong(platform):
    package = {"name": "shop", "scripts": {"start": "node src/main.js"}, "dependencies": {"ms": "2.1.3"}}
    stale = {"lockfileVersion": 1, "workspaces": {"": {"name": "shop"}}, "packages": {}}
    fresh = {"lockfileVersion": 3, "packages": {"": package, "node_modules/ms": {"version": "2.1.3"}}}
    before = {"package.json": json.dumps(package | {"dependencies": {}}), "bun.lock": json.dumps(stale)}
    platform.base = commit(platform.folder, before)
    change = [write("package.json", json.dumps(package)), write("package-lock.json", json.dumps(fresh))]
    flags = ["--idempotency-key", "call-1"]
    refused = platform.change(*change, write("a.js", 'import "./b.js";\n'), flags=["--verify"])["error"]
    assert [delete("bun.lock").to_dict()] in [each["operations"] for each in refused["refusals"]]
    answer = platform.change(*change, flags=flags)
    assert (answer["relocked"], answer["deploy"]) == (["bun.lock"], platform.head())
    assert "bun.lock" not in platform.git("ls-tree", "main")
