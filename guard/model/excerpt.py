"""The form of an excerpt: how a key is hidden in it, how it is cut, and where its column then falls."""

import re

MAX_CHARACTERS = 400
MASK = re.compile(r"\[(\d{1,9}) characters masked\]")

_LEAD = MAX_CHARACTERS // 2


def masked(length: int) -> str:
    """Gives the text that is shown in place of a key's secret part."""
    return f"[{length} characters masked]"


def cut_around(before: str, after: str, start_is_cut: bool = False) -> str:
    """Joins the text before and after a column, and cuts it to an excerpt's length.

    When its start is cut, the column falls at a fixed place.
    """
    if start_is_cut or (len(before) > _LEAD and len(before) + len(after) > MAX_CHARACTERS):
        before = "…" + before[1 - _LEAD :].rjust(_LEAD - 1)
    room = MAX_CHARACTERS - len(before)
    return before + (after if len(after) <= room else after[: room - 1] + "…")


def index_of_column(excerpt: str, column: int) -> int:
    """Finds where in the excerpt a finding's column is, given the cut and the masks before it."""
    # A mask can be longer than what it hides, and so push an early column past the cut.
    if excerpt.startswith("…") and (column > _LEAD or MASK.search(excerpt, 0, _LEAD)):
        return min(_LEAD, len(excerpt))
    index = column - 1
    for mask in MASK.finditer(excerpt):
        if mask.start() < index:
            index += len(mask[0]) - int(mask[1])
    return max(0, min(index, len(excerpt)))
