"""Finds in the web process's log why a page was answered with a 5xx, or not at all."""

import time
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus

from ..contract.rehearsal import Look
from .model import Diagnosis
from .sandbox import Process

# A server may log an error, or exit of it, just after it has answered.
_LAG_SECONDS = 0.2


class ServerErrors:
    """Gives each page the part of the log that was written while it loaded."""

    def __init__(self, web: Process, diagnose: Callable[[str], Diagnosis]) -> None:
        self._web, self._diagnose = web, diagnose
        self._read = web.log()
        self._has_exited = False

    def explain(self, page: Look) -> Look:
        """The page that was just loaded, with the server's own error, or unseen if that is in doubt."""
        if self._has_exited:
            return Look(page.path, unseen="the web process had exited on an earlier page")
        is_error = page.status >= HTTPStatus.INTERNAL_SERVER_ERROR and not page.unseen
        if is_error or not page.status:
            time.sleep(_LAG_SECONDS)
        self._has_exited = self._web.poll() is not None
        log = self._web.log()
        written, self._read = log.removeprefix(self._read), log
        if not (is_error or self._has_exited):
            return page
        fault, doubt, _ = self._diagnose(written)
        if doubt:
            return replace(page, fault=None, unseen=doubt)
        lead = page.fault.message if page.fault and is_error else "The web process exits as it loads."
        message = f"{lead} {fault.message}" if fault.path else lead
        return replace(page, fault=replace(fault, message=message), unseen="")
