"""A Secret under a name that a bundler writes into the browser's code."""

import re
from collections.abc import Iterator

from guard import Code, Codebase, Finding, Source, is_test
from guard.contract.file_rule import FileRule
from guard.model.lazy import lazy_regex
from guard.tools.table import FRAMEWORKS

SECRET_IN_BROWSER = Code(
    "secret_in_browser",
    "Code reads what looks like a Secret under `VITE_`, `NEXT_PUBLIC_` or `PUBLIC_`. The build writes such "
    "a variable into files that every visitor downloads. It refuses where the name is that of a key which is "
    "surely secret, such as a model provider's or a service role's, and otherwise warns.",
    details={"name": "The variable.", "certain": "False when the name may be that of a value for browsers."},
    example={
        "change": {
            "operations": [
                {"op": "write", "path": "ai.js", "content": "fetch(import.meta.env.VITE_OPENAI_API_KEY);\n"}
            ]
        }
    },
)

_PREFIXES = sorted({each.public_prefix.encode() for each in FRAMEWORKS if each.public_prefix})
_VARIABLE = lazy_regex(rb"\b(?:%b)([A-Z0-9_]{1,100})\b" % b"|".join(_PREFIXES))
_COMMENT = lazy_regex(rb"(?m)(?:^|[ \t])//.*|^[ \t]*+/?\*.*")
# These providers issue no key that is meant for browsers.
_PROVIDERS = (
    "OPEN_?AI|ANTHROPIC|CLAUDE|GEMINI|GROQ|MISTRAL|OPEN_?ROUTER|DEEPSEEK|XAI|REPLICATE|ELEVEN_?LABS|PERPLEXITY|COHERE"
    "|HUGGING_?FACE|RESEND|SENDGRID|MAILGUN|TWILIO|GITHUB|NOTION|AIRTABLE|SLACK"
)
_SURELY_SECRET = lazy_regex(
    rf"(?:\w*_)?(?:(?:{_PROVIDERS})(?:_(?:API|SECRET|AUTH|ACCESS|BOT))*_(?:KEY|TOKEN|SECRET|APIKEY)"
    r"|SERVICE_ROLE(?:_KEY|_SECRET)?|SUPABASE_SERVICE_KEY|SECRET_ACCESS_KEY|(?:TELEGRAM|DISCORD)_BOT_TOKEN"
    r"|(?:STRIPE|CLERK|SUPABASE|AWS|PAYSTACK|RAZORPAY|CLOUDINARY)(?:_API|_KEY|_WEBHOOK)?_SECRET(?:_KEY)?)"
)
_MAYBE_SECRET = lazy_regex(
    r"(?:\w*_)?(?:(?:SECRET|PRIVATE|SERVICE|SIGNING)(?:_\w+)?_KEY|SECRET|PASSWORD"
    rf"|(?:{_PROVIDERS}|ADMIN|BOT)(?:_[A-Z]+)?_(?:KEY|TOKEN))|DATABASE_URL"
)


class SecretInBrowser(FileRule):
    """No Secret has a name that hands it to the browser.

    A key that is public by design, such as a publishable or an anonymous one, is let be.
    """

    id = "secret_in_browser"
    codes = (SECRET_IN_BROWSER,)

    def examine(self, code: Codebase, path: str) -> Iterator[Finding]:
        return _found(code, path)


def _found(code: Codebase, path: str) -> Iterator[Finding]:
    data = code.data(path) or b""
    if (
        not any(prefix in data for prefix in _PREFIXES)
        or code.reading(path) is None
        or is_test(path)
        or path.endswith(".py")
    ):
        return
    first = {found[0].decode(): found for found in reversed(list(_VARIABLE.finditer(data)))}
    for name, found in sorted(first.items()):
        plain = found[1].decode()
        is_sure = _SURELY_SECRET.fullmatch(plain)
        if is_sure or _MAYBE_SECRET.fullmatch(plain):
            yield SECRET_IN_BROWSER.finding(
                f"The build writes {name} into code that every visitor can read.",
                fix=f"Call the service from the App's server, with a Secret named {plain}. If the value was "
                "ever deployed under this name, rotate it.",
                path=path,
                subject=name,
                source=Source(data, found.start()),
                quotes_app=True,
                name=name,
                certain=None if is_sure and _is_read(data, name) else False,
            )


def _is_read(data: bytes, name: str) -> bool:
    """Whether code reads the variable. A comment or a message that only names it hands nothing over."""
    code = _COMMENT.sub(b"", data)
    member = rf"""env(?:\??\.|\[["'`]){name}\b"""
    unpacked = (
        rf"""\b{name}\b[\w\s,:]{{0,1000}}+\}}\s*+(?:=\s*+[\w.]*env\b|from\s*+["']\$?(?:env/|\w+:env))"""
    )
    return bool(re.search(f"{member}|{unpacked}".encode(), code))
