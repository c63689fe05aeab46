"""Vite."""

import re
from collections.abc import Sequence

from ..model.lazy import lazy_regex
from ..project.layout import join
from ..project.project import Project
from ..project.shell import Step
from ..syntax.reading import Trait
from . import node, postcss
from .framework import CODE, Build, Convention, Framework, Listens, Program, Resolves, Row, has_own_input
from .loader import BUNDLED_FORMS, Loader, MissingExport, Rejects
from .recipe import Recipe

_OWN_TRANSFORM = lazy_regex(
    rb"(?i)loader|babel|flow|jsx|swc|preact|solid|esbuild|oxc|include|transform|moduleTypes"
)
_OTHER_PLUGIN = lazy_regex(
    rb"""\b(?:from|require\()\s*+["'](?!vite["'/]|vitest|node:|(?:path|url|fs)["']|@vitejs/|@tailwindcss/)"""
    rb"""[^"'\n]*+["']"""
)
# A configuration that imports only these, and has none of these settings, resolves imports as Vite does:
# https://vite.dev/guide/api-plugin#universal-hooks
_PLAIN_IMPORT = lazy_regex(
    r"(?:vite|vitest/config|node:.*|path|url|fs|@vitejs/plugin-(?:react|vue)(?:-swc|-jsx)?|@tailwindcss/vite"
    r"|tailwindcss|autoprefixer|vite-plugin-vue-devtools)"
)
_OWN_RESOLUTION = lazy_regex(rb"tsconfigPaths|resolveId|external|onwarn|onLog")


def _may_transform(config: bytes) -> bool:
    """Whether a configuration has a setting or a plugin that may read a `.js` file as another language."""
    return bool(_OWN_TRANSFORM.search(config) or _OTHER_PLUGIN.search(config))


def _is_plain_config(config: bytes, imports: Sequence[str]) -> bool:
    return not _OWN_RESOLUTION.search(config) and all(map(_PLAIN_IMPORT.fullmatch, imports))


LOADER = Loader(
    "vite",
    BUNDLED_FORMS,
    rejects=(
        Rejects(Trait.LOOSE_JSON),
        Rejects(Trait.REPEATED_IMPORT),
        Rejects(Trait.REPEATED_FUNCTION),
        # Vite 8 parses with Oxc and not with esbuild: https://vite.dev/guide/migration
        Rejects(Trait.REPEATED_TYPED_IMPORT, (".ts", ".tsx"), from_major=8),
        # A file's extension decides its language: https://vite.dev/guide/features#jsx
        Rejects(Trait.JSX_IN_JAVASCRIPT, (".js", ".mjs"), unless_transformed=True),
        Rejects(Trait.TYPES_IN_JAVASCRIPT, (".js", ".mjs", ".jsx"), unless_transformed=True),
    ),
    may_transform=_may_transform,
    missing_export=MissingExport.FAILS_IF_USED,
    strict_from={"vite": 8, "astro": 7},
    bundles=True,
    prerenders=True,
    # https://vite.dev/config/shared-options#resolve-extensions
    needs_own_aliases=True,
    # https://vite.dev/config/shared-options#resolve-alias
    alias_setting="resolve.alias",
    is_plain_config=_is_plain_config,
)


def _complete(_: Project, recipe: Recipe) -> Recipe | None:
    if "start" in recipe.scripts:
        return None
    return recipe._replace(build=recipe.script_or("build", "vite build"), start="", serves="dist")


def build_with_vite(build: Build) -> bool:
    """Vite builds the pages of a framework that is its plugin, or else index.html."""
    step = build.step
    if step.subcommand != "build" or any(word.startswith(("-c", "--config", "--ssr")) for word in step.words):
        return False
    config = build.run_config(VITE)
    for framework in build.frameworks:
        if framework.plugin_of == "vite":
            return build.add_built(framework, LOADER, config + build.config_text(framework))
    root = _root(step, config)
    if root is None or has_own_input(config) or re.search(rb"\bssr\s*+:", config):
        return False
    page = join(join(step.folder, root), "index.html")
    build.add([page], LOADER)
    # https://vite.dev/config/shared-options#css-postcss
    if not re.search(rb"postcss|lightningcss|publicDir", config):
        postcss.add_settings(build, node.loader_of_settings(build.project), root)
    # Another plugin may bring a page of its own.
    if page not in build.project.files and not re.search(rb"plugin-(?!react|vue)|solid|vinxi", config):
        build.missing.append(page)
    return True


def _root(step: Step, config: bytes) -> str | None:
    """The folder of index.html. None if the configuration computes it."""
    if step.operands[1:] and step.words[2] == step.operands[1]:
        return step.operands[1]
    if not (setting := re.search(rb"\broot\s*+:([^\n]*+)", config)):
        return None if re.search(rb"\broot\s*+[,}]", config) else ""
    is_call = b"(" in setting[1].partition(b",")[0]
    call = setting[1].partition(b")" if is_call else b",")[0]
    parts = re.findall(rb"""["']([\w./-]*+)["']""", call)
    return b"/".join(parts).decode() if parts else None


VITE = Framework(
    "Vite",
    packages=("vite",),
    config="vite.config",
    resolves=Resolves(),
    # https://vite.dev/guide/#index-html-and-project-root
    files=(Convention(rf"index\.html|vite\.config{CODE}", is_central=True),),
    default_entries=rf"src/(?:main|index|routes/.+){CODE}",
    # https://vite.dev/guide/cli
    programs=(Program(("vite",), builds=build_with_vite),),
    # https://vite.dev/config/preview-options
    listens=(Listens(("vite", "preview"), host="localhost", port=4173, config=r"vite\.config\..*"),),
    row=Row("vite", _complete),
    # https://vite.dev/guide/env-and-mode
    public_prefix="VITE_",
    # https://vite.dev/config/build-options#build-sourcemap
    builds_maps="vite build --sourcemap hidden --outDir",
)
