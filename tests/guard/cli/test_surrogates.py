"""Half of a surrogate pair, anywhere in a request's JSON form, is a mistake with a fix."""

import json

import pytest

from tests.support.command import guard

HALF = "\ud800"
FACTS = [
    {HALF: 1},
    {"now": HALF},
    {"now": f"2027-01-15T12:00:00.{HALF}Z"},
    {"now": {HALF: 1}},
    {"actor": {HALF: 1}},
    {"actor": {"id": HALF}},
    {"actor": {"id": [HALF]}},
    {"actor": {"role": HALF}},
    {"app": {"recent_changes": [HALF]}},
    {"app": {"deploys": [{"state": f"LIVE{HALF}"}]}},
    {"app": {"billing": {"plan": HALF}}},
    {"app": {"billing": {"paid_always_on_apps": HALF}}},
]
REQUESTS = [{"preflight": HALF}, {"base_tree": [{"data": HALF}]}, {"change_json": HALF}]


@pytest.mark.parametrize(
    ("flag", "document"),
    [*(("--facts", each) for each in FACTS), *(("--request", each) for each in FACTS + REQUESTS)],
)
def test_it_is_explained(tmp_path, flag, document):
    (given := tmp_path / "given.json").write_text(json.dumps(document))
    change = ("examples/changes/rename.json", "--tree", "examples/shop") if flag == "--facts" else ()
    error = guard("check", *change, flag, str(given), "--json").json["error"]
    assert any(words in error["message"] for words in ("must be", "unknown field", "does not take"))
