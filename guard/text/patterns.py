"""Which files a list of gitignore-style patterns takes in, in a policy, an intent or a workspace."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from .globs import Dialect, GlobError, Globs, Target, translate

# An App's own patterns may compile to megabytes, so only a few lists above this many characters are kept.
_LONG_LIST = 4000
_many_kept = lru_cache(maxsize=1024)(Globs)
_few_kept = lru_cache(maxsize=16)(Globs)


def matches(patterns: Sequence[str], path: str) -> bool:
    """Whether the patterns take in the file at `path`, as they would in a .gitignore.

    Unlike in git, a later `!pattern` that matches the file itself lets it out of a folder that is taken
    in, and a pattern also matches the path that is spelled like it, such as `app/[id]/page.js`.
    """
    if not patterns:
        return False
    globs, path = _compile(tuple(patterns), Dialect.POLICY), _from_root(path)
    own = globs.last(path, Target.FILE)
    if globs.takes_in(own):
        return True
    later = [position for position in globs.matching(path, Target.FOLDER_ABOVE) if position > own]
    if not any(map(globs.takes_in, later)):
        return False
    if globs.takes_in(max(later)):
        return True
    # A `!pattern` comes last, but it lets out only the folders that it matches. Another may still be in.
    lasts = (globs.last(path[: slash.start()], Target.FOLDER) for slash in re.finditer("/", path))
    return any(last > own and globs.takes_in(last) for last in lasts)


def waives(patterns: Sequence[str], path: str) -> bool:
    """Whether a waiver's patterns cover `path`. The last that matches it, or a folder above it, decides."""
    globs, path = _compile(tuple(patterns), Dialect.WAIVER), _from_root(path)
    last = max(globs.last(path, Target.FILE), globs.last(path, Target.FOLDER_ABOVE))
    return bool(path.strip("\n")) and globs.takes_in(last)


def _from_root(path: str) -> str:
    return path[1:] if path.startswith("/") else path.removeprefix("./")


def _compile(patterns: tuple[str, ...], dialect: Dialect) -> Globs:
    is_long = sum(map(len, patterns)) > _LONG_LIST
    return (_few_kept if is_long else _many_kept)(patterns, dialect)


def valid_pattern(pattern: str) -> str:
    """The pattern, or a ValueError with a message and a fix if it can only be a slip."""
    # A range that runs backwards is a slip when it stands alone, `[z-a]`, but not in a name, `[user-id]`.
    backwards = any(low > high for low, high in re.findall(r"\[(\w)-(\w)\]", pattern))
    is_gitignore = not backwards and translate(pattern, Dialect.GIT) is not None
    # Stored policies may hold what only a waiver's dialect reads, such as `[a\]`.
    is_read = (is_gitignore or _reads(pattern, Dialect.WAIVER)) and not pattern.isspace()
    return _require(pattern, is_read and _compiles(pattern, Dialect.POLICY))


def _valid_in_waiver(pattern: str) -> str:
    return _require(pattern, _reads(pattern, Dialect.WAIVER))


def _reads(pattern: str, dialect: Dialect) -> bool:
    return translate(pattern, dialect) is not None and _compiles(pattern, dialect)


def _compiles(pattern: str, dialect: Dialect) -> bool:
    try:
        Globs([pattern], dialect)
    except GlobError:
        return False
    return True


def _require(pattern: str, is_read: bool) -> str:
    if not is_read or pattern.lstrip("!").startswith("./") or pattern.removeprefix("!").startswith("\\/"):
        fix = 'Write it as in a .gitignore, with forward slashes: "migrations/**".'
        raise ValueError(f'"{pattern}" is a pattern that matches nothing.', fix)
    return pattern


Pattern = Annotated[str, AfterValidator(valid_pattern)]
WaiverPattern = Annotated[str, AfterValidator(_valid_in_waiver)]
