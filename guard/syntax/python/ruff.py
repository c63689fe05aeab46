"""Asks ruff, in a child process, for the syntax errors and the undefined names in Python files.

A process costs more than a file does, so a question about one file also answers for its neighbours in the
App. If ruff dies or stalls on a batch, the batch is halved until the file that caused it stands alone.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ruff import find_ruff_bin

from ...engine.containment import digest_of
from ..names import MAX_FAULTS
from ..reading import TooHardError
from ..work import Work, active
from .language import PYTHON
from .text import decoded

# The first and last minor versions of Python 3 that ruff knows.
OLDEST, LATEST = 7, 15

AWAIT_OUTSIDE_ASYNC = "PLE1142"
INVALID_SYNTAX = "invalid-syntax"
# The errors of CPython's compiler that ruff reports as rules, each with our wording.
COMPILER_RULES = {
    "F404": "`from __future__` imports must be at the start of the file",
    "F406": "`import *` is only allowed at the top level",
    "F407": "`__future__` has no such feature",
    "F622": "an assignment has two starred targets",
    "F701": "`break` is outside a loop",
    "F702": "`continue` is outside a loop",
    "F704": "`yield` or `await` is outside a function",
    "F706": "`return` is outside a function",
    "F707": "a bare `except:` must be the last handler",
    "PLE0115": "a name is both `nonlocal` and `global`",
    "PLE0117": "no enclosing function has the name that is `nonlocal`",
    "PLE0118": "a name is used before its `global` declaration",
    AWAIT_OUTSIDE_ASYNC: "`await`, `async for` or `async with` is in code that is not `async`",
    "PLE1700": "`yield from` is in an `async` function",
}
_UNDEFINED_NAME = "F821"
_OPTIONS = (
    *("check", "--isolated", "--no-cache", "--ignore-noqa", "--exit-zero", "--quiet"),
    "--output-format=pylint",
    f"--select={','.join([*COMPILER_RULES, _UNDEFINED_NAME])}",
)
_BATCH_FILES, _BATCH_BYTES = 256, 4 * 1024 * 1024
# A larger file is worth a process of its own. It could also stall a batch, and each half that holds it.
_LARGEST_IN_BATCH = 64 * 1024
# A full batch takes a fraction of a second. The wait is longer, since the machine may be busy.
_PROCESSOR_SECONDS, _LONGEST_WAIT = 3, 20
_MEMORY = 2**30
# Enough names that some are left when the builtins of other versions are taken out.
_MAX_NAMES = 2 * MAX_FAULTS
_LONGEST_MESSAGE = 300


class Diagnostic(NamedTuple):
    """One thing that ruff reports. Its `message` may quote the file."""

    line: int
    code: str
    message: str


class Report(NamedTuple):
    """The first error of each code in a file, and each undefined name with the first line that uses it."""

    errors: tuple[Diagnostic, ...] = ()
    undefined: tuple[tuple[str, int], ...] = ()


@dataclass
class _Entry:
    """What is known of one body. It shares a process only with bodies of the same `group`."""

    report: Report | None = None
    group: object = None


def minor_of(version: str) -> int:
    """The minor number of a version such as `3.12`. An empty one stands for the latest."""
    return int(version.partition(".")[2] or LATEST)


def report_on(data: bytes, minor: int = LATEST) -> Report:
    """What ruff finds in a file for Python 3.`minor`. Raises `TooHardError` if it dies or stalls on it."""
    work, minor = active() or Work(), max(OLDEST, min(minor, LATEST))
    entry = _entry(data, minor)
    if entry.report is not None:
        return entry.report
    batch = [(data, entry), *_companions(work, data, entry.group, minor)]
    while (reports := _check([body for body, _ in batch], minor)) is None:
        work.raise_if_cancelled()
        half = len(batch) // 2
        for part in (batch[:half], batch[half:]):
            group = object()
            for _, each in part:
                each.group = group
        if not (batch := batch[:half]):
            raise TooHardError
    for (_, each), report in zip(batch, reports, strict=True):
        each.report = report
    return reports[0]


def _entry(data: bytes, minor: int) -> _Entry:
    return _kept_entry(digest_of(data), minor)


@lru_cache(maxsize=4096)
def _kept_entry(digest: bytes, minor: int) -> _Entry:
    return _Entry()


def _companions(work: Work, data: bytes, group: object, minor: int) -> Iterator[tuple[bytes, _Entry]]:
    """The bodies of the call that lie near this one, are in its group and have no report yet."""
    files = (tree[path] for tree in work.file_trees for path in tree if path.endswith(PYTHON.suffixes))
    bodies = list(dict.fromkeys(file.data for file in files if file.data))
    if len(data) > _LARGEST_IN_BATCH or data not in bodies:
        return
    start = bodies.index(data) // _BATCH_FILES * _BATCH_FILES
    room = _BATCH_BYTES - len(data)
    for body in bodies[start : start + _BATCH_FILES]:
        if body != data and len(body) <= min(room, _LARGEST_IN_BATCH):
            entry = _entry(body, minor)
            if entry.report is None and entry.group is group:
                room -= len(body)
                yield body, entry


def _check(bodies: Sequence[bytes], minor: int) -> list[Report] | None:
    """A report for each body, from one process. None if that gave no whole answer."""
    command = [_program(), *_OPTIONS, f"--target-version=py3{minor}"]
    try:
        if len(bodies) == 1:
            # This needs no disk, so a full or read-only one only ends the batching.
            return _reports(_run([*command, "-"], _in_utf8(bodies[0])), ["-"])
        with TemporaryDirectory() as name:
            # The folder's random name is in each file's, so that no file can forge a line about another.
            folder = Path(name)
            paths = [folder / f"m{folder.name}_{number}.py" for number in range(len(bodies))]
            for path, body in zip(paths, bodies, strict=True):
                path.write_bytes(_in_utf8(body))
            return _reports(_run([*command, *map(str, paths)]), [path.name for path in paths])
    except (OSError, subprocess.SubprocessError):
        return None


@cache
def _program() -> str:
    return str(find_ruff_bin())


def _in_utf8(data: bytes) -> bytes:
    """A file as ruff needs it. One that cannot be decoded is empty, since `python_fault` reports that."""
    try:
        return decoded(data).encode(errors="replace")
    except SyntaxError:
        return b""


def _run(command: list[str], text: bytes = b"") -> str:
    """Ruff's output. None of the user's `RUFF_` variables reaches it, and it runs outside the App."""
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(command[0]).parent,
        env={"RAYON_NUM_THREADS": "1", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
    ) as process:
        try:
            _limit(process.pid)
            output = process.communicate(text, _LONGEST_WAIT)[0]
        finally:
            process.kill()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return output.decode(errors="replace")


def _limit(pid: int) -> None:
    """Caps a process where the system allows it, so that it ends even if the guard is killed first."""
    if sys.platform == "linux":
        from resource import RLIMIT_CORE, RLIMIT_CPU, RLIMIT_DATA, prlimit

        for kind, most in ((RLIMIT_CPU, _PROCESSOR_SECONDS), (RLIMIT_DATA, _MEMORY), (RLIMIT_CORE, 0)):
            with suppress(OSError):  # It has ended, or has inherited a lower cap.
                prlimit(pid, kind, (most, most))


def _reports(output: str, names: Sequence[str]) -> list[Report] | None:
    found: dict[str, list[Diagnostic]] = {name: [] for name in names}
    for line in re.finditer(r"(?m)^(?:.*?[/\\])??([\w.-]++):(\d++): \[([\w-]++)\] (.*)", output):
        name, number, code, message = line.groups()
        if code not in (INVALID_SYNTAX, _UNDEFINED_NAME, *COMPILER_RULES):
            return None  # Ruff could not read a file, or it panicked.
        if name in found:
            found[name].append(Diagnostic(int(number), code, message[:_LONGEST_MESSAGE]))
    return [_summary(diagnostics) for diagnostics in found.values()]


def _summary(diagnostics: Iterable[Diagnostic]) -> Report:
    errors: dict[str, Diagnostic] = {}
    undefined: dict[str, int] = {}
    for each in diagnostics:
        if each.code != _UNDEFINED_NAME:
            errors.setdefault(each.code, each)
        elif len(undefined) < _MAX_NAMES:
            undefined.setdefault(each.message.split("`")[1], each.line)
    return Report(tuple(errors.values()), tuple(undefined.items()))
