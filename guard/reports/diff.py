"""Words a finding's operations as a diff. Nothing here is escaped yet."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..model.change import Operation
from ..text.lines import runs_between
from ..text.words import counted

# More than this in one file, as in a lock file, is counted and not shown.
_MOST_LINES, _MOST_CHARACTERS = 20, 2000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def diffs(operations: Sequence[Operation]) -> Iterator[tuple[str, list[str]]]:
    """A heading for each file, with its lines. Each starts with `-`, `+` or a space."""
    for path, group in groupby(operations, key=lambda each: each.path):
        steps = list(group)
        if steps[-1].op == "delete":
            yield f"delete {path}", []
            continue
        heading = f"{steps[0].op} {path}"
        lines = [line for step in steps for line in _lines(step)]
        if any(step.base64 for step in steps):
            yield f"{heading}, which is no text; --json has it", []
        elif len(lines) > _MOST_LINES or sum(map(len, lines)) > _MOST_CHARACTERS:
            added, removed = (sum(line[0] == sign for line in lines) for sign in "+-")
            # A write does not say what it replaces.
            how = f" added, {removed:,} removed" if steps[0].op == "edit" else ""
            yield f"{heading}: {counted(added, 'line')}{how}; --json has them", []
        else:
            yield heading, lines


def _lines(step: Operation) -> Iterator[str]:
    olds, news = _split(step.passage), _split(step.replacement or step.content)
    for run in runs_between(olds, news):
        yield from (f"{' ' if run.is_same else '-'} {line}" for line in olds[run.old])
        if not run.is_same:
            yield from (f"+ {line}" for line in news[run.new])


def _split(text: str | None) -> list[str]:
    return [line.rstrip("\r\n") for line in _LINE.findall(text or "")]
