"""What may be a secret, though it has no known format. A guess that is usually wrong is not made."""

import re
from dataclasses import dataclass

from ..model.lazy import lazy_regex
from .detectors import is_filtered
from .invented import is_invented, reads_as_words
from .kind import KeyMatch, Kind, Rank, Shape
from .placed import words_of
from .values import DEFAULT_LOGIN, PUBLIC_VALUE, STAND_IN, is_uuid, looks_chosen, looks_random

# The names under which a person picks the value, and those under which it is always random.
_CHOSEN_NAMES = r"(?i:pass(?:w(?:or)?d|phrase)?|pwd|secret(?:[_-]?key(?:[_-]?base)?)?)"
_NAMES = rf"(?:{_CHOSEN_NAMES}|(?i:token|(?:api|access|private)[_-]?key))"
# The end of a name, from a rare letter on: `re` skips ahead to a first set of letters, not to a choice.
_NAME_END = (
    r"[CKPckp](?i:(?<=p)(?:ass(?:w(?:or)?d|phrase)?|wd)|(?<=sec)ret|(?<=tok)en|(?<=k)ey(?:_?base)?)"
    r"(?P<after_name>)"
)
_ASSIGNS = r"""[\\"'\])]{0,6}+ {0,40}+(?::[\w |&\[\]]{1,30}+=|:=|=>|[:=]|\|\||\?\?|or(?= )) {0,40}+"""
# How a type ends, between a name and its value. A trigger for any type would take long to compile.
_TYPE_END = r"(?:[sS]tr|[sS]tring|None|null|undefined|Final|bytes|any|(?:str|bytes)\])"
_QUOTE = r"""\\{0,3}+["'`]"""
_VALUE = r"""[^\x00-\x20"'`\\\x7f-\xff]"""
_BARE_VALUE = r"""[^\x00-\x20"'`\\\x7f-\xff(\[,;]"""

_NAME = lazy_regex(rf"(?:{_NAMES}|(?<=[\w-])(?i:key))\Z".encode())
_CHOSEN_NAME = lazy_regex(r"(?:^|_)(?:db)?pass$|(?:passw(?:or)?d|passphrase|pwd|secret(?:_?key(?:_base)?)?)$")
# A name for something that is done or said about a password, such as a route or a label.
_ABOUT_A_PASSWORD = lazy_regex(
    r"(?:^|_)(?:forgot|reset|change|update|confirm|repeat|show|hide|toggle|enter|invalid|wrong|error|label|"
    r"is|has|no|set|get|test|mock|fake|dummy|example|sample|render|first|second)_"
)
# Most names that end in `key` or `pass` are of no secret: they name an entry, or are another word.
_OTHER_NAME = lazy_regex(
    r"(?:^|_)(?:cache|storage|idempotency|site|primary|foreign|partition|sort|row|object|query|route|item|"
    r"pub|unique|react|project|search|index|map|state|verify|verifying|host)_?key$"
    r"|(?<!^db)(?<=[a-z])pass$|(?:mon|hot|tur)key$"
)
_SHORTEST_KEY = 16
_NAME_REACH = 40
# Cursors, request ids and what is made for browsers.
_PUBLIC_NAME = lazy_regex(
    rb"(?i)(?:next|prev|page|pagination|continuation|cursor|sync|request|idempotency|action|[cx]srf)[_-]?token"
    rb"|public|publishable|anon"
)
_CREDENTIAL_TOKEN = lazy_regex(rb"(?i)api|auth|access|server")
_LOCAL_HOST = lazy_regex(
    rb"(?i)^(?:127|0)\.|example|your|\b(?:my)?(?:host|domain)|localhost|\.(?:test|local|invalid)$|^[^.]*$"
)
_PRIVATE_HOST = lazy_regex(
    rb"(?i)^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+$|\.(?:internal|lan|svc)$"
)
_HOSTED = lazy_regex(
    rb"(?i)\.(?:mongodb\.net|supabase\.com?|neon\.tech|rlwy\.net|railway\.app|upstash\.io|cloudamqp\.com|render\.com|"
    rb"rds\.amazonaws\.com|database\.azure\.com|ondigitalocean\.com|aivencloud\.com|cockroachlabs\.cloud|psdb\.cloud|"
    rb"redislabs\.com|redis-cloud\.com|vercel-storage\.com|tidbcloud\.com|elephantsql\.com)\Z"
)
_DATABASE = lazy_regex(rb"(?i)(?:postgres(?:ql)?|mysql2?|mariadb|mongodb|rediss?|amqps?)(?:\+\w+)?\Z")
_URL_TRIGGER = r"://[\w.%-]*:[^\s/@]{6,}@"
_URL = rf"://(?P<user>[\w.%-]{{0,64}}+):(?P<secret>(?:(?![/@]){_VALUE}){{6,128}}+)@(?P<host>[\w.-]{{1,253}})"
URL = lazy_regex(_URL.encode())
# The other keywords of a connection string, as ADO.NET, ODBC, libpq and JDBC write them.
_KEYWORD = lazy_regex(
    rb"(?i)(?:^|[; &?=])(?:user(?: id|name)?|uid|dbname|database|initial catalog|host|server|data source) ?="
)
_HOST = lazy_regex(rb"(?i)(?:(?:host|server|data source) ?= ?(?:tcp:)?|://)([\w.-]*)")
_KEYWORD_REACH = 200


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
        if start is None or STAND_IN.search(secret) or is_invented(secret) or is_filtered(secret):
            return None
        return KeyMatch("guess", start, *match.span("secret"), secret)

    def _start(self, match: re.Match[bytes]) -> int | None:
        """Where the guess begins, if it is worth making."""
        return match.start() if looks_random(match["secret"]) else None


