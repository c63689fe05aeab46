"""Says what a reader died of, and remembers the bodies that are to blame."""

import signal
import threading
from collections import OrderedDict
from typing import TYPE_CHECKING, NamedTuple

from ...engine.containment import digest_of
from ...keys.mask import Masker, shorten
from ...keys.search import KeySearch
from ...model.errors import GuardError
from ...model.tree import Tree
from ..status import LimitError
from .forker import Ending
from .reader import CALL_TOO_LONG, FILE_TOO_LONG, NO_FILE, OUT_OF_MEMORY

if TYPE_CHECKING:
    from ...control.inspector import Job

_APPS_KEPT = 1024
_BODIES_KEPT = 256
_LONGEST_NAME = 300


class Death(NamedTuple):
    """The end of a reader that was not asked for."""

    ending: Ending

    @property
    def cause(self) -> str:
        """The label of the metric."""
        if self.ending.status in (CALL_TOO_LONG, FILE_TOO_LONG):
            return "time"
        return "memory" if self.ending.status == OUT_OF_MEMORY else "crash"

    @property
    def culprit(self) -> bytes | None:
        """The digest of the body to blame. When the whole call took too long, the last file is innocent."""
        status, digest = self.ending
        return None if digest == NO_FILE or status == CALL_TOO_LONG else digest

    @property
    def would_recur(self) -> bool:
        """Whether the reader brought it on itself. SIGKILL comes from outside."""
        return self.ending.status != -signal.SIGKILL

    def __str__(self) -> str:
        status = self.ending.status
        if self.cause != "crash":
            return f"passed its cap on {self.cause}"
        if status is None:
            return "was lost"
        return f"died of signal {-status}" if status < 0 else f"exited with status {status}"

    def described(self, job: "Job[object]") -> str:
        """A line for the log, in which the App's text is masked and quoted."""
        masker = Masker(KeySearch(own=job.ruleset.own_keys))

        def quoted(text: str) -> str:
            return repr(shorten(masker.text(text), _LONGEST_NAME))

        line = f"A reader {self} in a call for the App {quoted(job.request.app.id)}"
        if self.culprit is None:
            return f"{line}."
        bodies = Tree(job.request.base_tree).bodies()
        path = next((path for path, data in bodies if digest_of(data) == self.culprit), None)
        return f"{line}, on {quoted(path) if path else 'a file that the Change writes'}."

    def as_error(self) -> GuardError:
        message = f"The process that read the App's code {self}. Nothing was judged."
        if self.cause == "crash":
            return GuardError(message, "Try again, and report it if it recurs.")
        flag = "--max-reader-bytes" if self.cause == "memory" else "--max-reader-seconds"
        return LimitError(message, f"Send fewer files with their bodies, or raise the server's {flag}.")


class FatalBodies:
    """For each App, the bodies on which a reader died. So each costs one death, and not one a call."""

    def __init__(self) -> None:
        self._by_app: OrderedDict[str, list[bytes]] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, app_id: str) -> set[bytes]:
        with self._lock:
            return set(self._by_app.get(app_id, ()))

    def add(self, app_id: str, digest: bytes) -> None:
        # Calls without an id may be different tenants', and one must not weaken another's verdicts.
        if not app_id:
            return
        with self._lock:
            self._by_app[app_id] = [*self._by_app.pop(app_id, ()), digest][-_BODIES_KEPT:]
            if len(self._by_app) > _APPS_KEPT:
                self._by_app.popitem(last=False)
