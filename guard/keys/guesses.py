"""What may be a secret, though it has no known format. A guess that is usually wrong is not made."""

import re
from dataclasses import dataclass

from .kind import KeyMatch, Kind, Shape

_NAMES = r"(?i:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_-]?key)"
# The end of a name, from its rarest letter on: `re` skips ahead to a first set of letters, not to a choice.
_NAME_END = r"[CKWckw](?i:(?<=passw)(?:or)?d|(?<=sec)ret|(?<=tok)en|(?<=k)ey)(?P<after_name>)"
_ASSIGNS = r"""["'\]]{0,2}+ {0,40}+(?::[\w |&\[\]]{1,30}+=|:=|=>|[:=]|\|\||\?\?) {0,40}+"""
_VALUE = r"""[^\x00-\x20"'`\\\x7f-\xff]"""
_BARE_VALUE = r"""[^\x00-\x20"'`\\\x7f-\xff(\[,;]"""

_NAME = re.compile(rf"{_NAMES}\Z".encode())
_NAME_REACH = 40
# Cursors, request ids and what is made for browsers.
_PUBLIC_NAME = re.compile(
    rb"(?i)(?:next|prev|page|pagination|continuation|cursor|sync|request|idempotency|action|[cx]srf)[_-]?token"
    rb"|public|publishable|anon"
)
_PUBLIC_VALUE = re.compile(rb"AIza|pk[_.]|phc_|sb_publishable_|eyJ|\$(?:2[aby]|argon2\w+)\$|pbkdf2|sha\d+-")
_UUID = re.compile(rb"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CREDENTIAL_TOKEN = re.compile(rb"(?i)api|auth|access|server")
# Samples, templates and paths: what stands where a secret would, in code that holds none.
_STAND_IN = re.compile(
    rb"(?i)example|sample|dummy|fake|test|mock|demo|your|change|replace|placeholder|redacted|secret|"
    rb"passw(?:or)?d|token|xxxx|\*\*\*|\.\.\.|00000|12345|abcde|"
    rb"[$#{]\{|[$%]\(|\{[\w.]*\}|\[-?\d+\]|^[<\[].*[>\]]$|^[$%]\w+%?$|^[.~]*/[\w.-]{1,12}/|://"
)
_WORD = rb"(?:[A-Z]?[a-z]++|[A-Z]++)?+[0-9]{0,4}+"
_JOINED_WORDS = re.compile(rb"%s(?:[-_.:/]%s)++" % (_WORD, _WORD))
_RUNS = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[!#$%&*?@^~]+")
_LOCAL_HOST = re.compile(
    rb"(?i)^(?:127|0)\.|example|your|\b(?:my)?(?:host|domain)|localhost|\.(?:test|local|invalid)$|^[^.]*$"
)
_DEFAULT_LOGIN = re.compile(rb"[A-Z_]+|(?i:(?:my|db|user)?_?(?:pass|pwd|user|admin|root|guest|postgres)\d*)")


@dataclass(eq=False)
class Guess(Shape):
    """`regex` has a group `secret`."""

    trigger: str
    regex: str
    literal = ""
    guess = True

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        start, secret = self._start(match), match["secret"]
        if start is None or _STAND_IN.search(secret):
            return None
        return KeyMatch("guess", start, *match.span("secret"), secret)

    def _start(self, match: re.Match[bytes]) -> int | None:
        """Where the guess begins, if it is worth making."""
        return match.start() if _looks_made_up(match["secret"]) else None


class InUrl(Guess):
    """Any password will do, since its place says what it is, unless its `host` is nobody's."""

    def _start(self, match: re.Match[bytes]) -> int | None:
        secret = match["secret"]
        if _LOCAL_HOST.search(match["host"]) or _DEFAULT_LOGIN.fullmatch(secret):
            return None
        return match.start() if match["user"] or _looks_made_up(secret) else None


class Assigned(Guess):
    """A value after a name, which ends at the group `after_name`."""

    def _start(self, match: re.Match[bytes]) -> int | None:
        end, secret = match.start("after_name"), match["secret"]
        if not _looks_made_up(secret) or _PUBLIC_VALUE.match(secret):
            return None
        before = match.string[max(end - _NAME_REACH, 0) : end]
        name = re.split(rb"[^\w-]", before)[-1]
        if not (keyword := _NAME.search(name)) or _PUBLIC_NAME.search(name):
            return None
        if keyword[0].lower() == b"token" and _UUID.fullmatch(secret) and not _CREDENTIAL_TOKEN.search(name):
            return None
        return end - len(keyword[0])


def _looks_made_up(secret: bytes) -> bool:
    """Whether letters, digits and signs alternate in it as they do in no word, name or number."""
    runs = _RUNS.findall(secret)
    if len(runs) < 3 or len(runs) * 4 < len(secret) or _JOINED_WORDS.fullmatch(secret):
        return False
    if any(run.isdigit() for run in runs):
        return secret.lower() != secret.upper()
    capitals = len(re.findall(rb"[A-Z]", secret))
    return len(secret) >= 16 and 0.3 <= capitals / len(secret) <= 0.8


GUESSES = (
    Kind(
        "stripe_test",
        "a Stripe test key",
        "STRIPE_SECRET_KEY",
        [Guess("k_test_", r"[sr]k_test_(?<![A-Za-z0-9].k_test_)(?P<secret>[A-Za-z0-9]{24,})")],
        examples=["sk_test_{alnum:24}"],
        lookalikes=["pk_test_{alnum:24}", "task_test_{alnum:24}", "sk_test_" + "x" * 24],
    ),
    Kind(
        "url_password",
        "a password in a URL",
        "DATABASE_URL",
        [
            InUrl(
                r"://[\w.%-]*:[^\s/@]+@",
                rf"://(?P<user>[\w.%-]{{0,64}}+):(?P<secret>(?:(?![/@]){_VALUE}){{6,128}}+)"
                r"@(?P<host>[\w.-]{1,253})",
            )
        ],
        examples=["postgres://app:{alnum:13}@db.acme.io/app"],
        lookalikes=["postgres://app:{alnum:13}@localhost/app", "https://user:password@acme.io"],
    ),
    Kind(
        "assigned_secret",
        "a password or token",
        "NAME",
        [
            Assigned(
                rf"""{_NAMES}["'\] ]*[:=|?][\w |&\[\]=>?]*["'`]""",
                rf"""{_NAME_END}{_ASSIGNS}b?["'`](?P<secret>{_VALUE}{{8,200}}+)["'`]""",
            ),
            # Only for the names of environment variables: elsewhere a value without quotes is code.
            Assigned(
                r"(?:SSWORD|SECRET|TOKEN|_KEY|access_key)(?: ?=|:|[\"'],)",
                rf"[CKWk](?:(?<=PASSW)ORD|(?<=SEC)RET|(?<=TOK)EN|(?<=_K)EY|(?<=secret_access_k)ey)"
                rf"""(?P<after_name>)(?:(?: ?=|:) ?|["'], ?["'](?=[^"']{{8,200}}+["']\)))"""
                rf"""(?P<secret>{_BARE_VALUE}{{8,200}}+)(?![^\s"'])""",
            ),
        ],
        examples=['password = "{alnum:15}"', "AWS_SECRET_ACCESS_KEY={base64:40}"],
        lookalikes=[
            'password = "Please type your password"',
            'token = "utf8StringLiteral"',
            "TOKEN=$MY_TOKEN_2",
        ],
    ),
)
