"""Turns a store's URL into an SQLAlchemy engine. A password goes to the driver, and nowhere else."""

import os
import re
from pathlib import Path
from stat import S_ISREG
from urllib.parse import unquote

from sqlalchemy import URL, Engine, make_url
from sqlalchemy.exc import ArgumentError

from ..model.errors import InputError, StoreError, WrongStoreError
from .sqlite import make_private, sqlite_engine

MAX_CONNECTIONS = 15
_FORMS = "Give a file's path, sqlite:///PATH, or postgresql://USER:PASSWORD@HOST/DATABASE."
# A failure to connect has no SQLSTATE in libpq. One that is not listed here counts as temporary.
_LASTING = re.compile(
    r"file is not a database|authentication failed|no password supplied|no pg_hba.conf entry"
    r'|(database|role) ".*" does not exist|invalid (connection option|.* value|port number)'
)
_SEVERAL_HOSTS = re.compile(
    r"(?P<before>[\w+]+://(?:[^@]*@)?)(?P<hosts>[^/?@,]*,[^/?@]*)(?P<after>[/?][^@]*)?"
)
_HOST = re.compile(r"(?:\[(?P<ipv6>[^]]+)\]|(?P<name>[^:]+))(?::(?P<port>[0-9]+))?")


def parse(text: str) -> URL:
    """Reads a store's URL or path. Its errors never quote the text, which may hold a password."""
    if "://" not in text:
        if not text.strip() or re.search(r"(?i)password\s*=|:.*@", text):
            raise InputError("The store is neither a URL nor a path.", _FORMS)
        return _file(text)
    try:
        # A URL that was read from a file often ends in a newline.
        url = _url(text.strip())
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


def _url(text: str) -> URL:
    """Also reads libpq's HOST:PORT,HOST:PORT, which SQLAlchemy takes only as two lists in the query."""
    if not (several := _SEVERAL_HOSTS.fullmatch(text)) or text.lower().startswith("sqlite"):
        url = make_url(text)
        (url.host or "").encode("idna")
        return url
    hosts, ports = zip(*map(_host_and_port, several["hosts"].split(",")), strict=True)
    url = make_url(several["before"] + (several["after"] or ""))
    return url.update_query_dict({"host": ",".join(hosts), "port": ",".join(ports)})


def _host_and_port(text: str) -> tuple[str, str]:
    if not (found := _HOST.fullmatch(text)):
        raise ValueError
    host = unquote(found["ipv6"] or found["name"])
    host.encode("idna")
    return host, found["port"] or ""


def _file(path: str) -> URL:
    if path == ":memory:" or "\0" in path:
        raise InputError("The store's path names no file.", _FORMS)
    return URL.create("sqlite", database=str(Path(path).absolute()))


def name_of(url: URL) -> str:
    if url.drivername == "sqlite":
        return url.database or ""
    host = url.host or ",".join(url.normalized_query.get("host", ()))
    return URL.create("postgresql", host=host, port=url.port, database=url.database).render_as_string()


def explain(error: Exception, url: URL) -> StoreError:
    # Only the driver's first line is shown, since SQLAlchemy's own text would add the statement.
    said = error if isinstance(error, TimeoutError) else getattr(error, "orig", None)
    cause = (str(said or type(error).__name__).splitlines() or [""])[0]
    lasting = _LASTING.search(cause)
    for password in filter(None, (url.password, *url.normalized_query.get("password", ()))):
        cause = cause.replace(password, "[password]")
    message = f"The store {name_of(url)} cannot be used: {cause.rstrip('.')}."
    if lasting:
        return WrongStoreError(message, "Mend --store, or name another store with it.")
    return StoreError(message, "Check that it is there and may be written, then try again.")


def require_file(url: URL) -> None:
    """Refuses a path that SQLite would write over, or whose fault it would report as a passing outage.

    A file that is missing is made here, since SQLite would let every user read it.
    """
    file = Path(url.database or "")
    try:
        found = file.stat() if file.exists() else None
        # SQLite takes a file of one byte for an empty one.
        if found and (not S_ISREG(found.st_mode) or found.st_size == 1):
            raise WrongStoreError(f"{file} is not a guard's store.", "Name a SQLite file with --store.")
        if not found and not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
            fix = "Check that its folder exists, and that this user may write there."
            raise WrongStoreError(f"The store {file} cannot be made.", fix)
        make_private(file)
    except OSError as error:
        raise WrongStoreError(f"The store {file} cannot be used: {error.strerror}.", _FORMS) from None


def engine_for(url: URL, mode: str = "rw") -> Engine:
    """Makes the engine for a store. `mode` is the mode in which SQLite opens its file."""
    return sqlite_engine(url.database or "", mode) if url.drivername == "sqlite" else _postgresql(url)


def engine_for_inspection(url: URL) -> Engine:
    """Makes an engine for finding out whether a database is a guard's store.

    A file with a write-ahead log is opened read-only: it may be another program's, and a writer would fold
    the log into it.
    """
    logged = url.drivername == "sqlite" and Path(f"{url.database}-wal").exists()
    return engine_for(url, "ro" if logged and Path(url.database or "").exists() else "rwc")


def _postgresql(url: URL) -> Engine:
    try:
        from .postgresql import postgresql_engine

        return postgresql_engine(url, MAX_CONNECTIONS)
    except ArgumentError:
        raise InputError("The store's URL cannot be read.", _FORMS) from None
    except ImportError:
        fix = "Install the guard with its extra: `pip install '.[postgresql]'`."
        raise InputError("A PostgreSQL store needs psycopg.", fix) from None
