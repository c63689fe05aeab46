from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from guard import Guard
from guard.testing import edit, request
from tests.benchmarks.deploys.sets import apps
from tests.support.damage import PAIRS, SINGLES, damaged, outcome

GUARD = Guard()
PIECES = ["a", "b", "é", "e\u0301", " ", "\t", "\n", "\r\n", "\r", "'", "\u2019", "\u00a0", "1: ", "\ufeff"]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=20).map("".join)
SLIPS = [("\r\n", "\n"), ("\n", "\r\n"), ("\t", "  "), (" ", "\t"), ("\u2019", "'"), ("e\u0301", "é")]


def judge(operation, data):
    return GUARD.check(request(operation, tree={"f": data}, return_content=True))


@given(TEXT, TEXT, TEXT, st.sets(st.sampled_from(range(len(SLIPS)))), st.sampled_from([b"", b"\xff"]))
def test_every_suggestion_applies(before, passage, after, slips, junk):
    data = before.encode() + junk + (passage + after).encode()
    for slip in sorted(slips):
        passage = passage.replace(*SLIPS[slip])
    for finding in judge(edit("f", passage, "X\nY"), data).verdict.refusals:
        assert finding.suggestion is None or judge(finding.suggestion, data).verdict.allowed


@given(TEXT, st.integers(950, 1030), st.sampled_from(SLIPS))
def test_a_slip_is_mended_to_the_files_own_text_wherever_blocks_are_cut(middle, padding, slip):
    original = f"<{middle.replace(chr(13), '')}{slip[0]}>"
    data = ("-" * padding + original + "-").encode()
    [finding] = judge(edit("f", original.replace(*slip), "X"), data).verdict.refusals
    assert finding.suggestion == edit("f", original, "X")


@given(st.text("ab\n", max_size=30), st.text("ab\n", min_size=1, max_size=2))
def test_every_candidate_edits_its_own_place(text, passage):
    text += passage * 2
    starts = [n for n in range(len(text)) if text.startswith(passage, n)][:10]
    meant = [(text.count("\n", 0, n) + 1, f"{text[:n]}X{text[n + len(passage) :]}") for n in starts]
    [finding] = judge(edit("f", passage, "X"), text).verdict.refusals
    assert finding.details["lines"] == [line for line, _ in meant]
    for candidate in finding.details["candidates"]:
        written = judge(edit("f", candidate["passage"], candidate["replacement"]), text).written
        assert (candidate["line"], written["f"].data.decode()) in meant


def test_damaged_edits_are_mended_to_the_bytes_that_were_meant():
    sources = [
        text for app in apps("tuned") for path, text in app.files.items() if path.endswith((".ts", ".py"))
    ]
    counts = Counter(
        outcome(case) for names in SINGLES + PAIRS for case in damaged(sources, names, 10, seed=1)
    )
    assert counts["wrong"] == 0
    assert counts["right"] >= 0.9 * counts.total()
