"""PostCSS, whose settings a bundler loads by their name when it meets a style sheet."""

import re

from ..project.layout import join
from ..project.package_json import NO_PACKAGE, package_json
from . import tsx
from .framework import SCRIPT, Build
from .loader import Loader

# https://github.com/postcss/postcss-load-config#usage
_SETTINGS = (
    *(f"postcss.config.{suffix}" for suffix in ("js", "cjs", "mjs", "ts", "cts", "mts", "json")),
    *(f".postcssrc{suffix}" for suffix in ("", ".json", ".yaml", ".yml", ".js", ".cjs", ".mjs", ".ts")),
)
# Given no options, Tailwind 3 loads tailwind.config.js: https://v3.tailwindcss.com/docs/configuration
_PLAIN_TAILWIND = re.compile(rb"""^[^/*\n]*?(?<![\w@-])tailwindcss["']?:\s*+\{\s*+\}""", re.MULTILINE)


def add_settings(build: Build, loader: Loader, root: str = "") -> None:
    """Notes the settings that `loader` runs for a style sheet, unless it has a choice among several."""
    project, folder = build.project, build.step.folder
    paths = {join(each, name) for each in (folder, join(folder, root)) for name in _SETTINGS}
    found = [path for path in paths if path in project.files]
    if len(found) != 1 or "postcss" in (package_json(project, folder) or NO_PACKAGE).values:
        return
    if found[0].endswith(("js", "ts")):
        build.for_styles.append((found[0], loader if found[0].endswith("js") else tsx.LOADER))
    tailwind = build.matching(rf"tailwind\.config{SCRIPT}")
    if len(tailwind) == 1 and _PLAIN_TAILWIND.search(project.script(found[0])):
        build.for_styles.append((tailwind[0], tsx.LOADER))
