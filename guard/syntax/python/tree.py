"""Gives the tree of a Python file, even one whose syntax is newer than this interpreter's.

Such syntax is first rewritten, on the same lines, in older words that bind and use the same names.
"""

import ast
import re
import threading
import warnings
from typing import TYPE_CHECKING

from ...model.lazy import lazy_regex
from ..grammar import Grammar, captures, parse_tree
from ..reading import TooHardError
from ..work import paid_for
from .text import decoded, require_safe_for_grammar, string_spans

if TYPE_CHECKING:
    from tree_sitter import Node

_FILENAME = "<source of an App>"
# In Python 3.11 all threads share the depth counter of `ast.parse`.
_INTERPRETER = threading.Lock()
# `ast.parse` goes through a string once for each field in it, and copies a dotted name once for each dot.
# This bounds the bytes that either comes to.
_MAX_REPEATED = 50_000_000
_DOTTED = lazy_regex(rb"(?:\.[\s\\]*+[\w\x80-\xff]++[\s\\]*+){4,}+")

_STRINGS = Grammar("tree_sitter_python", "language", "[(string) (concatenated_string)] @string")
_TEMPLATE = lazy_regex(rb"[rR]?[tT]")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_PARAMETERS = rb"[ \t]*+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*+\])*+\])++\]"
_GENERIC = lazy_regex(rb"\b((?:def|class)[ \t]++\w++)(%b)" % _PARAMETERS)
_REWRITES = (
    (_GENERIC, rb"\1"),
    # The value of an alias is not evaluated until it is needed, and neither is a lazy import.
    (lazy_regex(rb"(?m)^([ \t]*+)type[ \t]++(\w++)(?:%b)?[ \t]*+=" % _PARAMETERS), rb"\1\2 = lambda:"),
    (lazy_regex(rb"(?m)^([ \t]*+)lazy[ \t](?=[ \t]*+(?:import|from)\b)"), rb"\1if 1:"),
    (lazy_regex(rb"(?m)^([ \t]*+except\b\*?)([\w. \t]++,[\w., \t]*+):"), rb"\1(\2):"),
)


def python_tree(data: bytes) -> ast.Module | None:
    """The tree of a Python file, or None if it does not parse. It may raise `TooHardError`."""
    try:
        source = decoded(data).encode(errors="replace")
    except SyntaxError:
        return None
    if _is_quick_to_parse(source) and (tree := _parse(source)):
        return tree
    older = _without_formatted_strings(_in_older_words(source))
    if not _is_quick_to_parse(older):
        raise TooHardError
    if (tree := _parse(older)) is None:
        return None
    _restore_type_parameters(tree, source)
    return tree


def _is_quick_to_parse(source: bytes) -> bool:
    repeated = 0
    if source.count(b"{") * len(source) > _MAX_REPEATED:
        formatted = (
            span for span in string_spans(source) if b"f" in source[max(span[0] - 2, 0) : span[0]].lower()
        )
        repeated += sum(source.count(b"{", start, end) * (end - start) for start, end in formatted)
    if source.count(b".") * len(source) > _MAX_REPEATED:
        repeated += sum(name.count(b".") * len(name) for name in _DOTTED.findall(source))
    return repeated <= _MAX_REPEATED


def _parse(source: bytes) -> ast.Module | None:
    with _INTERPRETER:
        # `catch_warnings` would silence other threads too. This filter matches only these parses.
        warnings.filterwarnings("ignore", module=_FILENAME)
        try:
            return ast.parse(source.decode(errors="replace"), _FILENAME)
        except (SyntaxError, RecursionError, MemoryError, ValueError):
            return None


def _in_older_words(source: bytes) -> bytes:
    for pattern, older in _REWRITES:
        source = _rewrite(source, pattern, older)
    return source


def _rewrite(source: bytes, pattern: re.Pattern[bytes], older: bytes) -> bytes:
    return pattern.sub(lambda found: found.expand(older) + b"\\\n" * found[0].count(b"\n"), source)


def _restore_type_parameters(tree: ast.Module, source: bytes) -> None:
    """Gives each generic function and class the words between its brackets, as its `type_params`."""
    by_line: dict[int, list[ast.alias]] = {}
    line, counted = 1, 0
    for generic in _GENERIC.finditer(source):
        line += source.count(b"\n", counted, generic.start())
        counted = generic.start()
        by_line[line] = [ast.alias(word) for word in re.findall(r"\w+", generic[2].decode())]
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and node.lineno in by_line:
            vars(node)["type_params"] = by_line[node.lineno]


def _without_formatted_strings(source: bytes) -> bytes:
    """Turns `f"{a} and {b}"` into `~( a      ,b )`, so that offsets hold."""
    require_safe_for_grammar(source)
    # Whoever asks has paid by the file's reading.
    with paid_for():
        strings = captures(_STRINGS, parse_tree(_STRINGS, source))
    older = bytearray(source)
    # The parts of a concatenation are flattened with it.
    done: set[Node] = set()
    # An outer string comes first, and puts its expressions back before the strings in them are flattened.
    for string, _ in strings:
        fields = [] if string in done else _fields(string)
        if string in done or not (fields or _TEMPLATE.match(source, string.start_byte)):
            continue
        done.update(string.named_children)
        start, end = string.byte_range
        older[start:end] = b"~(" + source[start + 2 : end - 1].translate(_BLANKS) + b")"
        for field in fields[1:]:
            older[field.start_byte] = ord(",")
        for expression in filter(None, (field.child_by_field_name("expression") for field in fields)):
            older[slice(*expression.byte_range)] = source[slice(*expression.byte_range)]
    return bytes(older)


def _fields(string: "Node") -> list["Node"]:
    """The fields of a string in the order of the text, with those in their format specifications."""
    found, waiting = [], list(string.named_children)
    for node in waiting:
        if node.type in ("interpolation", "format_expression"):
            found.append(node)
            waiting += node.children_by_field_name("format_specifier")
        elif node.type in ("string", "format_specifier"):
            waiting += node.named_children
    return sorted(found, key=lambda field: field.start_byte)
