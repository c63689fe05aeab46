"""The records of components, pages and style sheets."""

from ..language import USUAL_TEST_NAMES, Language


def _component(name: str, *exports: str) -> Language:
    return Language(
        name=name,
        suffixes=(f".{name}",),
        reader=f".syntax.web.components:read_{name}",
        script=f".syntax.web.components:{name}_script",
        added_exports=("default", *exports),
        test_names=rf"{USUAL_TEST_NAMES}\.{name}",
    )


def _style(name: str, *suffixes: str) -> Language:
    return Language(name, suffixes, f".syntax.web.styles:read_{name}")


COMPONENTS = (_component("vue"), _component("svelte"), _component("astro", "file", "url"))
HTML = Language("html", (".html", ".htm"), ".syntax.web.pages:read_html")
STYLES = (_style("css", ".css"), _style("sass", ".scss", ".sass"), _style("less", ".less"))
