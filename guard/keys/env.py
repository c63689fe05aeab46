"""Secrets in an env file or a package manager's settings. They need no known format in such a place."""

import base64
import json
import re
from contextlib import suppress

from ..model.lazy import lazy_regex
from .guesses import URL, is_remote_password
from .invented import is_invented
from .kind import KeyMatch, Kind, Rank, Shape
from .placed import PUBLIC_NAME, words_of
from .values import PUBLIC_VALUE, is_uuid, long_run, looks_chosen, looks_random

_ENV_FILE = lazy_regex(
    r"(?:^|/)(?:\.env(?:[._-][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars(?:\.[^/]*)?)\Z"
)
_CREDENTIAL_FILES = (
    *(".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml"),
    *(".pypirc", "pip.conf", "pip.ini"),
    *(".netrc", "_netrc", ".git-credentials"),
)
_NOT_REAL = lazy_regex(
    r"(?:^|[/._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|tests?|testing|e2e|ci|"
    r"fixtures?|mocks?|vault|[cm]?[jt]s|py|md)(?:[/._-]|\Z)"
)
# Of the folders above a file, only these make it a sample. Its own name says more.
_SAMPLE_FOLDER = lazy_regex(r"(?:^|/)_*(?:tests?|e2e|fixtures?|mocks?|examples?|samples?|templates?)_*/")
_SAMPLE_FILE = lazy_regex(
    r"(?:^|[/._-])(?:examples?|samples?|templates?|tests?|spec|e2e|fixtures?|mocks?|conftest|locales?|i18n)(?:[/._-]|\Z)"
)
_SECRET_NAME = lazy_regex(
    r"(?:secret|passw(?:or)?d|(?:^|_)(?:pass|pwd|salt|pepper)|token|key(?:_base)?)(?:_\d+|\d*)$|secret_|dotenv_private_key"
)
_OTHER_NAME = lazy_regex(r"_(?:id|url|uri|path|file|name|arn|hash|header|prefix|version|length|type)$")
# The published keys of local emulators, test keys of captchas, and what points elsewhere.
_NO_SECRET = lazy_regex(
    rb"Eby8vdM02x|C2y6yDjf5|sb_secret_N7UND0Ug|[123]x0{10}|APP_USR-\w{8}-|sq0id|[~.]*/\w+/|\$[{(]|\$\w+\Z"
)
_MARKED = lazy_regex(
    rb"(?i)example|change.?(?:me|this|it)|replace|placeholder|your[_-]|xxxx|\*\*\*|\.\.\.|^<.*>$"
)
_SHORTEST = 10
_SHORTEST_JWT = 40


def kind_kept_in(path: str) -> Kind | None:
    """The kind of secret that the file is made to hold. An example, a template or a test holds none."""
    if (path := path.lower()).endswith(_CREDENTIAL_FILES):
        kind = PACKAGE_CREDENTIAL
    elif ("env" in path or ".dev.vars" in path) and _ENV_FILE.search(path):
        kind = ENV_SECRET
    else:
        return None
    return None if _NOT_REAL.search(path.rpartition("/")[2]) or _SAMPLE_FOLDER.search(path) else kind


def is_sample(path: str) -> bool:
    """Whether the file is a test, an example or a translation, where a password made of words is made up."""
    return bool(_SAMPLE_FILE.search(path.lower()))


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
            return _in_url(url)
        words = words_of(match["name"])
        if not _SECRET_NAME.search(words) or _OTHER_NAME.search(words) or PUBLIC_NAME.search(words):
            return None
        return KeyMatch("key", match.start("name"), start, end, value) if _is_secret(value) else None


class _Credential(Shape):
    """A login as npm, Yarn, Bun, twine and netrc write it, or a URL that has one."""

    literal = trigger = ""
    rank = Rank.ENV
    regex = (
        r"""(?i)(?P<name>_auth(?:token)?|npmAuth(?:Token|Ident)|password|\btoken)"""
        r"""["']?(?:[ \t]*+[=:][ \t]*+|\s++)["']?"""
        r"""(?P<value>[^\x00-\x20"'\x7f-\xff]{1,4000}+)|://"""
    )

    def read(self, match: re.Match[bytes]) -> KeyMatch | None:
        if not (value := match["value"]):
            url = URL.match(match.string, match.start())
            return _in_url(url) if url else None
        line = match.string[max(match.start() - 200, 0) : match.start()].rpartition(b"\n")[2]
        if re.search(rb"localhost|127\.0\.0\.1", line) or value.startswith((b"$", b"%", b"{{")):
            return None
        # A password may be any words, except in a comment, where those are prose.
        is_password = match["name"].lower() in (b"password", b"npmauthident") and not re.search(
            rb"[#;]", line
        )
        is_chosen = is_password and looks_chosen(value.rpartition(b":")[2])
        if is_chosen or _is_secret(value) or (is_uuid(value) and not is_invented(value)):
            return KeyMatch("key", match.start(), *match.span("value"), value)
        return None


def _in_url(url: re.Match[bytes]) -> KeyMatch | None:
    return (
        KeyMatch("key", url.start(), *url.span("secret"), url["secret"]) if is_remote_password(url) else None
    )


def _is_secret(value: bytes) -> bool:
    if len(value) < _SHORTEST or b"://" in value or _NO_SECRET.match(value) or _MARKED.search(value):
        return False
    if value.startswith(b"eyJ"):
        return not _is_public_jwt(value)
    if PUBLIC_VALUE.match(value) or is_invented(
        re.sub(rb"^[a-z]{2,8}_(?:test_|live_)?|^base64:", b"", value)
    ):
        return False
    return looks_random(value) or bool(long_run(value))


def _is_public_jwt(value: bytes) -> bool:
    """Whether it is Supabase's key for browsers, or one that it publishes for local development."""
    with suppress(ValueError, IndexError, AttributeError, RecursionError):
        claims = json.loads(base64.urlsafe_b64decode(value.split(b".")[1] + b"=="))
        return bool(claims.get("role") == "anon" or claims.get("iss") == "supabase-demo")
    return len(value) < _SHORTEST_JWT or is_invented(value)


ENV_SECRET = Kind(
    "env_secret",
    "a secret in an env file",
    "NAME",
    [_Variable()],
    examples=["JWT_SECRET={hex:64}", "DATABASE_URL=postgres://app:{alnum:20}@db.acme.io/app"],
    lookalikes=["JWT_SECRET=change-me", "NEXT_PUBLIC_MAP_KEY={alnum:32}", "COMMIT={hex:40}"],
    is_weak=True,
)
PACKAGE_CREDENTIAL = Kind(
    "package_credential",
    "a package manager's credential",
    "REGISTRY_TOKEN",
    [_Credential()],
    examples=["//npm.acme.io/:_authToken={alnum:40}", "machine pypi.acme.io login ci password {alnum:16}"],
    lookalikes=["//npm.acme.io/:_authToken=${NPM_TOKEN}", "password = <your token>", "always-auth=true"],
    is_weak=True,
)
