"""A Secret under a name that a bundler writes into the browser's code."""

import re
from collections.abc import Iterator

from guard import Code, Codebase, ContractRule, Finding, Level, Review, Source, is_test

SECRET_IN_BROWSER = Code(
    "secret_in_browser",
    "Code reads what looks like a Secret under `VITE_`, `NEXT_PUBLIC_` or `PUBLIC_`. The build writes such "
    "a variable into files that every visitor downloads.",
    level=Level.WARN,
    details={"name": "The variable."},
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "ai.js", "content": "fetch(import.meta.env.VITE_OPENAI_API_KEY);\n"}
            ]
        }
    },
)

_VARIABLE = re.compile(rb"\b(?:VITE|NEXT_PUBLIC|(?:NUXT_)?PUBLIC)_([A-Z0-9_]{1,100})\b")
_PROVIDERS = (
    "OPENAI|ANTHROPIC|CLAUDE|GEMINI|GROQ|MISTRAL|OPENROUTER|DEEPSEEK|XAI|REPLICATE|ELEVEN_?LABS|RESEND|SENDGRID"
    "|MAILGUN|TWILIO|GITHUB|NOTION|AIRTABLE|SLACK|ADMIN|BOT"
)
_ENDINGS = (
    r"(?:SECRET|PRIVATE|SERVICE|SIGNING)(?:_\w+)?_KEY|SECRET|PASSWORD|SERVICE_ROLE"
    rf"|(?:{_PROVIDERS})(?:_[A-Z]+)?_(?:KEY|TOKEN)"
)
_SECRET = re.compile(rf"(?:\w*_)?(?:{_ENDINGS})|DATABASE_URL")


class SecretInBrowser(ContractRule):
    """No Secret has a name that hands it to the browser.

    A key that is public by design, such as a publishable or an anonymous one, is let be.
    """

    id = "secret_in_browser"
    codes = (SECRET_IN_BROWSER,)
    gives_way = True

    def survey(self, code: Codebase) -> Iterator[Finding]:
        return (finding for path in code.sources for finding in _found(code, path))

    def surveys(self, review: Review) -> tuple[list[Finding], list[Finding]]:
        before, after = (
            [f for path in review.changed for f in _found(code, path)]
            for code in (review.before, review.after)
        )
        return before, after


def _found(code: Codebase, path: str) -> Iterator[Finding]:
    data = code.data(path) or b""
    if (
        not (b"PUBLIC_" in data or b"VITE_" in data)
        or code.reading(path) is None
        or is_test(path)
        or path.endswith(".py")
    ):
        return
    first = {found[0].decode(): found for found in reversed(list(_VARIABLE.finditer(data)))}
    for name, found in sorted(first.items()):
        if _SECRET.fullmatch(plain := found[1].decode()):
            yield SECRET_IN_BROWSER.finding(
                f"The build writes {name} into code that every visitor can read.",
                fix=f"Call the service from the App's server, with a Secret named {plain}. If the value was "
                "ever deployed under this name, rotate it.",
                path=path,
                subject=name,
                source=Source(data, found.start()),
                quotes_app=True,
                name=name,
            )
