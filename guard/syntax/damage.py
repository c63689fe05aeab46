"""Finds what an agent's tools leave in a file of any format. It goes by the text, and knows no grammar."""

import re
from collections.abc import Iterator

from ..model.lazy import lazy_regex
from ..text.encoding import OPTIONAL_BOM
from .reading import Cause, SyntaxFault

FIXTURE = lazy_regex(
    r"(?:^|/)(?:_*fixtures?_*|test[-_]?data|_*(?:tests?|specs?)_*/.*\.(?:jsonc?|toml))(?:/|$)|\{\{",
    re.IGNORECASE,
)
_DOCUMENT = lazy_regex(r"\.(?:[qr]?md[xc]?|markdown|svx|txt|rst|adoc)(?:\.|$)|(?:^|/)readme$", re.IGNORECASE)
# What is written for a model, or records what a tool printed, may hold anything.
_RECORD = lazy_regex(
    r"prompt|rules$|\.(?:log|out|snap|patch|diff|[ct]sv|jsonl|txt|rst|adoc)$|(?:^|/)(?:\.aider|_*tests?_*/)",
    re.IGNORECASE,
)
_MARKER = lazy_regex(
    rb"^" + OPTIONAL_BOM + rb"((?:<{7}|-{7}) (?:SEARCH|ORIGINAL)|(?:>{7}|\+{7}) (?:REPLACE|UPDATED)"
    rb"|\*\*\* (?:Begin|End) Patch)[ \t]*+\r?$",
    re.MULTILINE,
)
# Text that a file only holds: an example in a page, a comment, a string of several lines, a here-document.
_HELD = lazy_regex(
    rb"<(pre|code|textarea|script)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)|(?<!\S)/\*.*?(?:\*/|\Z)"
    rb"""|("{3}|'{3}|`).*?(?:(?<!\\)\2|\Z)|(?<!<)<<[-~]?["']?(\w++).*?(?:\n\t*+\3\b|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
_STRING = lazy_regex(rb""""(?:[^"\\\n]|\\.)*+"?|(?<!\w)'(?:[^'\\\n]|\\.)*+'?""")
_FIRST_FENCE = lazy_regex(OPTIONAL_BOM + rb"\s*+(```)[\w+#.-]*+[ \t]*+\r?\n")
_FENCE = lazy_regex(rb"^ {0,3}(`{3,}+|~{3,}+)([^`\n]*+)$", re.MULTILINE)
_ESCAPED_BREAK = lazy_regex(rb"\\n(?:\\n|[ <}#.-]|\Z)")
_ESCAPED_INDENT = lazy_regex(rb"(?<=[;{}>])\\n(?:\\n|  )")
_OTHER_ESCAPE = lazy_regex(rb"\\[^\Wnrtu]")
_LEAST_BREAKS = 2
_MARKUP = (".html", ".htm", ".css", ".scss", ".less")
# What a tool that shows a file writes where it cuts it. A bare `[truncated]` could be code.
_CUT = r"(?:truncated|clipped|omitted|elided)"
_WHAT = r"(?:lines?|char(?:acter)?s|bytes|tokens|output|contents?|file|response|text|remaining|rest)"
_DOTS = r"(?:\.\.\.|\xe2\x80\xa6)"
_MORE = r"[\w\ ,.:;%-]{0,100}+"
_NOTICE = rf"""(?imx)
    ( {_DOTS}\ ?[\[(<]{_CUT}\b{_MORE}[\])>]
    | ^[\ \t]*+(?:(?://|\#|/\*|<!--)\ ?)?
      (?: (?:{_DOTS}\ ?[\[(<]? | [\[(<](?:{_DOTS}\ ?)?)
          (?: \+?\d[\d,]*+\ (?:more\ {_WHAT}|{_WHAT}\ {_CUT}) | {_WHAT}\ {_CUT}
            | {_CUT}(?::?\ \d|\ {_WHAT}|\ ?{_DOTS}) ) {_MORE}[\])>]?
        | {_DOTS}\ {_CUT} )
    ) (?:\ ?{_DOTS})?(?:\ ?(?:\*/|-->))?[\ \t]*+\r?$
""".encode()
_NOTICE_CUES = (b"truncated", b"clipped", b"omitted", b"elided", b" more ")

