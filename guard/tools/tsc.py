"""The TypeScript compiler, as it checks types."""

from ..syntax.reading import Trait
from .framework import Build, Program
from .loader import Loader, MissingExport, Rejects

LOADER = Loader(
    "tsc",
    # https://www.typescriptlang.org/docs/handbook/modules/reference.html#module-syntax
    frozenset({"import", "reexport", "dynamic"}),
    rejects=(Rejects(Trait.REPEATED_TYPED_IMPORT), Rejects(Trait.REPEATED_FUNCTION)),
    missing_export=MissingExport.FAILS_IF_TYPED,
    checks_types=True,
)


def _check(build: Build) -> bool:
    """The step is understood only once its tsconfig.json is, which is read for every check of types."""
    build.type_check = build.step.words
    return False


# https://www.typescriptlang.org/docs/handbook/compiler-options.html
PROGRAM = Program(("tsc", "vue-tsc"), builds=_check)
