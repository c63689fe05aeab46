import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Operation, Skipped, Verdict
from guard.keys.samples import expand
from guard.reports.report import Report
from guard.reports.style import Style, width
from guard.reports.text import render
from guard.testing import check, delete, edit, write
from tests.support.reports import finding, refused

KEY = expand("sk_live_{alnum:24}")


def test_the_layout():
    found = finding(path="a.js", line=120, column=5, excerpt="let x", operation=0, suggestion=delete("a"))
    verdict = Verdict(
        allowed=False,
        refusals=[found],
        warnings=[finding(code="w")],
        waived=[finding(code="v", path="b")],
        skipped=[Skipped("one", "No facts."), Skipped("two", "No facts.")],
    )
    assert render(Report(verdict, "change.json", ["Assumed."], fixed_codes={"c"})).splitlines() == [
        "error[c]: Wrong.",
        "   --> a.js:120:5 (operations[0])",
        "    |",
        "120 | let x",
        "    |     ^",
        "    = fix: Mend it.",
        '    = suggestion: {"op": "delete", "path": "a"}',
        "",
        "warning[w]: Wrong.",
        "   = fix: Mend it.",
        "   = fingerprint: f00d",
        "",
        "waived[v]: Wrong.",
        "  --> b",
        "",
        "skipped: one, two: No facts.",
        "note: Assumed.",
        "refused: change.json: 1 error, 1 warning, 1 waived, 2 rules skipped",
    ]


@pytest.mark.parametrize("after", ["", " z" * 500], ids=["end", "middle"])
@pytest.mark.parametrize(
    "before",
    ["", "\t\t", "日本語 ", "e\u0301 ", "\x1b\u202e ", "##[x] ", "a " * 60, "語 " * 3000, f"{KEY[:-1]}_ "],
    ids=lambda text: ascii(text[:4]),
)
def test_the_mark_is_under_the_key(before, after):
    verdict = check(write("a.js", f"{before}{KEY}{after}\n"))
    last = Verdict(allowed=False, refusals=verdict.refusals[-1:])
    source, mark = [line for line in render(Report(last, "x")).splitlines() if line[3:5] == "| "]
    assert width(source[: source.rindex("sk_live_")]) == mark.index("^")
    assert mark.count("^") == len("sk_live_[24 characters masked]")
    assert width(source) <= 80


def test_findings_that_were_cut_are_counted():
    text = render(Report(check(*(delete(f"f{number}") for number in range(60))), "x"))
    assert "10 more" in text
    assert "60 errors" in text.splitlines()[-1]


def copied(shown):
    return json.JSONDecoder().raw_decode(shown.partition("= suggestion: ")[2])[0]


def test_a_long_suggestion_and_subject_fit_and_can_be_copied():
    suggestion = edit("src/main.ts", "a  b " * 9, "c\n" * 12)
    verdict = refused(suggestion=suggestion).verdict
    shown = render(Report(verdict, "word " * 30))
    assert max(map(len, shown.splitlines())) <= 80
    assert copied(shown) == suggestion.to_dict()
    assert shown.splitlines()[-1] == "refused: 1 error, nothing skipped"


def test_missing_facts_are_one_reason():
    skipped = [Skipped(rule, f"The request has no {fact}.") for rule, fact in ("ax", "by", "cx")]
    shown = render(Report(Verdict(allowed=True, skipped=skipped), "x"))
    assert shown.splitlines()[0] == "skipped: a, b, c: The request has no x or y."


def test_colour_changes_nothing_else():
    report = refused(path="a", line=1, column=1, excerpt="x")
    coloured = render(report, Style(colour=True))
    assert coloured != render(report) == re.sub(r"\x1b\[[\d;]*m", "", coloured)


PIECES = ["\n", "\r", "\x1b[2J", "\x9b", "\u202e", "\u2028", "::", ":", "#", "##[", "[", " ", "`", "w" * 70]


@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join))
def test_an_apps_text_stays_text(text):
    suggestion = Operation("delete", text[:100])
    found = finding(message=text, fix=text, path=text, excerpt=text, line=1, column=2, suggestion=suggestion)
    verdict = Verdict(allowed=False, refusals=[found], skipped=[Skipped("r", text)])
    shown = render(Report(verdict, text, [text]))
    assert "##[" not in shown
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in shown.split("\n"))
    assert copied(shown) == suggestion.to_dict()
