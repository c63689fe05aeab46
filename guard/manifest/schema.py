"""The keys of basemodo.toml. A check raises ValueError(what is wrong, how to mend it)."""

import re
import unicodedata
from datetime import UTC, datetime
from functools import cache
from importlib.resources import files
from typing import Annotated
from urllib.parse import unquote

from pydantic import AfterValidator, Field, WithJsonSchema

from ..text.toml import Settings

_LABEL = r"[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
_NAME = r"[a-z0-9-]{1,40}"
_NUMBERS = r"[0-9]+(?:\.[0-9]+){0,2}"
_LABELS = rf"(?:\*\.)?{_LABEL}(?:\.{_LABEL})*"
_DURATION = re.compile(r"(?:([0-9]{1,9})h)?(?:([0-9]{1,9})m)?(?:([0-9]{1,9})s)?")
_NEVER_MATCHES = re.compile(r"/\.\.?(?:/|$)|//|%2[fF]|[\\?#\s\x00-\x1f\x7f]")
# What may not be left once a path is decoded: a dot segment, also one that a server ends at `;` or a space;
# a backslash; a control character; or ASCII spelled as `%u002e` or in overlong UTF-8.
_WAY_OUT = re.compile(
    r"/\.\.?(?:[/;?#\s]|$)|[\\\x00-\x1f\x7f]|%[uU]00|[\udcc0\udcc1]|[\udce0\udcf0][\udc80\udc81]"
)
_MAX_DECODINGS = 4
_DAY_SECONDS = 24 * 3600


def _matching(pattern: str, what: str, fix: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f'"{text}" is not {what}.', fix)
        return text

    return AfterValidator(check)


def _shown(pattern: str) -> WithJsonSchema:
    """What an editor checks as one types. It takes all that the check beside it takes, and maybe more."""
    return WithJsonSchema({"type": "string", "pattern": f"^(?:{pattern})$"})


def _path(path: str) -> str:
    if not path.startswith("/"):
        raise ValueError(f'"{path}" does not start with a slash.', 'Start it with one, as in "/hooks".')
    if "*" in path.removesuffix("/*"):
        raise ValueError(f'"{path}" has a misplaced `*`.', 'Use `*` only as a final `/*`, as in "/hooks/*".')
    if _NEVER_MATCHES.search(path):
        fix = "Take out `.` and `..` segments, `//`, backslashes, `%2F`, `?`, `#` and white space."
        raise ValueError(f'"{path}" can never match a request.', fix)
    if _hides_a_way_out(path):
        fix = "Take out `..;` and each encoded dot segment, slash, backslash or control character."
        raise ValueError(f'"{path}" may lead to another path once a server has decoded it.', fix)
    return path


def _hides_a_way_out(path: str) -> bool:
    """Whether the path gains a separator or a dot segment when proxies and servers decode it in turn."""
    slashes = path.count("/")
    for _ in range(_MAX_DECODINGS):
        if _WAY_OUT.search(path) or path.count("/") != slashes:
            return True
        decoded = unicodedata.normalize("NFKC", unquote(path, errors="surrogateescape"))
        if decoded == path:
            return False
        path = decoded
    return True


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty.", "Fill it in.")
    return text


def _schedule(schedule: str) -> str:
    from cronsim import CronSim, CronSimError  # Slow to import, and most Apps have no cron entry.

    fix = 'Give minute, hour, day of month, month and day of week, as in "0 3 * * *".'
    if len(schedule.split()) != 5:
        raise ValueError(f'"{schedule}" does not have five fields.', fix)
    try:
        CronSim(schedule, datetime(2000, 1, 1, tzinfo=UTC))
    except (CronSimError, ValueError) as error:
        reason = str(error).lower() if isinstance(error, CronSimError) else "bad number"
        raise ValueError(f'"{schedule}" is no schedule: {reason}.', fix) from None
    return schedule


@cache
def _zones() -> dict[str, str]:
    # tzdata's list, not the machine's, so that every machine gives the same verdict.
    return {zone.lower(): zone for zone in files("tzdata").joinpath("zones").read_text("utf-8").split()}


def _timezone(name: str) -> str:
    if (zone := _zones().get(name.lower())) != name:
        raise ValueError(
            f'"{name}" is no IANA time zone.', f'Use a name such as "{zone or "Europe/Madrid"}".'
        )
    return name


