"""Migrations that an App on SQLite cannot apply."""

import posixpath
import re
from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source
from guard.forecast.migrations.files import Runner, is_down, is_made_outside, number_of, runners, up_part
from guard.forecast.migrations.sandbox import Outcome, apply_all

_RUNNER = """import glob, sqlite3
for name in sorted(glob.glob("migrations/*.sql")):
    sqlite3.connect(":memory:").executescript(open(name).read())
"""

MIGRATION_FAILS = Code(
    "migration_fails",
    "The numbered `.sql` migrations of an App on SQLite do not apply, in order, to an empty database. One "
    "that the guard cannot try only warns.",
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

_WORDS = ("BEGIN", "COMMIT", "END", "ROLLBACK", "SAVEPOINT", "RELEASE")
# The standard App's runner has this pattern for its files' names, and throws on any other.
_STANDARD_NAMES = re.compile(rb"/\^\(?\\d\{4\}\)?_\(?\[\\w-\]\+\)?\\\.sql\$/")
_STANDARD_NAME = re.compile(r"\d{4}_[\w-]+\.sql", re.ASCII)
_HINTS = {
    "EXISTS": "SQLite has no `IF NOT EXISTS` for a column: leave it out.",
    "non-constant default": "Add the column with a constant default, or none, and then UPDATE its rows.",
    "NOT NULL column": "Give the column a constant DEFAULT.",
    "transaction of its own": "Take BEGIN, COMMIT and their like out of the file.",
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
        found = list(runners(code))
        for runner in found:
            if outcome := _outcome(code, runner, len(found)):
                yield _finding(code, runner, outcome)

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        after = list(self.survey(review.after))
        is_at_stake = after or any(path.endswith(".sql") for path in review.changed)
        return list(self.survey(review.before)) if is_at_stake else [], after


def _outcome(code: Codebase, runner: Runner, among: int) -> Outcome | None:
    paths = sorted(path for path in code.files if posixpath.dirname(path) == runner.folder)
    if _STANDARD_NAMES.search(runner.code) and b"throw" in runner.code and (bad := _misnamed(paths)):
        return bad
    numbered = sorted((n, path) for path in paths if (n := number_of(path)) is not None and not is_down(path))
    bodies = [(path, code.data(path)) for _, path in numbered]
    if unsent := [path for path, data in bodies if data is None]:
        return Outcome(unsent[0], 0, "it came without its body", sure=False)
    outcome = apply_all([(path, up_part(data or b"")) for path, data in bodies], _forbidden(runner), among)
    if outcome is None or not outcome.sure:
        return outcome
    # Where numbers repeat or differ in width, the runner may skip a file or take another order.
    names = [path for _, path in numbered]
    is_ordered = names == sorted(names) and len(dict(numbered)) == len(numbered)
    return outcome._replace(sure=is_ordered and not _may_exist(code, outcome, names))


def _misnamed(paths: list[str]) -> Outcome | None:
    numbers = set()
    for path in paths:
        name = posixpath.basename(path)
        if name.startswith("."):
            continue
        if not _STANDARD_NAME.fullmatch(name):
            return Outcome(path, 0, "the App's runner stops at a file that is named otherwise", sure=True)
        if name[:4] in numbers:
            return Outcome(path, 0, "another migration has this number", sure=True)
        numbers.add(name[:4])
    return None


def _forbidden(runner: Runner) -> tuple[str, ...]:
    if all(word.encode() in runner.code for word in _WORDS):
        return _WORDS
    return ("BEGIN",) if runner.has_transaction else ()


def _may_exist(code: Codebase, outcome: Outcome, migrations: list[str]) -> bool:
    """Whether the table that is lacking may be made outside the migrations, by the code or a schema file."""
    if not outcome.error.startswith("no such table"):
        return False
    bodies = (code.data(path) or b"" for path in code.sources)
    makes_tables = any(re.search(rb"create_all\(|\.sync\(|\.createTable\(", data) for data in bodies)
    return makes_tables or is_made_outside(code, migrations, re.split(r"[ .]", outcome.error)[-1].lower())


def _finding(code: Codebase, runner: Runner, outcome: Outcome) -> Finding:
    hint = next((hint for words, hint in _HINTS.items() if words in outcome.error), None)
    fix = hint or "Correct this statement for SQLite, and for the tables that the earlier migrations leave."
    what = "does not apply" if outcome.sure else "could not be tried, nor those after it"
    return MIGRATION_FAILS.finding(
        f"This migration {what}: {outcome.error}.",
        fix=fix if outcome.sure else "Try it on the App's own database before you deploy it.",
        path=outcome.path,
        subject=outcome.error,
        source=Source(code.data(outcome.path) or b"", outcome.offset),
        quotes_app=True,
        fails=runner.error if outcome.sure else None,
        certain=None if outcome.sure else False,
        error=outcome.error,
    )
