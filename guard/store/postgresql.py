"""Connects to PostgreSQL, so that no wait outlasts the caller.

The database's own timeouts cannot do that: one that is frozen enforces none, while its kernel keeps the
connection alive.
"""

import threading
from collections.abc import Callable, Generator
from concurrent import futures
from functools import partial
from typing import Any, TypeVar

import psycopg
from sqlalchemy import URL, Engine, create_engine, event

from .waits import TOO_LATE, WAIT_SECONDS, Wait

T = TypeVar("T")

_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": f"{WAIT_SECONDS * 1000}", "client_encoding": "utf8"}


def postgresql_engine(url: URL, most_attempts: int) -> Engine:
    """Makes an engine whose pool never blocks, so its user must bound the transactions."""
    engine = create_engine(
        url.update_query_dict({name: value for name, value in _DEFAULTS.items() if name not in url.query}),
        # A writer must see what the one before it committed while it waited for the lock.
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
        max_overflow=-1,
        hide_parameters=True,
        # Behind PgBouncer, the next transaction may reach a session that lacks a prepared statement.
        connect_args={"prepare_threshold": None},
    )
    attempts = threading.Semaphore(most_attempts)

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, arguments: list[Any], options: dict[str, Any]) -> Any:
        return _in_time(partial(_Connection.connect, *arguments, **options), attempts)

    return engine


class _Connection(psycopg.Connection[Any]):
    def wait(self, gen: Generator[Any, Any, T], *arguments: Any, **options: Any) -> T:
        """Does the waiting of each query, commit and rollback. A connection that is given up is closed."""
        try:
            return super().wait(_until_over(gen), *arguments, **options)
        except TimeoutError:
            self.close()
            raise psycopg.OperationalError(TOO_LATE) from None


def _until_over(steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
    """Passes on psycopg's steps. It resumes them ten times a second, even while the socket is silent."""
    wait, ready = Wait(), None
    try:
        while True:
            ready = yield steps.send(ready)
            if not ready and wait.is_over():
                raise TimeoutError
    except StopIteration as end:
        result: T = end.value
        return result


def _in_time(connect: Callable[[], _Connection], attempts: threading.Semaphore) -> _Connection:
    """Connects in a thread, since neither that nor the look-up of a name can be interrupted."""
    wait, outcome = Wait(), futures.Future[_Connection]()

    def attempt() -> None:
        try:
            outcome.set_result(connect())
        except BaseException as error:
            outcome.set_exception(error)
        finally:
            attempts.release()

    wait.acquire(attempts)
    thread = threading.Thread(target=attempt, name="connect", daemon=True)
    thread.start()
    try:
        wait.until(lambda seconds: bool(futures.wait([outcome], seconds).done))
    except BaseException:
        outcome.add_done_callback(_close_unwanted)
        raise
    # A fork may follow, and must find no thread that holds a lock.
    thread.join()
    return outcome.result()


def _close_unwanted(outcome: futures.Future[_Connection]) -> None:
    if not outcome.exception():
        outcome.result().close()
