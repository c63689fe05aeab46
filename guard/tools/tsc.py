"""The TypeScript compiler, as it checks types."""

import re

from ..syntax.reading import Trait
from .framework import Build, Program
from .loader import Loader, MissingExport, Rejects

# The values of `module` with which it writes ES modules, and those with which it holds them to Node's rules:
# https://www.typescriptlang.org/tsconfig/#module
ES_MODULES = re.compile(r"es.*|node.+|preserve")
NODE_MODULES = re.compile(r"node(?:next|1[68]|20)")
# With only these arguments it reads the nearest config, as it is written.
PLAIN_ARGUMENTS = frozenset(("-b", "--build", "-p", "--project", ".", "tsconfig.json", "--noEmit"))
# These packages let plugins change its output: https://github.com/nonara/ts-patch
PATCHES = ("ts-patch", "ttypescript")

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
