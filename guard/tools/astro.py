"""Astro."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..model.lazy import lazy_regex
from ..project.project import Project
from ..syntax.web.components import front_matter
from ..syntax.web.markup import VOID, Token, tokens
from . import vite
from .framework import CODE, SCRIPT, Build, Convention, Framework, Listens, Program, Resolves, Row
from .recipe import Recipe

TEMPLATE_SUFFIX = ".astro"
# https://docs.astro.build/en/reference/api-reference/
GLOBALS = ("Astro", "Fragment")

# A page with `[id]` in its path may never be rendered: https://docs.astro.build/en/guides/routing/
_STATIC_PAGE = lazy_regex(r"(?:.*/)?src/pages/(?:[^_/\[][^/\[]*+/)*+[^_/\[][^/\[]*\.astro")
_MARKS = lazy_regex(rb"<!--.*?(?:-->|\Z)|/\*.*?(?:\*/|\Z)|\}|\{(?:([A-Za-z]\w*+)(?=[.(}]))?", re.DOTALL)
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


def _complete(_: Project, recipe: Recipe) -> Recipe:
    recipe = recipe._replace(build=recipe.script_or("build", "astro build"))
    # https://docs.astro.build/en/guides/integrations-guide/node/
    if "@astrojs/node" in recipe.packages:
        return recipe._replace(start="HOST=0.0.0.0 node ./dist/server/entry.mjs")
    return recipe._replace(start="", serves="dist")


def _build(build: Build) -> bool:
    if build.step.subcommand != "build":
        return False
    config = build.run_config(ASTRO)
    # Only a static build renders its pages, and so runs their front matter.
    is_static = not re.search(rb"\b(?:adapter|output)\s*:", config)
    return build.add_built(ASTRO, vite.LOADER, config, runs=is_static)


ASTRO = Framework(
    "Astro",
    packages=("astro",),
    config="astro.config",
    resolves=Resolves(),
    files=(
        # A name that starts with `_` is no page: https://docs.astro.build/en/guides/routing/#excluding-pages
        Convention(r"src/pages/(?:[^_/][^/]*/)*[^_/][^/]*\.(?:astro|[jt]s)", is_built=True),
        # https://docs.astro.build/en/guides/middleware/
        Convention(rf"src/middleware{SCRIPT}", is_built=True, is_central=True),
        Convention(rf"(?:src/middleware/index|astro\.config){CODE}", is_central=True),
        Convention(rf"src/(?:actions/index|content[./]config){CODE}"),
    ),
    # https://docs.astro.build/en/reference/cli-reference/
    programs=(Program(("astro",), builds=_build),),
    listens=(Listens(("astro", "preview"), host="localhost", port=4321, config=r"astro\.config\..*"),),
    row=Row("astro", _complete),
    # https://docs.astro.build/en/guides/environment-variables/
    public_prefix="PUBLIC_",
)


def static_pages(project: Project, built: Iterable[str]) -> list[str]:
    """The pages, among the files that a static build runs, that it surely renders."""
    # Middleware may answer in place of any page: https://docs.astro.build/en/guides/middleware/
    if any("src/middleware" in path for path in project.sources):
        return []
    return list(filter(_STATIC_PAGE.fullmatch, built))


def sure_parts(data: bytes) -> Sequence[Part]:
    """What a template holds outside of any expression. Nothing, if it may be skipped or is not understood.

    See https://docs.astro.build/en/reference/astro-syntax/.
    """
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
        if not depth:
            parts += _parts_of(token, around)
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
