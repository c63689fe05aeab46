"""An open store, and its transactions."""

import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import SQLAlchemyError

from .engines import MAX_CONNECTIONS, engine_for, engine_for_inspection, explain, name_of, parse, require_file
from .sqlite import keep_private
from .versions import is_current, require_current, upgrade
from .waits import WAIT_SECONDS, Wait, patiently, time_left

# This is the first half of the key of each of our advisory locks, so that they meet no other program's.
_LOCKS = zlib.crc32(b"basemodo-guard") >> 1
# A migration takes the lock of this id, which no App can have.
_MIGRATING = ""


class Store:
    """The store at `url`, which is not touched until it is needed. Any number of threads may share it."""

    def __init__(self, url: str, clock: Callable[[], float] = time.time) -> None:
        self.clock = clock
        self._url = parse(url)
        self.name = name_of(self._url)
        self._engine = engine_for(self._url)
        self._prepared = self._connected = False
        # An engine's first connection holds a lock of SQLAlchemy's, so it is made alone.
        self._places = threading.Semaphore(1)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._checked_transaction(None)

    def writing(self, app_id: str) -> AbstractContextManager[Connection]:
        """Opens a transaction that no other writer of this App overlaps, in any process.

        What it writes is on disk once the block ends.
        """
        return self._checked_transaction(app_id)

    def prepare(self) -> None:
        """Makes or upgrades the store, and leaves no connection open, so that a fork may follow.

        It does so only once: a store that vanishes is not made anew, since an empty one would allow every
        Change.
        """
        if self._prepared:
            return
        if self._url.drivername == "sqlite":
            require_file(self._url)
        with self._transaction_then_close(engine_for_inspection(self._url), None) as connection:
            current = is_current(connection, self.name)
        if self._url.drivername == "sqlite":
            keep_private(Path(self.name))
        if not current:
            with self._transaction_then_close(engine_for(self._url), _MIGRATING) as connection, patiently():
                upgrade(connection, self.name)
        self._prepared = True

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _checked_transaction(self, lock: str | None) -> Iterator[Connection]:
        self.prepare()
        with self._transaction(self._engine, lock) as connection:
            require_current(connection, self.name)
            yield connection

    @contextmanager
    def _transaction_then_close(self, engine: Engine, lock: str | None) -> Iterator[Connection]:
        """Runs one transaction on an engine, and then closes the engine's connections."""
        try:
            with self._transaction(engine, lock) as connection:
                yield connection
        finally:
            engine.dispose()

    @contextmanager
    def _transaction(self, engine: Engine, lock: str | None) -> Iterator[Connection]:
        try:
            with self._connection(engine) as connection, connection.begin():
                _begin(connection, lock)
                yield connection
            return
        except (SQLAlchemyError, TimeoutError) as error:
            failure = explain(error, self._url)
        # It is raised outside the handler, so that the driver's error is not its context.
        raise failure

    @contextmanager
    def _connection(self, engine: Engine) -> Iterator[Connection]:
        """Waits for a place here, since a wait in SQLAlchemy's pool would know no deadline."""
        Wait().acquire(self._places)
        try:
            with engine.connect() as connection:
                if engine is self._engine and not self._connected:
                    self._connected = True
                    self._places.release(MAX_CONNECTIONS - 1)
                yield connection
        finally:
            self._places.release()


def _begin(connection: Connection, lock: str | None) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN" if lock is None else "BEGIN IMMEDIATE")
        return
    limits = {
        # A session that waits for a lock does not notice that its client has left.
        "lock_timeout": min(time_left(), WAIT_SECONDS),
        # This frees the App if a replica froze, or lost its network, while it held the lock.
        "idle_in_transaction_session_timeout": 3 * WAIT_SECONDS,
    }
    # They are in milliseconds, where zero means no limit, and end with the transaction.
    settings = (func.set_config(name, f"{max(s * 1000, 1):.0f}", True) for name, s in limits.items())
    connection.execute(select(*settings))
    if lock is not None:
        connection.execute(select(func.pg_advisory_xact_lock(_LOCKS, zlib.crc32(lock.encode()) >> 1)))
