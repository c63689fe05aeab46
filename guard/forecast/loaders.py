"""Tells the traits of the tool that loads a file, which decide what syntax the file may have."""

import posixpath
import re

from ..imports.graph import Graph
from .deploy.recipe import recipe_of
from .packages.node import json_object

# From this version on, Node takes a file for a module if its syntax is that of one.
_DETECTS_MODULES = 20
_FROM_8 = re.compile(r"(?:[~^]|>=)?(?:[89]|[1-9]\d)(?:\.[\w.-]*+)?")
# With one of these in its configuration, Vite may read a `.js` file as another language.
_OWN_TRANSFORM = re.compile(
    rb"(?i)loader|babel|flow|jsx|swc|preact|solid|esbuild|oxc|include|transform|moduleTypes"
)
_PLUGIN = re.compile(rb"""["'](?!vite["'/]|vitest|node:|(?:path|url|fs)["']|@vitejs/|@tailwindcss/)""")
_SOURCE = re.compile(rb"""\b(?:from|require\()\s*+(["'][^"'\n]*+["'])""")


def is_loaded_as(code: Graph, path: str, tool: str, runs: bool, trait: str) -> bool:
    """Whether a tool that loads the file surely has a trait from `SyntaxFault.tools`."""
    if trait == "runner":
        return runs
    if trait == "commonjs":
        return tool == "node" and _is_commonjs(code, path)
    if trait == "vite 8":
        return tool == "vite" and path.endswith((".ts", ".tsx")) and _has_vite_8(code)
    if trait.startswith("vite without"):
        suffixes = (".js", ".mjs") if trait.endswith("JSX") else (".js", ".mjs", ".jsx")
        return tool == "vite" and path.endswith(suffixes) and _has_plain_vite(code)
    return tool == trait


def _is_commonjs(code: Graph, path: str) -> bool:
    if not path.endswith(".js"):
        return path.endswith(".cjs")
    folder = posixpath.dirname(path)
    while folder and posixpath.join(folder, "package.json") not in code.files:
        folder = posixpath.dirname(folder)
    package, version = _package(code, folder), recipe_of(code).version
    kind = "module" if package is None else package.get("type")
    return kind == "commonjs" or (kind is None and version.isdigit() and int(version) < _DETECTS_MODULES)


def _has_vite_8(code: Graph) -> bool:
    """Whether the App asks for Vite 8 or later, which parses with Oxc and not with esbuild."""
    package = _package(code, "") or {}
    lists = (package.get(name) for name in ("dependencies", "devDependencies"))
    return any(isinstance(each, dict) and _FROM_8.fullmatch(str(each.get("vite"))) for each in lists)


def _package(code: Graph, folder: str) -> dict[str, object] | None:
    return code.parsed(posixpath.join(folder, "package.json"), json_object)


def _has_plain_vite(code: Graph) -> bool:
    """Whether the App is built by Vite with only its well-known plugins, as they come."""
    configs = [
        code.data(path) for path in code.sources if posixpath.basename(path).startswith("vite.config.")
    ]
    code.spend(len(code.sources) + sum(len(config or b"") for config in configs) // 16)
    return recipe_of(code).runtime == "vite" and not any(
        config is None or _OWN_TRANSFORM.search(config) or any(map(_PLUGIN.match, _SOURCE.findall(config)))
        for config in configs
    )