def _timeout(text: str) -> str:
    match = _DURATION.fullmatch(text)
    hours, minutes, seconds = map(int, match.groups("0") if match else "000")
    if not 0 < hours * 3600 + minutes * 60 + seconds <= _DAY_SECONDS:
        raise ValueError(
            f'"{text}" is not a time above 0 and at most 24h.', 'Write it as "30s", "5m" or "1h30m".'
        )
    return text


_APP_NAME = _matching(_NAME, "a name for an App", "Use 1 to 40 of a-z, 0-9 and `-`.")
_VERSION = _matching(_NUMBERS, "a version", 'Write it as "22", "3.12" or "22.1.0".')
_HOST = _matching(
    rf"(?=.{{1,253}}$){_LABELS}",
    "a host name",
    'Give the host alone, without scheme, port or path: "api.example.com" or "*.example.com".',
)
_Path = Annotated[str, AfterValidator(_path), _shown(r"/[^*?#\\ ]*|(?:/[^*?#\\ ]*)?/\*")]
_Filled = Annotated[str, AfterValidator(_filled), _shown(r"\s*\S[\s\S]*")]
_PROCESS_NAME = "Unique across workers and cron entries; not `web` or `basemodo`."
_RUNTIME = 'A version as text: `"22"`, `"3.12"`, `"22.1.0"`. A mistake beside a root Dockerfile.'


class Web(Settings):
    """The process that answers visitors."""

    command: str | None = Field(None, description="What starts the process that answers visitors.")
    indexable: bool | None = Field(None, description="Whether search engines may index the App.")
    recognize: bool | None = Field(None, description="Turns on Basemodo's `recognize` setting for the App.")
    toolbar: bool | None = Field(None, description="Whether Basemodo's toolbar is shown.")


class Build(Settings):
    """Runtime versions, for an App without a Dockerfile."""

    node: Annotated[str, _VERSION, _shown(_NUMBERS)] | None = Field(None, description=_RUNTIME)
    python: Annotated[str, _VERSION, _shown(_NUMBERS)] | None = Field(None, description=_RUNTIME)


class Worker(Settings):
    """A process that always runs. Any number of them make the App one Always On App."""

    name: _Filled = Field(description=_PROCESS_NAME)
    command: _Filled = Field(description="What starts the worker.")


class Cron(Settings):
    """A command that runs on a schedule."""

    name: _Filled = Field(description=_PROCESS_NAME)
    schedule: Annotated[str, AfterValidator(_schedule), _shown(r"\s*\S+(?:\s+\S+){4}\s*")] = Field(
        description='Five fields: `"0 3 * * *"`.'
    )
    command: _Filled = Field(description="What runs on that schedule.")
    timezone: Annotated[str, AfterValidator(_timezone)] | None = Field(
        None, description='An IANA name: `"Europe/Madrid"`.'
    )
    timeout: Annotated[str, AfterValidator(_timeout), _shown(_DURATION.pattern)] | None = Field(
        None, description='`"30s"`, `"5m"`, `"1h30m"`: above 0, and at most `"24h"`.'
    )


class Network(Settings):
    """The hosts that the App may reach."""

    allow: list[Annotated[str, _HOST, _shown(_LABELS)]] = Field(
        [], description="Host names, each maybe with a leading `*.`. Needs a Workspace."
    )


class Callers(Settings):
    """The paths that other Apps may call."""

    paths: list[_Path] = Field(
        [], description="Paths that other Apps may call, written as `public_paths` are."
    )


class Manifest(Settings):
    """An App's basemodo.toml."""

    name: Annotated[str, _APP_NAME, _shown(_NAME)] | None = Field(
        None, description="1 to 40 of `a-z`, `0-9` and `-`."
    )
    public_paths: list[_Path] = Field(
        [], description="Paths that anyone may visit. Each starts with `/`, and has `*` only as a final `/*`."
    )
    web: Web = Field(default_factory=Web.model_construct)
    build: Build = Field(default_factory=Build.model_construct)
    worker: list[Worker] = Field(default_factory=list)
    cron: list[Cron] = Field(default_factory=list)
    network: Network = Field(default_factory=Network.model_construct)
    callers: Callers = Field(default_factory=Callers.model_construct)
