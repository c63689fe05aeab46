"""Finds what a given version of Python rejects: ruff's errors, and the few that ruff does not look for."""

import ast
import keyword
import re
from collections.abc import Iterator

from ..reading import Cause, SyntaxFault
from .binder import FUNCTIONS, all_statements, scope_nodes
from .ruff import AWAIT_OUTSIDE_ASYNC, COMPILER_RULES, INVALID_SYNTAX, LATEST, Diagnostic, report_on
from .text import decoded, line_offset, too_deep_line, unclosed_bracket
from .tree import python_tree

_QUOTED = re.compile(r'`[^`]*+`?|"[^"]*+"?')
_OWN_WORDS = frozenset([*keyword.kwlist, *keyword.softkwlist, "type", "lazy", "__debug__"])


def depth_fault(data: bytes) -> SyntaxFault | None:
    """The fault of a file that is indented more deeply than any CPython allows."""
    line = too_deep_line(data)
    return _at_line(data, line, "it has too many levels of indentation", Cause.TOO_DEEP) if line else None


def parser_fault(data: bytes, minor: int = LATEST) -> SyntaxFault | None:
    """The first thing that keeps Python 3.`minor` from parsing a file."""
    try:
        decoded(data)
    except SyntaxError as error:
        return _at_line(data, error.lineno or 1, error.msg, Cause.ENCODING)
    for each in report_on(data, minor).errors:
        if each.code == INVALID_SYNTAX:
            # A version that ruff does not know may have more syntax.
            return _explained(data, each)._replace(sure=minor <= LATEST)
    return None


def python_fault(data: bytes, minor: int = LATEST) -> SyntaxFault | None:
    """The first thing that Python 3.`minor` rejects as it parses a file, or else as it compiles it."""
    if fault := parser_fault(data, minor):
        return fault
    errors = report_on(data, minor).errors
    found = [(each.line, COMPILER_RULES[each.code]) for each in errors]
    found += _function_faults(data)
    if not found:
        return None
    line, what = min(found)
    is_await = any(each.line == line and each.code == AWAIT_OUTSIDE_ASYNC for each in errors)
    return _at_line(data, line, what, Cause.NOT_ASYNC if is_await else Cause.OTHER)


def _explained(data: bytes, error: Diagnostic) -> SyntaxFault:
    """Ruff reports where it lost its way, but a bracket that was left open before that is the cause."""
    opener = None if "syntax was" in error.message else unclosed_bracket(data)
    if opener is not None and opener < line_offset(data, error.line + 1):
        return SyntaxFault(opener, f"`{chr(data[opener])}` is never closed", sure=True)
    if error.message.startswith("mapping pattern"):
        # Its key may be a string with any marks in it.
        return _at_line(data, error.line, "a mapping pattern has a key twice", Cause.REPEATED_NAME)
    # Ruff has one code for every error of syntax, so only its words tell these apart.
    cause = Cause.TOO_NEW if "syntax was added" in error.message else Cause.OTHER
    return _at_line(data, error.line, _without_quotes(error.message), cause)


def _without_quotes(message: str) -> str:
    """Ruff's message, less what it quotes of the file, which could be part of a key."""
    message = _QUOTED.sub(_own_or_hidden, message)
    return message[:1].lower() + message[1:]


def _own_or_hidden(quoted: re.Match[str]) -> str:
    return quoted[0] if _OWN_WORDS.issuperset(re.findall(r"\w+", quoted[0])) else "…"


def _function_faults(data: bytes) -> Iterator[tuple[int, str]]:
    """The lines and wordings of two errors of CPython's compiler for which ruff has no stable rule."""
    may_have_one = b"nonlocal" in data or (b"async" in data and b"yield" in data)
    if not may_have_one or (tree := python_tree(data)) is None:
        return
    for function in (node for node in all_statements(tree) if isinstance(node, FUNCTIONS)):
        nodes = list(scope_nodes(function.body))
        is_async = isinstance(function, ast.AsyncFunctionDef)
        is_async_generator = is_async and any(isinstance(node, ast.Yield) for node in nodes)
        used: set[str] = set()
        for node in nodes:
            if isinstance(node, ast.Name):
                used.add(node.id)
            elif isinstance(node, ast.Nonlocal) and not used.isdisjoint(node.names):
                yield node.lineno, "a name is used before its `nonlocal` declaration"
            elif isinstance(node, ast.Return) and node.value and is_async_generator:
                yield node.lineno, "`return` has a value in an `async` generator"


def _at_line(data: bytes, line: int, what: str, cause: Cause) -> SyntaxFault:
    """A sure fault at a line's first word. What is missing at the end is put on the last line with text."""
    text = data.rstrip()
    start = line_offset(text, min(line, len(text.splitlines()) or 1))
    return SyntaxFault(len(text) - len(text[start:].lstrip(b" \t")), what, sure=True, cause=cause)
