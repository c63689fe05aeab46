"""GitHub Actions' workflow commands: an annotation for each finding, then the ending as plain log lines."""

import re
from collections.abc import Iterable

from ..model.errors import GuardError
from ..model.verdict import Finding
from . import text, words
from .location import file_of
from .report import Report
from .style import PLAIN

_COMMANDS = {"error": "error", "warning": "warning", "waived": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    annotations = "".join(_annotation(*found, report) for found in words.findings(report.verdict))
    ending = text.render_skipped(report) + text.render_notes(report)
    return f"{annotations}{ending}{PLAIN.escape(words.summary(report))}\n"


def render_error(error: GuardError) -> str:
    return _command("error", [error.message, f"fix: {error.fix}"], title=f"No verdict ({error.code})")


def _annotation(kind: str, finding: Finding, report: Report) -> str:
    file = file_of(finding, report.root)
    line = finding.line if file else 0
    return _command(
        _COMMANDS[kind],
        words.account(kind, finding, report),
        file=file,
        line=line,
        col=finding.column if line else 0,
        title=f"{finding.code} (waived)" if kind == "waived" else finding.code,
    )


def _command(name: str, lines: Iterable[str], **properties: str | int) -> str:
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items() if value)
    data = "\n".join(map(PLAIN.escape, lines)).translate(_DATA)
    return f"::{name} {listed}::{data}\n"


def _property(value: str) -> str:
    """Escapes an annotation's property in the runner's own way, which keeps a file's name as it is."""
    return re.sub(r"[^\r\n:]+", lambda part: PLAIN.escape(part[0]), value).translate(_PROPERTY)
