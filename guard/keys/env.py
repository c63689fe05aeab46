"""Secrets in an env file. They need no known format there, since that file is where people put them."""

import base64
import json
import re
from contextlib import suppress

from .detectors import entropy
from .guesses import PUBLIC_VALUE, URL, is_remote_password, looks_random
from .invented import is_invented, reads_as_words
from .kind import KeyMatch, Kind, Rank, Shape
from .placed import PUBLIC_NAME, words_of

_ENV_FILE = re.compile(
    r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars(?:\.[^/]*)?)\Z"
)
_NOT_REAL = re.compile(
    r"(?:^|[/._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|tests?|testing|e2e|ci|"
    r"fixtures?|mocks?|vault|[cm]?[jt]s|py|md)(?:[/._-]|\Z)"
)
# Of the folders above a file, only these make it a sample. Its own name says more.
_SAMPLE_FOLDER = re.compile(r"(?:^|/)_*(?:tests?|e2e|fixtures?|mocks?|examples?|samples?|templates?)_*/")
_SECRET_NAME = re.compile(
    r"(?:secret|passw(?:or)?d|(?:^|_)(?:pass|pwd|salt|pepper)|token|key(?:_base)?)(?:_\d+|\d*)$|secret_"
)
_OTHER_NAME = re.compile(r"_(?:id|url|uri|path|file|name|arn|hash|header|prefix|version|length|type)$")
# The published keys of local emulators, test keys of captchas, and what is encrypted or points elsewhere.
_NO_SECRET = re.compile(
    rb"Eby8vdM02x|C2y6yDjf5|sb_secret_N7UND0Ug|[123]x0{10}|encrypted:|ENC\[|rzp_|APP_USR-\w{8}-|sq0id|[~.]*/\w+/|\$[{(]|\$\w+\Z"
)
_MARKED = re.compile(
    rb"(?i)example|change.?(?:me|this|it)|replace|placeholder|your[_-]|xxxx|\*\*\*|\.\.\.|^<.*>$"
)
_SHORTEST = 10
# Random text of this length has at least this many bits a character.
_LONG, _BITS = 20, 3.0


def is_env_file(path: str) -> bool:
    """Whether the file holds an App's real variables, and is no example, sample, template or test."""
    if "env" not in (path := path.lower()) and ".dev.vars" not in path:
        return False
    name = path.rpartition("/")[2]
    return bool(_ENV_FILE.search(name)) and not _NOT_REAL.search(name) and not _SAMPLE_FOLDER.search(path)


class _Variable(Shape):
    """A line that sets a variable. One that is commented out leaks all the same."""

    literal = trigger = ""
    rank = Rank.ENV
    regex = (
        r"(?m)^[\x80-\xff \t#]{0,40}+(?:export )?(?P<name>[A-Za-z_][\w.-]{0,100}+)[ \t]*+[=:][ \t]*+"
        r"""(?:(?P<quote>["'`])|)(?P<value>(?(quote)(?:(?!(?P=quote))[!-~]){1,4000}+(?=(?P=quote))|[!-~]{1,4000}+))"""
    )

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        value, (start, end) = match["value"], match.span("value")
        if url := URL.search(match.string, start, end):
            return (
                KeyMatch("key", url.start(), *url.span("secret"), url["secret"])
                if is_remote_password(url)
                else None
            )
        words = words_of(match["name"])
        if not _SECRET_NAME.search(words) or _OTHER_NAME.search(words) or PUBLIC_NAME.search(words):
            return None
        return KeyMatch("key", match.start("name"), start, end, value) if _is_secret(value) else None


def _is_secret(value: bytes) -> bool:
    if len(value) < _SHORTEST or b"://" in value or _NO_SECRET.match(value) or _MARKED.search(value):
        return False
    if value.startswith(b"eyJ"):
        return not _is_public_jwt(value)
    if PUBLIC_VALUE.match(value) or is_invented(
        re.sub(rb"^[a-z]{2,8}_(?:test_|live_)?|^base64:", b"", value)
    ):
        return False
    longest = max(re.split(rb"[^A-Za-z0-9]", value), key=len)
    is_long = len(longest) >= _LONG and not (longest.isalpha() and reads_as_words(longest))
    return looks_random(value) or (is_long and entropy(longest) >= _BITS)


def _is_public_jwt(value: bytes) -> bool:
    """Whether it is Supabase's key for browsers, or one that it publishes for local development."""
    with suppress(ValueError, IndexError, AttributeError, RecursionError):
        claims = json.loads(base64.urlsafe_b64decode(value.split(b".")[1] + b"=="))
        return bool(claims.get("role") == "anon" or claims.get("iss") == "supabase-demo")
    return len(value) < 2 * _LONG or is_invented(value)


ENV_SECRET = Kind(
    "env_secret",
    "a secret in an env file",
    "NAME",
    [_Variable()],
    examples=["JWT_SECRET={hex:64}", "DATABASE_URL=postgres://app:{alnum:20}@db.acme.io/app"],
    lookalikes=["JWT_SECRET=change-me", "NEXT_PUBLIC_MAP_KEY={alnum:32}", "COMMIT={hex:40}"],
    is_weak=True,
)
