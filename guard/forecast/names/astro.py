"""Finds which Astro components a static build surely renders, and the names that their templates read."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...imports.graph import Graph
from ...syntax.javascript.binder import Reach
from ...syntax.javascript.names import Names, names_in
from ...syntax.javascript.scopes import Reference
from ...syntax.web.components import front_matter
from ...syntax.web.markup import VOID, Token, tokens
from ..deploy.loading import loading_of

_STATIC_PAGE = re.compile(r"(?:.*/)?src/pages/(?:[^_/\[][^/\[]*+/)*+[^_/\[][^/\[]*\.astro")
_MARKS = re.compile(rb"<!--.*?(?:-->|\Z)|/\*.*?(?:\*/|\Z)|\}|\{(?:([A-Za-z]\w*+)(?=[.(}]))?", re.DOTALL)
_KEYWORDS = frozenset(
    ("true", "false", "null", "this", "import", "function", "async", "typeof", "void", "new")
)
_MAX_DEPTH = 50


class Part(NamedTuple):
    """A `slot`, a component's `tag`, or a `value` as in `{title}`. It stands in the components `around`."""

    kind: str
    name: str
    offset: int
    around: frozenset[str]


class Rendered:
    """Maps each file that is surely rendered to the names that its template surely reads, in `files`."""

    def __init__(self, code: Graph) -> None:
        self._code = code
        self.files: dict[str, list[Reference]] = {}
        pages = (path for path, load in loading_of(code).entries if load.runs and load.tool == "vite")
        # Middleware may answer in place of any page.
        has_middleware = any("src/middleware" in path for path in code.sources)
        waiting = [] if has_middleware else list(filter(_STATIC_PAGE.fullmatch, pages))
        for path in waiting:
            if path not in self.files:
                waiting += self._render(path)

    def _render(self, path: str) -> list[str]:
        """Notes the names that a file's template reads, and gives the components that it renders."""
        components = self._components(path)
        # A component's children are rendered only if it has a slot for them.
        with_slot = {name for name, file in components.items() if self._has_slot(file)}
        parts = [part for part in self._parts(path) if part.kind != "slot" and part.around <= with_slot]
        self.files[path] = [Reference(part.name, part.offset, True) for part in parts]
        return [components[part.name] for part in parts if part.kind == "tag" and part.name in components]

    def _components(self, path: str) -> dict[str, str]:
        """The Astro files that this one imports, by the name that it gives each."""
        files = {edge.statement.specifier: edge.target.files for edge in self._code.edges(path)}
        names = self._code.analysis(path, names_in, Reach.LOAD) or Names()
        found = ((name, files.get(specifier, ())) for name, specifier in names.defaults)
        return {name: to[0] for name, to in found if len(to) == 1 and to[0].endswith(".astro")}

    def _has_slot(self, path: str) -> bool:
        return any(part.kind == "slot" and not part.around for part in self._parts(path))

    def _parts(self, path: str) -> Sequence[Part]:
        return self._code.parsed(path, _sure_parts) or ()


def _sure_parts(data: bytes) -> Sequence[Part]:
    """What a template holds outside of any expression. Nothing, if it may be skipped or is not understood."""
    start, at = front_matter(data)
    if re.search(rb"\b(?:return|Astro\.rewrite)\b", data[start:at]) or b"<math" in data:
        return ()
    parts: list[Part] = []
    opened: list[Token] = []
    depth = 0
    for token in (*tokens(data, "astro", at), Token("close", b"", len(data), len(data))):
        around = frozenset(filter(None, map(_cover, opened)))
        for mark in _MARKS.finditer(data, at, token.start):
            if not depth and mark[1] and mark[1].decode() not in _KEYWORDS:
                parts.append(Part("value", mark[1].decode(), mark.start(1), around))
            depth += mark[0].startswith(b"{") - (mark[0] == b"}")
            if depth < 0:
                return ()
        if token.kind in ("cut", "lost") or len(opened) > _MAX_DEPTH:
            return ()
        parts += () if depth else _parts_of(token, around)
        if token.kind == "open" and token.name not in VOID:
            opened.append(token)
        elif token.kind == "close" and opened and opened[-1].name == token.name:
            opened.pop()
        at = token.end
    return () if depth else tuple(parts)


def _parts_of(tag: Token, around: frozenset[str]) -> Iterator[Part]:
    if tag.kind not in ("open", "empty") or any(b":" in name or name == b"slot" for name in tag.attributes):
        return
    if tag.name == b"slot" and not tag.attributes:
        yield Part("slot", "", tag.start, around)
    elif re.fullmatch(rb"[A-Z]\w*+", tag.name):
        yield Part("tag", tag.name.decode(), tag.start + 1, around)


def _cover(tag: Token) -> str:
    """The component that decides whether the tag's children are rendered, or `?`. Plain HTML has none."""
    if tag.name == b"slot" or any(re.match(rb"slot|set:|server:|client:", name) for name in tag.attributes):
        return "?"
    return "" if tag.name.isalnum() and tag.name.islower() else tag.name.decode(errors="replace")
