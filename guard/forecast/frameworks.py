"""Tells which files a framework loads by their names, although nothing imports them."""

import posixpath
import re
from typing import NamedTuple

from ..imports.graph import Graph
from ..syntax.javascript import language as javascript
from ..syntax.python import language as python
from .entries import packages_of


class Framework(NamedTuple):
    """A framework's files, as two regexes for a path from its folder.

    Much of the App runs through a file that matches `central`. One that matches only `loaded` is a page, a
    route or the like.
    """

    name: str
    loaded: str
    central: str


_ENTRIES = javascript.FRAMEWORK_ENTRIES
_CODE = r"\.(?:[cm]?[jt]sx?|vue|svelte)"
_REMIX = Framework(
    "React Router", _ENTRIES["remix-serve"], rf"(?:app/(?:root|routes|entry\.\w+)|[\w-]+\.config){_CODE}"
)
# A framework is known by its package, since its command may be `node build`, or lie deep in a Dockerfile.
_BY_PACKAGE = {
    "next": Framework(
        "Next.js",
        rf"{_ENTRIES['next']}|(?:src/)?app/(?:.+/)?(?:global-error|sitemap|robots|manifest|\w+-image){_CODE}",
        r"(?:(?:src/)?(?:middleware|proxy|instrumentation(?:-client)?|app/layout|pages/_(?:app|document))"
        rf"|(?:next|postcss|tailwind)\.config){_CODE}",
    ),
    "astro": Framework(
        "Astro",
        rf"{_ENTRIES['astro']}|src/(?:actions/index|content[./]config){_CODE}",
        rf"(?:src/middleware(?:/index)?|astro\.config){_CODE}",
    ),
    "@sveltejs/kit": Framework(
        "SvelteKit",
        rf"src/(?:routes/(?:.+/)?\+[^/]+|params/\w+|service-worker){_CODE}",
        rf"(?:src/(?:hooks(?:\.server|\.client)?|routes/\+layout(?:\.server)?)|svelte\.config){_CODE}|src/app\.html",
    ),
    "nuxt": Framework(
        "Nuxt",
        rf"{_ENTRIES['nuxt']}|(?:app/)?(?:components|composables|middleware|utils)/.+{_CODE}",
        rf"(?:(?:app/)?(?:app|plugins/.+|middleware/.+\.global)|server/(?:middleware|plugins)/.+|nuxt\.config){_CODE}",
    ),
    "@react-router/dev": _REMIX,
    "@remix-run/dev": _REMIX._replace(name="Remix"),
    "@nestjs/core": Framework("Nest", "", _ENTRIES["nest"]),
    "react-scripts": Framework("Create React App", "", _ENTRIES["react-scripts"]),
    "vite": Framework("Vite", "", rf"index\.html|vite\.config{_CODE}"),
}
_DJANGO = Framework(
    "Django",
    rf"{python.FRAMEWORK_ENTRIES['django']}|.+/(?:templatetags/\w+|migrations/\d\w*|models/__init__)\.py",
    r"(?:.+/)?(?:settings(?:/\w+)?|urls|wsgi|asgi|middleware|context_processors)\.py",
)


class Loaded(NamedTuple):
    """The framework that loads a file, and whether much of the App runs through that file."""

    framework: str
    is_central: bool


class Frameworks:
    """The frameworks of an App, each in the folder of its package.json or manage.py."""

    def __init__(self, code: Graph) -> None:
        self._code = code
        self._found: dict[str, list[Framework]] = {}

    def loading(self, path: str) -> Loaded | None:
        """Says how the file is loaded, or gives None if no framework in a folder above it loads it."""
        folder = path
        while folder:
            folder = posixpath.dirname(folder).rstrip("/")
            inner = path[len(folder) :].lstrip("/")
            for framework in self._in(folder):
                is_central = bool(re.fullmatch(framework.central, inner))
                if is_central or re.fullmatch(framework.loaded, inner):
                    return Loaded(framework.name, is_central)
        return None

    def _in(self, folder: str) -> list[Framework]:
        if folder not in self._found:
            listed = packages_of(self._code, folder)
            self._found[folder] = [each for package, each in _BY_PACKAGE.items() if package in listed]
            if posixpath.join(folder, python.DJANGO_SCRIPT) in self._code.files:
                self._found[folder].append(_DJANGO)
        return self._found[folder]
