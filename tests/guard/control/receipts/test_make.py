"""What a receipt says of a verdict."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from guard import Control, File, Guard, Policy
from guard.contract.receipt import BlastRecord, Decisions
from guard.control.receipts.document import from_json, to_json
from guard.testing import APP, NOW, delete, edit, request, write
from tests.support.keys import STRIPE

TREE = {
    "package.json": '{"scripts": {"start": "node main.js"}}',
    "main.js": 'import "./api.js";\n',
    "api.js": 'import "./db.js";\n',
    "db.js": "export const rows = 1;\n",
    "db.test.js": 'import "./db.js";\n',
    "old.js": '\nimport "./gone.js";\n',
    "older.js": 'import "./gone.js";\n',
}
CONTROL = Control()


def receipt_of(judged, control=CONTROL):
    return control.verify(judged, return_receipt=True).receipt


def rules(receipt):
    return {rule.id: rule for rule in receipt.rules}


def test_it_records_the_verdict():
    changes = edit("db.js", "export", 'import "./no.js";\nexport'), delete("older.js")
    answer = CONTROL.verify(request(*changes, tree=TREE), limit=0, return_receipt=True)
    receipt, verdict = answer.receipt, answer.verdict
    assert (receipt.id, receipt.allowed, receipt.files) == (verdict.id, False, verdict.files)
    assert (receipt.app_id, receipt.actor_id, receipt.role, receipt.base) == (
        "app-7",
        "person-1",
        "OWNER",
        "d2",
    )
    assert [(f.standing, f.effect, f.code, f.path, f.line) for f in receipt.findings] == [
        ("introduced", "refused", "broken_import", "db.js", 1),
        ("resolved", "nothing", "broken_import", "older.js", 1),
        ("existing", "nothing", "broken_import", "old.js", 2),
    ]
    assert rules(receipt)["broken_import"].outcome == "found"
    assert rules(receipt)["secret_in_code"].outcome == "passed"
    assert (receipt.contract.status, receipt.contract.profile) == ("violated", "code")
    assert receipt.blast == BlastRecord(
        level="medium", direct_dependents=2, transitive_dependents=1, tests=1, processes=["web"]
    )
    assert "No tests were run." in receipt.not_known
    assert from_json(to_json(receipt).encode(), "it") == receipt


def test_a_halted_check_says_nothing_of_files():
    receipt = receipt_of(request(write("a.js"), role="MEMBER"))
    assert (receipt.applied, receipt.files, receipt.result_digest, receipt.blast) == (False, [], "", None)
    assert rules(receipt)["secret_in_code"].outcome == "skipped"
    assert any("not applied" in sentence for sentence in receipt.not_known)


def test_bodies_that_were_not_sent_are_not_known():
    receipt = receipt_of(request(delete("db.js"), tree={**TREE, "api.js": File()}))
    assert receipt.applied
    assert receipt.contract.unverified == receipt.contract.unknown == ["api.js"]
    assert any("bodies the contract needed" in sentence for sentence in receipt.not_known)


def test_what_a_person_decided_and_what_was_off():
    policy = Policy(
        'levels = {conflict_markers = "off"}\nwaivers = ['
        '{code = "broken_import", paths = ["a.js"], reason = "Built later"},'
        '{code = "broken_import", paths = ["b.js"], reason = "Unused"}]'
    )
    judged = request(write("a.js", 'import "./no.js";'), allow_public=True, approval="ap-1")
    receipt = receipt_of(judged, Control(Guard(policy)))
    assert receipt.decisions == Decisions(allow_public=True, approval="ap-1", waivers=["Built later"])
    assert [finding.effect for finding in receipt.findings] == ["waived"]
    off = rules(receipt)["conflict_markers"]
    assert (off.outcome, off.codes_off) == ("skipped", ["conflict_markers"])


def test_findings_past_either_bound_are_counted():
    def broken(name, count):
        return "".join(f'import "./{name}{n}.js";\n' for n in range(count))

    tree = {f"old{n}.js": broken("gone", 40) for n in range(30)}
    receipt = receipt_of(request(*(write(f"new{n}.js", broken("no", 30)) for n in range(2)), tree=tree))
    assert (len(receipt.findings), receipt.findings_left_out) == (1000, 260)
    assert {finding.standing for finding in receipt.findings[:50]} == {"introduced"}


def test_it_holds_no_key_and_no_content():
    tree = {f"{STRIPE}.js": 'import "./private-name.js";\n', "k.js": f'const old = "{STRIPE}";'}
    judged = request(
        write("a.js", "// private words"), tree=tree, description=f"Use {STRIPE}", approval=STRIPE
    )
    receipt = receipt_of(judged)
    assert "broken_import" in [finding.code for finding in receipt.findings]
    assert STRIPE[8:] not in to_json(receipt)
    assert "private" not in to_json(receipt)


def test_the_change_and_its_json_have_one_digest():
    judged = request(write("a.js", "1"), tree=TREE)
    text = json.dumps(
        {
            "operations": [{"path": "a.js", "op": "write", "content": "1"}],
            "base": "d2",
            "description": "Try a Change",
        }
    )
    tree = dict(reversed(judged.base_tree.items()))
    same = replace(judged, change=text, base_tree=tree, now=NOW + timedelta(1), return_content=True)
    assert receipt_of(same).request_digest == receipt_of(judged).request_digest


@pytest.mark.parametrize(
    ("other", "differ"),
    [
        (request(write("a", "2")), {"change", "request", "result"}),
        (request(write("a", "1", executable=True)), {"change", "request", "result"}),
        (request(write("a", "1"), tree={"index.html": "x"}), {"change", "request", "result"}),
        (request(write("a", "1"), tree={"index.html": File()}), {"change", "request", "result"}),
        (request(write("a", "1"), delete("b"), tree={"b": ""}), {"change", "request"}),
        (request(write("a", "1"), description="Other"), {"change", "request"}),
        (request(write("a", "1"), app=replace(APP, recent_changes=[NOW])), {"request"}),
    ],
)
def test_each_digest_covers_its_own(other, differ):
    first, second = vars(receipt_of(request(write("a", "1")))), vars(receipt_of(other))
    names = ("change", "request", "result", "policy")
    assert {name for name in names if first[f"{name}_digest"] != second[f"{name}_digest"]} == differ
