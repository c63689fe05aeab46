"""Reads what a style sheet names: other sheets, and the files in its `url()`s."""

import re
from collections.abc import Iterator

from ...model.lazy import lazy_regex
from ..reading import Form, Import, Reading
from ..work import PARSE, spend

# The package that compiles each language of styles.
PREPROCESSORS = {b"scss": "sass", b"sass": "sass", b"less": "less", b"styl": "stylus", b"stylus": "stylus"}

_STRING = rb""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_URL = rb"""url\(\s*+(?:%b|[^\s()"']*+)""" % _STRING
_PARTS = (
    rb"/\*.*?(?:\*/|\Z)|@(?P<rule>import|use|forward)\s*+(?P<sheet>%b|%b)|(?P<url>%b)|%b|(?P<brace>[{}])|\\."
    % (_STRING, _URL, _URL, _STRING)
)
_PLAIN = lazy_regex(_PARTS + rb"|@(?P<other>(?!charset|layer|import)\w)", re.DOTALL | re.IGNORECASE)
_COMPILED = lazy_regex(_PARTS + rb"|//[^\n]*+", re.DOTALL)
# An address elsewhere, a place in the page, or something that a template or a preprocessor fills in.
_NO_FILE = lazy_regex(
    rb"\A(?:[a-zA-Z][\w+.-]*+:|//|[#?]|\Z)|[{}<>\\\n*]|(?<!\A)\$|\A\$(?!lib/)|%[A-Z_]{3}|%\w++\.\w++%"
)


def read_css(data: bytes) -> Reading:
    return Reading(tuple(style_imports(data, 0, len(data), "")))


def read_sass(data: bytes) -> Reading:
    return Reading(tuple(style_imports(data, 0, len(data), "sass")), preprocessors=(("sass", 0),))


def read_less(data: bytes) -> Reading:
    return Reading(tuple(style_imports(data, 0, len(data), "less")), preprocessors=(("less", 0),))


def named_file(address: bytes, offset: int, form: Form) -> Iterator[Import]:
    """Yields the import for an address in markup or styles, unless it cannot be one of the App's files."""
    if not _NO_FILE.search(address := address.strip()):
        yield Import(address.decode(errors="replace"), offset, at_start=False, form=form)


def style_imports(data: bytes, start: int, end: int, preprocessor: str) -> Iterator[Import]:
    """Yields what the styles between two offsets name."""
    depth, has_rules = 0, False
    for found in (_COMPILED if preprocessor else _PLAIN).finditer(data, start, end):
        spend(PARSE)
        if found["brace"]:
            depth, has_rules = depth + (1 if found["brace"] == b"{" else -1), True
        elif found["url"]:
            yield from named_file(_address(found["url"]), found.start(), "link")
        elif found["sheet"]:
            address = _address(found["sheet"])
            # Plain CSS ignores an `@import` after a rule, and a preprocessor leaves one of plain CSS alone.
            is_left = has_rules
            if preprocessor:
                is_plain = address.endswith(b".css") or found["sheet"].startswith(b"url")
                is_left = depth != 0 or (is_plain and found["rule"] == b"import")
            yield from named_file(address, found.start("sheet"), "link" if is_left else "asset")
        elif found.lastgroup == "other":
            has_rules = True


def _address(written: bytes) -> bytes:
    return (written[4:] if written[:4].lower() == b"url(" else written).strip().strip(b"\"'")
