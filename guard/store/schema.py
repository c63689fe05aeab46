"""The tables as they are today. A change here needs a migration; a test holds the two together.

Every key starts with `app_id`, so that no row can be reached without its App. Times are seconds since 1970.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.types import TypeEngine


class _Terms(TypeDecorator[str]):
    """Text, or in PostgreSQL a tsvector. A SQLite store must not wait for that dialect's import."""

    impl, cache_ok = Text, True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[str]:
        if dialect.name == "sqlite":
            return Text()
        from sqlalchemy.dialects.postgresql import TSVECTOR

        return TSVECTOR()


metadata = MetaData()

intents = Table(
    "guard_intents",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    # This orders the App's queue. A time could not, since clocks can tie, and differ between replicas.
    Column("number", BigInteger, nullable=False),
    Column("actor_id", Text, nullable=False),
    Column("purpose", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("allow", JSON, nullable=False),
    Column("related", JSON, nullable=False),
    Column("forbid", JSON, nullable=False),
    # This holds the fingerprints of the contract's findings in the tree that the intent was declared with.
    Column("before", JSON(none_as_null=True)),
    Column("ttl_seconds", Integer, nullable=False),
    Column("lease_seconds", Integer, nullable=False),
    Column("declared_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("lease_ends_at", Double),
    Column("closed_at", Double),
    Column("closed_by", Text),
    Index("guard_intents_by_state", "app_id", "state"),
    Index("guard_intents_by_number", "app_id", "number", unique=True),
)

receipts = Table(
    "guard_receipts",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("actor_id", Text, nullable=False),
    Column("intent_id", Text),
    # This is a digest of the actor and their idempotency key.
    Column("retry_key", Text),
    Column("created_at", Double, nullable=False),
    Column("allowed", Boolean, nullable=False),
    # This is the receipt's JSON, as `guard verify --receipt` writes it.
    Column("document", Text, nullable=False),
    Index("guard_receipts_by_retry_key", "app_id", "retry_key"),
    Index("guard_receipts_by_intent", "app_id", "intent_id", "created_at"),
)

notes = Table(
    "guard_notes",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("type", Text, nullable=False),
    Column("confidence", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("text", Text, nullable=False),
    # A duplicate is known by this digest of the note's words and paths.
    Column("digest", Text, nullable=False),
    Column("actor_id", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("decided_by", Text),
    Column("decided_at", Double),
    # This is the note's `rowid` in `note_terms`. Thousands of rows join far quicker by number than by id.
    Column("entry", BigInteger),
    # This index has every column that a search reads, so that it fetches only the notes that it shows.
    Index("guard_notes_by_entry", "app_id", "entry", "status", "type", "confidence", "id"),
    Index("guard_notes_by_digest", "app_id", "digest"),
    Index("guard_notes_by_status", "app_id", "status", "created_at"),
)

note_paths = Table(
    "guard_note_paths",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("note_id", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    # This names the file's content when the note was written. It is null for a folder, or without a tree.
    Column("blob_id", Text),
    Index("guard_note_paths_by_path", "app_id", "path"),
)

note_vectors = Table(
    "guard_note_vectors",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    Column("note_id", Text, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

# In SQLite this is an FTS5 table with these columns, of which `rowid` is built in.
NOTE_TERMS_IN_SQLITE = (
    "CREATE VIRTUAL TABLE guard_note_terms USING fts5(app_id UNINDEXED, terms, tokenize=ascii, columnsize=0)"
)
note_terms = Table(
    "guard_note_terms",
    metadata,
    Column("app_id", Text, primary_key=True),
    Column("rowid", BigInteger, Identity(), primary_key=True),
    Column("terms", _Terms, nullable=False),
    # Its migration makes it a GIN index without fastupdate.
    # With that, each search would read every App's latest entries.
    Index("guard_note_terms_by_term", "terms"),
)
