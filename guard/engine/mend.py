"""What a rule proposes in order to mend its findings, and how that becomes the `change` tool's edits."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

from ..apply.find import first_two
from ..model.change import Operation
from ..model.frozen import frozen
from ..model.verdict import Finding
from ..text.encoding import without_bom
from ..text.lines import runs_between

# Changed lines that have at most this many unchanged ones between them are one splice.
_NEAR_LINES = 3
# A passage is made of whole lines, unless that would take more than this many bytes more on a side.
_LONG_LINE = 160


class Splice(NamedTuple):
    """Puts `text` in place of the bytes from `start` to `end`, in a file as the Change leaves it."""

    path: str
    start: int
    end: int
    text: bytes

    @classmethod
    def between(cls, path: str, old: bytes, new: bytes) -> list[Self]:
        """The splices of whole lines that turn the old text of a file into the new."""
        olds, news = old.splitlines(keepends=True), new.splitlines(keepends=True)
        hunks: list[tuple[int, int, int, int]] = []
        for run in runs_between(olds, news):
            if run.is_same:
                continue
            old_start, new_start = run.old.start, run.new.start
            if hunks and old_start - hunks[-1][1] <= _NEAR_LINES:
                old_start, _, new_start, _ = hunks.pop()
            hunks.append((old_start, run.old.stop, new_start, run.new.stop))
        offsets = [0, *accumulate(map(len, olds))]
        return [cls(path, offsets[a], offsets[b], b"".join(news[c:d])) for a, b, c, d in hunks]

    def overlaps(self, other: "Splice") -> bool:
        """Whether two splices of one file change the same bytes. Two insertions at one place do not."""
        return self.start < other.end and other.start < self.end

    def after(self, earlier: Sequence["Splice"]) -> "Splice":
        """The same splice in its file once the earlier ones, which do not overlap it, are done."""
        shift = sum(len(each.text) - (each.end - each.start) for each in earlier if each.end <= self.start)
        return self._replace(start=self.start + shift, end=self.end + shift)


@frozen()
class Mend:
    """Steps that make some of a rule's findings go away. `fix` replaces those findings' own, if it is given.

    An agent sends the result back unread, so a rule proposes only what the author surely meant.
    """

    findings: Sequence[Finding]
    steps: Sequence[Splice | Operation]
    fix: str = ""
    # Whether its refusals say why, if it is withheld. That is for what an agent cannot do by itself.
    is_awaited: bool = False


def passage_for(splice: Splice, data: bytes) -> tuple[int, int] | None:
    """The start and the end of a short passage around a splice, which its file has just once."""
    for start, end in _ever_wider(splice, data):
        if data[start:end].strip() and len(first_two(data, data[start:end])) == 1:
            return start, end
    return None


def _ever_wider(splice: Splice, data: bytes) -> Iterator[tuple[int, int]]:
    first = min(len(data) - len(without_bom(data)), splice.start)
    ends_a_line = splice.end > splice.start and data[splice.end - 1] == ord("\n")
    reach = 0
    while reach <= 2 * len(data):
        start = max(_line_start(data, max(splice.start - reach, 0)), first)
        end = _line_end(data, min(splice.end + reach, len(data)))
        yield start, splice.end if ends_a_line and not reach else end
        reach = 2 * reach or 1


def _line_start(data: bytes, offset: int) -> int:
    earliest = max(offset - _LONG_LINE, 0)
    return _character_start(data, max(data.rfind(b"\n", earliest, offset) + 1, earliest))


def _line_end(data: bytes, offset: int) -> int:
    rest = data[offset : offset + _LONG_LINE].partition(b"\n")[0].removesuffix(b"\r")
    end = offset + len(rest)
    return max(_character_start(data, end), offset) if end < len(data) else end


def _character_start(data: bytes, offset: int) -> int:
    """Moves back over the bytes that continue a character of UTF-8."""
    while 0 < offset < len(data) and data[offset] & 0xC0 == 0x80:
        offset -= 1
    return offset
