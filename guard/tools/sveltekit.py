"""SvelteKit."""

from .framework import CODE, Convention, Framework, Resolves

SVELTEKIT = Framework(
    "SvelteKit",
    packages=("@sveltejs/kit",),
    config="svelte.config",
    # https://svelte.dev/docs/kit/configuration#alias
    resolves=Resolves(public="static", anchors_aliases=True),
    # https://svelte.dev/docs/kit/project-structure
    files=(
        Convention(r"src/routes/(?:.+/)?\+[^/]+\.(?:svelte|[jt]s)", is_built=True),
        Convention(r"src/hooks(?:\.server|\.client)?\.[jt]s", is_built=True, is_central=True),
        Convention(
            rf"(?:src/routes/\+layout(?:\.server)?|svelte\.config){CODE}|src/app\.html", is_central=True
        ),
        Convention(rf"src/(?:params/\w+|service-worker){CODE}"),
    ),
    # https://svelte.dev/docs/kit/$lib
    aliases=(("$lib", "src/lib"),),
    plugin_of="vite",
    # https://svelte.dev/docs/kit/$env-static-public
    public_prefix="PUBLIC_",
)
