"""The database's own full-text index: FTS5 in SQLite, and a tsvector under GIN in PostgreSQL.

It is given finished terms, since the two databases split and stem words differently. Each goes in as a digest
of the term and its App. So it is never query syntax, and a search reads no entry of another App's.
"""

import hashlib
from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, cast

from .schema import note_terms


def add(connection: Connection, app_id: str, terms: Iterable[str]) -> int:
    """Adds a note's terms to the index, and gives the new entry's number."""
    row = {"app_id": app_id, "terms": " ".join(_digests(app_id, terms))}
    if connection.dialect.name == "sqlite":
        return connection.execute(note_terms.insert(), row).lastrowid
    return int(connection.execute(note_terms.insert().returning(note_terms.c.rowid), row).scalar_one())


def has_all(connection: Connection, app_id: str, terms: Iterable[str]) -> ColumnElement[bool]:
    """Builds the condition that an entry of `note_terms` has all of these terms."""
    if connection.dialect.name == "sqlite":
        return note_terms.c.terms.bool_op("MATCH")(" AND ".join(_digests(app_id, terms)))
    from sqlalchemy.dialects.postgresql import TSQUERY  # Slow to import, and SQLite never needs it.

    return note_terms.c.terms.bool_op("@@")(cast(" & ".join(_digests(app_id, terms)), TSQUERY))


def _digests(app_id: str, terms: Iterable[str]) -> list[str]:
    return sorted(hashlib.blake2s(f"{app_id}\0{term}".encode(), digest_size=10).hexdigest() for term in terms)
