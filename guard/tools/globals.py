"""The names that a script may use without declaring them, because a runtime or a tool supplies them."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..model.lazy import lazy_regex
from ..project.layout import parent
from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, package_json
from ..project.project import Project, once
from . import astro, bun, node

# Importing a package for its effect alone may define globals. The packages named here define none.
MAY_DEFINE_GLOBALS = lazy_regex(
    rb"""^(?:import[ \t]*+|require\()["'](?!\.|dotenv|express-async|[^"'\n]{0,200}\.css)""", re.MULTILINE
)
# https://nuxt.com/docs/guide/concepts/auto-imports and https://github.com/unjs/unimport
_AUTO_IMPORTERS = lazy_regex(r"nuxt.*|nitro.*|.*auto-?import.*|unimport|wxt|vinxi")
BUNDLER_SETTINGS = lazy_regex(r"\.config\.[\w.]+$|(?:^|/)webpack[^/]*$")
# With one of these, a bundler supplies names: https://vite.dev/config/shared-options#define and
# https://webpack.js.org/plugins/provide-plugin/
DEFINES_NAMES = lazy_regex(rb"\bdefine\b|DefinePlugin|ProvidePlugin|[iI]nject|[gG]lobals|\breplace\(\{")
# App builders put these scripts in every page, for their own editors.
SCRIPTS_WITHOUT_GLOBALS = lazy_regex(rb"replit\.com/public/js/replit-|cdn\.gpteng\.co/")
# Browsers have names with a vendor's prefix, and plugins define names between underscores.
_AMBIENT = lazy_regex(r"(?:webkit|WebKit|moz|Moz|ms|MS)[A-Z].*|__.*")
# These packages set a global however they are imported.
_LEAKED = {"L": "leaflet", "_": "lodash"}


class Globals(NamedTuple):
    """The names that a `server` has, those that only a `browser` has, and those that `tools` supply."""

    server: frozenset[str]
    browser: frozenset[str]
    tools: frozenset[str]


@cache
def known_globals() -> Globals:
    listed = re.split(r"^\[\w+\]$", Path(__file__).with_name("globals.txt").read_text(), flags=re.MULTILINE)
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


def may_be_ambient(project: Project, name: str) -> bool:
    """Whether a page may have a name that no table lists, and that the App's own files do not show."""
    is_leaked = name in _LEAKED and _LEAKED[name] in (package_json(project) or NO_PACKAGE).packages
    return is_leaked or bool(_AMBIENT.fullmatch(name))


def _has_reactive_label(data: bytes) -> bool:
    return b"$:" in data


@once
def _imports_by_itself(project: Project) -> bool:
    packages = (package_json(project, parent(path)) for path in project.files if path.endswith(PACKAGE_JSON))
    return any(_AUTO_IMPORTERS.fullmatch(name) for each in filter(None, packages) for name in each.packages)
