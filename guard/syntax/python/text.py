"""What must be known of a Python file's text before a parser sees it: its encoding and its indentation."""

import codecs
import io
import re
import tokenize
from contextlib import suppress

from ...model.lazy import lazy_regex
from ..reading import TooHardError
from ..work import LOAD, PARSE, spend

# A comment or a string. One that is never closed runs to the end of its line, or of the file.
_COMMENT_OR_STRING = lazy_regex(
    rb"""\#[^\r\n]*+ | (?P<string>
        (?P<long>'''|\"\"\") (?:\\.|(?!(?P=long)).)*+ (?P=long)?
      | (?P<short>['"]) (?:\\\r\n|\\.|(?!(?P=short))[^\r\n])*+ (?P=short)? )""",
    re.DOTALL | re.VERBOSE,
)
# These codecs are for host names, and take time in the square of their input.
_SLOW_CODECS = ("idna", "punycode")

# The white space that the grammar's scanner measures as a line's indentation.
_INDENT = lazy_regex(rb"[\n\0]((?:[ \t\r\f]|\\\r?\n)*+)")
# The scanner saves its state in 1,024 bytes: two, one for each of up to 255 open strings, and two for each
# open indentation. With an odd number of strings and no room left, it writes past the end.
_SCANNER_INDENTS = (1024 - 2 - 255) // 2
# The scanner keeps a width in 16 bits and counts a tab as eight, so a longer indentation may wrap around.
_LONGEST_INDENT = 2**16 // 8 - 1
# CPython's tokenizer has room for 100 levels, of which the top level is one.
_PYTHON_LEVELS = 100


def decoded(data: bytes) -> str:
    """A file's text, with `\\n` at the end of each line. Raises `SyntaxError` if Python cannot decode it."""
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        lines = (line.decode(errors="replace").encode() for line in io.BytesIO(data))
        encoding = tokenize.detect_encoding(lines.__next__)[0]
        if codecs.lookup(encoding).name in _SLOW_CODECS:
            raise LookupError(encoding)
        with suppress(UnicodeError):
            return data.decode(encoding)
        # Python imports a file whose comments are not in UTF-8.
        return _COMMENT_OR_STRING.sub(lambda found: found["string"] or b"", data).decode(encoding)
    except (SyntaxError, LookupError, UnicodeError) as error:
        line = 1 + error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 1
        what = "it is not in UTF-8, nor in an encoding that its first lines declare"
        raise SyntaxError(what, ("", line, 1, "")) from None


def string_spans(data: bytes) -> list[tuple[int, int]]:
    """The start and end of each string, even in a file that does not parse."""
    return [found.span() for found in _COMMENT_OR_STRING.finditer(data) if found["string"]]


def unclosed_bracket(data: bytes) -> int | None:
    """The offset of the last bracket that is still open at the end of the file, if there is one."""
    code = _COMMENT_OR_STRING.sub(lambda found: b" " * len(found[0]), data)
    opened: list[int] = []
    for bracket in re.finditer(rb"([(\[{])|[)\]}]", code):
        if bracket[1]:
            opened.append(bracket.start())
        elif opened:
            opened.pop()
    return opened[-1] if opened else None


def line_offset(data: bytes, line: int) -> int:
    """The offset at which a line starts. The first line is 1."""
    return sum(map(len, data.splitlines(keepends=True)[: line - 1]))


def require_safe_for_grammar(data: bytes) -> None:
    """Raises `TooHardError` for a file on which the scanner of tree-sitter-python might crash the process."""
    if _most_open_indents(data) > _SCANNER_INDENTS:
        raise TooHardError


def too_deep_line(data: bytes) -> int | None:
    """The first line that is indented by more levels than CPython allows, if there is one."""
    if _most_open_indents(data) < _PYTHON_LEVELS:
        return None
    depth = 0
    try:
        for token in tokenize.generate_tokens(io.StringIO(decoded(data)).readline):
            # The tokenizer may search the rest of the line before it gives up on a character.
            spend(PARSE)
            if token.type == tokenize.ERRORTOKEN:
                spend(LOAD, len(token.line))
            depth += {tokenize.INDENT: 1, tokenize.DEDENT: -1}.get(token.type, 0)
            if depth == _PYTHON_LEVELS:
                return token.start[0]
    except (SyntaxError, tokenize.TokenError, ValueError) as error:
        # From Python 3.12 the tokenizer has the limit itself.
        if isinstance(error, IndentationError) and "too many levels" in error.msg:
            return error.lineno
    return None


def _most_open_indents(data: bytes) -> int:
    """A bound on the indentations that are open at once. Each is wider than the last, so they all differ."""
    indents = _INDENT.findall(data)
    distinct = set(indents)
    # One that goes on after a backslash may be measured from any of its lines.
    continued = sum(indent.count(b"\\") for indent in distinct)
    return len(distinct) + continued + sum(len(indent) > _LONGEST_INDENT for indent in indents)
