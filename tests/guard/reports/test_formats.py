from dataclasses import replace

import pytest
from junitparser import Failure, Skipped
from markdown_it import MarkdownIt

from guard import Verdict
from guard.reports import github, junit, markdown, sarif, text
from guard.reports.report import Report
from tests.support.reports import FULL, finding, junit_suite, refused, sarif_run


@pytest.mark.parametrize("form", [text, sarif, junit, github, markdown])
def test_each_says_everything(form):
    said = form.render(FULL)
    for part in ("Wrong.", "Mend it.", "7 more", "Says little.", "Known.", "No plan.", "Assumed."):
        assert part in said
    assert "HEAD against main" in said
    assert "8 errors, 1 warning, 1 waived, 1 rule skipped" in said


def places(report):
    found = [
        result["locations"][0]["physicalLocation"] for result in sarif_run(sarif.render(report))["results"]
    ]
    return [(place["artifactLocation"]["uri"], place["region"]) for place in found]


def region(line, column):
    return {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1}


def test_sarif_places_results_from_the_repositorys_root():
    assert places(FULL) == [
        ("apps/crm/a%20b/a%C3%B1o%2C%231%25.ts", region(2, 5)),
        ("apps/crm/basemodo.toml", region(1, 1)),
    ]


@pytest.mark.parametrize("path", ["", ".", "../other/a", "/etc/passwd", "//host/a"])
def test_a_path_outside_the_app_is_not_pointed_at(path):
    report = refused(path=path, line=9, column=2)
    assert places(report) == [("basemodo.toml", region(1, 1))]
    assert github.render(report).startswith("::error title=c::")


def test_sarif_rules_and_levels():
    run = sarif_run(sarif.render(FULL))
    key, vague = run["tool"]["driver"]["rules"]
    assert key["help"]["text"].startswith("A key is in the code.")
    assert ("helpUri" in key, vague["helpUri"]) == (False, "https://example.com/e#vague")
    levels = [(result["ruleId"], result["level"]) for result in run["results"]]
    assert levels == [("key", "error"), ("vague", "warning")]
    assert list(run["results"][0]["partialFingerprints"].values()) == ["f00d"]
    assert run["columnKind"] == "unicodeCodePoints"
    assert run["invocations"][0]["executionSuccessful"]


def test_a_waived_finding_is_a_notification_and_so_no_alert():
    run = sarif_run(sarif.render(Report(Verdict(allowed=True, waived=FULL.verdict.waived), "x")))
    waived = run["invocations"][0]["toolExecutionNotifications"][0]
    assert run["results"] == []
    assert waived["properties"] == {"code": "old", "fingerprint": "f00d"}
    assert waived["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "b.ts"


def test_sarif_text_has_no_placeholder_or_link():
    (result,) = sarif_run(sarif.render(refused(message=r"{0} [a](1) \[")))["results"]
    assert result["message"]["text"].splitlines()[0] == r"{{0}} \[a\](1) \\\["


def test_junit_fails_only_on_refusals():
    suite = junit_suite(junit.render(FULL))
    assert [[type(result) for result in case.result] for case in suite] == [
        [Failure],
        [],
        [Skipped],
        [Skipped],
    ]
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == (4, 1, 0, 2)
    (case,) = junit_suite(junit.render(Report(Verdict(allowed=True), "x")))
    assert case.is_passed


def test_junit_cases_have_names_of_their_own():
    report = Report(Verdict(allowed=False, refusals=[finding()] * 3), "x")
    assert len({case.name for case in junit_suite(junit.render(report))}) == 3


def test_annotations():
    assert [line.split("::")[1] for line in github.render(FULL).splitlines()[:3]] == [
        "error file=apps/crm/a b/año%2C#1%25.ts,line=2,col=5,title=key",
        "warning title=vague",
        "notice file=apps/crm/b.ts,title=old (waived)",
    ]
    assert github.render(refused(path="a\r\n::b", message="5%0A")).startswith(
        "::error file=a%0D%0A%3A%3Ab,title=c::5%250A%0A"
    )


@pytest.mark.parametrize(("count", "more"), [(10, 0), (11, 2), (30, 21)])
def test_findings_beyond_ten_annotations_are_counted_and_logged(count, more):
    found = [finding(path=f"{n}.js", line=1, message="a\n::error::b ##[error]") for n in range(count)]
    said = github.render(Report(Verdict(allowed=False, refusals=found, warnings=found, waived=found), "x"))
    commands = [line.split()[0] for line in said.splitlines() if line.lstrip().startswith("::")]
    assert commands == ["::error"] * 10 + ["::warning"] * 10 + ["::notice"] * 10
    assert said.count(f" title={more} more::") == (3 if more else 0)
    assert all(said.count(f"at: {n}.js:1") == 3 for n in range(count))
    assert "##[" not in said


@pytest.mark.parametrize("long", ["語 " * 100, "語" * 9000], ids=["many", "huge"])
def test_markdown_fits_a_comment_and_says_what_it_left_out(long):
    verdict = replace(
        FULL.verdict,
        refusals=[finding(message=long, path=long)] * 500,
        skipped=[replace(FULL.verdict.skipped[0], reason=f"{n}{long}") for n in range(50)],
    )
    said = markdown.render(Report(verdict, long, [long] * 50))
    assert len(said.encode()) < 65_536
    assert f"<strong>{502 - said.count('### Error')} more did not fit" in MarkdownIt().render(said)
    assert "### Skipped" in said
