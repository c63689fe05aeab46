"""Reads what an HTML page loads. A page may be a server's template, so its syntax is never at fault."""

from collections.abc import Iterator

from ..grammar import Grammar
from ..javascript.reader import read_script
from ..javascript.trees import JAVASCRIPT, Script
from ..reading import Form, Import, Reading
from .markup import Token, tokens
from .styles import named_file, style_imports

_LINKS = {
    b"script": (b"src",),
    b"link": (b"href",),
    b"img": (b"src",),
    b"source": (b"src",),
    b"audio": (b"src",),
    b"video": (b"src", b"poster"),
    b"image": (b"href", b"xlink:href"),
    b"use": (b"href", b"xlink:href"),
}


def read_html(data: bytes) -> Reading:
    tags = [tag._replace(name=tag.name.lower()) for tag in tokens(data, "html") if tag.kind != "close"]
    imports = [found for tag in tags for found in _imports(data, tag)]
    if any(tag.get(b"type") == b"importmap" for tag in tags):
        imports = [found for found in imports if found.form == "link" or _is_path(found.specifier)]
    if any(tag.name == b"base" and tag.get(b"href") not in (b"", b"/", b"./") for tag in tags):
        imports = [found for found in imports if found.form == "import" and found.specifier.startswith("/")]
    return Reading(tuple(imports))


def links(tag: Token, form: Form = "link") -> Iterator[Import]:
    """Yields the files that a tag's attributes name."""
    for attribute in _LINKS.get(tag.name, ()):
        if value := tag.attributes.get(attribute):
            yield from named_file(*value, form)


def inline_imports(data: bytes, tag: Token, grammar: Grammar) -> Iterator[Import]:
    """Yields the imports of a script that is a module of its own, and that only a browser runs."""
    start, end = tag.body
    if data.find(b"import", start, end) >= 0:
        for found in read_script(Script(data[start:end], grammar)).imports:
            if found.form != "require" and not {"{", "<"} & set(found.specifier):
                yield found._replace(offset=start + found.offset, at_start=False, within="")


def _imports(data: bytes, tag: Token) -> Iterator[Import]:
    is_module = tag.name == b"script" and tag.get(b"type") == b"module"
    yield from links(tag, "import" if is_module and b"vite-ignore" not in tag.attributes else "link")
    if is_module and b"src" not in tag.attributes:
        yield from inline_imports(data, tag, JAVASCRIPT)
    elif tag.name == b"style":
        yield from (found._replace(form="link") for found in style_imports(data, *tag.body, ""))


def _is_path(specifier: str) -> bool:
    return specifier.startswith((".", "/"))
