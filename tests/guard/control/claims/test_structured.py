"""Each kind of claim, against the receipts of real Changes."""

from dataclasses import replace
from datetime import timedelta

import pytest

from guard import ApprovalState, ChargeApproval, File, RequestError
from guard.keys.samples import expand
from guard.testing import APP, NOW, edit, write
from tests.support.claims import CONTROL, clean, fingerprint, mixed, receipt_of, statuses
from tests.support.keys import STRIPE

YES, NO, UNKNOWN = "supported", "contradicted", "unsupported"
KINDS = ("no_regressions", "docs_only", "no_secrets", "opens_no_paths", "no_charge")
NOTE, KEY = write("notes.md", "Hello\n"), write("pay.js", f'const key = "{STRIPE}";\n')
OPEN = write("basemodo.toml", 'public_paths = ["/hooks/*"]\n')
WORKER = write("basemodo.toml", '[[worker]]\nname = "mailer"\ncommand = "sleep 1"\n')
GUESS = write("a.js", expand('const key = "sk_test_{alnum:24}";\n'))
FULL = replace(APP, billing=replace(APP.billing, other_always_on_apps=3))
APPROVAL = ChargeApproval(
    id="ap1", app_id=APP.id, state=ApprovalState.APPROVED, expires_at=NOW + timedelta(minutes=5)
)
APPROVED = replace(FULL, billing=replace(FULL.billing, approval=APPROVAL))
NO_FACTS = {"preflight": True, "role": None, "app": replace(APP, billing=replace(APP.billing, plan=None))}
WAIVER = '[[waivers]]\ncode = "secret_in_code"\npaths = ["pay.js"]\nreason = "A fixture"\n'


def test_a_clean_change_supports_all_but_tested():
    assert statuses(clean(), "", *KINDS, "tested") == ", ".join([YES] * 5 + [UNKNOWN])


@pytest.mark.parametrize(
    ("claim", "operation", "facts", "expected"),
    [
        ("no_secrets", KEY, {}, NO),
        ("no_secrets", KEY, {"policy": WAIVER}, NO),
        ("no_secrets", KEY, {"policy": '[levels]\nsecret_in_code = "off"'}, UNKNOWN),
        ("no_secrets", GUESS, {}, UNKNOWN),
        ("no_secrets", NOTE, {"tree": {"pay.js": KEY.content}}, YES),
        ("no_regressions", NOTE, {"tree": {"pay.js": KEY.content}}, YES),
        ("no_regressions", NOTE, {"tree": {"notes.md": NOTE.content}}, YES),
        ("no_regressions", NOTE, {"tree": {"logo.png": File()}}, YES),
        ("no_regressions", NOTE, NO_FACTS, YES),
        ("no_regressions", KEY, {"policy": WAIVER}, NO),
        ("no_regressions", GUESS, {}, NO),
        ("no_regressions", NOTE, {"strictness": "relaxed"}, UNKNOWN),
        ("no_regressions", write("a.js", "f();\n"), {"tree": {"a.js": File()}}, UNKNOWN),
        ("opens_no_paths", OPEN, {}, NO),
        ("opens_no_paths", OPEN, {"allow_public": True}, NO),
        ("opens_no_paths", write("basemodo.toml", "= ="), {}, UNKNOWN),
        ("no_charge", WORKER, {}, YES),
        ("no_charge", WORKER, {"app": FULL}, NO),
        ("no_charge", WORKER, {"app": APPROVED, "approval": "ap1"}, NO),
        ("no_charge", NOTE, {"app": APPROVED, "approval": "ap1"}, UNKNOWN),
        ("no_charge", WORKER, NO_FACTS, UNKNOWN),
        ("docs_only", write("AGENTS.md", "Obey\n"), {}, NO),
    ],
)
def test_what_decides(claim, operation, facts, expected):
    assert statuses(receipt_of(operation, **facts), "", claim) == expected


@pytest.mark.parametrize(("more", "base"), [((), ""), ((edit("index.html", "absent", "x"),), "d2")])
def test_nothing_is_supported_of_operations_that_were_not_applied(more, base):
    answer = CONTROL.claims(receipt_of(NOTE, *more, base=base), claims=[*KINDS, "only_touches=notes.md"])
    assert (answer.supported, answer.contradicted, answer.unsupported) == (0, 0, 6)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["src"], YES),
        (["./src/"], YES),
        (["src/cart.js", "src/tax.js"], YES),
        (["src/cart.js"], NO),
        (["sr"], NO),
    ],
)
def test_only_touches_is_one_set(paths, expected):
    assert statuses(mixed(), "", *(f"only_touches={path}" for path in paths)) == expected


def test_fixes():
    fixed, left = fingerprint("broken_import"), fingerprint("conflict_markers")
    for value, expected in {fixed: YES, fixed[:8].upper(): YES, left: NO, "f" * 32: NO}.items():
        assert statuses(mixed(), "", f"fixes={value}") == expected


@pytest.mark.parametrize(
    ("before", "expected"), [(f"KEY={STRIPE}\n", UNKNOWN), (File(), UNKNOWN), ("KEY=1\n", NO)]
)
def test_a_key_that_was_taken_out_is_not_denied(before, expected):
    [key] = receipt_of(write("README.md"), tree={"run.ini": f"KEY={STRIPE}\n"}).findings
    receipt = receipt_of(write("run.ini", "KEY=\n"), tree={"run.ini": before})
    assert statuses(receipt, "", f"fixes={key.fingerprint}") == expected
    assert statuses(receipt, f"Fixes {key.fingerprint}.") == expected


@pytest.mark.parametrize(
    ("claim", "fix"),
    [
        ("no_regresions", "no_regressions"),
        ("fixes", "fixes=FINGERPRINT"),
        ("fixes=broken_imports", "broken_import"),
        ("only_touches=../a", "App's root"),
        ("docs_only=false", "alone"),
        (f"{STRIPE}=1", "docs_only"),
    ],
)
def test_a_mistake_says_what_to_write(claim, fix):
    with pytest.raises(RequestError) as caught:
        CONTROL.claims(clean(), claims=[claim])
    assert fix in caught.value.fix
    assert STRIPE[-12:].lower() not in caught.value.message.lower()


@pytest.mark.parametrize(("text", "claims"), [(" ", []), ("a" * 20_001, []), ("", ["tested"] * 501)])
def test_nothing_and_too_much_are_refused(text, claims):
    with pytest.raises(RequestError, match=r"nothing|limit"):
        CONTROL.claims(clean(), text, claims=claims)
