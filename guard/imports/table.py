"""The table of the resolvers. Each is named as `module:name`, and is imported when first used."""

from ..syntax.language import load
from ..syntax.table import language_of
from ..syntax.web.language import COMPONENTS
from .protocol import Resolver

_JAVASCRIPT = ".imports.javascript:JavaScriptResolver"
_ASSETS = ".imports.web:AssetResolver"

# Each language that is source has a line here, under its name.
RESOLVERS = {
    **dict.fromkeys(("javascript", "jsx", "typescript", "tsx"), _JAVASCRIPT),
    **{component.name: _JAVASCRIPT for component in COMPONENTS},
    **dict.fromkeys(("css", "sass", "less"), _ASSETS),
    "html": ".imports.web:PageResolver",
    "python": ".imports.python:PythonResolver",
}
# An address in markup or styles is resolved in the same way, whichever kind of file holds it.
_BY_FORM = {"asset": _ASSETS, "link": ".imports.web:LinkResolver"}


def resolver_of(path: str, form: str = "import") -> type[Resolver] | None:
    """The class that resolves the file's imports of this form. None if the file is not source."""
    language = language_of(path)
    if language is None or not language.is_source:
        return None
    resolver: type[Resolver] = load(_BY_FORM.get(form) or RESOLVERS[language.name])
    return resolver


def all_resolvers() -> set[type[Resolver]]:
    """The resolver of every language."""
    return set(map(load, RESOLVERS.values()))
