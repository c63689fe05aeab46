"""Which files a list of gitignore-style patterns takes in, in a policy, an intent or a workspace."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Annotated, Any

from .globs import Dialect, GlobError, Globs, Target, batches, translate, within_time
from .table import Checked

if TYPE_CHECKING:
    from pathspec import PathSpec

# pathspec puts a whole list into one RE2 set, which has a fixed amount of memory, so a long list is split.
_CHARACTERS_A_SPEC = 1500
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
    globs, path = _compile(tuple(patterns)), _from_root(path)
    # One match decides, unless a `!pattern` has a say.
    involved = globs.matching(path, Target.FILE_OR_ABOVE)
    if all(map(globs.takes_in, involved)):
        return bool(involved)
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
    """Whether a waiver's patterns cover `path`, as pathspec reads them. The last that matches decides."""
    path = re.sub("[\ud800-\udfff]", "\ufffd", path)  # RE2 cannot be given a lone surrogate.
    for spec in reversed(_waiver_specs(tuple(patterns))):
        taken_in: bool | None = within_time(partial(spec.check_file, separators=()), path).include
        if taken_in is not None:
            return taken_in
    return False


@lru_cache(maxsize=1024)
def _waiver_specs(patterns: tuple[str, ...]) -> "list[PathSpec[Any]]":
    return [_spec(batch) for _, batch in batches(patterns, _CHARACTERS_A_SPEC)]


def _spec(patterns: list[str]) -> "PathSpec[Any]":
    from pathspec import PathSpec  # Slow to import, and most policies have no waiver by path.

    # pathspec also compiles each pattern with `re`, which warns of a bracket inside brackets.
    warnings.filterwarnings("ignore", category=FutureWarning, module="pathspec")
    return PathSpec.from_lines("gitignore", patterns, backend="re2")


def _from_root(path: str) -> str:
    return path[1:] if path.startswith("/") else path.removeprefix("./")


def _compile(patterns: tuple[str, ...]) -> Globs:
    is_long = sum(map(len, patterns)) > _LONG_LIST
    return (_few_kept if is_long else _many_kept)(patterns, Dialect.POLICY)


def valid_pattern(pattern: str) -> str:
    """The pattern, or a ValueError with a message and a fix if it can only be a slip."""
    # A range that runs backwards is a slip when it stands alone, `[z-a]`, but not in a name, `[user-id]`.
    backwards = any(low > high for low, high in re.findall(r"\[(\w)-(\w)\]", pattern))
    is_gitignore = not backwards and translate(pattern, Dialect.GIT) is not None
    # Stored policies may hold what only pathspec reads, such as `[a\]`.
    is_read = (is_gitignore or _pathspec_reads(pattern)) and not pattern.isspace()
    return _require(pattern, is_read and _compiles(pattern))


def _valid_in_waiver(pattern: str) -> str:
    return _require(pattern, _pathspec_reads(pattern))


def _pathspec_reads(pattern: str) -> bool:
    import re2
    from pathspec import GitIgnoreSpec

    try:
        _spec([pattern])
        # This reading is the one that, like git, makes nothing of a bracket that is never closed.
        as_git = GitIgnoreSpec.from_lines([pattern], backend="simple")
    except (ValueError, re.error, re2.error):
        return False
    return any(each.include is not None for each in as_git.patterns)


def _compiles(pattern: str) -> bool:
    try:
        Globs([pattern], Dialect.POLICY)
    except GlobError:
        return False
    return True


def _require(pattern: str, is_read: bool) -> str:
    if not is_read or pattern.lstrip("!").startswith("./") or pattern.removeprefix("!").startswith("\\/"):
        fix = 'Write it as in a .gitignore, with forward slashes: "migrations/**".'
        raise ValueError(f'"{pattern}" is a pattern that matches nothing.', fix)
    return pattern


Pattern = Annotated[str, Checked(valid_pattern)]
WaiverPattern = Annotated[str, Checked(_valid_in_waiver)]
