"""Files that the policy keeps from changing."""

from collections.abc import Iterator

from guard import (
    AddsUp,
    Code,
    Finding,
    Level,
    Pattern,
    Proposal,
    Rule,
    Skipped,
    Table,
    Topic,
    matches,
    setting,
)

_POLICY = "guard.toml"

PROTECTED_PATH = Code(
    "protected_path",
    "The Change adds, modifies or deletes a file that the policy protects.",
    topic=Topic.PROTECTED_FILE,
    example={
        "change": {"operations": [{"op": "write", "path": "migrations/2.sql", "content": "DROP TABLE a;\n"}]}
    },
    example_policy='[rules.protected_paths]\npaths = ["migrations/**", "!migrations/README.md"]\n',
)
POLICY_CHANGED = Code(
    "policy_changed",
    "In a pre-flight, the Change adds, modifies or deletes the App's `guard.toml`. The new policy does not "
    "judge the Change that brings it.",
    topic=Topic.PROTECTED_FILE,
    level=Level.WARN,
    example={
        "preflight": True,
        "change": {
            "operations": [{"op": "write", "path": _POLICY, "content": '[levels]\nsecret_in_code = "off"\n'}]
        },
    },
)


class Protected(Table):
    paths: AddsUp[Pattern] = setting(
        [],
        description="gitignore-style patterns. Layers add to them; a later `!pattern` lets files out.",
    )


class ProtectedPaths(Rule):
    """The files that the policy names stay as they are."""

    id = "protected_paths"
    codes = (PROTECTED_PATH, POLICY_CHANGED)
    settings: Protected = Protected()

    def check(self, proposal: Proposal) -> Iterator[Finding | Skipped]:
        if proposal.audit:
            yield self.skipped(Skipped.IN_AN_AUDIT)
            return
        if self.settings.paths:
            yield from (
                _protected(proposal, path) for path in proposal.changed if matches(self.settings.paths, path)
            )
        if proposal.preflight and _POLICY in proposal.changed:
            yield POLICY_CHANGED.finding(
                f"The Change {_verb(proposal, _POLICY)} {_POLICY}, but is judged by the policy as it was.",
                fix="Have whoever owns the policy review it: once it lands, it judges every later Change.",
                path=_POLICY,
                operation=proposal.last_operation[_POLICY],
            )


def _protected(proposal: Proposal, path: str) -> Finding:
    return PROTECTED_PATH.finding(
        f"The Change {_verb(proposal, path)} {path}, which the policy protects.",
        fix="Leave that file out of the Change, or ask whoever owns the policy for a waiver or "
        "to take it off `paths` in `[rules.protected_paths]`.",
        path=path,
        operation=proposal.last_operation[path],
        quotes_app=True,
    )


def _verb(proposal: Proposal, path: str) -> str:
    return "deletes" if proposal.changed[path] is None else "modifies" if path in proposal.base else "adds"
