"""Finds out which version of the tables a store has, and upgrades it to today's."""

import threading
from pathlib import Path

from sqlalchemy import Connection, Text, column, inspect, select, table

from ..model.errors import StoreError, WrongStoreError

VERSION_TABLE = "guard_version"
MIGRATIONS = Path(__file__).with_name("migrations")
# Each migration's revision is the number that its file's name starts with.
VERSIONS = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))

_VERSION = select(column("version_num", Text)).select_from(table(VERSION_TABLE))
# Alembic keeps the migration in progress in a global.
_ALEMBIC = threading.Lock()


def is_current(connection: Connection, name: str) -> bool:
    """Tells, without writing, whether the store has today's tables.

    It raises for a database that is no store, or that a newer guard wrote.
    """
    inspector = inspect(connection)
    tables = [*inspector.get_table_names(), *inspector.get_view_names()]
    if VERSION_TABLE in tables:
        return _version(connection, name) == VERSIONS[-1]
    # A PostgreSQL database may be shared with other programs. A file is somebody's own.
    if any(connection.dialect.name == "sqlite" or each.startswith("guard_") for each in tables):
        raise _no_store(name)
    return False


def require_current(connection: Connection, name: str) -> None:
    """Raises unless an open store still has today's tables.

    A newer replica may have upgraded it since it was opened, or a backup may have been restored.
    """
    if _version(connection, name) != VERSIONS[-1]:
        raise StoreError(
            f"The store {name} went back to an older version.", "Restart the guard, to upgrade it."
        )


def _version(connection: Connection, name: str) -> str:
    version: str | None = connection.scalar(_VERSION)
    if version is None:
        raise _no_store(name)
    if version not in VERSIONS:
        raise WrongStoreError(
            f"The store {name} has version {version}: a newer guard wrote it. "
            f"This one knows up to {VERSIONS[-1]}.",
            "Upgrade the guard. The store was left as it is.",
        )
    return version


def _no_store(name: str) -> WrongStoreError:
    return WrongStoreError(f"{name} is a database, but not a guard's store.", "Name another with --store.")


def upgrade(connection: Connection, name: str) -> None:
    """Runs the migrations that the store lacks. It uses the caller's transaction, so it is all or nothing."""
    # Another process may have done it while this one waited for the lock.
    if is_current(connection, name):
        return
    from alembic import command  # It is slow to import, and seldom needed.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, "head")