ESCAPES = "it has `\\n` as text in place of line breaks"


def damage_in(path: str, data: bytes) -> SyntaxFault | None:
    """The damage in a file that no grammar rejects. Documents and fixtures may show such things."""
    if FIXTURE.search(path) or _RECORD.search(path):
        return None
    if _DOCUMENT.search(path):
        return edit_marker(without_fenced(data)) or escaped_breaks(data)
    found = opening_fence(data) or _closing_fence(data) or edit_marker(data) or escaped_breaks(data)
    return found or (_escaped_indent(data) if path.lower().endswith(_MARKUP) else None)


def edit_marker(data: bytes) -> SyntaxFault | None:
    """The first line that is a marker of a SEARCH and REPLACE block, or of a patch."""
    if _MARKER.search(data) and (found := _MARKER.search(_blanked(_HELD, data))):
        return SyntaxFault(found.start(1), "it holds an edit tool's marker", True, cause=Cause.EDIT_MARKER)
    return None


def opening_fence(data: bytes) -> SyntaxFault | None:
    found = _FIRST_FENCE.match(data)
    return found and SyntaxFault(found.start(1), "it starts with a Markdown fence", True, cause=Cause.FENCE)


def _closing_fence(data: bytes) -> SyntaxFault | None:
    if not data.rstrip().endswith(b"\n```") or data.count(b"```") > 1:
        return None
    return SyntaxFault(data.index(b"```"), "it ends with a Markdown fence", True, cause=Cause.FENCE)


def escaped_breaks(data: bytes) -> SyntaxFault | None:
    """The first escape in a file of one line, if its escapes can only have been meant as line breaks."""
    if b"\\n" not in data or b"\n" in data.strip():
        return None
    bare = _blanked(_STRING, _blanked(_HELD, data)).rstrip()
    if bare.count(b"\\n") < _LEAST_BREAKS or not _ESCAPED_BREAK.search(bare) or _OTHER_ESCAPE.search(bare):
        return None
    return SyntaxFault(bare.index(b"\\n"), ESCAPES, True, cause=Cause.ESCAPES)


def _escaped_indent(data: bytes) -> SyntaxFault | None:
    found = _ESCAPED_INDENT.search(data) and _ESCAPED_INDENT.search(_blanked(_STRING, _blanked(_HELD, data)))
    return found and SyntaxFault(found.start(), ESCAPES, True, cause=Cause.ESCAPES)


def notices(data: bytes) -> Iterator[re.Match[bytes]]:
    """Yields each notice that a viewer put where it cut the file."""
    lowered = data.lower()
    if any(cue in lowered for cue in _NOTICE_CUES):
        yield from re.finditer(_NOTICE, data)


def bare_notice(data: bytes) -> SyntaxFault | None:
    """The first notice that stands in code, and not in a comment or a string."""
    if not any(notices(data)):
        return None
    for found in notices(_blanked(_HELD, data)):
        line = data[data.rfind(b"\n", 0, found.start()) + 1 : found.end()]
        if b"//" not in line and b"#" not in line:
            return SyntaxFault(found.start(), "a viewer's notice stands in place of a part of it", sure=True)
    return None


def ends_in_notice(path: str, data: bytes) -> bool:
    """Whether a notice is the last thing in a file that is no document, fixture or record."""
    if FIXTURE.search(path) or _RECORD.search(path) or _DOCUMENT.search(path):
        return False
    return any(notices(data.rstrip().rpartition(b"\n")[2]))


def _blanked(pattern: re.Pattern[bytes], data: bytes) -> bytes:
    return pattern.sub(lambda found: b"_" * len(found[0]), data)


def without_fenced(data: bytes) -> bytes:
    """With blanks for what is in fenced blocks, so that offsets hold."""
    text, opening = bytearray(data), None
    for fence in _FENCE.finditer(data):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            text[opening.end() : fence.start()] = b" " * (fence.start() - opening.end())
            opening = None
    return bytes(text)
