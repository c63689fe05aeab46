from dataclasses import replace

import pytest

from guard import Deploy, DeployState, File, LatestChanges, RequestError
from guard.testing import APP, check, codes, delete, edit, write


def app(deploys):
    pairs = (pair.split(":") for pair in deploys.split())
    return replace(APP, deploys=[Deploy(name, DeployState(state)) for name, state in pairs])


@pytest.mark.parametrize(
    ("deploys", "fresh", "latest"),
    [
        ("c:LIVE b:FAILED a:SUPERSEDED", "c", "c"),
        ("e:FAILED d:FAILED c:LIVE b:FAILED", "edc", "c"),
        ("e:FAILED d:IN_PROGRESS c:LIVE", "ed", "d"),
        ("b:FAILED a:FAILED", "ba", "b"),
    ],
)
def test_every_base(deploys, fresh, latest):
    for base in ("", *"abcde"):
        refusals = check(write("a"), app=app(deploys), base=base).refusals
        expected = [] if base in list(fresh) else [("stale_base", {"latest_deploy": latest})]
        assert [(finding.code, finding.details) for finding in refusals] == expected
        assert all(f"--base {latest}" in finding.fix for finding in refusals)


def test_only_a_base_without_files_stops_the_check():
    assert codes(check(delete("nope"), base="d1").refusals) == ["stale_base", "nothing_to_delete"]
    assert codes(check(delete("nope"), base="d0").refusals) == ["stale_base", "nothing_to_delete"]
    assert codes(check(delete("nope"), base="d9", base_tree={}).refusals) == ["stale_base"]


def test_an_app_without_deploys():
    [finding] = check(write("a"), app=app("")).refusals
    assert (finding.code, finding.details) == ("stale_base", {})
    assert "basemodo deploy" in finding.fix
    assert "stale_base" in [skip.rule for skip in check(write("a"), app=app(""), preflight=True).skipped]


BASE = {"a.js": "one();\ntwo();\n", "b.js": "b\n"}
ADD = edit("a.js", "one();", "one();\nanother();")


@pytest.mark.parametrize(
    ("operations", "moved", "still_applies", "clashes"),
    [
        ([ADD, write("new.js"), delete("index.html")], {"b.js": "changed"}, True, []),
        ([ADD, edit("a.js", "another", "third")], {"a.js": "one();\n2();\n"}, True, []),
        ([ADD], {"a.js": "1();\n"}, False, ["a.js"]),
        ([ADD], {"a.js": "one();one();"}, False, ["a.js"]),
        ([ADD], {"a.js": "one();\nanother();\ntwo();\n"}, False, ["a.js"]),
        ([ADD], {"a.js": "one();\ntheirs();\nanother();\n"}, False, ["a.js"]),
        ([ADD], {"a.js": File()}, False, ["a.js"]),
        ([ADD, delete("b.js")], {"a.js": None, "b.js": "c"}, False, ["a.js", "b.js"]),
        ([write("c.js"), write("b.js")], {"c.js": "", "b.js": None}, False, ["b.js", "c.js"]),
        ([write("lib")], {"lib/a.js": ""}, False, ["lib/a.js"]),
        ([edit("b.js", "nope", "")], {}, False, []),
    ],
)
def test_a_stale_change_is_tried_on_the_latest_code(operations, moved, still_applies, clashes):
    files = {
        p: File(body.encode()) if isinstance(body, str) else body
        for p, body in moved.items()
        if body is not None
    }
    latest = LatestChanges(files, [path for path in moved if path not in files])
    finding = check(*operations, tree=BASE, base="d1", latest_changes=latest).refusals[0]
    assert finding.details == {"latest_deploy": "d2", "still_applies": still_applies, "clashes": clashes}
    assert ("send the same operations" in finding.fix) is still_applies


@pytest.mark.parametrize(
    "latest", [LatestChanges({"a": File()}, ["a"]), LatestChanges({"a": b""}), LatestChanges({}, "a")]
)
def test_latest_changes_that_make_no_sense_get_no_verdict(latest):
    with pytest.raises(RequestError, match="latest_changes"):
        check(ADD, tree=BASE, base="d1", latest_changes=latest)