class InUrl(Guess):
    """Any password will do, since its place says what it is, unless its `host` is nobody's."""

    def _start(self, match: re.Match[bytes]) -> int | None:
        secret = match["secret"]
        if _LOCAL_HOST.search(match["host"]) or DEFAULT_LOGIN.fullmatch(secret):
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


class AmongKeywords(Guess):
    """The password of a connection string. As in a URL, any will do unless its host is nobody's."""

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        data, secret, (start, end) = match.string, match["secret"], match.span()
        before = re.split(rb"[\"'`\n]", data[max(start - _KEYWORD_REACH, 0) : start])[-1]
        around = before + re.split(rb"[\"'`\n]", data[end : end + _KEYWORD_REACH])[0]
        if not _KEYWORD.search(around) or PUBLIC_VALUE.match(secret):
            return None
        if guess := super().read(match):
            return guess
        host = _HOST.search(around)
        if not host or _LOCAL_HOST.search(host[1]) or not looks_chosen(secret):
            return None
        return KeyMatch("guess", start, *match.span("secret"), secret, CHOSEN_SECRET)


class Assigned(Guess):
    """A value after a name, which ends at the group `after_name`."""

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        end, secret = match.start("after_name"), match["secret"]
        name = re.split(rb"[^\w-]", match.string[max(end - _NAME_REACH, 0) : end])[-1]
        if not (keyword := _NAME.search(name)) or _PUBLIC_NAME.search(name) or PUBLIC_VALUE.match(secret):
            return None
        if _OTHER_NAME.search(words := words_of(name)):
            return None
        start = end - len(keyword[0])
        if b" " not in secret and _suits(keyword[0].lower(), name, secret) and (guess := super().read(match)):
            return guess._replace(start=start)
        if _is_chosen(words, match):
            return KeyMatch("guess", start, *match.span("secret"), secret, CHOSEN_SECRET)
        return None


def _suits(keyword: bytes, name: bytes, secret: bytes) -> bool:
    """Whether a random value is a secret under this name. Ids are called keys and tokens too."""
    if keyword == b"key":
        may_be_id = is_uuid(secret) or secret.isalpha()
        return (
            len(secret) >= _SHORTEST_KEY and not reads_as_words(secret) and (name.isupper() or not may_be_id)
        )
    return keyword != b"token" or bool(_CREDENTIAL_TOKEN.search(name)) or not is_uuid(secret)


