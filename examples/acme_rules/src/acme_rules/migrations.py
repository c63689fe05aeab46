"""A database runs each migration once, so a later change to one never reaches it."""

from collections.abc import Iterator

from pydantic import Field

from guard import AddsUp, Code, Finding, Pattern, Proposal, Rule, Settings, Source, matches

MIGRATION_CHANGED = Code(
    "migration_changed",
    "The Change rewrites, renames or deletes a migration that the App already has.",
    page="https://example.com/handbook/guard",
)


class MigrationSettings(Settings):
    paths: AddsUp[Pattern] = Field(
        default=["migrations/*.sql"], description="The migrations, as gitignore patterns."
    )


class Migrations(Rule):
    """Migrations are added, and never changed."""

    id = "migrations"
    codes = (MIGRATION_CHANGED,)
    settings: MigrationSettings = MigrationSettings()

    def check(self, proposal: Proposal) -> Iterator[Finding]:
        for path, file in proposal.changed.items():
            if path not in proposal.base or not matches(self.settings.paths, path):
                continue
            before = proposal.base[path].data
            if file and file.data == before:
                continue  # Only its mode changed.
            yield MIGRATION_CHANGED.finding(
                f"The Change {'rewrites' if file else 'deletes'} {path}, which may have run already.",
                fix="Leave that file as it was, and make the change in a new migration.",
                path=path,
                operation=proposal.last_operation[path],
                source=_first_difference(before, proposal.written.get(path)),
                quotes_app=True,
            )


def _first_difference(before: bytes | None, after: bytes | None) -> Source | None:
    """None if the file is deleted, or if the request listed it without its body."""
    if before is None or after is None:
        return None
    differences = (at for at, (old, new) in enumerate(zip(before, after, strict=False)) if old != new)
    return Source(after, next(differences, min(len(before), len(after))))
