"""Migrations that an App on SQLite cannot apply."""

from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source
from guard.forecast.migrations.failures import Failure, failures

_RUNNER = """import glob, sqlite3
for name in sorted(glob.glob("migrations/*.sql")):
    sqlite3.connect(":memory:").executescript(open(name).read())
"""

MIGRATION_FAILS = Code(
    "migration_fails",
    "The numbered `.sql` migrations of an App on SQLite do not apply, in order, to an empty database, or "
    "add a column that the rows of a live table cannot take. One that the guard cannot try only warns.",
    relaxed=Level.WARN,
    forecasts=True,
    details={"error": "What SQLite, or the App's own runner, says."},
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "migrate.py", "content": _RUNNER},
                {
                    "op": "write",
                    "path": "migrations/0001_tags.sql",
                    "content": "ALTER TABLE notes ADD tag;\n",
                },
            ]
        }
    },
)

_HINTS = {
    "EXISTS": "SQLite has no `IF NOT EXISTS` for a column: leave it out.",
    "non-constant default": "Add the column with a constant default, or none, and then UPDATE its rows.",
    "NOT NULL column": "Give the column a constant DEFAULT.",
    "transaction of its own": "Take BEGIN, COMMIT, VACUUM and their like out of the file.",
    "REFERENCES column": "Add the column without a default, and then UPDATE its rows.",
    "FOREIGN KEY constraint": "Write a row before those that refer to it, and remove it after them. "
    "`PRAGMA foreign_keys` does nothing in the migration's transaction.",
    "duplicate column": "The column is there already: take this statement out.",
    "has this number": "Give the newer file the next free number.",
    "is named": "Name it with four digits, `_`, a name and `.sql`, or move it out of the folder.",
}


class MigrationFails(ContractRule):
    """An App on SQLite can apply its migrations.

    They are run on an empty database in memory, with no file, `ATTACH` or extension, and within bounds. Rules
    on names and transactions hold only where the App's own runner shows them. Other dialects are not tried.
    """

    id = "migration_fails"
    codes = (MIGRATION_FAILS,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return (_finding(code, failure) for failure in failures(code))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        written = {path for path in review.changed if path.endswith(".sql")}
        before = list(failures(review.before)) if written else []
        never_ran = {failure.path for failure in before if failure.sure}
        new = {path for path in written if path not in review.before.files or path in never_ran}
        after = [_finding(review.after, failure) for failure in failures(review.after, new)]
        return list(self.survey(review.before)) if after or written else [], after


def _finding(code: Codebase, failure: Failure) -> Finding:
    hint = next((hint for words, hint in _HINTS.items() if words in failure.error), None)
    fix = hint or "Correct this statement for SQLite, and for the tables that the earlier migrations leave."
    what = "does not apply" if failure.sure else "could not be tried, nor those after it"
    if failure.needs_rows:
        what = "does not apply once the live table has a row"
    return MIGRATION_FAILS.finding(
        f"This migration {what}: {failure.error}.",
        fix=fix if failure.sure else "Try it on the App's own database before you deploy it.",
        path=failure.path,
        subject=failure.error,
        source=Source(code.data(failure.path) or b"", failure.offset),
        quotes_app=True,
        fails=failure.fails if failure.sure else None,
        certain=None if failure.sure else False,
        error=failure.error,
    )
