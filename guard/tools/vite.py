"""Vite."""

import re

from ..syntax.reading import Trait
from .loader import BUNDLED_FORMS, Loader, MissingExport, Rejects

_OWN_TRANSFORM = re.compile(
    rb"(?i)loader|babel|flow|jsx|swc|preact|solid|esbuild|oxc|include|transform|moduleTypes"
)
_OTHER_PLUGIN = re.compile(
    rb"""\b(?:from|require\()\s*+["'](?!vite["'/]|vitest|node:|(?:path|url|fs)["']|@vitejs/|@tailwindcss/)"""
    rb"""[^"'\n]*+["']"""
)


def _may_transform(config: bytes) -> bool:
    """Whether a configuration has a setting or a plugin that may read a `.js` file as another language."""
    return bool(_OWN_TRANSFORM.search(config) or _OTHER_PLUGIN.search(config))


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
)
