"""Gives a file's whole syntax tree to the analyses that look deeper than its `Reading`.

Several of them ask about one file in a row, so a call keeps its latest tree.
"""

from typing import TYPE_CHECKING, NamedTuple, cast

from ..grammar import Grammar, parse_tree
from ..language import Language, load
from ..work import Work, active, paid_for

if TYPE_CHECKING:
    from tree_sitter import Node

JAVASCRIPT = Grammar("tree_sitter_javascript", "language", "")
TYPESCRIPT = Grammar("tree_sitter_typescript", "language_typescript", "")
TSX = Grammar("tree_sitter_typescript", "language_tsx", "")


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
    if not language.script:
        return None
    work = active() or Work()
    if work.latest[0] != (data, language):
        # Whoever asks has paid by the file's reading, so that a kept tree costs the same as a new one.
        with paid_for():
            script = load(language.script)(data)
            root = work.trees.get((script.grammar, script.data)) or parse_tree(script.grammar, script.data)
        work.latest = (data, language), (script, root)
    return cast("tuple[Script, Node]", work.latest[1])
