"""Keeps a report or a receipt from replacing a file that the command reads.

It goes by the command line alone, since a report is also written before judging, and after a usage error.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from ..model.errors import InputError
from ..model.lazy import lazy_regex
from ..sources.layout import place_of, top_of
from .flags import named_in

_DATABASE = b"SQLite format 3\0"
_ENDINGS_OF_REPORTS = ("", ".json", ".sarif", ".xml", ".md", ".txt", ".log")
_ENOUGH = 8192
# How JSON, a receipt, SARIF, JUnit, Markdown, and an error as text or for GitHub begin.
_OUR_START = lazy_regex(
    rb'\{\n  "allowed": (true|false),\n  "refusals": \['
    rb'|\{\s+"format_version": \d+,.*"change_digest": '
    rb'|\{\n  "\$schema": .*"driver": \{\s+"name": "basemodo-guard"'
    rb'|<\?xml [^>]*>\s*<testsuites [^>]*name="basemodo-guard"'
    rb"|## Basemodo guard: |error\[\w+\]: |::error title=No verdict",
    re.DOTALL,
)
# How a report as text or for GitHub ends.
_OUR_LAST_LINE = lazy_regex(
    rb"^(allowed|refused): .*"
    rb"(\d (files? (changed|checked)|errors?|warnings?|waived|rules? skipped)|nothing skipped)\n\Z",
    re.MULTILINE,
)


def require_replaceable(file: str, flag: str, words: list[str]) -> None:
    """Raises if writing to the file that `flag` names would destroy what the command line `words` reads."""
    # A file that cannot even be looked at cannot be written, and that has an error of its own.
    with suppress(OSError):
        if Path(file).is_file() and (what := _precious(Path(file), flag, words)):
            fix = "Name a new file, an earlier report or receipt, or a file outside the repository."
            raise InputError(f"{flag} would replace {file}, which {what}.", fix)


def _precious(file: Path, flag: str, words: list[str]) -> str:
    """Says what the file is to this command, or nothing if it may be replaced."""
    named = named_in(words, "policy", "tree")
    if any(map(file.samefile, _named_files(flag, words, named.policy))):
        return "another argument names"
    with suppress(OSError):
        if os.path.samestat(file.stat(), os.fstat(0)):
            return "is standard input"
    start, end = _ends_of(file)
    if start.startswith(_DATABASE):
        return "is a database"
    is_empty_report = not start and file.suffix.lower() in _ENDINGS_OF_REPORTS
    if is_empty_report or _OUR_START.match(start) or _OUR_LAST_LINE.search(end):
        return ""
    if file.stat().st_nlink > 1:
        return "has another name too, perhaps in the App"
    places = (file.resolve(), file.parent.resolve())
    is_inside = any(place.is_relative_to(folder) for folder in _folders(named.tree) for place in places)
    return "is a file of the App or its repository, and no earlier report" if is_inside else ""


def _named_files(flag: str, words: list[str], policy: str | None) -> Iterator[str | Path]:
    """The files that the other arguments name, with the layers of a policy's folder."""
    for before, word in pairwise(words):
        its_flag, value = word.partition("=")[::2] if word.startswith("--") else (before, word)
        # `--format sarif --output sarif` names one file.
        if its_flag not in (flag, "--format") and os.path.isfile(value):  # noqa: PTH113
            yield value
    for pattern in ("*.toml", "*/*.toml") if policy else ():
        yield from filter(Path.is_file, Path(policy or "").glob(pattern))


def _folders(tree: str | None) -> list[Path]:
    """The App's folder, or all of its repository, from which ignore files and packages are read too."""
    folder = Path(tree or ".").resolve()
    place = place_of(folder)
    return [top_of(folder) or folder, *([place.common] if place else [])]


def _ends_of(file: Path) -> tuple[bytes, bytes]:
    with file.open("rb") as stream:
        start = stream.read(_ENOUGH)
        stream.seek(max(file.stat().st_size - _ENOUGH, 0))
        return start, stream.read()
