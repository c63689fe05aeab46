"""Finds a passage in a file, quickly whatever the two look like.

`bytes.find` takes linear time, but crawls through text of few letters. StringZilla's vector search does not,
but it compares the whole passage at each likely place, which in periodic text is everywhere. So StringZilla
seeks only the passage's end, and `bytes.find` takes over if that end is common.
"""

from collections.abc import Iterator
from itertools import islice

import stringzilla

_END = 48
# Through a file of this size, even a crawl is short.
_SHORT = 8192
# Looking at one false start costs about as much as searching this many bytes, besides the comparison itself.
_BYTES_A_FALSE_START = 2048


def first_two(data: bytes, passage: bytes) -> list[int]:
    """Finds the first two offsets at which a passage starts. They may overlap, and there may be fewer."""
    return list(islice(_offsets(data, passage), 2))


def _offsets(data: bytes, passage: bytes) -> Iterator[int]:
    end, start = passage[-_END:], 0
    lead = len(passage) - len(end)
    for _ in range((len(data) - _SHORT) // (_BYTES_A_FALSE_START + len(passage))):
        if start + lead >= len(data) or (found := stringzilla.find(data, end, start + lead)) < 0:
            return
        if data.startswith(passage, found - lead):
            yield found - lead
        start = found - lead + 1
    while (found := data.find(passage, start)) >= 0:
        yield found
        start = found + 1
