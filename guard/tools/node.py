"""Node.js: how it loads files, and the recipe of an App that runs on it."""

import re
import shlex

from ..model.lazy import lazy_regex
from ..project.package_json import NO_PACKAGE, PACKAGE_JSON, PackageJson, package_json
from ..project.project import Project
from ..project.ranges import allows_major
from ..project.values import text_of
from ..syntax.reading import Trait
from . import tsx
from .calls import Effect, KnownCall, ServesByOptions
from .loader import RUN_FORMS, Drops, Loader, MissingExport, Rejects
from .manager import Manager
from .recipe import Recipe

VERSION_FILES = (".nvmrc", ".node-version")
# A range gives the first of these that it allows.
_VERSIONS = ("24", "22", "20", "26", "18")
# https://github.com/nodejs/Release/blob/main/CODENAMES.md
_CODENAMES = {"lts/hydrogen": "18", "lts/iron": "20", "lts/jod": "22", "lts/krypton": "24"}
# Basemodo starts the first of these if package.json names nothing.
_USUAL_ENTRIES = ("server.js", "index.js", "app.js", "main.js")

# https://nodejs.org/api/globals.html
GLOBALS = ("Buffer", "clearImmediate", "global", "process", "setImmediate")
# https://nodejs.org/api/modules.html#the-module-wrapper
COMMONJS_NAMES = ("require", "module", "exports", "__dirname", "__filename")
# `localStorage` has its methods only with this flag: https://nodejs.org/api/globals.html#localstorage
STORAGE_FLAG = b"localstorage-file"
# https://nodejs.org/api/modules.html#built-in-modules
_BUILT_IN = lazy_regex(
    r"""(?:assert(?:/strict)?|(?:dns|fs|inspector|readline|timers)(?:/promises)?|path(?:/posix|/win32)?
    |stream(?:/consumers|/promises|/web)?|util(?:/types)?|async_hooks|buffer|child_process|cluster|console
    |constants|crypto|dgram|diagnostics_channel|domain|events|http[2s]?|module|net|os|perf_hooks|process
    |punycode|querystring|repl|string_decoder|sys|tls|trace_events|tty|url|v8|vm|wasi|worker_threads|zlib)""",
    re.VERBOSE,
)
# These packages, and code with this text, can teach Node other ways to find a file:
# https://nodejs.org/api/module.html#customization-hooks
HOOK_PACKAGE = lazy_regex(
    r"(?:node:)?module$|esm$|app-module-path|ts-node|tsx|jiti|pirates|.*(?:regist|alias|require|paths)"
)
HOOK_CODE = lazy_regex(rb"require\.extensions|NODE_PATH|module\.(?:paths|constructor)")

LOADER = Loader(
    "node",
    RUN_FORMS,
    # https://nodejs.org/api/typescript.html#importing-types-without-type-keyword
    drops_unused_imports=Drops.NEVER,
    # It keeps to the standard, and only strips types: https://nodejs.org/api/typescript.html#type-stripping
    rejects=tuple(map(Rejects, Trait)),
    runs_as_written=True,
    missing_export=MissingExport.FAILS,
    keeps_module_order=True,
    # https://nodejs.org/api/esm.html#commonjs-namespaces
    lexes_commonjs=True,
    # https://nodejs.org/api/packages.html#syntax-detection
    detects_modules_from=20,
    # https://nodejs.org/api/esm.html#mandatory-file-extensions
    needs_extensions=True,
)

# https://nodejs.org/api/process.html#processenv
ENVIRONMENT = "process.env"
# Each of these gives the compiler the type of `process`.
TYPES = ("@types/node", "@types/bun", "bun-types", "@types/express", "@types/koa")
# https://nodejs.org/api/net.html#serverlisten
LISTEN = ServesByOptions("host", takes_positions=True)
CALLS = (
    KnownCall(r"https?\.createServer\(\)\.listen", LISTEN),
    KnownCall(r"process\.exit", Effect.EXITS),
    KnownCall(r"Number|parseInt|Number\.parseInt", Effect.MAKES_NUMBER),
    KnownCall(r"Object\.freeze", Effect.RETURNS_ARGUMENT),
    KnownCall(r"Object\.assign", Effect.CHANGES_ARGUMENT),
    KnownCall(r"URL|JSON\.parse|Buffer\.from", Effect.NEEDS_ARGUMENT),
)


def node_recipe(project: Project, manager: Manager) -> Recipe:
    """The recipe of an App with a package.json, which a framework's row may alter."""
    package = package_json(project) or NO_PACKAGE
    recipe = Recipe(
        "node",
        manager.install(project),
        start_file=PACKAGE_JSON,
        manager=manager.name,
        lock_file=manager.lock_file(project),
        version=_version(project, package),
        packages=frozenset(package.packages),
        scripts=frozenset(name for name, command in package.scripts.items() if command),
    )
    if package is NO_PACKAGE:
        cause = "came without its body" if project.data(PACKAGE_JSON) is None else "does not parse"
        return recipe._replace(doubt=f"{PACKAGE_JSON} {cause}")
    main = package.main or next((name for name in _USUAL_ENTRIES if name in project.files), "")
    start = f"node {shlex.quote(main)}" if main else ""
    return recipe._replace(build=recipe.script_or("build", ""), start=recipe.script_or("start", start))


def _version(project: Project, package: PackageJson) -> str:
    """The major version that the first source to name any asks for."""
    files = (re.sub("#.*", "", text_of((project.data(name) or b"")[:1000])) for name in VERSION_FILES)
    texts = (str(project.manifest.get("build", "node") or ""), *files, package.engines.get("node", ""))
    wanted = next(filter(None, (" ".join(text.lower().split()) for text in texts)), "*")
    wanted = _CODENAMES.get(wanted, wanted)
    if allowed := next((major for major in _VERSIONS if allows_major(wanted, major)), ""):
        return allowed
    named = re.search(r"\d{1,3}", wanted)
    return named[0] if named else _VERSIONS[0]


def loader_of_settings(project: Project) -> Loader:
    """What runs the settings that a tool imports as they are. Bun may be told to stand in for Node."""
    is_replaced = b"--bun" in project.script(PACKAGE_JSON) or re.search(
        rb"\bbun\s*+=\s*+true", project.script("bunfig.toml")
    )
    return tsx.LOADER if is_replaced or b"NODE_OPTIONS" in project.script(PACKAGE_JSON) else LOADER


def is_built_in(specifier: str) -> bool:
    """Whether Node has the module even without `node:` before it."""
    return _BUILT_IN.fullmatch(specifier) is not None
