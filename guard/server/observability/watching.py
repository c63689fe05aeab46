"""Sets up what was asked for, in a server's first process and then in each worker."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Self

from .log import DecisionLog
from .trace_settings import chosen_exporter
from .watcher import Watcher


class Watching:
    """Made before any fork, and starts no thread. A library is imported only if its output is wanted."""

    def __init__(self, decision_log: str | None = None, metrics_listen: str | None = None) -> None:
        self._pid = os.getpid()
        self._exporter = chosen_exporter(os.environ)
        self._log = self._endpoint = None
        with ExitStack() as opened:
            if decision_log:
                self._log = opened.enter_context(closing(DecisionLog(decision_log)))
            if metrics_listen:
                from .endpoint import Endpoint

                self._endpoint = opened.enter_context(closing(Endpoint(metrics_listen)))
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # A worker that unwinds through here must not take the others' metrics with it.
        if os.getpid() == self._pid:
            self._opened.close()

    def serve_metrics(self) -> None:
        if self._endpoint:
            self._endpoint.start()

    def worker_gone(self, pid: int) -> None:
        if self._endpoint:
            self._endpoint.worker_gone(pid)

    @contextmanager
    def in_worker(self) -> Iterator[Watcher]:
        """For each process that answers calls."""
        metrics = traces = None
        with ExitStack() as opened:
            if self._endpoint:
                from .metrics import metrics_in

                if os.getpid() != self._pid:
                    self._endpoint.release_port()
                metrics = opened.enter_context(metrics_in(self._endpoint.folder))
            if self._exporter:
                from .traces import Traces

                traces = opened.enter_context(closing(Traces(self._exporter)))
            watcher = Watcher(self._log, metrics, traces)
            watcher.reopen()
            yield watcher
