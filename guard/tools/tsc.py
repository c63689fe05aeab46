"""The TypeScript compiler, as it checks types."""

import re
from collections.abc import Callable, Sequence, Set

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

# The compilers that an App may have installed. The first also reads .vue files.
COMPILERS = tuple(f"node_modules/.bin/{name}" for name in ("vue-tsc", "tsc"))
# With these it writes nothing, whatever the config says.
_ONLY_CHECKS = (
    "--noEmit --pretty false --composite false --incremental false --tsBuildInfoFile null "
    "--emitDeclarationOnly false --declaration false --declarationMap false --declarationDir null "
    "--isolatedDeclarations false"
)
# An error's file, line and message. The lines that explain it follow, indented.
ERROR = re.compile(r"(\S.*?)\((\d+),\d+\): error (TS\d+: .*)")
# A referenced project has not been built, so what is imported from it has no types.
UNBUILT = "TS6305"
# Only a framework's own checker can read its components.
UNREAD_COMPONENT = re.compile(r"TS2307: Cannot find module '[^']*\.(?:vue|svelte|astro)'")


def check_flags(major: int, shown_config: Callable[[], str]) -> str:
    """The flags of a check that writes nothing. Under them, versions 6 and 7 find what version 5 does.

    Those stop at `baseUrl`, look for the files that are imported only for their effects, and load no package
    of `@types` unasked: https://aka.ms/ts6
    """
    if major < 6:
        return _ONLY_CHECKS
    base_url = "--ignoreDeprecations 6.0" if major == 6 else "--baseUrl null"
    types = "" if '"types":' in shown_config() else " --types '*'"
    return f"{_ONLY_CHECKS} {base_url} --noUncheckedSideEffectImports false{types}"
