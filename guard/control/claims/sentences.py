"""Cuts a summary, in Markdown or plain text, into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...model.frozen import frozen
from ...text.encoding import without_bom

_FENCE = re.compile(r"```[^`]*$|~~~")
_MARKER = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])\s+|#{1,6}\s+|\|\s*)(?:\[[xX]\]\s*)?")
_NO_WORDS = re.compile(r"[-=*_|:\s]*")
_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][*_)\"”])|(?<=[.!?]\*\*))(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) ")
_CELL = re.compile(r" ?\| ?")
# These are the depths of what is not an item, whose depth is its indent.
_PARAGRAPH, _TABLE = -2, -1
_BOLD = re.compile(r"\*\*[^*.]+\*\*")
_WHY = re.compile(r"\b(?:why|notes?)$", re.IGNORECASE)
_POINTS_ON = re.compile(r"\b(?:these|following|below|some|few)\b", re.IGNORECASE)
_NAME_FIRST = re.compile(r"`|[^\s./]*(?:/|\.\w)")


@frozen()
class Sentence:
    """One sentence of a summary.

    `heading` and `lead_in` stand above it. A `quoted` one is code or a quotation, and so not the
    writer's own word.
    """

    text: str
    heading: str = ""
    lead_in: str = ""
    quoted: bool = False

    @property
    def under(self) -> str:
        return f"{self.heading} {self.lead_in}".replace("n't", " not").replace("n\u2019t", " not")

    @property
    def is_under_a_name(self) -> bool:
        return any(_NAME_FIRST.match(above.lstrip("*")) for above in (self.heading, self.lead_in))


@dataclass
class _Block:
    """A paragraph, list item, table row, heading or piece of fenced code."""

    lines: list[str]
    marker: str = ""
    fenced: bool = False
    indent: int = 0

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def leads_in(self) -> bool:
        return self.lines[-1].rstrip("*_").endswith(":")

    @property
    def is_heading(self) -> bool:
        return self.marker.startswith("#") or (not self.marker and bool(_BOLD.fullmatch(self.text)))


def sentences(text: str) -> Iterator[Sentence]:
    heading, was_row = "", False
    # These are the paragraph, the items and the table's head that the next block may belong to.
    above: list[tuple[int, str]] = []
    for block in _blocks(text):
        is_row, depth = block.marker.startswith("|"), block.indent if block.marker else _PARAGRAPH
        heading = "" if block.is_heading else heading
        above = [each for each in above if is_row or each[0] != _TABLE]
        above = [each for each in above if each[0] < depth and not block.is_heading]
        quoted = block.fenced or block.text.startswith(">")
        parts = [block.text] if quoted else _END.split(block.text)
        lead_in = " ".join(words for _, words in above)
        yield from (Sentence(part, heading, lead_in, quoted) for part in parts)
        if block.is_heading:
            heading = block.text
        elif is_row and not was_row:
            above.append((_TABLE, _WHY.sub("", block.text)))
        elif block.marker or block.leads_in or _POINTS_ON.search(parts[-1]):
            above.append((depth, parts[-1]))
        was_row = is_row


def _blocks(text: str) -> list[_Block]:
    """Splits text into blocks. A list of bare names joins the line that leads into it."""
    blocks: list[_Block] = []
    fenced = running = listing = False
    for raw in without_bom(text).splitlines():
        line, indent = " ".join(raw.split()), len(raw) - len(raw.lstrip())
        marker = found[0] if (found := _MARKER.match(line)) else ""
        words = line[len(marker) :]
        if _FENCE.match(line):
            fenced, running = not fenced, False
        elif fenced and running:
            blocks[-1].lines.append(line)
        elif fenced:
            blocks.append(_Block([line], fenced=True))
            running = True
        elif _NO_WORDS.fullmatch(words):
            running = False
        elif marker and blocks and _is_bare_name(words) and (listing or blocks[-1].leads_in):
            blocks[-1].lines[-1] += "," if listing else ""
            blocks[-1].lines.append(words)
            running, listing = False, True
        elif running and not marker and not _stands_alone(blocks[-1], line):
            blocks[-1].lines.append(line)
        else:
            is_row = marker.startswith("|")
            blocks.append(
                _Block([_CELL.sub(": ", words.rstrip("| ")) if is_row else words], marker, indent=indent)
            )
            running, listing = not is_row and not marker.startswith("#"), False
    return blocks


def _is_bare_name(item: str) -> bool:
    return " " not in item and not item.rstrip("*").endswith(":") and bool(_NAME_FIRST.match(item))


def _stands_alone(before: _Block, line: str) -> bool:
    """Tells whether a line starts a new statement, and does not continue the line above.

    Agents put one statement on each line as often as they wrap a paragraph.
    """
    return before.is_heading or (
        not line[0].islower() and line[0] != "`" and not before.lines[-1].endswith((",", ":", " and"))
    )
