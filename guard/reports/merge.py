"""Makes one report of those on several folders."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from posixpath import join, normpath

from ..model.verdict import Finding, Skipped
from .report import Report


def merged(parts: Sequence[tuple[str, Report]]) -> Report:
    """The first part's report, with all that the others add. Each has its folder, from the first's."""
    top, reports = parts[0][1], [_from_above(folder, report) for folder, report in parts]
    verdicts = [report.verdict for report in reports]
    refusals = list(_once([verdict.refusals for verdict in verdicts]))
    verdict = replace(
        top.verdict,
        allowed=not refusals,
        refusals=refusals,
        warnings=list(_once([verdict.warnings for verdict in verdicts])),
        waived=list(_once([verdict.waived for verdict in verdicts])),
        skipped=list(dict.fromkeys(entry for verdict in verdicts for entry in verdict.skipped)),
        files=[file for _, file in sorted({f.path: f for each in verdicts for f in each.files}.items())],
    )
    forecasts = [report for report in reports if report.forecast]
    failing = [report for report in forecasts if not report.is_forecast_clear]
    return replace(
        top,
        verdict=verdict,
        notes=[note for report in reports for note in report.notes],
        routine={note for report in reports for note in report.routine},
        fixed_codes={code for report in reports for code in report.fixed_codes},
        meanings={code: meaning for report in reports for code, meaning in report.meanings.items()},
        forecast=" ".join(report.forecast for report in failing or forecasts),
        is_forecast_clear=not failing,
        old_causes=[cause for report in reports for cause in report.old_causes],
    )


def _from_above(folder: str, report: Report) -> Report:
    """Puts the folder before each path of a report, and before each text that has no path."""
    if not folder:
        return report

    def said(text: str) -> str:
        return text and f"{folder}: {text}"

    def from_above(path: str) -> str:
        # A package that an App uses lies outside its folder.
        return normpath(join(folder, path)) if path.startswith("../") else join(folder, path)

    def moved(findings: Sequence[Finding]) -> list[Finding]:
        return [
            replace(each, path=from_above(each.path))
            if each.path
            else replace(each, message=said(each.message))
            for each in findings
        ]

    verdict = report.verdict
    verdict = replace(
        verdict,
        refusals=moved(verdict.refusals),
        warnings=moved(verdict.warnings),
        waived=moved(verdict.waived),
        skipped=[
            each if each.is_routine else Skipped(each.rule, said(each.reason)) for each in verdict.skipped
        ],
        files=[replace(file, path=join(folder, file.path)) for file in verdict.files],
    )
    return replace(
        report,
        verdict=verdict,
        notes=list(map(said, report.notes)),
        routine=set(map(said, report.routine)),
        forecast=said(report.forecast),
        old_causes=moved(report.old_causes),
    )


def _once(lists: Sequence[Sequence[Finding]]) -> Iterator[Finding]:
    """The findings of all lists, less those that an earlier list has at the same place."""
    seen: set[object] = set()
    for findings in lists:
        places = [(each.code, each.path or each.message, each.line, each.column) for each in findings]
        yield from (each for each, place in zip(findings, places, strict=True) if place not in seen)
        seen.update(places)
