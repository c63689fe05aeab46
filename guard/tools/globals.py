"""The names that a script may use without declaring them, because a runtime or a tool supplies them."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ..project.layout import parent
from ..project.package_json import PACKAGE_JSON, package_json
from ..project.project import Project, once
from . import astro, bun, node

# Importing a package for its effect alone may define globals. The packages named here define none.
MAY_DEFINE_GLOBALS = re.compile(
    rb"""^(?:import[ \t]*+|require\()["'](?!\.|dotenv|express-async|[^"'\n]{0,200}\.css)""", re.MULTILINE
)
# https://nuxt.com/docs/guide/concepts/auto-imports and https://github.com/unjs/unimport
_AUTO_IMPORTERS = re.compile(r"nuxt.*|nitro.*|.*auto-import.*|unimport|wxt|vinxi")


class Globals(NamedTuple):
    """The names that a `server` has, those that only a `browser` has, and those that `tools` supply."""

    server: frozenset[str]
    browser: frozenset[str]
    tools: frozenset[str]


@cache
def known_globals() -> Globals:
    listed = re.split(r"^\[\w+\]$", (files(__package__) / "globals.txt").read_text(), flags=re.MULTILINE)
    server, browser, tools = (frozenset(words.split()) for words in listed[1:])
    return Globals(server.union(node.GLOBALS, bun.GLOBALS), browser, tools.union(astro.GLOBALS))


def may_be_supplied(project: Project, path: str, name: str) -> bool:
    """Whether a compiler, a test runner or a framework may supply a name to this file."""
    # Runes and stores start with `$`: https://svelte.dev/docs/svelte/what-are-runes
    if ".svelte" in path and name.startswith("$"):
        return True
    # `$: a = 1` declares a name: https://svelte.dev/docs/svelte/legacy-reactive-assignments
    if path.endswith(".svelte") and project.parsed(path, _has_reactive_label):
        return True
    return name in known_globals().tools or _imports_by_itself(project)


def _has_reactive_label(data: bytes) -> bool:
    return b"$:" in data


@once
def _imports_by_itself(project: Project) -> bool:
    packages = (package_json(project, parent(path)) for path in project.files if path.endswith(PACKAGE_JSON))
    return any(_AUTO_IMPORTERS.fullmatch(name) for each in filter(None, packages) for name in each.packages)
