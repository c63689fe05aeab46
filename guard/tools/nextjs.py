"""Next.js."""

import re

from ..project.layout import join
from ..project.project import Project
from ..syntax.reading import Trait
from .framework import CODE, Build, Convention, Framework, Listens, Program, Row
from .loader import BUNDLED_FORMS, Loader, Rejects
from .recipe import Recipe

# https://nextjs.org/docs/architecture/nextjs-compiler
LOADER = Loader(
    "next",
    BUNDLED_FORMS | {"require"},
    rejects=(Rejects(Trait.LOOSE_JSON), Rejects(Trait.REPEATED_IMPORT), Rejects(Trait.REPEATED_FUNCTION)),
    bundles=True,
    serves_pages=True,
)


# Next.js builds these only if there is a page in their folder or below it.
_AROUND_A_PAGE = r"(?:src/)?app/(?:.+/)?(?:layout|template|loading|error)\.[jt]sx?"


def _complete(_: Project, recipe: Recipe) -> Recipe:
    return recipe._replace(
        build=recipe.script_or("build", "next build"), start=recipe.script_or("start", "next start")
    )


def _build(build: Build) -> bool:
    if build.step.subcommand != "build":
        return build.step.subcommand == "start"
    config = build.run_config(NEXTJS)
    if not build.add_built(NEXTJS, LOADER, config):
        return False
    pages = [path for path, loader, _ in build.loads if loader is LOADER]
    for path in filter(re.compile(_AROUND_A_PAGE).fullmatch, build.project.sources):
        folder = path.rpartition("/")[0] + "/"
        if any(page.startswith(folder) for page in pages):
            build.add([path], LOADER)
    # https://nextjs.org/docs/app/api-reference/config/next-config-js/typescript
    if b"ignoreBuildErrors" not in config and join(build.step.folder, "tsconfig.json") in build.project.files:
        build.type_check = ("tsc",)
    return True


NEXTJS = Framework(
    "Next.js",
    packages=("next",),
    config="next.config",
    # https://nextjs.org/docs/app/getting-started/project-structure
    files=(
        # A folder whose name starts with `_` is private, and has no pages.
        Convention(r"(?:src/)?app/(?:[^_/][^/]*/)*(?:page|route)\.[jt]sx?", is_built=True),
        Convention(r"(?:src/)?pages/.+(?<!\.d)\.[jt]sx?", is_built=True),
        Convention(
            r"(?:src/)?(?:app/layout|pages/_(?:app|document))\.[jt]sx?", is_built=True, is_central=True
        ),
        Convention(_AROUND_A_PAGE),
        Convention(
            rf"(?:src/)?app/(?:.+/)?(?:not-found|default|global-error|sitemap|robots|manifest|\w+-image){CODE}"
        ),
        Convention(rf"(?:src/)?(?:middleware|proxy|instrumentation(?:-client)?){CODE}", is_central=True),
        Convention(rf"(?:next|postcss|tailwind)\.config{CODE}", is_central=True),
    ),
    # https://nextjs.org/docs/app/api-reference/cli/next
    programs=(Program(("next",), builds=_build),),
    listens=(Listens(("next", "start"), ("--hostname", "-H"), ("--port", "-p")),),
    row=Row("nextjs", _complete),
    # https://nextjs.org/docs/app/guides/environment-variables
    public_prefix="NEXT_PUBLIC_",
)
