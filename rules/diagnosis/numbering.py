"""Takes out the line numbers that a file viewer puts before each line."""

import re
from dataclasses import replace

from guard import Operation

_NUMBER = r"^[ \t]*+\d++(?::(?: |(?=\r?$))|\t| *+(?:[|│┃→]|->){gap})"
# A space after a bar or an arrow may be the viewer's or the file's.
_TIGHT, _SPACED = (re.compile(_NUMBER.format(gap=gap), re.MULTILINE) for gap in ("", " ?"))
_SPACE_BEFORE_BAR = re.compile(r"\s*+\d++ ")
_FILLED_LINE = re.compile(r"^[ \t\r]*+[^\n]", re.MULTILINE)


def without_numbers(edit: Operation) -> list[Operation]:
    """Gives the ways to take a viewer's line numbers out of an edit, the likelier first."""
    passage, replacement = edit.passage or "", edit.replacement or ""
    # The first line may have been copied from its middle.
    rest = passage.partition("\n")[2]
    if not _TIGHT.search(passage) or len(_TIGHT.findall(rest)) < len(_FILLED_LINE.findall(rest)):
        return []
    # Code can look numbered too, as `404: "Not found"` does: one such line among others is left alone.
    numbered = 2 * len(_TIGHT.findall(replacement)) >= len(_FILLED_LINE.findall(replacement))
    numbered = numbered or bool(_TIGHT.match(replacement))
    readings = (
        replace(
            edit,
            passage=prefix.sub("", passage),
            replacement=prefix.sub("", replacement) if numbered else replacement,
        )
        for prefix in ((_SPACED, _TIGHT) if _SPACE_BEFORE_BAR.match(passage) else (_TIGHT, _SPACED))
    )
    return [reading for reading in dict.fromkeys(readings) if (reading.passage or "").strip()]
