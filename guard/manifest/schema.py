"""The keys of basemodo.toml. A check raises ValueError(what is wrong, how to mend it)."""

import re
import unicodedata
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

from ..model.lazy import lazy_regex
from ..text.table import Checked, Table, setting

_LABEL = r"[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?"
_NAME = r"[a-z0-9-]{1,40}"
_NUMBERS = r"[0-9]+(?:\.[0-9]+){0,2}"
_LABELS = rf"(?:\*\.)?{_LABEL}(?:\.{_LABEL})*"
_DURATION = lazy_regex(r"(?:([0-9]{1,9})h)?(?:([0-9]{1,9})m)?(?:([0-9]{1,9})s)?")
_NEVER_MATCHES = lazy_regex(r"/\.\.?(?:/|$)|//|%2[fF]|[\\?#\s\x00-\x1f\x7f]")
# What may not be left once a path is decoded: a dot segment, also one that a server ends at `;` or a space;
# a backslash; a control character; or ASCII spelled as `%u002e` or in overlong UTF-8.
_WAY_OUT = lazy_regex(
    r"/\.\.?(?:[/;?#\s]|$)|[\\\x00-\x1f\x7f]|%[uU]00|[\udcc0\udcc1]|[\udce0\udcf0][\udc80\udc81]"
)
_MAX_DECODINGS = 4
_DAY_SECONDS = 24 * 3600


def _matching(pattern: str, what: str, fix: str, shown: str = "") -> Checked:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f'"{text}" is not {what}.', fix)
        return text

    return Checked(check, shown or pattern)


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
    import tzdata

    # tzdata's list, not the machine's, so that every machine gives the same verdict.
    zones = Path(tzdata.__file__).with_name("zones").read_text("utf-8")
    return {zone.lower(): zone for zone in zones.split()}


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
    shown=_LABELS,
)
_Path = Annotated[str, Checked(_path, r"/[^*?#\\ ]*|(?:/[^*?#\\ ]*)?/\*")]
_Filled = Annotated[str, Checked(_filled, r"\s*\S[\s\S]*")]
_PROCESS_NAME = "Unique across workers and cron entries; not `web` or `basemodo`."
_RUNTIME = 'A version as text: `"22"`, `"3.12"`, `"22.1.0"`. A mistake beside a root Dockerfile.'


class Web(Table):
    """The process that answers visitors."""

    command: str | None = setting(None, description="What starts the process that answers visitors.")
    indexable: bool | None = setting(None, description="Whether search engines may index the App.")
    recognize: bool | None = setting(None, description="Turns on Basemodo's `recognize` setting for the App.")
    toolbar: bool | None = setting(None, description="Whether Basemodo's toolbar is shown.")


class Build(Table):
    """Runtime versions, for an App without a Dockerfile."""

    node: Annotated[str, _VERSION] | None = setting(None, description=_RUNTIME)
    python: Annotated[str, _VERSION] | None = setting(None, description=_RUNTIME)


class Worker(Table):
    """A process that always runs. Any number of them make the App one Always On App."""

    name: _Filled = setting(description=_PROCESS_NAME)
    command: _Filled = setting(description="What starts the worker.")


class Cron(Table):
    """A command that runs on a schedule."""

    name: _Filled = setting(description=_PROCESS_NAME)
    schedule: Annotated[str, Checked(_schedule, r"\s*\S+(?:\s+\S+){4}\s*")] = setting(
        description='Five fields: `"0 3 * * *"`.'
    )
    command: _Filled = setting(description="What runs on that schedule.")
    timezone: Annotated[str, Checked(_timezone)] | None = setting(
        None, description='An IANA name: `"Europe/Madrid"`.'
    )
    timeout: Annotated[str, Checked(_timeout, _DURATION.pattern)] | None = setting(
        None, description='`"30s"`, `"5m"`, `"1h30m"`: above 0, and at most `"24h"`.'
    )


class Network(Table):
    """The hosts that the App may reach."""

    allow: list[Annotated[str, _HOST]] = setting(
        [], description="Host names, each maybe with a leading `*.`. Needs a Workspace."
    )


class Callers(Table):
    """The paths that other Apps may call."""

    paths: list[_Path] = setting(
        [], description="Paths that other Apps may call, written as `public_paths` are."
    )


class Manifest(Table):
    """An App's basemodo.toml."""

    name: Annotated[str, _APP_NAME] | None = setting(None, description="1 to 40 of `a-z`, `0-9` and `-`.")
    public_paths: list[_Path] = setting(
        [], description="Paths that anyone may visit. Each starts with `/`, and has `*` only as a final `/*`."
    )
    web: Web = setting(default_factory=Web)
    build: Build = setting(default_factory=Build)
    worker: list[Worker] = setting(default_factory=list)
    cron: list[Cron] = setting(default_factory=list)
    network: Network = setting(default_factory=Network)
    callers: Callers = setting(default_factory=Callers)
