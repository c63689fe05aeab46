"""The TypeScript compiler, as it checks types."""

from collections.abc import Sequence, Set

from ..project.shell import Step
from ..syntax.reading import Trait
from .framework import Build, Program
from .loader import Loader, MissingExport, Rejects

# With only these arguments it reads the nearest config, as it is written.
_PLAIN_ARGUMENTS = frozenset(("-b", "--build", "-p", "--project", ".", "tsconfig.json", "--noEmit"))
# These packages let plugins change its output: https://github.com/nonara/ts-patch
_PATCHES = ("ts-patch", "ttypescript")


def _is_run_plainly(steps: Sequence[Step], packages: Set[str]) -> bool:
    """Whether the build runs `tsc` on the nearest tsconfig.json, and with no patch that adds plugins."""
    runs = [step.words[1:] for step in steps if step.program == "tsc"]
    return bool(runs) and all(map(_PLAIN_ARGUMENTS.issuperset, runs)) and packages.isdisjoint(_PATCHES)


LOADER = Loader(
    "tsc",
    # https://www.typescriptlang.org/docs/handbook/modules/reference.html#module-syntax
    frozenset({"import", "reexport", "dynamic"}),
    rejects=(Rejects(Trait.REPEATED_TYPED_IMPORT), Rejects(Trait.REPEATED_FUNCTION)),
    missing_export=MissingExport.FAILS_IF_TYPED,
    checks_types=True,
    is_run_plainly=_is_run_plainly,
)


def _check(build: Build) -> bool:
    """The step is understood only once its tsconfig.json is, which is read for every check of types."""
    build.type_check = build.step.words
    return False


# https://www.typescriptlang.org/docs/handbook/compiler-options.html
PROGRAM = Program(("tsc", "vue-tsc"), builds=_check)
