"""GitHub Actions' workflow commands: an annotation for each finding, then the ending as plain log lines."""

import re
from collections.abc import Iterable

from ..model.errors import GuardError
from ..model.verdict import Finding
from . import text, words
from .report import Report
from .style import PLAIN

_COMMANDS = {"error": "error", "warning": "warning", "waived": "notice"}
# GitHub shows this many annotations of each level from one step, and drops the rest in silence.
_SHOWN = 10
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    annotations = "".join(_annotations(kind, report) for kind in _COMMANDS)
    ending = text.render_skipped(report) + text.render_notes(report) + text.render_deploy(report)
    return f"{annotations}{ending}{PLAIN.escape(words.summary(report))}\n"


def render_error(error: GuardError) -> str:
    return _command("error", [error.message, f"fix: {error.fix}"], title=f"No verdict ({error.code})")


def _annotations(kind: str, report: Report) -> str:
    """Annotates the findings of a kind. If they are too many, the last annotation points to the log."""
    found = [finding for its_kind, finding in words.findings(words.shown(report).verdict) if its_kind == kind]
    room = _SHOWN if len(found) <= _SHOWN else _SHOWN - 1
    said = [_annotation(kind, finding, report) for finding in found[:room]]
    if rest := found[room:]:
        pointer = f"GitHub shows only {_SHOWN} annotations of a level. The step's log has {len(rest)} more."
        said.append(_command(_COMMANDS[kind], [pointer], title=f"{len(rest)} more"))
        said += [_log_lines(kind, finding, report) for finding in rest]
    return "".join(said)


def _log_lines(kind: str, finding: Finding, report: Report) -> str:
    first, *rest = words.account(kind, finding, report)
    lines = [f"{kind}[{finding.code}]: {first}", *(f"  {line}" for line in rest)]
    return "".join(f"{PLAIN.escape(line)}\n" for line in lines)


def _annotation(kind: str, finding: Finding, report: Report) -> str:
    file = words.file_of(finding, report.root)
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
