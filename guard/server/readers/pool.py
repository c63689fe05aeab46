"""Runs each job in a reader, ends the reader when its caller leaves, and tries again when a file kills it."""

import logging
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ...engine.ruleset import RuleSet
from ...engine.watch import Watch
from ...model.errors import GuardError
from .deaths import Death, FatalBodies
from .forker import GONE, Forker, Reader
from .messages import Caps, Reply, receive, send
from .reader import CALL_TOO_LONG
from .seats import STEP_SECONDS, Seat, Seats

if TYPE_CHECKING:
    from ...control.inspector import Job

T = TypeVar("T")

# How many readers one call may use up.
MAX_TRIES = 8
# A reader that only waits, as in a plugin, uses no processor time. It gets this many times the cap.
_TIMES_BY_THE_CLOCK = 5

_log = logging.getLogger("guard.server")


class Pool:
    """A worker's readers. `ruleset` names the plugins to load ahead, and `died` gets each death's cause."""

    def __init__(self, size: int, caps: Caps, ruleset: RuleSet, died: Callable[[str], None]) -> None:
        self._seats, self._fatal = Seats(size), FatalBodies()
        self._caps, self._ruleset, self._died = caps, ruleset, died
        self._forker: Forker | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def forker(self) -> Forker:
        """The forker, which is started if there is none. That does not wait until it is ready."""
        with self._lock:
            if self._is_closed:
                raise GuardError("The server is stopping. Nothing was judged.", "Try again.")
            if self._forker and not self._forker.is_alive:
                self._forker.close()
                self._forker = None
            self._forker = self._forker or Forker(self._caps, self._ruleset)
            return self._forker

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        if self._forker:
            self._forker.close()

    def run(self, job: "Job[T]", watch: Watch, /) -> T:
        """Does what `Job.run` does, in a reader."""
        with self._seats.taken(job.request.app.id, watch) as seat:
            reply = self._persist(seat, job, watch)
        watch.seconds, watch.record = reply.seconds, reply.record
        if reply.error:
            raise type(reply.error)(reply.error.message, reply.error.fix)
        return cast(T, reply.result)

    def _persist(self, seat: Seat, job: "Job[Any]", watch: Watch) -> Reply:
        """Tries the job until it ends, each time without the body on which the last reader died."""
        app_id = job.request.app.id
        fatal = self._fatal.of(app_id)
        for _ in range(MAX_TRIES):
            was_used = bool(seat.apps)
            outcome = self._try(seat, job, fatal, watch)
            if isinstance(outcome, Reply):
                return outcome
            self._report(outcome.described(job), outcome)
            if outcome.cause == "memory" and was_used:
                # What earlier calls left in its caches may have been the cause, so nothing is blamed yet.
                continue
            if outcome.culprit is None:
                break
            fatal.add(outcome.culprit)
            if outcome.would_recur:
                self._fatal.add(app_id, outcome.culprit)
        raise cast(Death, outcome).as_error()

    def _try(self, seat: Seat, job: "Job[Any]", fatal: set[bytes], watch: Watch) -> Reply | Death:
        watch.raise_if_cancelled()
        reader = self._reader_in(seat)
        try:
            send(reader.connection, (job, fatal))
            if not self._has_replied(reader, watch):
                return Death(_vacate(seat, reader).ending._replace(status=CALL_TOO_LONG))
            reply: Reply = receive(reader.connection)
        except GONE:
            return _vacate(seat, reader)
        except BaseException:
            _vacate(seat, reader)
            raise
        if job.request.app.id not in seat.apps:
            seat.apps.append(job.request.app.id)
        return reply

    def _has_replied(self, reader: Reader, watch: Watch) -> bool:
        """Waits until the reader replies or dies. False means that it did neither in time."""
        end = time.monotonic() + _TIMES_BY_THE_CLOCK * self._caps.seconds
        while not wait([reader.connection], STEP_SECONDS):
            watch.raise_if_cancelled()
            if time.monotonic() > end:
                return False
        return True

    def _reader_in(self, seat: Seat) -> Reader:
        # An idle reader has nothing to say, so one that can be read from is dead, by no fault of this call.
        if seat.reader and wait([seat.reader.connection], 0):
            death = _vacate(seat, seat.reader)
            self._report(f"An idle reader {death}.", death)
        # Without its forker, a reader could not be killed.
        if seat.reader and not seat.reader.forker.is_alive:
            _vacate(seat, seat.reader)
        try:
            seat.reader = seat.reader or self.forker().start_reader()
        except GONE:
            fix = "Try again. If it recurs, see the server's log, and its limits on processes and memory."
            raise GuardError("No process could be started to read the App's code.", fix) from None
        return seat.reader

    def _report(self, line: str, death: Death) -> None:
        _log.error("%s", line)
        self._died(death.cause)


def _vacate(seat: Seat, reader: Reader) -> Death:
    seat.reader = None
    seat.apps.clear()
    return Death(reader.end())
