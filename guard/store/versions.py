"""Finds out which version of the tables a store has, and upgrades it to today's."""

import threading
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from ..model.errors import StoreError, WrongStoreError
from .schema import NOTE_TERMS_IN_SQLITE, metadata, note_terms

VERSION_TABLE = "guard_version"
MIGRATIONS = Path(__file__).with_name("migrations")
# Each migration's revision is the number that its file's name starts with.
VERSIONS = sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))

# Alembic's record of the last migration that has run.
_STAMP = Table(VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True))
_VERSION = select(_STAMP)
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
    """Gives the store today's tables. It uses the caller's transaction, so it is all or nothing."""
    # Another process may have done it while this one waited for the lock.
    if is_current(connection, name):
        return
    if connection.dialect.name == "sqlite" and not inspect(connection).has_table(VERSION_TABLE):
        _create_in_sqlite(connection)
    else:
        migrate(connection)


def _create_in_sqlite(connection: Connection) -> None:
    """Makes what the migrations would. An App's first command then need not wait for Alembic's import."""
    metadata.create_all(connection, [each for each in metadata.sorted_tables if each is not note_terms])
    connection.exec_driver_sql(NOTE_TERMS_IN_SQLITE)
    _STAMP.create(connection)
    connection.execute(_STAMP.insert().values(version_num=VERSIONS[-1]))


def migrate(connection: Connection) -> None:
    """Has Alembic run the migrations that the database lacks."""
    from alembic import command  # It is slow to import, and seldom needed.
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, "head")
