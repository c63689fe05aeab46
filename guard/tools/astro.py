"""Astro."""

import re

from ..project.project import Project
from . import vite
from .framework import CODE, SCRIPT, Build, Convention, Framework, Listens, Program, Row
from .recipe import Recipe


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
