"""Turns an offset in a file's bytes into a line, a column and a masked excerpt."""

from ..keys.encodings import is_binary
from ..keys.mask import Masker
from ..model.excerpt import cut_around
from ..model.verdict import Source
from ..text.encoding import without_bom

# Enough bytes for the longest excerpt, in the widest encoding.
_REACH = 2000


def locate(source: Source, masker: Masker) -> tuple[int, int, str]:
    data, offset, encoding = source.data, source.offset or 0, source.encoding
    newline = "\n".encode(encoding)
    # UTF-16 inside a binary file may start at an odd offset.
    first = offset % len(newline)
    found = data.rfind(newline, 0, offset)
    start = first if found < 0 else found + len(newline)
    found = data.find(newline, offset, offset + _REACH)
    end = min(len(data), offset + _REACH) if found < 0 else found
    line = data.count(newline, 0, offset) + 1
    column = len(without_bom(data[start:offset].decode(encoding, "replace"))) + 1
    # A binary file has no words, so a neighbouring key could not be told from what surrounds it.
    if is_binary(data, encoding) or is_binary(data[max(start, offset - _REACH) : end], encoding):
        return line, column, ""
    before, after = masker.quote(data, max(start, offset - _REACH), offset, end, encoding)
    excerpt = cut_around(without_bom(before), after.removesuffix("\r"), start < offset - _REACH)
    return line, column, excerpt
