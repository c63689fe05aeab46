"""A rule may give its details any name, also one that the reports read."""

from dataclasses import replace

import pytest

from guard import Guard
from guard.reports import words
from guard.reports.report import Report
from guard.testing import request, write

VERDICT = Guard().check(request(write("../a"))).verdict
EDIT = {"passage": "a", "replacement": "b"}


def said(**details):
    finding = replace(VERDICT.refusals[0], details=details)
    report = Report(replace(VERDICT, refusals=[finding]), "a Change")
    return [*words.account("error", finding, report), words.summary(report)]


@pytest.mark.parametrize("name", ["more", "candidates"])
@pytest.mark.parametrize(
    "value",
    ["x", True, None, -3, float("nan"), float("inf"), ["x"], [{"line": 1}], [{"line": "x", **EDIT}], EDIT],
)
def test_a_detail_of_another_shape_is_passed_over(name, value):
    assert said(**{name: value}) == said()


def test_candidates_are_offered_under_any_code():
    assert 'for line 3: {"passage": "a", "replacement": "b"}' in said(candidates=[{"line": 3.0, **EDIT}])
