"""Turns a store's URL into an SQLAlchemy engine. A password goes to the driver, and nowhere else."""

import os
import re
import sqlite3
from pathlib import Path
from stat import S_ISREG

from sqlalchemy import URL, Engine, NullPool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from ..model.errors import InputError, StoreError, WrongStoreError

WAIT_SECONDS = 20
_FORMS = "Give a file's path, sqlite:///PATH, or postgresql://USER:PASSWORD@HOST/DATABASE."
# A failure to connect has no SQLSTATE in libpq. One that is not listed here counts as temporary.
_LASTING = re.compile(
    r"file is not a database|authentication failed|no password supplied|no pg_hba.conf entry"
    r'|(database|role) ".*" does not exist|invalid (connection option|.* value|port number)'
)


def parse(text: str) -> URL:
    """Reads a store's URL or path. Its errors never quote the text, which may hold a password."""
    if "://" not in text:
        if not text.strip() or re.search(r"(?i)password\s*=|:.*@", text):
            raise InputError("The store is neither a URL nor a path.", _FORMS)
        return _file(text)
    try:
        # A URL that was read from a file often ends in a newline.
        url = make_url(text.strip())
        (url.host or "").encode("idna")
    except (ArgumentError, ValueError):
        raise InputError("The store's URL cannot be read.", _FORMS) from None
    backend = url.get_backend_name().lower()
    if backend == "sqlite" and url.database and not url.host:
        return _file(url.database)
    if backend not in ("postgresql", "postgres"):
        raise InputError("The store's URL names no SQLite file and no PostgreSQL database.", _FORMS)
    # Part of a password would be taken for the host or the database, and be shown.
    if text.count("@") > 1 or re.search(r"[?&]password=.*@", text) or "@" in (url.database or ""):
        raise InputError("The store's URL has a stray `@`.", "Percent-encode the password: `@` is %40.")
    return url.set(drivername="postgresql+psycopg")


def _file(path: str) -> URL:
    if path == ":memory:" or "\0" in path:
        raise InputError("The store's path names no file.", _FORMS)
    return URL.create("sqlite", database=str(Path(path).absolute()))


def name_of(url: URL) -> str:
    if url.drivername == "sqlite":
        return url.database or ""
    return URL.create("postgresql", host=url.host, port=url.port, database=url.database).render_as_string()


def explain(error: Exception, url: URL) -> StoreError:
    # Only the driver's first line is shown, since SQLAlchemy's own text would add the statement.
    cause = (str(getattr(error, "orig", None) or type(error).__name__).splitlines() or [""])[0]
    lasting = _LASTING.search(cause)
    for password in filter(None, (url.password, *url.normalized_query.get("password", ()))):
        cause = cause.replace(password, "[password]")
    message = f"The store {name_of(url)} cannot be used: {cause.rstrip('.')}."
    if lasting:
        return WrongStoreError(message, "Mend --store, or name another store with it.")
    return StoreError(message, "Check that it is there and may be written, then try again.")


def require_file(url: URL) -> None:
    """Refuses a path that SQLite would write over, or whose fault it would report as a passing outage."""
    file = Path(url.database or "")
    try:
        found = file.stat() if file.exists() else None
        # SQLite takes a file of one byte for an empty one.
        if found and (not S_ISREG(found.st_mode) or found.st_size == 1):
            raise WrongStoreError(f"{file} is not a guard's store.", "Name a SQLite file with --store.")
        if not found and not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
            fix = "Check that its folder exists, and that this user may write there."
            raise WrongStoreError(f"The store {file} cannot be made.", fix)
    except OSError as error:
        raise WrongStoreError(f"The store {file} cannot be used: {error.strerror}.", _FORMS) from None


def engine_for(url: URL, mode: str = "rw") -> Engine:
    """Makes the engine for a store. `mode` is the mode in which SQLite opens its file."""
    return _sqlite(url, mode) if url.drivername == "sqlite" else _postgresql(url)


def engine_for_inspection(url: URL) -> Engine:
    """Makes an engine for finding out whether a database is a guard's store.

    A file with a write-ahead log is opened read-only: it may be another program's, and a writer would fold
    the log into it.
    """
    logged = url.drivername == "sqlite" and Path(f"{url.database}-wal").exists()
    return engine_for(url, "ro" if logged and Path(url.database or "").exists() else "rwc")


def _sqlite(url: URL, mode: str) -> Engine:
    """Opens the file for each transaction: one held open would go on taking writes after it was deleted."""
    uri = f"{Path(url.database or '').as_uri()}?mode={mode}"

    def connect() -> sqlite3.Connection:
        # Without an isolation level the driver begins no transaction of its own, and leaves that to us.
        return sqlite3.connect(uri, uri=True, timeout=WAIT_SECONDS, isolation_level=None)

    return create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)


def _postgresql(url: URL) -> Engine:
    limits = {"connect_timeout": "5", "tcp_user_timeout": f"{WAIT_SECONDS * 1000}", "client_encoding": "utf8"}
    try:
        return create_engine(
            url.update_query_dict({name: value for name, value in limits.items() if name not in url.query}),
            # A writer must see what the one before it committed while it waited for the lock.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            pool_timeout=WAIT_SECONDS,
            hide_parameters=True,
        )
    except ArgumentError:
        raise InputError("The store's URL cannot be read.", _FORMS) from None
    except ImportError:
        fix = "Install the guard with its extra: `pip install '.[postgresql]'`."
        raise InputError("A PostgreSQL store needs psycopg.", fix) from None
