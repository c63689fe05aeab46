"""How an App's code comes to open an SQLite database, through each of the usual drivers."""

from collections.abc import Iterable

from ..model.lazy import lazy_regex

# Every file that opens a database has one of these words.
MENTIONS = (b"sqlite", b"libsql")
DRIVERS = lazy_regex(r"(?:bun|node):sqlite|better-sqlite3|sqlite3?|aiosqlite")
# An App that depends on one of these may keep its data in another kind of database.
OTHER_DRIVERS = lazy_regex(
    r"pg|postgres|mysql2?|pymysql|mysqlclient|psycopg.*|asyncpg|@neondatabase/.*|duckdb|mssql"
)
# Foreign keys are off until a pragma turns them on, which these drivers do by themselves.
# https://www.sqlite.org/foreignkeys.html#fk_enable and https://nodejs.org/api/sqlite.html
KEYS_ON = lazy_regex(rb"(?i)foreign_keys|better-sqlite3|node:sqlite|libsql")
KEYS_OFF = lazy_regex(rb"(?i)foreign_?keys?\w*+\W{1,5}(?:off|0|false|no)\b")

# These packages take a database of any kind by its address, so a file can stand in for a server.
# https://docs.sqlalchemy.org/en/20/core/engines.html#database-urls
_TAKES_ANY = {"sqlalchemy", "flask-sqlalchemy", "sqlmodel", "dj-database-url", "django-environ"}
_ADDRESS_NAME = lazy_regex(r"(?:\w+_)?(?:DATABASE|DB|POSTGRES|POSTGRESQL|MYSQL|SQLALCHEMY)_(?:\w+_)?UR[LI]")
STAND_IN = "sqlite:///made-up.db"
# A log with one of these may tell of a failure that the App's real database would not have.
OF_DATABASE = lazy_regex(r"(?i)sqlite|\bsqlalchemy[./]|\bdjango[./]db\b")

# This is a call that opens a database, up to where the path begins.
OPENS = (
    rb"\b(?:(?:aio)?sqlite3?\.(?:connect|Database)|(?:Sqlite)?Database(?:Sync)?|drizzle)"
    rb"\(\s*+(?:database=)?"
)
# This is a setting that names a database, up to where the path begins.
NAMES_FILE = (
    # https://docs.sqlalchemy.org/en/20/dialects/sqlite.html#connect-strings
    rb"""(?:(?<![=!])=|\bcreate_(?:async_)?engine\()\s*+\(?(?=f?["']sqlite(?:\+\w++)?:///)"""
    # https://www.prisma.io/docs/orm/overview/databases/sqlite and https://knexjs.org/guide/
    rb"""|\burl\s*+[:=]\s*+(?=["']file:)|\b(?:filename|storage):\s*+(?=[^\n]{0,80}\.(?:db|sqlite3?)["'])"""
    # https://docs.djangoproject.com/en/5.1/ref/settings/#databases
    rb"""|["']NAME["']:\s*+(?=[^\n]{0,80}\.(?:db|sqlite3?)["'])"""
)


def stood_in_for(secrets: Iterable[str], packages: frozenset[str]) -> list[str]:
    """The Secrets that are a database's address, and for which the App's packages would take `STAND_IN`."""
    return [name for name in secrets if _ADDRESS_NAME.fullmatch(name)] if packages & _TAKES_ANY else []
