from dataclasses import replace
from datetime import timedelta

import pytest

from guard import MANIFEST, ApprovalState, Billing, ChargeApproval, Plan, Role
from guard.testing import APP, NOW, check, codes, write

WORKER = '[[worker]]\nname = "mailer"\ncommand = "node mailer.js"\n'
TWO_WORKERS = WORKER + WORKER.replace("mailer", "bot")
FULL = Billing(Plan.WORKSPACE, 3)
APPROVED = ChargeApproval(
    "ap1", APP.id, ApprovalState.APPROVED, NOW + timedelta(minutes=10), "https://example.com/ap1"
)


def judge(billing, text=WORKER, **facts):
    return check(write(MANIFEST, text), app=replace(APP, billing=billing), **facts)


@pytest.mark.parametrize(
    ("billing", "expected"),
    [
        (Billing(Plan.STARTER, 0), ["plan_limit"]),
        (Billing(Plan.PRO, 1), []),
        (Billing(Plan.PRO, 2, approval=APPROVED), ["plan_limit"]),
        (Billing(Plan.WORKSPACE, 2), []),
        (Billing(Plan.WORKSPACE, 3), ["charge_required"]),
        (Billing(Plan.WORKSPACE, 3, 4), []),
        (Billing(Plan.WORKSPACE, 0, 0), ["charge_required"]),
    ],
)
def test_any_number_of_workers_is_one_always_on_app(billing, expected):
    assert codes(judge(billing, TWO_WORKERS, approval="ap1", role=Role.ADMIN).refusals) == expected


def test_what_costs_nothing():
    assert judge(FULL, TWO_WORKERS, live_manifest=WORKER).allowed
    assert judge(FULL, "worker = []").allowed
    assert judge(FULL, '[[cron]]\nname = "a"\nschedule = "0 3 * * *"\ncommand = "x"').allowed


def test_a_worker_in_a_base_that_is_not_live_is_still_new():
    assert codes(judge(FULL, tree={MANIFEST: WORKER}).refusals) == ["charge_required"]


@pytest.mark.parametrize(
    ("record", "named", "expected"),
    [
        ({}, "ap1", []),
        ({}, "", ["charge_required"]),
        ({"id": ""}, "", ["charge_required"]),
        ({"id": "ap2"}, "ap1", ["charge_required"]),
        ({"app_id": "app-8"}, "ap1", ["charge_required"]),
        ({"state": ApprovalState.USED, "expires_at": NOW}, "ap1", ["charge_required"]),
        ({"state": ApprovalState.DECLINED, "expires_at": NOW}, "ap1", ["approval_declined"]),
        ({"state": ApprovalState.PENDING, "expires_at": NOW}, "ap1", ["approval_expired"]),
        ({"expires_at": NOW}, "ap1", ["approval_expired"]),
    ],
)
def test_which_approval_counts(record, named, expected):
    refusals = judge(replace(FULL, approval=replace(APPROVED, **record)), approval=named).refusals
    assert codes(refusals) == expected
    assert not any("approval" in finding.details for finding in refusals)


def test_a_pending_approval_is_named_with_the_price():
    billing = replace(FULL, approval=replace(APPROVED, state=ApprovalState.PENDING))
    [finding] = judge(
        billing, approval="ap1", policy="rules.charge.always_on_app_monthly_cents = 750"
    ).refusals
    assert finding.details == {
        "charges": [{"item": "always_on_app", "monthly_cents": 750, "currency": "USD"}],
        "approval": {"id": "ap1", "url": APPROVED.url, "expires_at": "2027-01-15T12:10:00Z"},
    }
    assert "$7.50" in finding.message
    assert finding.fix.startswith("Wait")


def test_network_allow_needs_a_workspace():
    text = '[network]\nallow = ["example.com"]\n'
    assert [(f.code, f.line) for f in judge(Billing(Plan.PRO, 0), text).refusals] == [("plan_limit", 2)]
    assert judge(FULL, text).allowed
    assert judge(Billing(Plan.PRO, 0), "network.allow = []").allowed


def test_a_preflight_without_a_plan_warns_of_the_first_worker():
    verdict = judge(Billing(), preflight=True)
    assert (verdict.allowed, codes(verdict.warnings)) == (True, ["charge_possible"])
    assert "charge" in [skip.rule for skip in verdict.skipped]
    assert not judge(Billing(), preflight=True, live_manifest=WORKER).warnings


def test_a_push_is_offered_no_approval():
    billing = Billing(plan=Plan.WORKSPACE, other_always_on_apps=3)
    (found,) = judge(billing, push=True, preflight=True).refusals
    assert found.code == "charge_required"
    assert found.fix.startswith("A push cannot use")
