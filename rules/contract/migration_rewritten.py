"""An edit to a migration that has run already."""

from collections.abc import Iterator

from guard import Code, ContractRule, DeployState, Finding, Level, Review
from guard.forecast.migrations.failures import failures
from guard.forecast.migrations.files import is_down, is_migration, is_rewritten

MIGRATION_REWRITTEN = Code(
    "migration_rewritten",
    "The Change edits or deletes a migration that the base has. A deployed migration never runs again, so "
    "the live database does not change with it.",
    level=Level.WARN,
    example={
        "base_tree": [{"path": "migrations/0001_notes.sql", "content": "CREATE TABLE notes (id);\n"}],
        "change": {"operations": [{"op": "delete", "path": "migrations/0001_notes.sql"}]},
    },
)


class MigrationRewritten(ContractRule):
    """A migration that was deployed stays as it is.

    Comments and spacing in SQL may change. So may a migration that cannot have run: the one at which a failed
    base surely stops, or any in an App whose every Deploy has failed.
    """

    id = "migration_rewritten"
    codes = (MIGRATION_REWRITTEN,)

    def inspect(self, review: Review) -> Iterator[Finding]:
        if review.app.deploys and all(each.state == DeployState.FAILED for each in review.app.deploys):
            return
        fix = "Keep this file as it was, and put the change in a new, later migration."
        if _is_base_failed(review):
            fix += " Only one that came with the failed Deploy, and did not get to run, is safe to change."
        free = never_ran(review)
        for path, file in review.changed.items():
            if path not in review.base or not is_migration(path) or is_down(path) or path in free:
                continue
            if file is None or is_rewritten(path, review.before.data(path), file.data):
                yield MIGRATION_REWRITTEN.finding(
                    f"The Change {'edits' if file else 'deletes'} a migration that may have run already.",
                    fix=fix,
                    path=path,
                )


def never_ran(review: Review) -> set[str]:
    """The migrations at which the base surely stopped, if it is a failed Deploy. Any other may be live."""
    if not _is_base_failed(review) or not any(map(is_migration, review.changed)):
        return set()
    return {failure.path for failure in failures(review.before) if failure.sure}


def _is_base_failed(review: Review) -> bool:
    deploys = review.app.deploys
    return any(each.id == review.change.base and each.state == DeployState.FAILED for each in deploys)
