"""Finds what a given version of Python rejects, with an interpreter that may be older or newer than that.

Syntax that the version has and this interpreter lacks is first rewritten in older words, on the same lines.
"""

import ast
import re
import sys

from ..reading import SyntaxFault
from ..work import spend
from .python_lexer import formatted_strings
from .trees import compile_python, parse_python

# The last minor version of Python 3 whose syntax is known here.
LATEST = 15

_OURS = sys.version_info.minor
_OLDEST = 7
# It bounds one call of the compiler, which takes time in the square of a call's keywords.
_MAX_COMPILED = 128 * 1024

_PARAMETERS = rb"[ \t]*+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])++\]"
# The version that brought each form, what finds it, and what it becomes.
_REWRITES = (
    (12, re.compile(rb"\b((?:def|class)[ \t]++\w++)" + _PARAMETERS), rb"\1"),
    (12, re.compile(rb"(?m)^([ \t]*+)type[ \t]++(\w++)(?:%b)?(?=[ \t]*+=)" % _PARAMETERS), rb"\1\2"),
    (14, re.compile(rb"(?m)^([ \t]*+except\b\*?)([\w. \t]++,[\w., \t]*+):"), rb"\1(\2):"),
    (15, re.compile(rb"(?m)^([ \t]*+)lazy[ \t]++(?=import\b|from\b)"), rb"\1"),
)
# What is left of each version's forms, in an error's message or on its line, when no rewrite fitted.
_TRACES = (
    (12, re.compile(r"\b(?:def|class)\s++\w++\s*+[\[\\]|\btype\s++\w++\s*+[\[=\\]|f-string")),
    (13, re.compile(r"\b(?:def|class|type)\s++\w++\s*+\[|Type parameter")),
    (14, re.compile(r"multiple exception types(?!.*\bas\b)|\bexcept\b[^,]{0,200}+,(?!.*\bas\b)")),
    (15, re.compile(r"unpacking cannot be used in|\blazy\s++(?:import|from)\b|\bcase\b.{0,200}\+")),
)
_DEPENDS_ON_BUILD = re.compile(r"too many|too complex|unknown Unicode character name|encoding|null bytes")
# Other messages may quote a part of the file, which could be part of a key.
_PLAIN = re.compile(
    r"expected .*|unexpected (?:un)?indent|unindent .*|inconsistent use .*|.* only supported in .*"
    r"|Missing parentheses in call to '\w+'|invalid syntax\. Perhaps you forgot a comma|invalid character"
    r"|(?:positional|non-default) argument follows [a-z -]*|parameter without a default follows [a-z ]*"
)
# The errors that come after parsing, and that every version has.
_OF_COMPILER = re.compile(
    r"'(?:return|yield(?: from)?|await|async \w+|break|continue)' (?:outside|not properly) [a-z ]*"
    r"|'return' with value in async generator|duplicate argument|keyword argument repeated"
    r"|no binding for nonlocal|nonlocal declaration not allowed at module level"
    r"|name '\w+' is (?:used prior to|assigned to before|parameter and) \w+(?: declaration)?"
    r"|from __future__ imports must occur at the beginning of the file"
    r"|import \* only allowed at module level|default 'except:' must be last"
)


def python_fault(data: bytes, minor: int = LATEST, compiles: bool = True) -> SyntaxFault | None:
    """The first thing that Python 3.`minor` rejects as it parses a file and, if it `compiles`, after that."""
    try:
        tree = _parse(data, minor)
    except SyntaxError as error:
        plain = _PLAIN.match(error.msg)
        what = plain[0][0].lower() + plain[0][1:] if plain else "unexpected text"
        return _at_line(data, error, what, _is_sure(data, error, minor))
    except (RecursionError, MemoryError, ValueError):
        return SyntaxFault(0, "it is nested too deeply, or has a NUL byte", sure=False)
    return _compiler_fault(data, tree) if compiles and len(data) <= _MAX_COMPILED else None


def _parse(data: bytes, minor: int) -> ast.Module:
    try:
        return parse_python(data, max(_OLDEST, min(minor, _OURS)))
    except SyntaxError:
        if (older := _in_older_words(data, minor)) == data:
            raise
    return parse_python(older)


def _in_older_words(data: bytes, minor: int) -> bytes:
    if minor <= _OURS:
        return data
    # From 3.12 an f-string may hold any expression, and 3.14 has templates.
    parts, at = [], 0
    for start, end in formatted_strings(data):
        if minor >= 14 or b"t" not in data[start : start + 2].lower():
            parts += [data[at:start], b'"""', b"\n" * data.count(b"\n", start, end), b'"""']
            at = end
    data = b"".join([*parts, data[at:]])
    for since, pattern, older in _REWRITES:
        if _OURS < since <= minor:
            data = _rewrite(data, pattern, older)
    return data


def _rewrite(data: bytes, pattern: re.Pattern[bytes], older: bytes) -> bytes:
    return pattern.sub(lambda found: found.expand(older) + b"\\\n" * found[0].count(b"\n"), data)


def _is_sure(data: bytes, error: SyntaxError, minor: int) -> bool:
    if _DEPENDS_ON_BUILD.search(error.msg) or not error.lineno:
        return False
    if isinstance(error, IndentationError):
        return True
    lines = data.splitlines()[error.lineno - 1 : max(error.end_lineno or 0, error.lineno)]
    seen = f"{error.msg} {b' '.join(lines)[:2000].decode(errors='replace')}"
    is_newer = any(_OURS < since <= minor and trace.search(seen) for since, trace in _TRACES)
    return minor <= max(LATEST, _OURS) and not is_newer


def _compiler_fault(data: bytes, tree: ast.Module) -> SyntaxFault | None:
    spend(data.count(b"=") ** 2 // 60)
    try:
        compile_python(tree)
    except SyntaxError as error:
        if known := _OF_COMPILER.match(error.msg):
            return _at_line(data, error, known[0], sure=True)
    except (RecursionError, MemoryError, ValueError):
        pass  # These limits differ from one interpreter to the next.
    return None


def _at_line(data: bytes, error: SyntaxError, what: str, sure: bool) -> SyntaxFault:
    *earlier, line = data.splitlines(keepends=True)[: max(error.lineno or 1, 1)]
    return SyntaxFault(sum(map(len, earlier)) + len(line) - len(line.lstrip()), what, sure)
