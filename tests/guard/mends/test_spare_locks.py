import json

import pytest

from guard import File
from guard.testing import delete, verify, write
from tests.rules.contract.test_lockfile_stale import app, merged, stale

BINARY = "#!/usr/bin/env bun\nbun-lockfile-format-v0\n\0"
LOCK = "package-lock.json"
KLONA = {"": {"dependencies": {"klona": "^2.0.0"}}, "node_modules/klona": {"version": "2.0.6"}}
FRESH = json.dumps(merged(json.loads(app("npm")[LOCK]), {"packages": KLONA}))
OF_ONE_SYSTEM = {"packages": {"node_modules/klona": {"optionalDependencies": {"klona-linux": "2.0.6"}}}}


def operations(lock=FRESH, more=(), **package):
    """What mends a Change that adds a package, in an App with npm's lock file and Bun's."""
    settings = {"package.json": package}
    base = app("npm", **settings)
    tree = base | {"bun.lockb": BINARY + base["package.json"], LOCK: lock}
    added = write("package.json", app("npm", "added", **settings)["package.json"])
    [found] = stale(verify(added, *more, tree=tree).verdict.refusals)
    return list(found.operations)


def test_the_stale_one_of_two_is_deleted():
    assert operations() == [delete("bun.lockb")]
    assert operations(scripts={"dev": "bun server.js", "build": "echo bundle"}) == [delete("bun.lockb")]


@pytest.mark.parametrize(
    "how",
    [
        pytest.param({"lock": app("npm")[LOCK]}, id="both are stale"),
        pytest.param({"lock": json.dumps(merged(json.loads(FRESH), OF_ONE_SYSTEM))}, id="it lacks a binary"),
        pytest.param({"lock": File()}, id="the other came without its body"),
        pytest.param({"packageManager": "bun@1.3.0"}, id="packageManager names it"),
        pytest.param({"scripts": {"start": "bun server.js"}}, id="it runs the App"),
        pytest.param({"scripts": {"build": "npm run x", "x": "bunx tsc || true"}}, id="a script may run it"),
        pytest.param({"patchedDependencies": {}}, id="it patches packages"),
        pytest.param({"more": [write("bun.lockb", BINARY)]}, id="the Change writes it"),
    ],
)
def test_it_stays(how):
    assert operations(**how) == []


def test_one_that_the_change_adds_is_advised_away_and_the_fresh_one_kept():
    tree = app("npm", "added") | {LOCK: FRESH}
    added = write("bun.lockb", BINARY + app("npm")["package.json"])
    [found] = stale(verify(added, tree=tree).verdict.refusals)
    assert f"delete only bun.lockb: {LOCK} agrees" in found.fix


def test_one_that_was_stale_in_the_base_is_advised_away_and_the_fresh_one_kept():
    tree = app("npm", "added") | {LOCK: FRESH, "bun.lockb": BINARY + app("npm")["package.json"]}
    warnings = verify(write("a.txt", "a"), tree=tree).verdict.warnings
    [found] = [each for each in warnings if each.code == "deploy_still_fails"]
    assert f"delete only bun.lockb: {LOCK} agrees" in found.fix
