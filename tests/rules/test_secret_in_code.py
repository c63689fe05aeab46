import base64

import pytest

from guard import Control, File, RequestError
from guard.keys.samples import expand
from guard.testing import check, codes, delete, edit, request, write
from tests.support.keys import AWS, GITHUB, PEM, STRIPE

REFUSE_EXISTING = '[levels]\nexisting_secret = "refuse"'
FLOOD = f"{AWS} " * 3000


def test_a_key_is_placed_masked_and_explained():
    (finding,) = check(write("a"), write("pay.ts", f'// año\nconst k = "{STRIPE}";\n')).refusals
    assert (finding.path, finding.line, finding.column, finding.operation) == ("pay.ts", 2, 12, 1)
    assert finding.excerpt == 'const k = "sk_live_[24 characters masked]";'
    assert finding.details == {"kind": "stripe"}
    assert "basemodo env set STRIPE_SECRET_KEY" in finding.fix


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_key_in_utf16_is_placed_by_characters(encoding):
    (finding,) = check(write("k", f"\ufeffone\r\né={GITHUB}\r\n".encode(encoding))).refusals
    assert (finding.line, finding.column, finding.excerpt) == (2, 3, "é=ghp_[36 characters masked]")
    assert finding.details["encoding"] == encoding


def test_only_the_resulting_file_counts():
    assert check(write("a", STRIPE), edit("a", STRIPE, "process.env.KEY")).allowed
    assert check(delete("a"), tree={"a": STRIPE}).warnings == []
    joined = check(write("a", "<1><2>"), edit("a", "<1>", STRIPE[:6]), edit("a", "<2>", STRIPE[6:]))
    assert codes(joined.refusals) == ["secret_in_code"]
    assert codes(check(edit("a", "one", "two"), tree={"a": f"one {STRIPE}"}).refusals) == ["secret_in_code"]


def test_the_description_and_new_paths_are_searched():
    verdict = check(write(f"keys/{GITHUB}.txt"), description=f"Use {STRIPE}")
    assert [finding.details["found_in"] for finding in verdict.refusals] == ["description", "path"]
    assert verdict.files[0].path == "keys/ghp_[36 characters masked].txt"


def test_a_fingerprint_follows_the_key_and_not_its_line_or_form():
    def fingerprint(content, path="a"):
        return check(write(path, content)).refusals[0].fingerprint

    assert (
        fingerprint(STRIPE)
        == fingerprint(f"\n\nk={STRIPE}")
        == fingerprint(base64.b64encode(STRIPE.encode()))
    )
    assert fingerprint(PEM) == fingerprint(PEM.replace("\n", "\r\n"))
    assert len({fingerprint(STRIPE), fingerprint(STRIPE + "a"), fingerprint(STRIPE, "b")}) == 3


def test_a_guesses_fingerprint_does_not_depend_on_the_password():
    first, second = (
        check(write("a", f'password = "{word}"')).warnings[0] for word in ("hU7t3r!9zQ", "k9R2v!x7Lm")
    )
    assert (first.code, first.fingerprint) == ("possible_secret", second.fingerprint)
    assert first.excerpt == 'password = "[10 characters masked]"'


def test_a_placeholder_warns_once_and_a_policy_may_raise_it():
    sample = write(".env.example", ("KEY=sk_live_" + "x" * 24 + "\n") * 3)
    assert codes(check(sample).warnings) == ["placeholder_key"]
    assert not check(sample, policy='[levels]\nplaceholder_key = "refuse"').allowed


def test_files_left_alone_are_searched_for_keys_only():
    verdict = check(write("a"), tree={"k": STRIPE, "sample": "ghp_" + "x" * 36, "unsent": File()})
    assert verdict.allowed
    assert [(finding.code, finding.path) for finding in verdict.warnings] == [("existing_secret", "k")]
    assert [skipped.reason for skipped in verdict.skipped] == [
        "The Change was searched in full. Older keys were not sought in 1 file that the Change leaves alone, "
        "since it does not need their bodies."
    ]


def test_where_existing_secret_refuses_every_body_is_needed():
    with pytest.raises(RequestError, match="unsent"):
        check(write("a"), tree={"unsent": File()}, policy=REFUSE_EXISTING)
    assert check(write("unsent"), tree={"unsent": File()}, policy=REFUSE_EXISTING).allowed


def test_an_unfinished_search_is_never_clean(monkeypatch):
    monkeypatch.setattr("guard.keys.budget._AT_FIRST", 1000)
    waive_all = '[[waivers]]\ncode = "secret_in_code"\npaths = ["*"]\nreason = "Made up"'
    assert codes(check(write("a", FLOOD), policy=waive_all).refusals) == ["scan_incomplete"]
    left_alone = check(write("a"), tree={"flood": FLOOD})
    assert left_alone.allowed
    assert "did not finish" in left_alone.skipped[0].reason
    assert "scan_incomplete" in codes(
        check(write("a"), tree={"flood": FLOOD}, policy=REFUSE_EXISTING).refusals
    )


@pytest.mark.parametrize("path", [STRIPE[8:], "sk_live_" + "x" * 24, f"\u00e9/{PEM[28:60]}"])
def test_a_listed_path_is_not_masked_for_a_fragment_or_a_placeholder(path):
    verdict = check(delete(path), tree={path: "", "old": f"{STRIPE} {PEM}"})
    assert [file.path for file in verdict.files] == [path]


@pytest.mark.parametrize("path", [AWS, AWS + GITHUB], ids=["one", "run together"])
def test_a_key_in_a_path_is_refused_when_new_and_masked_when_old(path):
    assert set(codes(check(write(path)).refusals)) == {"secret_in_code"}
    verdict = check(delete(path), tree={path: ""})
    assert verdict.allowed
    assert verdict.files[0].path == f"AKIA[{len(path) - 4} characters masked]"


def test_a_receipt_lists_a_path_that_shares_words_with_a_webhook():
    hook = expand("https://hooks.slack.com/workflows/T{upper:10}/A{upper:10}/{digits:18}/{alnum:24}")
    path = ".github/workflows/ci.yml"
    answer = Control().verify(request(delete(path), tree={path: "", "a.js": hook}), return_receipt=True)
    assert [file.path for file in (*answer.verdict.files, *answer.receipt.files)] == [path, path]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ('const CLERK_SECRET_KEY = "{}";', "CLERK_SECRET_KEY"),
        ('const clerkKey: string = "{}";', "CLERK_KEY"),
        ('key = os.getenv("SHOP_KEY", "{}")', "SHOP_KEY"),
        ('pay(process.env.SHOP_KEY ?? "{}")', "SHOP_KEY"),
        ("VITE_SHOP_KEY={}", "SHOP_KEY"),
        ('pay({{ apiKey: "{}" }})', "STRIPE_SECRET_KEY"),
        ('{{"{0}": "{0}"}}', "STRIPE_SECRET_KEY"),
    ],
)
def test_the_fix_names_the_variable_that_held_the_key(line, name):
    assert f"env set {name}`" in check(write("a.ts", line.format(STRIPE))).refusals[-1].fix


def test_two_keys_get_two_names_and_an_old_one_is_to_be_rotated():
    other = STRIPE[:8] + STRIPE[:7:-1]
    old, new = check(write("a.ts", f"{STRIPE} {other}"), tree={"a.ts": STRIPE}).refusals
    assert ("rotate" in old.fix, "rotate" in new.fix) == (True, False)
    assert "STRIPE_SECRET_KEY`" in old.fix
    assert "STRIPE_SECRET_KEY_2`" in new.fix
