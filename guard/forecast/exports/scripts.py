"""Decides what comes of a name that a script imports and its module lacks, under the tool that loads it."""

import re

from ...imports.resolver import Edge
from ...project.layout import parent, table
from ...syntax.javascript.commonjs import is_inherited, use_of_required
from ...syntax.javascript.language import TYPED_SUFFIXES
from ...syntax.javascript.trees import script_tree
from ...syntax.javascript.uses import WORD, ValueUses
from ...syntax.language import Language
from ...syntax.names import Exports, Lack, Taken, Usage
from ...syntax.reading import Import
from ..deploy.load import Load
from ..deploy.loading import loading_of
from .index import ExportIndex

# Each search reads the whole importer. Further missing names count as unused.
_MAX_SEARCHES = 50
# From these versions on, the bundler rejects a missing name even if nothing uses it.
_STRICT_FROM = {"vite": 8, "astro": 7}


def script_lack(exports: ExportIndex, path: str, edge: Edge, taken: Taken) -> Lack | None:
    """What is wrong with one name that an import takes, if anything surely is."""
    code, statement, module, name = exports.code, edge.statement, edge.target.files[0], taken.name
    offer, is_required = exports.of(module), statement.form == "require"
    lack = Lack(name, taken.offset, statement.specifier, module, exports.names(module))
    is_absent = not offer.is_open and name not in lack.offered
    if offer.system == "commonjs" and not is_required:
        if name == "default" or taken.is_type:
            return None
        node = [load.error for load in loading_of(code).of_import(path, statement) if load.tool == "node"]
        if node and offer.lexed is not None and name not in offer.lexed:
            return lack._replace(fails=min(node), why="absent" if is_absent else "commonjs")
    if offer.is_open or name in offer.values:
        return None
    if not is_absent:
        return None if taken.is_type or is_required else _type_as_value(exports, path, statement, lack)
    if (is_required or offer.system == "commonjs") and (is_inherited(name) or exports.is_given(module, name)):
        return None
    use = _use(exports, path, statement, taken)
    loads = loading_of(code).of_import(path, statement)
    if is_required:
        errors = [load.error for load in loads if load.runs and use == "needed_at_load"]
        return lack._replace(certain=use != "loose", fails=min(errors, default=None))
    # A file without a module's syntax may be CommonJS, whose default export is always there.
    is_sure = name != "default" or offer.system == "module" or _is_module(exports, module)
    errors = [load.error for load in loads if is_sure and _fails(exports, load, path, lack, offer, use)]
    is_fatal = use in ("value", "reexport") or (use == "unused" and not loads and _is_plain(path))
    return lack._replace(certain=bool(errors) or (is_sure and is_fatal), fails=min(errors, default=None))


def _type_as_value(exports: ExportIndex, path: str, statement: Import, lack: Lack) -> Lack | None:
    """A tool that reads one file at a time cannot know that a name is a type, and may look for its value."""
    use: Usage = "reexport" if statement.form == "reexport" else "unused"
    errors = [
        load.error
        for load in loading_of(exports.code).of_import(path, statement)
        if (exports.is_verbatim(path) if load.tool == "tsc" else _looks_for(exports, load, path, use))
    ]
    return lack._replace(fails=min(errors), why="type") if errors else None


def _fails(exports: ExportIndex, load: Load, path: str, lack: Lack, offer: Exports, use: Usage) -> bool:
    if load.tool == "tsc":
        return lack.module.endswith(TYPED_SUFFIXES)
    # From CommonJS a missing name is `undefined`. Next.js may only warn.
    if use == "type" or offer.system == "commonjs" or load.tool == "next":
        return False
    if load.tool == "tsx":
        return use == "value" and _is_module(exports, path) and _is_module(exports, lack.module)
    return use == "value" or _looks_for(exports, load, path, use)


def _looks_for(exports: ExportIndex, load: Load, path: str, use: Usage) -> bool:
    """Whether the tool looks for an imported name although no code uses its value."""
    is_kept = use == "reexport" or _is_plain(path)
    if load.tool != "vite":
        # Bun drops unused imports from TypeScript even under `verbatimModuleSyntax`.
        return load.tool == "node" or (load.tool == "bun" and is_kept)
    if not is_kept and not exports.is_verbatim(path):
        return False
    package = table(exports.code.layout.settings("package.json"))
    declared = {**table(package.get("devDependencies")), **table(package.get("dependencies"))}
    majors = {name: re.match(r"[\^~>= ]*(\d{1,4})", str(declared.get(name))) for name in _STRICT_FROM}
    return any(major and int(major[1]) >= _STRICT_FROM[name] for name, major in majors.items())


def _is_plain(path: str) -> bool:
    return path.endswith((".js", ".jsx", ".mjs"))


def _is_module(exports: ExportIndex, path: str) -> bool:
    """Whether the file's name or its package says that it is an ES module."""
    if path.endswith((".mjs", ".mts", ".cjs", ".cts")):
        return path.endswith((".mjs", ".mts"))
    layout = exports.code.layout
    package = layout.nearest(parent(path), "package.json")
    return package is not None and table(layout.settings(package)).get("type") == "module"


def _use(exports: ExportIndex, path: str, statement: Import, taken: Taken) -> Usage:
    if taken.is_type or statement.erased == "type":
        return "type"
    if statement.form == "reexport":
        return "reexport"
    is_required, known = statement.form == "require", exports.uses[path]
    if taken.offset not in known and len(known) < _MAX_SEARCHES:
        known[taken.offset] = exports.code.analysis(
            path, _find_use, taken, statement.offset, is_required, walks=False
        )
    return known.get(taken.offset) or ("loose" if is_required else "unused")


def _find_use(data: bytes, language: Language, taken: Taken, statement: int, is_required: bool) -> Usage:
    """How a file uses one name, which the import at the offset `statement` takes."""
    if (parsed := script_tree(data, language)) is None:
        return "loose" if is_required else "unused"
    script, root = parsed[0].data, parsed[1]
    if is_required:
        return use_of_required(script, root, taken.local, taken.offset)
    words = WORD.finditer(data) if script != data else ()
    template = b" ".join(word[0] for word in words if not script.startswith(word[0], word.start()))
    return "value" if ValueUses(script, root, template).has(taken.local, statement) else "unused"
