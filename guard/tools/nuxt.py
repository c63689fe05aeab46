"""Nuxt."""

from . import vite
from .framework import CODE, Build, Convention, Framework, Program, Resolves


def _build(build: Build) -> bool:
    is_build = build.step.subcommand in ("build", "generate")
    return is_build and build.add_built(NUXT, vite.LOADER, build.config_text(NUXT))


NUXT = Framework(
    "Nuxt",
    packages=("nuxt",),
    config="nuxt.config",
    # https://nuxt.com/docs/api/nuxt-config#alias
    aliases=(("~~", ""), ("@@", ""), ("#shared", "shared")),
    resolves=Resolves(source_aliases=("~", "@"), source_folders=("app", "")),
    # https://nuxt.com/docs/guide/directory-structure
    files=(
        Convention(r"(?:app/)?app\.vue", is_built=True, is_central=True),
        # A name that starts with `-` is left out of the build.
        Convention(r"(?:app/)?(?:pages|layouts)/(?:[^-/][^/]*/)*[^-/][^/]*\.vue", is_built=True),
        Convention(
            rf"(?:(?:app/)?(?:pages|layouts|components|composables|middleware|utils)|server)/.+{CODE}"
        ),
        Convention(rf"(?:app/)?(?:app|plugins/.+|middleware/.+\.global){CODE}", is_central=True),
        Convention(rf"(?:server/(?:middleware|plugins)/.+|nuxt\.config){CODE}", is_central=True),
    ),
    # https://nuxt.com/docs/api/commands/build
    programs=(Program(("nuxt", "nuxi"), builds=_build),),
    plugin_of="vite",
    # https://nuxt.com/docs/guide/going-further/runtime-config
    public_prefix="NUXT_PUBLIC_",
)
