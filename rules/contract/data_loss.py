"""A Change that drops data, or keeps it where the next Deploy does."""

from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Review, Source
from guard.forecast.migrations.databases import Database, databases
from guard.forecast.migrations.losses import losses
from guard.forecast.migrations.schema import Loss

from .migration_rewritten import never_ran

DATA_LOSS = Code(
    "data_loss",
    "A migration drops a table or a column of the base, or deletes all of a table's rows, and no rollback "
    "brings that back; or a database is opened outside `$BASEMODO_DATA`, and is gone at the next Deploy. "
    "With a comment `data loss agreed: REASON`, in the migration or beside the line that opens the database, "
    "it only warns.",
    details={
        "dropped": "The table or column.",
        "database": "The database's file.",
        "certain": "False if the loss is in doubt or was agreed to. The finding then at most warns.",
    },
    example={
        "base_tree": [{"path": "migrations/0001_notes.sql", "content": "CREATE TABLE notes (id);\n"}],
        "change": {
            "operations": [
                {"op": "write", "path": "migrations/0002_tidy.sql", "content": "DROP TABLE notes;\n"}
            ]
        },
    },
)

_ASK = "Ask the person first. Only if they agree to lose the data, add the comment `data loss agreed: REASON`"
_WAS_AGREED = "A comment says that this loss was agreed to. Make sure that the person did agree."


class DataLoss(ContractRule):
    """The App's data outlasts the Change, and the next Deploy.

    A rebuild that copies every column is no loss, unless its drop sets off another table's `ON DELETE`. The
    part that undoes a migration, a database that is among the App's files, and a test's are let be.
    """

    id = "data_loss"
    codes = (DATA_LOSS,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        for database in databases(code):
            yield _of_database(database, code.data(database.path) or b"")

    def is_worse(self, before: Finding, after: Finding) -> bool:
        """An old script that the Deploy comes to load makes the App keep its database."""
        return "certain" in before.details and "certain" not in after.details

    def inspect(self, review: Review) -> Iterator[Finding]:
        for loss in losses(review.before, review.after, review.changed, never_ran(review)):
            yield _of_migration(loss, review.after.data(loss.removal.path) or b"")


def _of_migration(loss: Loss, data: bytes) -> Finding:
    removal = loss.removal
    column = f"the column {loss.table}.{loss.column}" if loss.table else f"the column {loss.column}"
    what = column if loss.column else f"the rows of {loss.table}"
    otherwise = "leave it in place, unused"
    if removal.how == "cascade":
        what += f" through a foreign key's ON DELETE on {removal.through}"
        otherwise = (
            f"change {removal.through} with ALTER TABLE, or copy those rows aside and put them back: "
            "`PRAGMA foreign_keys = OFF` does nothing inside the runner's transaction"
        )
    elif loss.column and removal.how != "column":
        otherwise = "copy that column too"
    verb = "loses" if loss.sure else "may lose"
    return DATA_LOSS.finding(
        f"This migration {verb} {what}, and a rollback brings back code but never data.",
        fix=_WAS_AGREED
        if loss.agreed
        else f"{_ASK} to the migration, with their reason. Otherwise {otherwise}.",
        path=removal.path,
        subject=loss.column or loss.table,
        source=Source(data, removal.offset),
        quotes_app=True,
        dropped=loss.column or loss.table,
        certain=None if loss.sure and not loss.agreed else False,
    )


def _of_database(database: Database, data: bytes) -> Finding:
    fix = (
        "Open the file that the variable BASEMODO_DB names, or one in the folder BASEMODO_DATA. Is it "
        f"meant to be wiped? {_ASK} beside this line, with their reason."
    )
    return DATA_LOSS.finding(
        f"The database {database.name} is outside $BASEMODO_DATA, so its data is gone at the next Deploy.",
        fix=_WAS_AGREED if database.agreed else fix,
        path=database.path,
        subject=database.name,
        source=Source(data, database.offset),
        quotes_app=True,
        database=database.name,
        certain=None if database.sure and not database.agreed else False,
    )
