"""tsx, which stands for every runner and compiler of TypeScript that is as lenient."""

from .loader import RUN_FORMS, Loader, MissingExport

LOADER = Loader(
    "tsx",
    RUN_FORMS,
    # It compiles any other file to CommonJS, where a missing name is `undefined`: https://tsx.is/faq
    missing_export=MissingExport.FAILS_IF_USED_IN_MODULES,
    stands_for_compiler=True,
)
