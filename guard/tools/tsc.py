"""The TypeScript compiler, as it checks types."""

from ..syntax.reading import Trait
from .loader import Loader, MissingExport, Rejects

LOADER = Loader(
    "tsc",
    # https://www.typescriptlang.org/docs/handbook/modules/reference.html#module-syntax
    frozenset({"import", "reexport", "dynamic"}),
    rejects=(Rejects(Trait.REPEATED_TYPED_IMPORT), Rejects(Trait.REPEATED_FUNCTION)),
    missing_export=MissingExport.FAILS_IF_TYPED,
    checks_types=True,
)
