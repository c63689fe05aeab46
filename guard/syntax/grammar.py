"""Parses with tree-sitter, within a bound on the work, and lists the nodes that a language asks for."""

import mmap
import sys
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from .javascript.workarounds import has_too_many_open, in_known_words, without_tag_types
from .reading import SyntaxFault, TooHardError
from .work import LOAD, PARSE, WALK, active, blocks, spend

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Query

_CHUNK = 1024
# The parser reports a step after 100 of its operations, which take in about so many tokens.
_TOKENS_PER_STEP = 12
# The steps that one parse may take go by the file's size, between two bounds. They limit its tree's memory.
# A mebibyte of minified code takes 16,000 steps, and of asm.js 36,000.
_BYTES_PER_STEP, _LEAST_STEPS, _MOST_STEPS = 45, 38_000, 100_000
# A step adds at most 7 KB to a tree. It adds 20 KB to the parser's stack where the text opens ever more and
# closes nothing, as `a<a<a<` does. The parser does not tell its depth, so the memory itself is watched.
_MEMORY, _MEMORY_PER_STEP = 32_000_000, 9000
_STEPS_BETWEEN_LOOKS = 64
# So many nodes of a call's first trees are kept, which spares each closer look a parse.
_KEPT_NODES = 400_000
# A subtree with fewer nodes than this is not looked into for its depth.
_SHALLOW = 200


class Grammar(NamedTuple):
    """Names the `module` and `function` that give a tree-sitter grammar, and a `query` for the wanted nodes.

    The query should match single nodes, because a pattern that spans levels is slow on deep nesting.
    """

    module: str
    function: str
    query: str


class Parsed(NamedTuple):
    """A file's syntax tree, and the first `error` in it.

    `nodes` are the query's captures with their names, in the order of the text, the outer before the inner.
    """

    root: "Node"
    nodes: list[tuple["Node", str]]
    error: SyntaxFault | None


class _Meter:
    """Feeds a file to the parser, and stops it when it has done too much work.

    A step is one chunk read, or a hundred moves of the parser. Real source takes one for about 100 bytes.
    """

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._steps = 0
        self._max_steps = min(max(len(data) // _BYTES_PER_STEP, _LEAST_STEPS), _MOST_STEPS)
        self._memory_before = _memory_taken()
        self._error: Exception | None = None
        # A move of error recovery has no bounded cost, so processor time backs up the count.
        seconds = 0.5 + len(data) / 250_000
        self._deadline = time.thread_time() + seconds
        # The wall clock is far cheaper to read, and never runs slower.
        self._earliest = time.monotonic() + seconds

    def spent(self, *_: object) -> bool:
        """Counts one step, and returns whether to stop. An error cannot pass through the parser."""
        try:
            spend(PARSE, _TOKENS_PER_STEP)
            self._steps += 1
            if self._steps > self._max_steps or self._is_late() or self._is_swollen():
                raise TooHardError
        except Exception as error:
            self._error = self._error or error
        return self._error is not None

    def _is_late(self) -> bool:
        return time.monotonic() > self._earliest and time.thread_time() > self._deadline

    def _is_swollen(self) -> bool:
        if self._steps % _STEPS_BETWEEN_LOOKS:
            return False
        return _memory_taken() - self._memory_before > _MEMORY + _MEMORY_PER_STEP * self._steps

    def raise_if_stopped(self) -> None:
        try:
            if self._error:
                raise self._error
        finally:
            self._error = None  # Its traceback would keep the unfinished tree in memory.

    def chunk(self, offset: int, _: object) -> bytes:
        return b"" if self.spent() else self._data[offset : offset + _CHUNK]


def _memory_taken() -> int:
    """The bytes of fresh memory that this thread has touched so far. Only Linux counts them by thread."""
    if sys.platform != "linux":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt * mmap.PAGESIZE


def parse_tree(grammar: Grammar, data: bytes) -> "Node":
    """The root of a file's tree. It raises `TooHardError` if parsing takes too much work."""
    if grammar.module == "tree_sitter_typescript" and has_too_many_open(data):
        raise TooHardError
    plain = without_tag_types(data) if grammar.module == "tree_sitter_typescript" else data
    if plain != data and not (root := _parse_in_known_words(grammar, plain)).has_error:
        return root
    return _parse_in_known_words(grammar, data)


def _parse_in_known_words(grammar: Grammar, data: bytes) -> "Node":
    root = _parse_within_bound(grammar, data)
    if root.has_error and grammar.module != "tree_sitter_python":
        for known in in_known_words(data):
            if not (other := _parse_within_bound(grammar, known)).has_error:
                return other
    return root


def _parse_within_bound(grammar: Grammar, data: bytes) -> "Node":
    from tree_sitter import Parser

    meter = _Meter(data)
    try:
        root = Parser(_load(grammar)[0]).parse(meter.chunk, progress_callback=meter.spent).root_node
    except ValueError:
        raise TooHardError from None
    finally:
        meter.raise_if_stopped()
    return root


def parse(grammar: Grammar, data: bytes) -> Parsed:
    """Parses a file and runs the grammar's query, or raises `TooHardError` if that takes too much work."""
    root = parse_tree(grammar, data)
    spend(WALK, root.descendant_count)
    # Finding a node's parent takes a walk from the root.
    spend(LOAD, _depth(root) ** 2)
    errors = list(_errors(root))
    # A query takes time in the square of the loose tokens in an error node.
    spend(WALK, sum(blocks((node.child_count - node.named_child_count) ** 2) for node in errors))
    parsed = Parsed(root, captures(grammar, root), _fault(errors) if errors else None)
    work = active()
    if work and grammar.module != "tree_sitter_python" and work.nodes + root.descendant_count <= _KEPT_NODES:
        work.nodes += root.descendant_count
        work.trees[grammar._replace(query=""), data] = root
    return parsed


def first_error(root: "Node") -> int:
    """The offset of the first error in a tree that has one."""
    return _fault(list(_errors(root))).offset


def captures(grammar: Grammar, root: "Node") -> list[tuple["Node", str]]:
    """What the grammar's query captures in a tree, in the order of `Parsed.nodes`."""
    from tree_sitter import QueryCursor

    found = QueryCursor(_load(grammar)[1]).captures(root)
    spend(PARSE, sum(map(len, found.values())))
    nodes = [(node, name) for name, named in found.items() for node in named]
    return sorted(nodes, key=lambda pair: (pair[0].start_byte, -pair[0].end_byte))


def text(data: bytes, node: "Node | None") -> str:
    return data[node.start_byte : node.end_byte].decode(errors="replace") if node else ""


@cache
def _load(grammar: Grammar) -> tuple["Language", "Query"]:
    from tree_sitter import Language, Query

    language = Language(getattr(import_module(grammar.module), grammar.function)())
    return language, Query(language, grammar.query)


def _depth(root: "Node") -> int:
    """How deep the tree is, less at most `_SHALLOW` levels."""
    depth, level = 0, [root]
    while level := [child for node in level for child in node.children if child.descendant_count > _SHALLOW]:
        depth += 1
    return depth


def _errors(root: "Node") -> Iterator["Node"]:
    """Yields the error nodes in the order of the text. For a hidden missing token, it yields the parent."""
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            yield node
        waiting += reversed(inner)


def _fault(errors: list["Node"]) -> SyntaxFault:
    # An error node may span the whole file, and then one inside it says better where the trouble is.
    first = min(errors, key=lambda node: node.end_byte)
    what = f"`{first.type}` is expected" if first.is_missing and not first.is_named else "unexpected text"
    return SyntaxFault(first.start_byte, what, sure=False)
