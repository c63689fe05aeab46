"""Compares versions with the ranges of a package.json, as https://github.com/npm/node-semver does."""

import re
from functools import lru_cache
from typing import Any

from ..syntax.work import PARSE, RESOLUTION, spend
from .values import MAX_NAME, table

PLAIN_NAME = re.compile(r"(?:@[\w.-]++/)?[\w.-]++")

_VERSION = re.compile(r"\d{1,15}\.\d{1,15}\.\d{1,15}(?:-[0-9A-Za-z.-]{1,80})?")
_RELEASE = re.compile(r"([0-9]+)\.([0-9]+)\.([0-9]+)")
_PART = r"(?:0|[1-9]\d{0,14}+|[xX*])"
_BOUND = rf"(?:[~^=]|[<>]=?)? ?v?{_PART}(?:\.{_PART}){{0,2}}+(?:-[0-9A-Za-z.-]++)?"
_RANGE = re.compile(rf"{_BOUND}(?:(?: ?\|\| ?| - | ){_BOUND}){{0,20}}+")
_ALIAS = re.compile(rf"^npm:(?:{PLAIN_NAME.pattern}@)?")


def is_range(spec: str) -> bool:
    """Whether this is a range of versions, and not a tag, a path or an address."""
    return len(spec) < 200 and bool(_RANGE.fullmatch(spec))


def misses(version: str, spec: str) -> bool:
    """Whether a locked version is surely outside what is asked for."""
    spec = _ALIAS.sub("", spec[: 2 * MAX_NAME])
    if spec in ("*", version) or not is_range(spec) or not _VERSION.fullmatch(version):
        return False
    spend(RESOLUTION)
    spend(PARSE, len(spec) ** 2)
    return _misses(version, spec)


@lru_cache(maxsize=4096)
def _misses(version: str, spec: str) -> bool:
    if _is_plainly_within(version, spec):
        return False
    import nodesemver

    try:
        return not nodesemver.make_range(spec, loose=True).test(version)
    except (ValueError, TypeError, AttributeError):  # The library raises each for what it cannot read.
        return False


def _is_plainly_within(version: str, spec: str) -> bool:
    """Settles the usual case, a release under a `^` or a `~`, for which the library is too slow."""
    release, least = _RELEASE.fullmatch(version), _RELEASE.fullmatch(spec, 1)
    if not (release and least and spec[0] in "^~"):
        return False
    locked, asked = ([int(part) for part in each.groups()] for each in (release, least))
    # A tilde holds the major and the minor. A caret holds the parts up to the first that is not zero.
    held = 2 if spec[0] == "~" else 1 if asked[0] else 2 if asked[1] else 3
    return locked >= asked and locked[:held] == asked[:held]


def allows_major(spec: str, major: str) -> bool:
    """Whether a range may allow some release of a major version. It tries both ends and each bound."""
    bounds = re.findall(rf"(?<![\d.]){major}\.(\d{{1,9}})(?:\.(\d{{1,9}}))?", spec[:MAX_NAME])
    near = (f"{int(minor)}.{int(patch or 0) + step}" for minor, patch in bounds for step in (0, 1))
    return not all(misses(f"{major}.{rest}", spec) for rest in ("999.0", "0.0", *near))


def mentioned(overrides: Any) -> set[str]:
    """Every name in the keys of a table of overrides, however they are nested or qualified."""
    found: set[str] = set()
    waiting = [overrides]
    for each in waiting:
        for key, value in table(each).items():
            found.update(PLAIN_NAME.findall(key))
            waiting.append(value)
    return found
