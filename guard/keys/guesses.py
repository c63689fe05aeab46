"""What may be a secret, though it has no known format. A guess that is usually wrong is not made."""

import re
from dataclasses import dataclass

from .detectors import is_filtered, is_uuid
from .invented import is_invented
from .kind import KeyMatch, Kind, Rank, Shape

_NAMES = r"(?i:passw(?:or)?d|pwd|secret|token|(?:api|access|secret|private)[_-]?key)"
# The end of a name, from its rarest letter on: `re` skips ahead to a first set of letters, not to a choice.
_NAME_END = r"[CKWckw](?i:(?<=passw)(?:or)?d|(?<=sec)ret|(?<=tok)en|(?<=k)ey)(?P<after_name>)"
_ASSIGNS = r"""[\\"'\])]{0,6}+ {0,40}+(?::[\w |&\[\]]{1,30}+=|:=|=>|[:=]|\|\||\?\?|or(?= )) {0,40}+"""
# How a type ends, between a name and its value. A trigger for any type would take long to compile.
_TYPE_END = r"(?:[sS]tr|[sS]tring|None|null|undefined|Final|bytes|any|(?:str|bytes)\])"
_QUOTE = r"""\\{0,3}+["'`]"""
_VALUE = r"""[^\x00-\x20"'`\\\x7f-\xff]"""
_BARE_VALUE = r"""[^\x00-\x20"'`\\\x7f-\xff(\[,;]"""

