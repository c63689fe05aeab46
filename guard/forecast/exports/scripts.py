"""Decides what comes of a name that a script imports and its module lacks, under the tool that loads it."""

from collections.abc import Iterator

from ...imports.graph import Graph
from ...imports.resolver import Edge
from ...project.package_json import asks_for, is_es_module
from ...project.project import once
from ...syntax.javascript.commonjs import is_inherited, use_of_required
from ...syntax.javascript.language import TYPED_SUFFIXES
from ...syntax.javascript.trees import script_tree
from ...syntax.javascript.uses import WORD, ValueUses
from ...syntax.language import Language
from ...syntax.names import Exports, Lack, Taken, Usage
from ...syntax.reading import Import
from ...syntax.work import LOAD, spend
from ...tools.loader import Drops, Loader, MissingExport
from ..deploy.load import Load
from ..deploy.loading import loading_of
from .index import ExportIndex, script_of

# Each search reads the whole importer. Further missing names count as unused.
_MAX_SEARCHES = 50


def script_lack(exports: ExportIndex, path: str, edge: Edge, taken: Taken) -> Lack | None:
    """What is wrong with one name that an import takes, if anything surely is."""
    code, statement, module, name = exports.code, edge.statement, edge.target.files[0], taken.name
    exported, is_required = exports.of(module), statement.form == "require"
    if exported.system != "commonjs" and (
        name in exported.values
        or (name in exported.types and not loading_of(code).of_import(path, statement))
    ):
        return None
    lack = Lack(name, taken.offset, statement.specifier, module, exports.names(module))
    is_absent = not exported.is_open and name not in lack.offered
    if exported.system == "commonjs" and not is_required:
        if name == "default" or taken.is_type:
            return None
        loads = loading_of(code).of_import(path, statement)
        errors = [load.error for load in loads if load.loader.lexes_commonjs]
        if errors and exported.lexed is not None and name not in exported.lexed:
            return lack._replace(fails=min(errors), why="absent" if is_absent else "commonjs")
    if exported.is_open or name in exported.values:
        return None
    if not is_absent:
        return None if taken.is_type or is_required else _type_as_value(exports, path, statement, lack)
    if (is_required or exported.system == "commonjs") and (
        is_inherited(name) or exports.is_given(module, name)
    ):
        return None
    use = _use(exports, path, statement, taken)
    loads = loading_of(code).of_import(path, statement)
    if is_required:
        errors = [load.error for load in loads if load.runs and use == "needed_at_load"]
        return lack._replace(certain=use != "loose", fails=min(errors, default=None))
    # A file without a module's syntax may be CommonJS, whose default export is always there.
    is_sure = name != "default" or exported.system == "module" or is_es_module(code, module)
    errors = [
        load.error
        for load in loads
        if is_sure
        and _fails(exports, load, path, lack, exported, _final_use(exports, load, path, taken, use))
    ]
    is_fatal = use in ("value", "reexport") or (use == "unused" and not loads and _is_plain(path))
    return lack._replace(certain=bool(errors) or (is_sure and is_fatal), fails=min(errors, default=None))


def _final_use(exports: ExportIndex, load: Load, path: str, taken: Taken, use: Usage) -> Usage:
    """A name that is passed on counts as a value if a file of the same bundle uses it, however far away."""
    if use != "reexport" or load.loader.missing_export is not MissingExport.FAILS_IF_USED:
        return use
    waiting = [(path, taken.local or taken.name)]
    for module, name in waiting:
        for importer, statement, each in _takings(exports, load, module, name):
            further, passed = _use(exports, importer, statement, each), (importer, each.local or each.name)
            if further == "value":
                return further
            if further == "reexport" and passed not in waiting and len(waiting) < _MAX_SEARCHES:
                waiting.append(passed)
    return use


def _takings(exports: ExportIndex, load: Load, module: str, name: str) -> Iterator[tuple[str, Import, Taken]]:
    """Each import by which a file with the same loader takes the name from the module."""
    code = exports.code
    for path in code.importers(module):
        spend(LOAD, len(code.edges(path)))
        for statement in (edge.statement for edge in code.edges(path) if script_of(edge) == module):
            if any(each.loader is load.loader for each in loading_of(code).of_import(path, statement)):
                names = exports.plain(path).taken.get(statement.offset, ())
                yield from ((path, statement, each) for each in names if each.name == name)


def _type_as_value(exports: ExportIndex, path: str, statement: Import, lack: Lack) -> Lack | None:
    loads, is_passed_on = loading_of(exports.code).of_import(path, statement), statement.form == "reexport"
    errors = [load.error for load in loads if _looks_for_type(exports, load, path, is_passed_on)]
    return lack._replace(fails=min(errors), why="type") if errors else None


def looks_for_types(exports: ExportIndex, path: str, is_passed_on: bool) -> bool:
    """Whether a tool that loads the file may fail on a type that it takes without marking it as one."""
    return any(
        _looks_for_type(exports, load, path, is_passed_on) for load in loading_of(exports.code).of(path)
    )


def _looks_for_type(exports: ExportIndex, load: Load, path: str, is_passed_on: bool) -> bool:
    """A tool that reads one file at a time cannot know that a name is a type, and may look for its value."""
    if load.loader.checks_types:
        return exports.is_verbatim(path)
    return _looks_for(exports, load, path, "reexport" if is_passed_on else "unused")


def _fails(exports: ExportIndex, load: Load, path: str, lack: Lack, exported: Exports, use: Usage) -> bool:
    reaction = load.loader.missing_export
    if reaction is MissingExport.FAILS_IF_TYPED:
        return lack.module.endswith(TYPED_SUFFIXES)
    # From CommonJS a missing name is `undefined`.
    if use == "type" or exported.system == "commonjs" or reaction is MissingExport.MAY_PASS:
        return False
    if reaction is MissingExport.FAILS_IF_USED_IN_MODULES:
        return use == "value" and all(is_es_module(exports.code, each) for each in (path, lack.module))
    return use == "value" or _looks_for(exports, load, path, use)


def _looks_for(exports: ExportIndex, load: Load, path: str, use: Usage) -> bool:
    """Whether the loader looks for an imported name although no code uses its value."""
    loader, is_kept = load.loader, use == "reexport" or _is_plain(path)
    if loader.missing_export is MissingExport.FAILS:
        return is_kept or loader.drops_unused_imports is Drops.NEVER
    return _is_strict(exports.code, loader) and (is_kept or exports.is_verbatim(path))


@once
def _is_strict(code: Graph, loader: Loader) -> bool:
    return any(asks_for(code, package, major) for package, major in loader.strict_from.items())


def _is_plain(path: str) -> bool:
    return path.endswith((".js", ".jsx", ".mjs"))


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
    # A component's template is all that its script lacks.
    words = WORD.finditer(data) if script != data else ()
    template = b" ".join(word[0] for word in words if not script.startswith(word[0], word.start()))
    return "value" if ValueUses(script, root, template).has(taken.local, statement) else "unused"
