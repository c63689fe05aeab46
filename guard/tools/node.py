"""Node.js, as it loads files."""

from ..syntax.reading import Trait
from .loader import RUN_FORMS, Drops, Loader, MissingExport, Rejects

LOADER = Loader(
    "node",
    RUN_FORMS,
    # https://nodejs.org/api/typescript.html#importing-types-without-type-keyword
    drops_unused_imports=Drops.NEVER,
    # It keeps to the standard, and only strips types: https://nodejs.org/api/typescript.html#type-stripping
    rejects=tuple(map(Rejects, Trait)),
    runs_as_written=True,
    missing_export=MissingExport.FAILS,
    keeps_module_order=True,
    # https://nodejs.org/api/esm.html#commonjs-namespaces
    lexes_commonjs=True,
    # https://nodejs.org/api/packages.html#syntax-detection
    detects_modules_from=20,
    # https://nodejs.org/api/esm.html#mandatory-file-extensions
    needs_extensions=True,
)
