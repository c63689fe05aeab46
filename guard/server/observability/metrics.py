"""A worker's metrics, in mapped files that outlive it and that the first process sums."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from prometheus_client import Counter, Gauge, Histogram, values

from ...engine.watch import Watch
from ...model.verdict import Verdict

_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    """Counts calls and verdicts. A label is a method, a status, a rule or a code, never a caller's text."""

    def __init__(self) -> None:
        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"guard_{name}", meaning, labels, registry=None)

        latency = Histogram(
            "guard_call_seconds", "From arrival to answer.", ["method"], buckets=_SECONDS, registry=None
        )
        self.in_flight = Gauge(
            "guard_calls_in_flight", "Calls being worked on.", registry=None, multiprocess_mode="livesum"
        )
        self.lost_lines = counter("decision_log_errors", "Lines that the decision log did not take.")
        # Cached, since finding a series by its labels costs more than adding to it.
        self._latency = cache(latency.labels)
        self._arrived = cache(counter("calls_started", "Calls that arrived.", "method").labels)
        self._calls = cache(counter("calls", "Calls that were answered.", "method", "status").labels)
        self._verdicts = cache(counter("verdicts", "Verdicts given.", "allowed").labels)
        self._findings = cache(counter("findings", "Findings in verdicts.", "code", "kind").labels)
        self._rules = cache(counter("rule_seconds", "Time spent in each rule.", "rule").labels)
        self._shadow_errors = cache(counter("shadow_errors", "Crashes of rules in shadow.", "rule").labels)
        self.reader_deaths = counter("reader_deaths", "Readers that died or passed a cap.", "cause")
        # From zero, so that rate() sees the first of each.
        self._verdicts("true")
        self._verdicts("false")
        for cause in ("crash", "memory", "time"):
            self.reader_deaths.labels(cause)

    def arrived(self, method: str) -> None:
        self._arrived(method).inc()

    def answered(self, method: str, status: str, seconds: float) -> None:
        self._calls(method, status).inc()
        self._latency(method).observe(seconds)

    def judged(self, verdict: Verdict, watch: Watch) -> None:
        self._verdicts("true" if verdict.allowed else "false").inc()
        kinds = {"refusal": verdict.refusals, "warning": verdict.warnings, "waived": verdict.waived}
        for kind, findings in kinds.items():
            for finding in findings:
                self._findings(finding.code, kind).inc()
        for code in watch.record.shadow:
            self._findings(code, "shadow").inc()
        for rule in watch.record.shadow_errors:
            self._shadow_errors(rule).inc()
        for rule, seconds in watch.seconds.items():
            self._rules(rule).inc(seconds)


@contextmanager
def metrics_in(folder: str) -> Iterator[Metrics]:
    earlier_class, earlier_folder = values.ValueClass, os.environ.get(_FOLDER)
    os.environ[_FOLDER] = folder
    # The library chooses when it is imported, which a plugin may have done before the folder was made.
    values.ValueClass = values.get_value_class()  # type: ignore[no-untyped-call]
    try:
        yield Metrics()
    finally:
        values.ValueClass = earlier_class
        del os.environ[_FOLDER]
        if earlier_folder is not None:
            os.environ[_FOLDER] = earlier_folder
