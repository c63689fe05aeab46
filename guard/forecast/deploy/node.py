"""The rows of Basemodo's table for Node: the package manager, the version and the frameworks."""

import json
import re
import shlex
from typing import Any

from ...imports.graph import Graph
from ...project.layout import table
from .recipe import Recipe

PACKAGE = "package.json"

# In the order in which Basemodo looks for them.
_LOCK_FILES = {
    "pnpm": ("pnpm-lock.yaml",),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
    "npm": ("npm-shrinkwrap.json", "package-lock.json"),
}
_USUAL_ENTRIES = ("server.js", "index.js", "app.js", "main.js")
_DEFAULT_VERSION = "24"
_ASTRO_SERVER = "HOST=0.0.0.0 node ./dist/server/entry.mjs"


def detect_node(code: Graph) -> Recipe | None:
    """The recipe of an App with a package.json. None without one."""
    if PACKAGE not in code.files:
        return None
    package = read_package(code, PACKAGE)
    recipe = _installing(code, package or {})
    if package is None:
        cause = "came without its body" if code.data(PACKAGE) is None else "does not parse"
        return recipe._replace(doubt=f"{PACKAGE} {cause}")
    needs, scripts = recipe.packages, table(package.get("scripts"))

    def script(name: str, otherwise: str = "") -> str:
        return f"{recipe.manager} run {name}" if scripts.get(name) else otherwise

    if "next" in needs:
        return recipe._replace(
            runtime="nextjs", build=script("build", "next build"), start=script("start", "next start")
        )
    if "astro" in needs:
        recipe = recipe._replace(runtime="astro", build=script("build", "astro build"))
        return (
            recipe._replace(start=_ASTRO_SERVER)
            if "@astrojs/node" in needs
            else recipe._replace(serves="dist")
        )
    if "vite" in needs and not scripts.get("start"):
        return recipe._replace(runtime="vite", build=script("build", "vite build"), serves="dist")
    usual = next((name for name in _USUAL_ENTRIES if name in code.files), "")
    main = package["main"] if isinstance(package.get("main"), str) and package["main"] else usual
    return recipe._replace(
        runtime=next((name for name in ("express", "hono") if name in needs), "node"),
        build=script("build"),
        start=script("start", main and f"node {shlex.quote(main)}"),
    )


def read_package(code: Graph, path: str) -> dict[str, Any] | None:
    """The object in a package.json. None if it has no body, or is not JSON as npm reads it."""
    try:
        values = json.loads(code.data(path) or b"")
    except (ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) else None


def _installing(code: Graph, package: dict[str, Any]) -> Recipe:
    """The part of the recipe that every Node row shares."""
    locks = {name: [lock for lock in locks if lock in code.files] for name, locks in _LOCK_FILES.items()}
    named = str(package.get("packageManager")).partition("@")[0]
    manager = named if named in locks else next((name for name in locks if locks[name]), "npm")
    lock_file = next(iter(locks[manager]), "")
    if manager == "npm":
        install = "npm ci" if lock_file else "npm install"
    else:
        is_berry = manager == "yarn" and ".yarnrc.yml" in code.files
        install = f"{manager} install {'--immutable' if is_berry else '--frozen-lockfile'}"
    return Recipe(
        "node",
        install,
        start_file=PACKAGE,
        manager=manager,
        lock_file=lock_file,
        version=_version(code, package),
        packages=frozenset([*table(package.get("dependencies")), *table(package.get("devDependencies"))]),
    )


def _version(code: Graph, package: dict[str, Any]) -> str:
    """The major version. A range that has no upper end is taken to allow the default."""
    files = ((code.data(name) or b"")[:100].decode(errors="replace") for name in (".nvmrc", ".node-version"))
    engines = table(package.get("engines")).get("node")
    bounded = engines if isinstance(engines, str) and not re.search(r">|\|\||\*", engines) else ""
    texts = (str(code.manifest.get("build", "node") or ""), *files, bounded)
    return next((found[0] for text in texts if (found := re.search(r"\d{1,3}", text))), _DEFAULT_VERSION)
