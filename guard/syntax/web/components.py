"""Reads Vue, Svelte and Astro components: their scripts, their styles and what their templates name."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...model.lazy import lazy_regex
from ...text.encoding import OPTIONAL_BOM
from ..javascript.reader import read_script
from ..javascript.trees import JAVASCRIPT, TSX, TYPESCRIPT, Script
from ..reading import Import, Reading, SyntaxFault
from .markup import VOID, Token, tokens
from .pages import inline_imports, links
from .pairing import svelte_fault, vue_fault
from .styles import PREPROCESSORS, named_file, style_imports

_GRAMMARS = {
    **dict.fromkeys((b"", b"js", b"jsx", b"javascript"), JAVASCRIPT),
    **dict.fromkeys((b"ts", b"typescript"), TYPESCRIPT),
    b"tsx": TSX,
}
_BLANKS = bytes(byte if byte in b"\r\n" else ord(" ") for byte in range(256))
_FRONT_MATTER = lazy_regex(OPTIONAL_BOM + rb"(?:\s|<!--.*?-->)*+---", re.DOTALL)
_FENCE = lazy_regex(rb"^[ \t]*+---", re.MULTILINE)
_MARKUP_LINE = lazy_regex(rb"^<[A-Za-z!]", re.MULTILINE)
_ASTRO_COMMENT = lazy_regex(rb"<!--.*?(?:-->|\Z)|\{\s*+/\*.*?(?:\*/|\Z)", re.DOTALL)
# In an Astro template, these may be code: a tag's name, and all from a `{` to the next `}` or tag.
_ASTRO_CODE = lazy_regex(rb"<[A-Z][\w$]*+|[{}][^{}<]*+|=`[^`]*+|>\s*+[):][^{}<]*+")
_STORE = lazy_regex(rb"\$(\w++)")


def read_vue(data: bytes) -> Reading:
    found = list(tokens(data, "vue"))
    blocks = _outermost(found)
    reading = read_script(_script(data, blocks), b" ".join(_vue_uses(data, found)))
    imports = [each for tag in found if tag.name != b"link" for each in _vue_assets(tag)]
    for block in blocks:
        if source := block.attributes.get(b"src"):
            imports += named_file(*source, "import" if block.name == b"script" else "asset")
    return _joined(data, reading, blocks, imports, vue_fault(found))


def read_svelte(data: bytes) -> Reading:
    found = list(tokens(data, "svelte"))
    blocks = _outermost(found)
    code = b" ".join(data[each.start : each.end] for each in found if each.name not in (b"script", b"style"))
    reading = read_script(_script(data, blocks), b" ".join((code, *_STORE.findall(data))))
    imports = [each for tag in found for each in links(tag)]
    return _joined(data, reading, blocks, imports, svelte_fault(data, found))


def read_astro(data: bytes) -> Reading:
    start, end = front_matter(data)
    found = list(tokens(data, "astro", end))
    code = _ASTRO_CODE.findall(_ASTRO_COMMENT.sub(b"", data[end:]))
    reading = read_script(astro_script(data), b" ".join(code))
    if reading.fault and len(_FENCE.findall(data, end)) > 1:
        # The front matter may go on past the fence that was taken for its end.
        reading = reading._replace(fault=reading.fault._replace(sure=False))
    imports: list[Import] = []
    for tag in found:
        # Astro bundles a script that has no attribute but `src`.
        is_bundled = tag.name == b"script" and tag.attributes.keys() <= {b"src"}
        imports += links(tag, "import" if is_bundled and tag.get(b"src").startswith(b".") else "link")
        imports += inline_imports(data, tag, TYPESCRIPT) if is_bundled else ()
    fault = None
    # Without its second fence, Astro takes the whole file for code. That fails once there is markup.
    if start and data.find(b"---", start) < 0 and _MARKUP_LINE.search(data, start):
        fault = SyntaxFault(start - 3, "the front matter is never closed with `---`", sure=True)
    return _joined(
        data, reading, [tag for tag in found if b"is:inline" not in tag.attributes], imports, fault
    )


def vue_script(data: bytes) -> Script:
    return _script(data, _outermost(tokens(data, "vue")))


def svelte_script(data: bytes) -> Script:
    return _script(data, _outermost(tokens(data, "svelte")))


def astro_script(data: bytes) -> Script:
    return Script(_only(data, [front_matter(data)]), TYPESCRIPT)


def front_matter(data: bytes) -> tuple[int, int]:
    """Where the code between an Astro file's fences starts and ends. It is empty if there is none."""
    if not (opening := _FRONT_MATTER.match(data)):
        return 0, 0
    start = at = opening.end()
    backticks, fences = 0, [fence.start() for fence in _FENCE.finditer(data, start)]
    for fence in fences:
        backticks, at = backticks + data.count(b"`", at, fence) - data.count(b"\\`", at, fence), fence
        if backticks % 2 == 0:
            return start, fence
    return start, fences[0] if fences else max(start, data.find(b"---", start))