def _is_chosen(words: str, match: re.Match[bytes]) -> bool:
    """Whether the value is a password or a signing secret that is made of words."""
    secret = match["secret"]
    if not _CHOSEN_NAME.search(words) or _ABOUT_A_PASSWORD.search(words) or not looks_chosen(secret):
        return False
    if re.search(rb"[0-9]", secret):
        return True
    # Without a digit, it may be a variable, or the name of a field, a route or an action.
    between = match.string[match.start("after_name") : match.start("secret")]
    is_variable = between != b"=" and between[-1] not in b"\"'`" and secret.decode().isidentifier()
    is_field = "secret" not in words and re.search(rb"(?i)pass|pwd", secret)
    return not (is_variable or is_field or words_of(secret) == words)


# It has no shapes of its own: those of `assigned_secret` find it.
CHOSEN_SECRET = Kind(
    "chosen_secret",
    "a password or a secret made of words",
    "NAME",
    [],
    examples=['ADMIN_PASSWORD = "GardenShedPassword2025!"', "session({ secret: 'keyboard cat' })"],
    lookalikes=['RESET_PASSWORD = "auth-reset"', '"password": "Wachtwoord"', 'secret = "change-me-please"'],
)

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
                rf"""(?:{_NAMES}[\\"'\]) ]*(?:[:=|?]+>?|or)|{_TYPE_END} ?=) *b?"""
                r"""\\*["'`](?:[^\s"'`]{8}|[a-z0-9]+ [a-z0-9 ]+["'`])""",
                rf"{_NAME_END}{_ASSIGNS}b?{_QUOTE}(?P<secret>{_VALUE}(?:{_VALUE}| ){{7,199}}+){_QUOTE}",
            ),
            # Any other key. Code is full of those, so the trigger asks for a digit or capitals in the value.
            Assigned(
                r"""(?:[_-](?i:key)|[a-zI]Key)["'\]) ]*(?:[:=|?]+>?|or) *b?["'`]"""
                r"""[^\s"'`]*(?:[0-9]|[A-Z][A-Z][a-z])""",
                rf"[Kk](?i:ey)(?P<after_name>){_ASSIGNS}b?{_QUOTE}(?P<secret>{_VALUE}{{16,200}}+){_QUOTE}",
            ),
            # A connection string, a line of YAML, and a shell's or Compose's fallback.
            Assigned(
                r"(?i:pass(?:w(?:or)?d)?|pwd|secret|token|key(?:_base)?)(?:=|: |:-)[^\s.(]*[0-9]"
                r"|(?:password|secret): [a-z]+-[a-z]",
                rf"{_NAME_END}(?:=(?={_BARE_VALUE}{{8,200}}+;\w|[^\s;]{{8,200}}+;?[\"'])"
                rf"|: (?=[^\s,;]{{8,200}}+\r?(?:\n|\Z))|:-)"
                rf"(?!\$)(?P<secret>(?:(?![}}&]){_BARE_VALUE}){{8,200}}+)(?![(\[])",
            ),
            AmongKeywords(
                r"""(?:[^\s,][; &?]|; |["'])(?i:password|pwd)=[^\s"']""",
                rf"[Pp](?<=[; &?\"'].)(?i:assword|wd)="
                rf"(?P<secret>(?:(?!&\w+=){_BARE_VALUE}){{6,200}}+)(?![(\[,])",
            ),
            Bearer("Bearer [A-Za-z0-9]{4}", r"Bearer (?P<secret>[\w.~+/-]{20,200}+=*+)(?![\w(])"),
            # Only for the names of environment variables: elsewhere a value without quotes is code.
            Assigned(
                r"(?:SSWORD|_PASS|_PWD|SECRET|TOKEN|_KEY|KEY_BASE|access_key)"
                r"""(?: ?= ?|: ?|["'], ?["'])(?:[^\s"'(.]{8}|[^\s"'(]*[0-9])""",
                r"[CKPk](?:(?<=P)ASSWORD|(?<=_P)(?:ASS|WD)|(?<=SEC)RET|(?<=TOK)EN"
                r"|(?<=_K)EY(?:_BASE)?|(?<=secret_access_k)ey)"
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
    CHOSEN_SECRET,
)
