"""Cuts a summary, in Markdown or plain text, into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_FENCE = re.compile(r"```[^`]*$|~~~")
_MARKER = re.compile(r"(?:(?:[-*+•]|\d{1,3}[.)])\s+|#{1,6}\s+|\|\s*)(?:\[[xX]\]\s*)?")
_NO_WORDS = re.compile(r"[-=*_|:\s]*")
_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][*_)\"”])|(?<=[.!?]\*\*))(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) ")
_CELL = re.compile(r" ?\| ?")
_NAME_FIRST = re.compile(r"`|[^\s./]*(?:/|\.\w)")


@dataclass(frozen=True)
class Sentence:
    """One sentence of a summary.

    `under` is the heading and the lead-in above it. A `quoted` one is code or a quotation, and so not the
    writer's own word.
    """

    text: str
    under: str = ""
    quoted: bool = False


@dataclass
class _Block:
    """A paragraph, list item, table row, heading or piece of fenced code."""

    lines: list[str]
    marker: str = ""
    fenced: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def leads_in(self) -> bool:
        return self.lines[-1].rstrip("*_").endswith(":")


def sentences(text: str) -> Iterator[Sentence]:
    heading = lead_in = ""
    for block in _blocks(text):
        if block.marker.startswith("#"):
            heading = lead_in = ""
        elif not block.marker:
            lead_in = ""
        quoted = block.fenced or block.text.startswith(">")
        parts = [block.text] if quoted else _END.split(block.text)
        yield from (Sentence(part, f"{heading} {lead_in}", quoted) for part in parts)
        if block.marker.startswith("#"):
            heading = block.text
        elif block.leads_in:
            lead_in = parts[-1]


def _blocks(text: str) -> list[_Block]:
    """Splits text into blocks. A list of bare names joins the line that leads into it."""
    blocks: list[_Block] = []
    fenced = running = listing = False
    for line in (" ".join(raw.split()) for raw in text.removeprefix("\ufeff").splitlines()):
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
        elif marker and blocks and _NAME_FIRST.match(words) and (listing or _opens_list(blocks[-1], words)):
            blocks[-1].lines[-1] += "," if listing else ""
            blocks[-1].lines.append(words)
            running, listing = False, True
        elif running and not marker and not _stands_alone(blocks[-1], line):
            blocks[-1].lines.append(line)
        else:
            is_row = marker.startswith("|")
            blocks.append(_Block([_CELL.sub(": ", words.rstrip("| ")) if is_row else words], marker))
            running, listing = not is_row and not marker.startswith("#"), False
    return blocks


def _opens_list(before: _Block, item: str) -> bool:
    return before.leads_in and " " not in item


def _stands_alone(before: _Block, line: str) -> bool:
    """Tells whether a line starts a new statement, and does not continue the line above.

    Agents put one statement on each line as often as they wrap a paragraph.
    """
    return not line[0].islower() and line[0] != "`" and not before.lines[-1].endswith((",", ":", " and"))
