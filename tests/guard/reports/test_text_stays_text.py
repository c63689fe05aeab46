"""Whatever an App writes, and wherever a report repeats it, the report keeps the shape it has for a word."""

import json
import re
from urllib.parse import unquote

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from guard import Operation, Skipped, Verdict
from guard.model.errors import InputError
from guard.reports import github, junit, markdown, sarif
from guard.reports.report import Report
from tests.support.reports import finding, junit_suite, sarif_run

PIECES = [
    *"\n\r\t\0\x0b\x85\x9b\u202e\u2028\ufffe\ud800 `\\|*_#%,:{}[]<>&\"'語",
    *["\x1b[2J", "::error::", "##[error]", "##vso[", "%0A", "```", "~~~", "\n\n# h", "w" * 70, "    "],
    *["<img src=x>", "</failure>", "]]>", "<!--", "&amp;", "@team", "[a](https://example.com)", "{0}"],
    "[[ATTACHMENT|a]]",
]
hostile = given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join))
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(form, text):
    """The report on a verdict and on an error, with `text` in every place."""
    places = dict.fromkeys(("message", "fix", "path", "excerpt"), text)
    found = [finding(**places, line=1, column=2, suggestion=Operation("delete", text), details={"a": text})]
    verdict = Verdict(
        allowed=False, refusals=found, warnings=found, waived=found, skipped=[Skipped("r", text)]
    )
    both = form.render(Report(verdict, text, [text])), form.render_error(InputError(text, text))
    for said in both:
        assert not re.search(r"##(vso)?\[", said)
        assert all(line.isprintable() for line in said.split("\n"))
        assert form is github or not re.search(r"^\s*::", said, re.MULTILINE)
    return both


def outside_code(document):
    tokens = [token for block in PARSER.parse(document) for token in block.children or [block]]
    return [(token.type, "" if token.type.startswith("code_") else token.content) for token in tokens]


@hostile
def test_markdown(text):
    assert [*map(outside_code, rendered(markdown, text))] == [*map(outside_code, rendered(markdown, "word"))]


@hostile
def test_junit(text):
    report, error = rendered(junit, text)
    assert [len(case.result) for case in junit_suite(report)] == [1, 0, 1, 1]
    assert junit_suite(error).errors == 1
    assert not any("[[ATTACHMENT|" in (case.system_out or "") for case in junit_suite(report))


@hostile
def test_annotations(text):
    commands = re.findall(r"^\s*::(.*?)::", "".join(rendered(github, text)), re.MULTILINE)
    assert [command.split()[0] for command in commands] == ["error", "warning", "notice", "error"]
    for command in commands:
        assert re.fullmatch(r"\w+ (file=[^,:]+,line=1,col=2,)?title=[^,:]+", command)


@hostile
def test_sarif(text):
    report, error = rendered(sarif, text)
    sarif_run(error)
    result = sarif_run(report)["results"][0]
    for message in re.findall(r'"text": (".*")', report + error):
        assert re.fullmatch(r"([^][{}\\]|\{\{|\}\}|\\[][\\])*", json.loads(message))
    uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w.~/%-]+", uri, re.ASCII)
    assert "/" in text or unquote(uri) == text.replace("\ud800", "?")
