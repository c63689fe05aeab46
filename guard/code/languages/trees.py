"""Gives a file's whole syntax tree to the analyses that look deeper than its `Reading`.

Several of them ask about one file in a row, so a call keeps its latest tree.
"""

import ast
import threading
import warnings
from typing import TYPE_CHECKING, NamedTuple, cast

from ..work import Work, active, paid_for
from .grammar import Grammar, parse_tree
from .language import Language

if TYPE_CHECKING:
    from tree_sitter import Node

JAVASCRIPT = Grammar("tree_sitter_javascript", "language", "")
TYPESCRIPT = Grammar("tree_sitter_typescript", "language_typescript", "")
TSX = Grammar("tree_sitter_typescript", "language_tsx", "")

_FILENAME = "<source of an App>"
# In Python 3.11 all threads share the depth counter of `ast.parse`.
_INTERPRETER = threading.Lock()


class Script(NamedTuple):
    """The JavaScript or TypeScript in a file, with blanks for all else, so that offsets hold."""

    data: bytes
    grammar: Grammar

    @property
    def is_typed(self) -> bool:
        return self.grammar is not JAVASCRIPT


def as_javascript(data: bytes) -> Script:
    return Script(data, JAVASCRIPT)


def as_typescript(data: bytes) -> Script:
    return Script(data, TYPESCRIPT)


def as_tsx(data: bytes) -> Script:
    return Script(data, TSX)


def script_tree(data: bytes, language: Language) -> tuple[Script, "Node"] | None:
    """A file's script and the root of its tree. None in a language without one. It may raise TooHardError."""
    if (extract := language.load_script()) is None:
        return None
    work = active() or Work()
    if work.latest[0] != (data, language):
        # Whoever asks has paid by the file's reading, so that a kept tree costs the same as a new one.
        with paid_for():
            script = extract(data)
            root = work.trees.get((script.grammar, script.data)) or parse_tree(script.grammar, script.data)
        work.latest = (data, language), (script, root)
    return cast("tuple[Script, Node]", work.latest[1])


def parse_python(data: bytes, minor: int | None = None) -> ast.Module:
    """Parses with this interpreter's own parser, and raises what that raises. Nothing is run."""
    with _INTERPRETER:
        # `catch_warnings` would silence other threads too. This filter matches only these parses.
        warnings.filterwarnings("ignore", module=_FILENAME)
        return ast.parse(data.replace(b"\r\n", b"\n"), _FILENAME, feature_version=minor)


def compile_python(tree: ast.Module) -> None:
    """Raises what this interpreter's compiler raises for a tree. The code is thrown away, and never run."""
    with _INTERPRETER:
        compile(tree, _FILENAME, "exec", dont_inherit=True)


def python_tree(data: bytes) -> ast.Module | None:
    """The tree of a Python file. None if this interpreter, which may be older than the App's, rejects it."""
    try:
        return parse_python(data)
    except (SyntaxError, RecursionError, MemoryError, ValueError):
        return None
