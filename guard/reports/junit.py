"""JUnit XML: a refusal fails, a warning passes with its text, and what was waived or not run is skipped."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..model.errors import GuardError
from . import text, words
from .report import Report
from .style import PLAIN

_NAME = "basemodo-guard"
_TOTALS = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}


def render(report: Report) -> str:
    verdict = report.verdict
    suite = Element("testsuite", name=_NAME)
    seen: Counter[str] = Counter()
    for kind, finding in words.findings(verdict):
        name = f"{kind}[{finding.code}] {words.place(finding)}".rstrip()
        seen[name] += 1
        # Readers keep only one case of a name.
        case = _case(suite, finding.rule, f"{name} ({seen[name]})" if seen[name] > 1 else name)
        if file := words.file_of(finding, report.root):
            case.set("file", PLAIN.escape(file))
        block = text.render_finding(kind, finding, report)
        if kind == "error":
            _add(case, "failure", block, type=finding.code, message=finding.message)
            continue
        if kind == "waived":
            _add(case, "skipped", message=f"Waived: {finding.message}")
        _add(case, "system-out", block)
    for entry in verdict.skipped:
        _add(_case(suite, entry.rule, f"skipped: {entry.reason}"), "skipped", message=entry.reason)
    ending = f"{text.render_notes(report)}{text.render_deploy(report)}{PLAIN.escape(words.summary(report))}\n"
    if not verdict.refusals:
        # Some readers take a report without a passing case for a broken run.
        _add(_case(suite, "", "verdict"), "system-out" if verdict.allowed else "failure", ending)
    _add(suite, "system-out", ending)
    return _document(suite)


def render_error(error: GuardError) -> str:
    suite = Element("testsuite", name=_NAME)
    _add(
        _case(suite, "", "verdict"), "error", text.render_error(error), type=error.code, message=error.message
    )
    return _document(suite)


def _case(suite: Element, rule: str, name: str) -> Element:
    return _add(suite, "testcase", classname=f"guard.{rule}" if rule else "guard", name=name)


def _add(parent: Element, tag: str, escaped: str = "", **attributes: str) -> Element:
    """Adds an element, whose text is escaped already. What is fit for a terminal is legal XML too."""
    element = SubElement(parent, tag, {name: PLAIN.escape(value) for name, value in attributes.items()})
    # Jenkins and GitLab would publish the file that this names.
    element.text = escaped.replace("[[ATTACHMENT|", r"[\u005bATTACHMENT|")
    return element


def _document(suite: Element) -> str:
    totals = {name: str(len(suite.findall(path))) for name, path in _TOTALS.items()}
    suite.attrib.update(totals)
    root = Element("testsuites", totals, name=_NAME)
    root.append(suite)
    indent(root)
    # In ASCII, so that the declaration is true whatever the terminal's encoding.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}\n'