def _outermost(found: Iterable[Token]) -> list[Token]:
    """The elements that are in no other element or block."""
    blocks: list[Token] = []
    inside, depth = b"", 0
    for token in found:
        if not depth and token.kind in ("raw", "cut", "open", "empty"):
            blocks.append(token)
            inside = token.name
        if token.name == inside and token.name not in VOID:
            depth = max(0, depth + (token.kind == "open") - (token.kind == "close"))
    return blocks


def _script(data: bytes, blocks: Sequence[Token]) -> Script:
    scripts = [
        block
        for block in blocks
        if block.name == b"script" and block.kind == "raw" and _language(block) in _GRAMMARS
    ]
    grammars = {_GRAMMARS[_language(block)] for block in scripts}
    grammar = next((each for each in (TSX, TYPESCRIPT) if each in grammars), JAVASCRIPT)
    return Script(_only(data, [block.body for block in scripts]), grammar)


def _language(block: Token) -> bytes:
    return block.get(b"lang") or block.get(b"type").removeprefix(b"text/").replace(b"module", b"")


def _only(data: bytes, spans: Sequence[tuple[int, int]]) -> bytes:
    """Blanks all but the spans. A semicolon between two keeps a statement from running on into the next."""
    kept = bytearray(data.translate(_BLANKS))
    for start, end in spans:
        kept[start:end] = data[start:end]
    for _, end in spans[:-1]:
        kept[end : end + 2] = b"\n;"
    return bytes(kept)


def _vue_uses(data: bytes, found: Sequence[Token]) -> Iterator[bytes]:
    """Yields the code in a template, and each name by which a script may know its tags and directives."""
    for token in found:
        if token.kind == "expression" or (token.kind == "raw" and token.name != b"script"):
            yield data[token.start : token.end]
        directives = (name.partition(b":")[0] for name in token.attributes if name.startswith(b"v-"))
        for name in (token.name, *directives):
            pascal = b"".join(word[:1].upper() + word[1:] for word in name.split(b"-"))
            yield from (pascal, name[:1] + pascal[1:])
        for name, value in token.attributes.items():
            if name.startswith((b"v-", b":", b"@", b"#")):
                yield value.text or name


def _vue_assets(tag: Token) -> Iterator[Import]:
    """Vue turns a relative or aliased address into an import, and leaves the others to the browser."""
    for found in links(tag) if tag.name != b"script" else ():
        is_imported = found.specifier.startswith(("./", "../", "@/", "~/")) and tag.name not in (
            b"audio",
            b"use",
        )
        yield found._replace(form="asset") if is_imported else found


def _joined(
    data: bytes, reading: Reading, blocks: Sequence[Token], imports: list[Import], fault: SyntaxFault | None
) -> Reading:
    """Adds a component's styles, and what was found in its markup, to the reading of its script."""
    preprocessors: dict[str, int] = {}
    for block in blocks:
        if block.name == b"style" and block.kind != "cut":
            preprocessor = PREPROCESSORS.get(_language(block), "")
            imports += style_imports(data, *block.body, preprocessor) if preprocessor != "stylus" else ()
            if preprocessor and (data[slice(*block.body)].strip() or b"src" in block.attributes):
                preprocessors.setdefault(preprocessor, block.start)
    return reading._replace(
        imports=tuple(sorted((*reading.imports, *imports), key=lambda found: found.offset)),
        fault=reading.fault if reading.fault and reading.fault.sure else fault or reading.fault,
        preprocessors=tuple(preprocessors.items()),
    )
