"""Next.js."""

from ..syntax.reading import Trait
from .loader import BUNDLED_FORMS, Loader, Rejects

# https://nextjs.org/docs/architecture/nextjs-compiler
LOADER = Loader(
    "next",
    BUNDLED_FORMS | {"require"},
    rejects=(Rejects(Trait.LOOSE_JSON), Rejects(Trait.REPEATED_IMPORT), Rejects(Trait.REPEATED_FUNCTION)),
    bundles=True,
    serves_pages=True,
)
