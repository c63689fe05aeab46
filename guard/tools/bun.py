"""Bun."""

from ..syntax.reading import Trait
from .loader import RUN_FORMS, Drops, Loader, MissingExport, Rejects

LOADER = Loader(
    "bun",
    RUN_FORMS,
    # It transpiles every file, and lets the later of two functions win: https://bun.com/docs/runtime/loaders
    drops_unused_imports=Drops.ALWAYS,
    rejects=(Rejects(Trait.TYPES_IN_JAVASCRIPT), Rejects(Trait.REPEATED_IMPORT)),
    hoists_classes=True,
    missing_export=MissingExport.FAILS,
    keeps_module_order=True,
    # https://bun.com/docs/runtime/http/server#export-default-syntax
    serves_default_export=True,
)
