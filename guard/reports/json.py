"""The Verdict in the proto's JSON form, made without protobuf. Fields are present even when empty."""

import json
from collections.abc import Mapping

from ..model.errors import GuardError
from ..model.plain import plain
from ..model.verdict import Finding, Verdict
from .report import Report
from .style import defuse


def render(report: Report) -> str:
    verdict = report.verdict
    return _document(verdict, verdict.refusals[0] if verdict.refusals else None, report.beside)


def render_error(error: GuardError) -> str:
    """Gives an error the shape of a verdict, so that a script which reads only `allowed` reads a no."""
    return _document(Verdict(allowed=False), error, {})


def dump(document: object) -> str:
    """Writes JSON in ASCII, so that it is the same bytes, and harmless, on any terminal."""
    return defuse(json.dumps(document, indent=2)) + "\n"


def _document(verdict: Verdict, error: Finding | GuardError | None, beside: Mapping[str, object]) -> str:
    document = {**plain(verdict), **plain(beside)}
    if error:
        document["error"] = {name: getattr(error, name) for name in ("code", "message", "fix", "docs")}
    return dump(document)
