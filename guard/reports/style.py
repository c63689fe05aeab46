"""Puts an App's text on a terminal or in a CI log so that it stays text."""

import json
import re
import unicodedata
from typing import NamedTuple

from ..model.excerpt import MASK
from ..model.lazy import lazy_regex

COLUMNS = 80
BOLD, RED, GREEN, YELLOW, BLUE = "1", "1;31", "1;32", "1;33", "1;34"

# CI runners obey `##[…]` and `##vso[…]` anywhere in a line, and `::…` at its start.
_COMMAND = lazy_regex(r"(##(?:vso)?)\[", re.IGNORECASE)
_LEADING_COMMAND = lazy_regex(r"^(\s*):(?=:)")
# A mask is one word. So is a short span in backticks: it is a command, to be copied whole.
_WORD = lazy_regex(rf" *(?:`[^`]{{1,60}}`|{MASK.pattern}|[^ ])+")


def defuse(text: str) -> str:
    return _COMMAND.sub(r"\1\\u005b", text)


def width(text: str) -> int:
    """The columns that printable text takes."""
    return len(text) if text.isascii() else sum(map(_width, text))


def _width(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


class Style(NamedTuple):
    """What the reader's terminal can show."""

    colour: bool = False
    encoding: str = "utf-8"

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self.colour else text

    def escape(self, text: str) -> str:
        """Makes text one harmless line. It uses JSON's escapes, so JSON still means the same afterwards."""
        if not self._shows(text):
            text = "".join(c if self._shows(c) else json.dumps(c)[1:-1] for c in text)
        return _LEADING_COMMAND.sub(r"\1\\u003a", defuse(text))

    def cells(self, source: str) -> list[str]:
        """How each character of a source line is shown, somewhere after the start of a line."""
        cells = ["    " if character == "\t" else self.escape(character) for character in source]
        for command in _COMMAND.finditer(source):
            cells[command.end() - 1] = r"\u005b"
        return cells

    def wrap(self, label: str, text: str, colour: str = "") -> list[str]:
        """Escapes `text` and folds it at spaces, after a `label` that is ours and is not escaped."""
        indent = " " * (len(label) if label.startswith(" ") else 4)
        lines, room = [""], COLUMNS - width(label)
        for word in (found[0] for found in _WORD.finditer(self.escape(text).rstrip())):
            if lines[-1] and width(lines[-1] + word) > room:
                lines.append(self.escape(word.lstrip()))
                room = COLUMNS - len(indent)
            else:
                lines[-1] += word
        first = self.paint(label, colour) if colour else label
        return [first + lines[0], *(indent + line for line in lines[1:])]

    def _shows(self, text: str) -> bool:
        return text.isprintable() and text.encode(self.encoding, "replace").decode(self.encoding) == text


PLAIN = Style()