_NAME = re.compile(rf"{_NAMES}\Z".encode())
_NAME_REACH = 40
# Cursors, request ids and what is made for browsers.
_PUBLIC_NAME = re.compile(
    rb"(?i)(?:next|prev|page|pagination|continuation|cursor|sync|request|idempotency|action|[cx]srf)[_-]?token"
    rb"|public|publishable|anon"
)
# Keys for browsers, and the hashes of passwords.
PUBLIC_VALUE = re.compile(
    rb"AIza|pk[_.-]|phc_|sb_publishable_|eyJ|\$\w{1,20}[\w-]*\$|pbkdf2|sha\d+-|(?:md5|sha\d+|[bs]crypt\w*|argon2\w*)[$:]|\{\w+\}"
)
_CREDENTIAL_TOKEN = re.compile(rb"(?i)api|auth|access|server")
# Samples, templates and paths: what stands where a secret would, in code that holds none.
_STAND_IN = re.compile(
    rb"(?i)example|sample|dummy|fake|test|mock|demo|your|change|replace|placeholder|redacted|secret|"
    rb"passw(?:or)?d|token|xxxx|\*\*\*|\.\.\.|00000|12345|abcde|"
    rb"[$#{]\{|[$%]\(|\{[\w.]*\}|\[-?\d+\]|^\[.*\]$|^%\w+%?$|^[.~]*/[\w.-]{1,12}/|://"
)
_WORD = rb"(?:[A-Z]?[a-z]++|[A-Z]++)?+[0-9]{0,4}+"
_JOINED_WORDS = re.compile(rb"%s(?:[-_.:/]%s)++" % (_WORD, _WORD))
_RUNS = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[!#$%&*?@^~]+")
_LOCAL_HOST = re.compile(
    rb"(?i)^(?:127|0)\.|example|your|\b(?:my)?(?:host|domain)|localhost|\.(?:test|local|invalid)$|^[^.]*$"
)
_PRIVATE_HOST = re.compile(
    rb"(?i)^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+$|\.(?:internal|lan|svc)$"
)
_HOSTED = re.compile(
    rb"(?i)\.(?:mongodb\.net|supabase\.com?|neon\.tech|rlwy\.net|railway\.app|upstash\.io|cloudamqp\.com|render\.com|"
    rb"rds\.amazonaws\.com|database\.azure\.com|ondigitalocean\.com|aivencloud\.com|cockroachlabs\.cloud|psdb\.cloud|"
    rb"redislabs\.com|redis-cloud\.com|vercel-storage\.com|tidbcloud\.com|elephantsql\.com)\Z"
)
_DATABASE = re.compile(rb"(?i)(?:postgres(?:ql)?|mysql2?|mariadb|mongodb|rediss?|amqps?)(?:\+\w+)?\Z")
_URL_TRIGGER = r"://[\w.%-]*:[^\s/@]+@"
_URL = rf"://(?P<user>[\w.%-]{{0,64}}+):(?P<secret>(?:(?![/@]){_VALUE}){{6,128}}+)@(?P<host>[\w.-]{{1,253}})"
URL = re.compile(_URL.encode())
_DEFAULT_LOGIN = re.compile(rb"[A-Z_]+|(?i:(?:my|db|user)?_?(?:pass|pwd|user|admin|root|guest|postgres)\d*)")


@dataclass(eq=False)
class Guess(Shape):
    """`regex` has a group `secret`."""

    trigger: str
    regex: str
    literal = ""
    rank = Rank.GUESS
    look_ahead = 500

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        start, secret = self._start(match), match["secret"]
        if start is None or _STAND_IN.search(secret) or is_invented(secret) or is_filtered(secret):
            return None
        return KeyMatch("guess", start, *match.span("secret"), secret)

    def _start(self, match: re.Match[bytes]) -> int | None:
        """Where the guess begins, if it is worth making."""
        return match.start() if looks_random(match["secret"]) else None


class InUrl(Guess):
    """Any password will do, since its place says what it is, unless its `host` is nobody's."""

    def _start(self, match: re.Match[bytes]) -> int | None:
        secret = match["secret"]
        if _LOCAL_HOST.search(match["host"]) or _DEFAULT_LOGIN.fullmatch(secret):
            return None
        return match.start() if match["user"] or looks_random(secret) else None


def is_remote_password(url: re.Match[bytes]) -> bool:
    """Whether a match of `URL` holds a real password for a host that anyone could reach."""
    return not _PRIVATE_HOST.search(url["host"]) and InUrl("", "").read(url) is not None


class HostedUrl(Shape):
    """The password of a database or a queue at a provider's host, which is never a local one's."""

    literal, trigger, regex = "", _URL_TRIGGER, _URL
    rank = Rank.PLACED
    look_ahead = 500

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        scheme = _DATABASE.search(match.string[max(match.start() - 24, 0) : match.start()])
        if not (scheme and _HOSTED.search(match["host"]) and is_remote_password(match)):
            return None
        return KeyMatch("key", match.start(), *match.span("secret"), match["secret"])


class Bearer(Guess):
    """The token in a header. A JWT there is nearly always one that has long expired."""

    def _start(self, match: re.Match[bytes]) -> int | None:
        return None if PUBLIC_VALUE.match(match["secret"]) else super()._start(match)


class Assigned(Guess):
    """A value after a name, which ends at the group `after_name`."""

    def _start(self, match: re.Match[bytes]) -> int | None:
        end, secret = match.start("after_name"), match["secret"]
        if not looks_random(secret) or PUBLIC_VALUE.match(secret):
            return None
        before = match.string[max(end - _NAME_REACH, 0) : end]
        name = re.split(rb"[^\w-]", before)[-1]
        if not (keyword := _NAME.search(name)) or _PUBLIC_NAME.search(name):
            return None
        if keyword[0].lower() == b"token" and not _CREDENTIAL_TOKEN.search(name) and is_uuid(secret):
            return None
        return end - len(keyword[0])


def looks_random(secret: bytes) -> bool:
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
        [InUrl(_URL_TRIGGER, _URL)],
        examples=["postgres://app:{alnum:13}@db.acme.io/app"],
        lookalikes=["postgres://app:{alnum:13}@localhost/app", "https://user:password@acme.io"],
    ),
    Kind(
        "assigned_secret",
        "a password or token",
        "NAME",
        [
            Assigned(
                rf"""(?:{_NAMES}[\\"'\]) ]*(?:[:=|?]+>?|or)|{_TYPE_END} ?=) *b?\\*["'`]""",
                rf"{_NAME_END}{_ASSIGNS}b?{_QUOTE}(?P<secret>{_VALUE}{{8,200}}+){_QUOTE}",
            ),
            # A connection string, a line of YAML, and a shell's or Compose's fallback.
            Assigned(
                r"(?i:passw(?:or)?d|pwd|secret|token|key)(?:=|: |:-)[^\s.(]*[0-9]",
                rf"[CDKWcdkw](?i:(?<=passw)(?:or)?d|(?<=pwd)|(?<=sec)ret|(?<=tok)en|(?<=k)ey)(?P<after_name>)"
                rf"(?:=(?={_BARE_VALUE}{{8,200}}+;\w|[^\s;]{{8,200}}+;?[\"'])"
                rf"|: (?=[^\s,;]{{8,200}}+\r?(?:\n|\Z))|:-)"
                rf"(?!\$)(?P<secret>(?:(?![}}&]){_BARE_VALUE}){{8,200}}+)(?![(\[])",
            ),
            Bearer("Bearer [A-Za-z0-9]{4}", r"Bearer (?P<secret>[\w.~+/-]{20,200}+=*+)(?![\w(])"),
            # Only for the names of environment variables: elsewhere a value without quotes is code.
            Assigned(
                r"(?:SSWORD|SECRET|TOKEN|_KEY|access_key)(?: ?=|:|[\"'],)",
                rf"[CKWk](?:(?<=PASSW)ORD|(?<=SEC)RET|(?<=TOK)EN|(?<=_K)EY|(?<=secret_access_k)ey)"
                rf"""(?P<after_name>)(?:(?: ?=|:) ?|["'], ?["'](?=[^"']{{8,200}}+["']\)))"""
                rf"""(?P<secret>{_BARE_VALUE}{{8,200}}+)(?![^\s"'])""",
            ),
        ],
        examples=['password = "{alnum:15}"', "SESSION_SECRET={base64:40}"],
        lookalikes=[
            'password = "Please type your password"',
            'token = "utf8StringLiteral"',
            "TOKEN=$MY_TOKEN_2",
        ],
    ),
)
