"""A variable that the App needs in order to load, and that is not among its Secrets."""

from collections.abc import Iterator, Sequence

from guard import Code, Codebase, ContractRule, Finding, Level, Source
from guard.forecast.startup.answer import startup_of

MISSING_SECRET = Code(
    "missing_secret",
    "Loading the App fails without a variable that `app.secrets.names` lacks. Without that fact, a variable "
    "that the Change comes to require only warns.",
    relaxed=Level.WARN,
    forecasts=True,
    details={"name": "The variable."},
    example={
        "app": {"secrets": {"names": []}},
        "change": {
            "operations": [
                {"op": "write", "path": "package.json", "content": '{"main": "server.js"}\n'},
                {
                    "op": "write",
                    "path": "server.js",
                    "content": 'if (!process.env.MAIL_KEY) throw new Error("Set MAIL_KEY");\n',
                },
            ]
        },
    },
)


class MissingSecret(ContractRule):
    """Every variable without which the App cannot load is one of its Secrets.

    That is a read that raises, or a check that throws or exits, in what the build or the start surely runs.
    A variable that the platform, the command, an env file or the App's own code may set is let be.
    """

    id = "missing_secret"
    codes = (MISSING_SECRET,)

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return _found(code, code.secrets)

    def likeness(self, finding: Finding) -> object:
        return finding.details["name"]


def _found(code: Codebase, secrets: Sequence[str] | None) -> Iterator[Finding]:
    for names, path, offset, error in startup_of(code, frozenset(secrets or ())).missing:
        standing = "and it is not known whether the App has" if secrets is None else "and the App lacks"
        yield MISSING_SECRET.finding(
            f"Loading fails here without {' or '.join(names)}, {standing} that Secret.",
            fix=f"Have the Secret set first: `basemodo env set {names[0]}`. Without a terminal, ask the "
            "App's Owner to set it, or read it only where it is used, so that the App starts without it.",
            path=path,
            subject=names[0],
            source=Source(code.data(path) or b"", offset),
            quotes_app=True,
            fails=None if secrets is None else error,
            certain=False if secrets is None else None,
            name=names[0],
        )
