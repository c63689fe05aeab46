"""Several workers behind one port. Their parent never starts gRPC, so it can fork at any time."""

import logging
import multiprocessing
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from ..engine.guard import Guard
from ..engine.policy import Policy
from ..model.errors import GuardError
from .signals import asks_to_stop, catching, held_back
from .worker import EXIT_SECONDS, Setup, Worker, answering, limit_the_exit

_FIRST_PAUSE_SECONDS = 0.1
# A worker that has lived as long as this is no part of a crash loop.
_LONGEST_PAUSE_SECONDS = 10.0

_log = logging.getLogger("guard.server")


@dataclass(frozen=True)
class _Child:
    process: BaseProcess
    pause: float
    born: float = field(default_factory=time.monotonic)


class Workers:
    """Starts, replaces and stops the worker processes.

    Each has a pipe. The worker sends None when it is ready, or else an error, and the parent sends new
    policies. When either side closes the pipe, the worker's life is over.
    """

    def __init__(self, guard: Guard, setup: Setup, address: str) -> None:
        self._guard, self._setup, self._address = guard, setup, address
        self._children: dict[Connection, _Child] = {}
        self._due: list[tuple[float, float]] = []

    @contextmanager
    def running(self) -> Iterator[None]:
        """Starts the workers and waits until all are ready. On the way out, it waits until they drain."""
        try:
            for _ in range(self._setup.settings.workers):
                self._start(pause=0)
            for pipe in self._children:
                try:
                    failure = pipe.recv()
                except EOFError:
                    failure = GuardError("A worker ended as it started.", "See what it printed above.")
                if failure:
                    raise failure
            yield
        finally:
            self._stop()

    def tend(self, signals: socket.socket) -> None:
        """Replaces the workers that die, until there is a signal to read."""
        while True:
            timeout = min(self._due)[0] - time.monotonic() if self._due else None
            ready = wait([signals, *self._children], timeout)
            if signals in ready:
                return
            for pipe in self._children.keys() & ready:
                self._hear(pipe)
            while self._due and min(self._due)[0] <= time.monotonic():
                self._due.sort(reverse=True)
                self._replace(self._due.pop()[1])

    def reload(self, guard: Guard | None) -> None:
        """Sends the policy itself: workers that each read the file could find different ones."""
        self._guard = guard or self._guard
        for pipe in self._children:
            with suppress(OSError):
                pipe.send(guard.policy if guard else None)

    def _start(self, pause: float) -> None:
        ours, theirs = multiprocessing.Pipe()
        process = multiprocessing.get_context("fork").Process(target=self._work, args=(theirs, ours))
        with theirs, held_back():
            process.start()
        self._children[ours] = _Child(process, pause)

    def _replace(self, pause: float) -> None:
        try:
            self._start(pause)
        except OSError as error:
            _log.error("Cannot start a worker: %s.", error.strerror)
            self._schedule(pause)

    def _schedule(self, last_pause: float) -> None:
        pause = min(max(last_pause * 2, _FIRST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
        self._due.append((time.monotonic() + pause, pause))

    def _hear(self, pipe: Connection) -> None:
        with suppress(EOFError, OSError):
            if failure := pipe.recv():
                _log.error("%s", failure)
            return
        child = self._children.pop(pipe)
        pipe.close()
        self._reap(child.process, seconds=1)
        _log.error("Worker %s ended with status %s. Replacing it.", child.process.pid, child.process.exitcode)
        self._schedule(child.pause if time.monotonic() - child.born < _LONGEST_PAUSE_SECONDS else 0)

    def _stop(self) -> None:
        for pipe in self._children:
            pipe.close()
        deadline = time.monotonic() + EXIT_SECONDS
        for child in self._children.values():
            self._reap(child.process, deadline - time.monotonic())

    def _reap(self, process: BaseProcess, seconds: float) -> None:
        process.join(max(seconds, 0))
        process.kill()
        process.join()
        if process.pid:
            self._setup.observability.worker_gone(process.pid)

    def _work(self, pipe: Connection, parents_end: Connection) -> None:
        """Runs in the child: answers calls and takes new policies, until it is told to stop."""
        # Or the pipes would stay open when the parent dies.
        for inherited in (parents_end, *self._children):
            inherited.close()
        with suppress(EOFError, ConnectionError), catching() as signals:
            try:
                with answering(self._guard, self._setup, self._address) as worker:
                    _obey(worker, pipe, signals)
            except GuardError as error:
                # Also for a policy that it cannot take on: its replacement inherits the parent's.
                pipe.send(error)


def _obey(worker: Worker, pipe: Connection, signals: socket.socket) -> None:
    """Says that the worker is ready, and gives it each new policy, until it must stop."""
    try:
        pipe.send(None)
        while True:
            ready = wait([signals, pipe])
            if signals in ready and asks_to_stop(signals):
                return
            if pipe in ready:
                policy: Policy | None = pipe.recv()
                worker.reload(_guard_for(policy) if policy else None)
    finally:
        limit_the_exit()


def _guard_for(policy: Policy) -> Guard:
    """Keeps a plugin's own error, which is not masked, out of the worker's traceback."""
    try:
        return Guard(policy)
    except GuardError:
        raise
    except BaseException as error:
        cause = f"A worker could not take on the new policy: {type(error).__name__}."
        raise GuardError(cause, "Its replacement starts with that policy.") from None
