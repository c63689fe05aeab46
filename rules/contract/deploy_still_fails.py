"""A Deploy that will fail whatever the Change does right."""

from collections.abc import Iterator
from dataclasses import replace

from guard import Code, ContractRule, Finding, Level, Review

DEPLOY_STILL_FAILS = Code(
    "deploy_still_fails",
    "The Deploy is known to fail, through a fault that the base has and the Change does not mend.",
    level=Level.WARN,
    details={
        "error": "The error with which that fault ends the Deploy.",
        "cause": "The code of the fault that the Deploy meets first.",
        "total": "How many such faults there are.",
    },
    example={
        "change": {"operations": [{"op": "write", "path": "notes.txt", "content": "Try again.\n"}]},
        "base_tree": [
            {"path": "package.json", "content": '{"type": "module", "scripts": {"start": "node app.js"}}\n'},
            {"path": "app.js", "content": 'import "./db.js";\n'},
        ],
    },
)


class DeployStillFails(ContractRule):
    """No fault of the base is left to fail the Deploy.

    It runs after the other rules, since it reads their findings.
    """

    id = "deploy_still_fails"
    codes = (DEPLOY_STILL_FAILS,)
    judges_code = False

    def inspect(self, review: Review) -> Iterator[Finding]:
        if not (causes := review.causes("existing", "external")):
            return
        first, error = causes[0], causes[0].details["fails"]
        more = f" The forecast has {len(causes) - 1:,} more." if causes[1:] else ""
        found = DEPLOY_STILL_FAILS.finding(
            f"The Deploy would fail with {error}, through a fault of the base. {first.message}{more}",
            fix=first.fix,
            path=first.path,
            subject=first.fingerprint,
            source=first.source,
            quotes_app=first.quotes_app,
            error=error,
            cause=first.code,
            total=len(causes),
        )
        yield replace(found, line=first.line, column=first.column, excerpt=first.excerpt)
