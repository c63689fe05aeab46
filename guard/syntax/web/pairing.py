"""Finds the tags and blocks that do not pair in a template, as Vue's and Svelte's compilers do."""

import re
from collections.abc import Sequence

from ..reading import SyntaxFault
from .markup import VOID, Token

# HTML lets these go without an end tag, and so does Svelte.
_END_OPTIONAL = frozenset(b"li dt dd p rt rp optgroup option thead tbody tfoot tr td th".split())
_SVELTE_VOID = VOID | {b"command", b"keygen"}
# A second end tag of these may be the real one, after a first that was in a string or a comment.
_MAY_QUOTE_END = (b"textarea", b"style")
_BLOCK = re.compile(rb"\{\s*+([#/:])(if|each|await|key|snippet|else|then|catch)\b")
_ELEMENT = re.compile(rb"[a-z][\w-]*+")
_SHOWN = re.compile(rb"[\w:.-]{1,30}")


def vue_fault(tokens: Sequence[Token]) -> SyntaxFault | None:
    """Vue wants an end tag for every element that is not void, and ignores that of a void one."""
    opened: list[Token] = []
    for token in tokens:
        # Under `v-pre`, braces are text and may hold tags.
        if _is_lost(token) or b"v-pre" in token.attributes:
            return None
        if token.kind == "cut":
            return _unclosed(token)
        if token.kind == "open" and token.name not in VOID:
            opened.append(token)
        elif token.kind == "close" and token.name not in VOID:
            if all(each.name.lower() != token.name.lower() for each in reversed(opened)):
                return _stray(token)
            if (last := opened.pop()).name.lower() != token.name.lower():
                return _unclosed(last)
    return _unclosed(opened[-1]) if opened else None


def svelte_fault(data: bytes, tokens: Sequence[Token]) -> SyntaxFault | None:
    """In Svelte an end tag also closes the plain elements inside it, but never a component or a block."""
    opened: list[Token] = []
    for token in tokens:
        # A preprocessor turns such a template into markup.
        if _is_lost(token) or (token.name == b"template" and b"lang" in token.attributes):
            return None
        fault = None
        if token.kind == "cut":
            fault = _unclosed(token)
        elif token.kind == "open" and token.name not in _SVELTE_VOID:
            opened.append(token)
        elif token.kind == "close":
            fault = _close_element(opened, token)
        elif token.kind == "expression" and (block := _BLOCK.match(data, token.start)):
            fault = _step_block(opened, token._replace(name=block[2]), block[1])
        if fault:
            return fault
    left = [token for token in opened if token.name not in _END_OPTIONAL]
    return _unclosed(left[-1]) if left else None


def _is_lost(token: Token) -> bool:
    return token.kind == "lost" or (token.kind == "close" and token.name in _MAY_QUOTE_END)


def _close_element(opened: list[Token], end: Token) -> SyntaxFault | None:
    while opened:
        last = opened.pop()
        if last.kind == "open" and last.name == end.name:
            return None
        if last.kind != "open" or not _ELEMENT.fullmatch(last.name):
            is_open = any(each.name == end.name for each in opened)
            return _unclosed(last) if is_open else _stray(end)
    return _stray(end)


def _step_block(opened: list[Token], block: Token, mark: bytes) -> SyntaxFault | None:
    """Opens (`#`), continues (`:`) or closes (`/`) a block."""
    if mark == b"#":
        opened.append(block)
        return None
    while opened and opened[-1].name in _END_OPTIONAL:
        opened.pop()
    if not any(each.kind == "expression" for each in reversed(opened)):
        return SyntaxFault(block.start, f"`{{{(mark + block.name).decode()}}}` is in no block", sure=True)
    if opened[-1].kind == "open" or (mark == b"/" and opened[-1].name != block.name):
        return _unclosed(opened[-1])
    if mark == b"/":
        opened.pop()
    return None


def _unclosed(token: Token) -> SyntaxFault:
    shown = "a comment" if token.name == b"!--" else _shown(token, "<{}>")
    shown = _shown(token, "{{#{}}}") if token.kind == "expression" else shown
    return SyntaxFault(token.start, f"{shown} is never closed", sure=True)


def _stray(token: Token) -> SyntaxFault:
    return SyntaxFault(token.start, f"{_shown(token, '</{}>')} closes nothing", sure=True)


def _shown(token: Token, shape: str) -> str:
    return f"`{shape.format(token.name.decode())}`" if _SHOWN.fullmatch(token.name) else "a tag"
