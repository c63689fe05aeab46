"""Spells a file's path in an import of a script, a style sheet or a page, in that import's own style."""

import re
from collections.abc import Iterator
from posixpath import basename, splitext
from typing import NamedTuple

from ..engine.mend import Splice
from ..imports.graph import Graph
from ..imports.javascript import RELATIVE, JavaScriptResolver
from ..imports.resolver import Edge
from ..imports.table import resolver_of
from ..model.lazy import lazy_regex
from ..project.layout import join, parent, relative_to, upwards
from ..project.package_json import PACKAGE_JSON
from ..syntax.javascript.language import COMPILED_SUFFIXES, NODE_SUFFIXES, TYPED_SUFFIXES
from ..syntax.reading import Import
from ..syntax.table import is_declaration
from ..syntax.work import LOAD, spend

# Every tool that lets an import leave out a suffix adds these.
_OMITTED = (".ts", ".tsx", ".js", ".jsx")
# A suffix is mistaken only for another in its row.
_ALIKE = (
    NODE_SUFFIXES,
    (".css", ".scss", ".sass", ".less"),
    (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg"),
)
_PATH_AND_QUERY = lazy_regex(r"(.[^?#]*)(.*)", re.DOTALL)
_STEPS = lazy_regex(r"(?:\.\.?/)+")
# What needs no escape in a string, an attribute or a URL.
_PLAIN = lazy_regex(r"[\w./@~$+\[\]-]+")
_PLAIN_IN_A_SCRIPT = lazy_regex(r"[\w./@~$+\[\]() -]+")
# An import's offset may be that of its quote, or of `url(`.
_MAX_LEAD = 16
# What names a file as an import does, and is none: a reference, an augmentation, a test's mock or a URL.
_MENTION = lazy_regex(
    rb"""(?: ///[ \t]*+<reference[ \t]++path= | declare[ \t]++module[ \t]++ | require\.resolve\(
        | (?:jest|vi)\.(?:mock|doMock|unmock|requireActual|importActual)\(
        | new[ ]URL\((?=[^,\n]{1,500}+,\s{0,99}+import\.meta\.url) ) ["']([^"'\\\n]{1,500}+)["']""",
    re.VERBOSE,
)


class Redirect(NamedTuple):
    """An import that was written for the file `old` in the importer `origin`, and must lead to `new`."""

    edge: Edge
    origin: str
    old: str
    new: str


def respelled(code: Graph, path: str, redirect: Redirect) -> str | None:
    """The specifier that leads from a file to where an import of it must lead, if one surely does."""
    statement = redirect.edge.statement
    written, query = split_query(statement.specifier)
    is_module = resolver_of(path, statement.form) is JavaScriptResolver
    plain = _PLAIN_IN_A_SCRIPT if is_module else _PLAIN
    for place in _places(path, written, redirect, is_module):
        for spelled in _spellings(code, path, written, place, redirect):
            edge = code.resolve(path, statement._replace(specifier=spelled + query))
            if plain.fullmatch(spelled.removeprefix("#")) and redirect.new in edge.target.files:
                return spelled + query
    return None


def replace_specifier(path: str, data: bytes, statement: Import, specifier: str) -> Splice | None:
    """None if the file spells the old specifier in another way, as with an escape."""
    old = statement.specifier.encode(errors="replace")
    start = data.find(old, statement.offset, statement.offset + _MAX_LEAD + len(old))
    return None if start < 0 else Splice(path, start, start + len(old), specifier.encode(errors="replace"))


def split_query(specifier: str) -> tuple[str, str]:
    """A specifier's path, and what follows that, such as `?raw`."""
    parts = _PATH_AND_QUERY.fullmatch(specifier)
    return (parts[1], parts[2]) if parts else ("", "")


def mentions(code: Graph, path: str) -> list[Edge]:
    """The paths in a script that are no imports, and must follow a file all the same. Each is optional."""
    data = (code.data(path) or b"") if resolver_of(path) is JavaScriptResolver else b""
    spend(LOAD, len(data))
    return [
        code.resolve(path, Import(found[1].decode(errors="replace"), found.start(1), optional=True))
        for found in _MENTION.finditer(data)
    ]


def files_that_fit(code: Graph, path: str, edge: Edge) -> set[str]:
    """The files that a broken import would find with another letter case, suffix or number of `../`."""
    written = split_query(edge.statement.specifier)[0]
    stem, suffix = splitext(written)
    alike = next((row for row in _ALIKE if suffix.lower() in row), ())
    if edge.target.other_case:
        spend(LOAD, len(code.files))
        return {file for file in code.files if file.lower() == edge.target.other_case.lower()}
    guesses = [stem + other for other in alike]
    if steps := _STEPS.match(written):
        depths = ("../" * depth or "./" for depth, _ in enumerate(upwards(parent(path))))
        guesses += [depth + written[steps.end() :] for depth in depths]
    targets = [code.resolve(path, edge.statement._replace(specifier=guess)).target for guess in guesses]
    return {file for target in targets for file in target.files[-1:]} - {path}


def _places(path: str, written: str, redirect: Redirect, is_module: bool) -> Iterator[str]:
    """The new file's path, with its end written as the import writes the old file's."""
    old, new = redirect.old, redirect.new
    stem, suffix = _split_suffix(new)
    written_suffix = splitext(written)[1].lower()
    if written_suffix == splitext(old)[1].lower() or any(written_suffix in row for row in _ALIKE):
        # TypeScript names a file as it is called once compiled.
        if is_module and path.endswith(TYPED_SUFFIXES) and written_suffix not in TYPED_SUFFIXES:
            yield stem + COMPILED_SUFFIXES.get(splitext(new)[1], suffix)
    elif suffix == _split_suffix(old)[1] or new.endswith(_OMITTED):
        name = basename(stem)
        if name in ("index", "_index") and basename(written) != name:
            yield parent(new)
        if not is_module and not basename(written).startswith("_"):
            yield join(parent(new), name.removeprefix("_"))
        yield stem
    yield new


def _spellings(code: Graph, path: str, written: str, place: str, redirect: Redirect) -> Iterator[str]:
    """The ways to name a place: by the alias or the root that the import uses, and else relatively."""
    statement, old = redirect.edge.statement, redirect.old
    dotted = relative_to(path, place)
    is_module = resolver_of(path, statement.form) is JavaScriptResolver
    was_beside = join(parent(redirect.origin), parent(written)).lower() == parent(old).lower()
    if RELATIVE.match(written) and (is_module or was_beside or old == redirect.new):
        yield dotted
    elif was_beside and not is_module and not written.startswith("/"):
        yield dotted.removeprefix("./")
    else:
        prefix, root = _prefix_and_root(written, old)
        if place.startswith(root):
            yield prefix + place[len(root) :]
        packages = {code.layout.nearest(parent(each), PACKAGE_JSON) for each in (path, redirect.new)}
        if (is_module or statement.form == "asset") and len(packages) == 1:
            yield dotted


def _prefix_and_root(written: str, file: str) -> tuple[str, str]:
    """The start of a specifier and the folder that it stands for, such as `@/` and `src/`."""
    prefix, root = written.split("/")[:-1], file.split("/")[:-1]
    if basename(_split_suffix(file)[0]).lstrip("_") == "index" and "index" not in basename(written).lower():
        root = root[:-1]
    while prefix and root and prefix[-1].lower() == root[-1].lower():
        del prefix[-1], root[-1]
    return "".join(f"{part}/" for part in prefix), "".join(f"{part}/" for part in root)


def _split_suffix(path: str) -> tuple[str, str]:
    stem, suffix = splitext(path)
    return (stem.removesuffix(".d") if is_declaration(path) else stem), suffix
