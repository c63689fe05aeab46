"""A server's life: check the settings, warm up, serve, reload, drain."""

import gc
import logging
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.guard import Guard
from ..engine.policy import Policy, broken_layers, later_layers
from ..engine.tenants import broken_files, folder_digest, load_guard, void_entries
from ..keys.mask import mask
from ..keys.search import prepare
from ..model.errors import GuardError, InputError, StoreError, WrongStoreError
from .credentials import Credentials
from .listen import require_safe, reserved
from .observability import Observability
from .rehearsals import require_sandbox
from .settings import Settings
from .signals import asks_to_stop, catching
from .worker import Setup, answering, limit_the_exit
from .workers import Workers

if TYPE_CHECKING:
    from ..store.database import Store

_log = logging.getLogger("guard.server")


def serve(settings: Settings) -> None:
    """Serves until SIGTERM or SIGINT, and then drains. It is for the main thread, and may end the process."""
    _log_to_stderr()
    with catching() as signals:
        guard = _load(settings)
        with _set_up(settings, loads_ahead=True) as setup:
            # What is loaded by now lives for good: the collector need not walk it, and workers can share it.
            gc.freeze()
            # A call makes many objects and few cycles, so frequent collections would find nothing.
            gc.set_threshold(20_000)
            (_serve_alone if settings.workers == 1 else _serve_with_workers)(guard, setup, signals)


@contextmanager
def running(guard: Guard, listen: str, **settings: Any) -> Iterator[str]:
    """Runs a server inside the calling program, leaving its signals alone, and gives the address."""
    with _set_up(Settings(listen, **settings)) as setup, answering(guard, setup, listen) as worker:
        setup.observability.serve_metrics()
        yield worker.address


@contextmanager
def _set_up(settings: Settings, loads_ahead: bool = False) -> Iterator[Setup]:
    require_safe(settings)
    require_sandbox(settings)
    credentials = Credentials.load(settings)
    with (
        _opened_store(settings.store) as store,
        Observability(settings.decision_log, settings.metrics_listen) as observability,
    ):
        # Before any worker starts, so that health cannot say SERVING while the scanner is cold.
        prepare()
        yield Setup(settings, credentials, observability, store, loads_ahead)


def _serve_alone(guard: Guard, setup: Setup, signals: socket.socket) -> None:
    with answering(guard, setup, setup.settings.listen) as worker:
        _announce(setup, worker.address)
        while not asks_to_stop(signals):
            with _reloaded(setup, guard) as reloaded:
                worker.reload(reloaded)
            guard = reloaded or guard
        limit_the_exit()


def _serve_with_workers(guard: Guard, setup: Setup, signals: socket.socket) -> None:
    with reserved(setup.settings.listen) as address, (workers := Workers(guard, setup, address)).running():
        _announce(setup, address)
        workers.tend(signals)
        while not asks_to_stop(signals):
            with _reloaded(setup, guard) as reloaded:
                workers.reload(reloaded)
            guard = reloaded or guard
            workers.tend(signals)


def _announce(setup: Setup, address: str) -> None:
    setup.observability.serve_metrics()
    _log.info("listening on %s", address)


def _load(settings: Settings, last_good: Policy | None = None) -> Guard:
    """Loads the policy, and logs what of it is not in force."""
    guard = load_guard(settings.policy, last_good) if settings.policy else Guard()
    folder_digest(guard)  # Each layer keeps its digest, which a tenant's first call would have to work out.
    for sentence in broken_files(guard.policy):
        _log.error("%s", mask(sentence))
    for sentence in void_entries(guard):
        _log.warning("%s", mask(sentence))
    return guard


@contextmanager
def _reloaded(setup: Setup, last_good: Guard) -> Iterator[Guard | None]:
    """Gives a new guard, or None to keep the last good one. It logs which, once the workers are told."""
    try:
        _require_rereadable(setup.settings.policy)
        guard = _load(setup.settings, last_good.policy)
    except BaseException as error:
        yield None
        setup.observability.reloaded(worked=False)
        # A plugin can raise anything, SystemExit too, and only our own errors are masked.
        cause = error if isinstance(error, GuardError) else type(error).__name__
        _log.error("The policy was not reloaded, and the last good one stays. %s", cause)
    else:
        yield guard
        setup.observability.reloaded(worked=not broken_layers(guard.policy))
        _log.info("reloaded the policy: digest %s; %s", folder_digest(guard), _contents(guard.policy))


def _contents(policy: Policy) -> str:
    """Counts what a policy holds, for the log."""
    layers = [layer.values for layer in (policy, *later_layers(policy).values())]
    counts = {"files": len(layers)} | {
        name: sum(len(getattr(values, name)) for values in layers)
        for name in ("levels", "custom", "keys", "waivers", "plugins")
    }
    counts["broken files"] = len(broken_layers(policy))
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def _require_rereadable(path: str | None) -> None:
    """A pipe that was drained at the start would now read as an empty file, which is the default policy."""
    if path and Path(path).exists() and not (Path(path).is_file() or Path(path).is_dir()):
        raise InputError("--policy is not a regular file, so it is read only once.", "Restart the server.")


def _log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("guard: %(message)s"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    _log.propagate = False


@contextmanager
def _opened_store(url: str | None) -> Iterator["Store | None"]:
    """Checks the store once, and leaves connecting to each worker. One that is down is tried at each call."""
    if url is None:
        yield None
        return
    from ..store.database import Store  # A server that only checks does without SQLAlchemy.

    with closing(Store(url)) as store:
        try:
            store.prepare()
        except WrongStoreError:
            raise
        except StoreError as error:
            _log.warning("%s Calls that need it are UNAVAILABLE until it is back.", mask(error.message))
        yield store
