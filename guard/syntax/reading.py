"""Describes what one file says, whatever its language. That depends on the file's bytes and name alone."""

from enum import Enum, auto
from typing import Literal, NamedTuple

Form = Literal[
    "import",  # An import statement, or a page's module script.
    "reexport",  # `export … from`.
    "require",
    "dynamic",  # `import(…)`.
    "worker",  # `new Worker(new URL(…))`.
    "asset",  # What a bundler resolves in markup or styles: a template's `src`, a style sheet, an `@import`.
    "link",  # What a page names and a bundler lets be when it is not there, such as a plain script.
    "installed_app",  # An entry of Django's INSTALLED_APPS.
    "middleware",  # An entry of Django's MIDDLEWARE.
    "setting",  # Any other module that Django's settings name. It is imported at the first request.
]
Erased = Literal["", "type", "unused"]

TOO_HARD = "it takes too much work to parse"


class TooHardError(Exception):
    """A reader raises this when its file's share of the work, or the call's whole budget, is used up."""


class Import(NamedTuple):
    """One import in a file. `specifier` is as it is written, and `names` are those after Python's `import`.

    `at_start` says that it runs when the file is loaded: it is not for types only, dynamic or in a function.
    An `optional` one is in a `try`, so the file may do without it.
    """

    specifier: str
    offset: int
    names: tuple[str, ...] = ()
    at_start: bool = True
    optional: bool = False
    form: Form = "import"
    # A compiler drops it because it is marked as a `type`, or because no value that it takes is used.
    erased: Erased = ""
    # It is in a branch or a loop, or after a `return`, and so may not run even when the code around it does.
    conditional: bool = False
    # The top-level function whose own body holds it, if any. In Python's `if __name__ == "__main__":` it is
    # `__main__`, and that branch does not make it `conditional`.
    within: str = ""


class Function(NamedTuple):
    """One function in a file, with the number of `branches` in its own body.

    `name` includes the classes and functions around it, and does not change when the function moves.
    """

    name: str
    offset: int
    branches: int


class Trait(Enum):
    """Syntax that only some loaders reject. Each loader's record says which."""

    FENCE = auto()  # Markdown fences around a script. They parse as templates, and fail only when run.
    MODULE_SYNTAX = auto()  # What only an ES module may have, and so no file that is taken as CommonJS.
    LOOSE_JSON = auto()  # A comment or a trailing comma.
    TYPES_IN_JAVASCRIPT = auto()
    JSX_IN_JAVASCRIPT = auto()
    ENUM = auto()
    REPEATED_IMPORT = auto()  # In JavaScript, an import of a name that is declared again.
    REPEATED_TYPED_IMPORT = auto()  # In TypeScript, two imports of one name.
    IMPORT_BESIDE_VALUE = auto()  # In TypeScript, an import that may be a type, and a value of its name.
    REPEATED_FUNCTION = auto()  # At the top level of a module.


class Cause(Enum):
    """What lies behind a fault, where that tells how to mend it."""

    OTHER = auto()
    FENCE = auto()
    LINE_NUMBERS = auto()
    EDIT_MARKER = auto()
    ESCAPES = auto()
    REPEATED_NAME = auto()
    NOT_ASYNC = auto()
    TOO_DEEP = auto()
    ENCODING = auto()
    TOO_NEW = auto()


class SyntaxFault(NamedTuple):
    """Something that does not parse. Unless it is `sure`, the grammar may be the one at fault.

    If only some loaders reject it, it has a `trait`.
    """

    offset: int
    what: str
    sure: bool
    trait: Trait | None = None
    cause: Cause = Cause.OTHER


class Reading(NamedTuple):
    """Everything that the guard learns from one file.

    `symbols` are the names that the file defines. If the file could not be read, `unread` says why.
    """

    imports: tuple[Import, ...] = ()
    functions: tuple[Function, ...] = ()
    symbols: frozenset[str] = frozenset()
    fault: SyntaxFault | None = None
    unread: str = ""
    # Each package that compiles the file's styles, such as `sass`, with the offset at which it is called for.
    preprocessors: tuple[tuple[str, int], ...] = ()
    # The units that reading it took. A closer look at the file is priced by them.
    work: int = 0

    @property
    def is_too_hard(self) -> bool:
        """Whether the parse was ended for taking too much work, so that the file may hide any fault."""
        return self.unread == TOO_HARD
