"""Reads JavaScript and TypeScript, with or without JSX."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ...model.lazy import lazy_regex
from ..grammar import parse, text
from ..outline import Outline
from ..reading import Erased, Form, Import, Reading
from ..work import RESOLUTION, spend
from .declarations import Kind, imported, is_marked_type, pattern_parts
from .lexer import scan
from .trees import JAVASCRIPT, TSX, TYPESCRIPT, Script
from .uses import ValueUses

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = """
[(import_statement) (export_statement)] @statement
(call_expression) @call
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration)
 (arrow_function) (method_definition)] @function
[(class_declaration) (class) (variable_declarator)] @definition
[(pair) (assignment_expression) (new_expression)] @holder
(try_statement) @try
[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement) (switch_case)
 (catch_clause) (ternary_expression)] @branch
(binary_expression) @binary
(switch_default) @default
"""
_TYPED_QUERY = f"""{_QUERY}
[(abstract_class_declaration) (public_field_definition) (internal_module) (enum_declaration)
 (function_signature) (abstract_method_signature)] @definition
[(interface_declaration) (type_alias_declaration)] @type
(ambient_declaration) @ambient
"""
_WITH_QUERY = {
    JAVASCRIPT: JAVASCRIPT._replace(query=f"{_QUERY} (field_definition) @definition"),
    TYPESCRIPT: TYPESCRIPT._replace(query=_TYPED_QUERY),
    TSX: TSX._replace(query=_TYPED_QUERY),
}

_NAME_FIELDS = {
    "pair": "key",
    "assignment_expression": "left",
    "new_expression": "constructor",
    "field_definition": "property",
}
_DOTTED = lazy_regex(r"[\w$#.]+")
_TYPES_ONLY = lazy_regex(rb"(?:import|export)\s+type(?:of)?\b(?!\s*(?:,|=|from\s*['\"]))")
_BEFORE_SPECIFIER = lazy_regex(rb"(?<![\w$.])(?:from|import|(?:import|require)\s*\()\s*\Z")
_WORKER = lazy_regex(
    rb"""new\s+(?:Shared)?Worker\s*\(\s*new\s+URL\s*\(\s*(["'`])(\.\.?/[^"'`$\\\n]{1,500})\1"""
    rb"\s*,\s*import\.meta\.url\b"
)
_MAX_LABEL = 100
_MAX_PATH = 8


def read_javascript(data: bytes) -> Reading:
    return read_script(Script(data, JAVASCRIPT))


def read_typescript(data: bytes) -> Reading:
    return read_script(Script(data, TYPESCRIPT))


def read_tsx(data: bytes) -> Reading:
    return read_script(Script(data, TSX))


def read_script(script: Script, used_in: bytes = b"") -> Reading:
    """Reads a script. Each word of `used_in`, such as a template, counts as a use of that name."""
    data = script.data
    spend(RESOLUTION)
    parsed = parse(_WITH_QUERY[script.grammar], data)
    uses = ValueUses(data, parsed.root, used_in) if script.is_typed else None
    outline = Outline(data, partial(_label, data))
    for node, role in parsed.nodes:
        outline.move_to(node)
        if role == "statement":
            _statement(data, outline, node, uses)
        else:
            _visit(data, outline, node, role)
    if parsed.error is None:
        return outline.reading(None)
    fault, strings = scan(data, jsx=script.grammar != TYPESCRIPT)
    # Near an error, the parser may have lost the branch or the function that is around a call.
    known = {
        found.offset: found if found.form in ("import", "reexport") else found._replace(conditional=True)
        for found in outline.imports
    }
    # Recovering from an error, the parser may lose an import, or find one in a comment.
    lexed = {found.offset: known.get(found.offset, found) for found in _lexed_imports(data, strings)}
    real = {start: known[start] for start, _ in strings if start in known}
    outline.imports = list((lexed | (known if fault else real)).values())
    return outline.reading(fault or parsed.error)


def _visit(data: bytes, outline: Outline, node: "Node", role: str) -> None:
    """Adds one node to the outline. `role` is the name under which the query captured it."""
    if role == "branch":
        outline.branch(node.end_byte)
    elif role == "default":
        outline.skippable(node.end_byte)
    elif role == "binary":
        if (operator := node.child_by_field_name("operator")) and operator.type in ("&&", "||", "??"):
            outline.branch(node.end_byte)
    elif role == "call":
        _call(data, outline, node)
    elif role == "function":
        if not node.type.endswith(("expression", "function")):
            outline.define(_name(data, node))
        # A bundle hands each module a `require` of its own, whose specifiers name no file.
        parameters = node.child_by_field_name("parameters")
        names = parameters.named_children if parameters and _may_have(data, parameters, b"require") else ()
        outline.enter_function(node, optional=any(_is(data, name, b"require") for name in names))
    elif role == "try":
        outline.enter(node, optional=True)
    elif role == "ambient":
        outline.enter_types(node)
    else:
        _holder(data, outline, node, role)


def _holder(data: bytes, outline: Outline, node: "Node", role: str) -> None:
    """Adds a node that may give its name to the functions in it."""
    if role == "holder":
        if worker := _WORKER.match(data, node.start_byte):
            outline.add_import(worker[2].decode(errors="replace"), worker.start(1), form="worker")
    elif not outline.region.function:
        outline.symbols.update(_defined(data, node))
    if role == "type":
        outline.enter_types(node)
    else:
        outline.enter(node, named=True)


def _call(data: bytes, outline: Outline, node: "Node") -> None:
    if data.startswith((b"import", b"require"), node.start_byte):
        callee, is_dynamic = node.child_by_field_name("function"), data[node.start_byte] == ord("i")
        if _is(data, callee, b"import" if is_dynamic else b"require") and (literal := _first_literal(node)):
            form: Form = "dynamic" if is_dynamic else "require"
            erased: Erased = "type" if is_dynamic and _is_in_type(node) else ""
            outline.add_import(text(data, literal)[1:-1], literal.start_byte, form=form, erased=erased)
    outline.enter(node, named=True)


def _is_in_type(call: "Node") -> bool:
    """Whether an `import(…)` is part of a type, as in `let user: import("./user").User`."""
    inner = call
    for _ in range(_MAX_PATH):
        if (outer := inner.parent) is None:
            break
        if outer.type in ("as_expression", "satisfies_expression"):
            return outer.start_byte != inner.start_byte
        if outer.type != "member_expression":
            return "type" in outer.type or outer.type == "constraint"
        inner = outer
    return False


def _statement(data: bytes, outline: Outline, node: "Node", uses: ValueUses | None) -> None:
    form: Form = "import" if node.type == "import_statement" else "reexport"
    source = node.child_by_field_name("source")
    if source is None and form == "import" and (clause := node.named_child(0)):
        form, source = "require", clause.child_by_field_name("source")
    if source:
        erased = _erasure_of(data, node, uses)
        outline.add_import(text(data, source)[1:-1], source.start_byte, form=form, erased=erased)


def _erasure_of(data: bytes, statement: "Node", uses: ValueUses | None) -> Erased:
    """Why a compiler drops a whole `import` or `export … from`, if it does. JavaScript has no `uses`."""
    if _may_have(data, statement, b"type") and (
        _TYPES_ONLY.match(data, statement.start_byte) or _lists_only_types(statement)
    ):
        return "type"
    clause = statement.named_child(0) if uses else None
    if uses and clause and clause.type in ("import_clause", "import_require_clause"):
        values = (each for each in imported(data, statement) if each.kind is not Kind.TYPE)
        return "" if any(uses.has(each.local, statement.end_byte) for each in values) else "unused"
    return ""


def _lists_only_types(statement: "Node") -> bool:
    """Whether every name between the statement's braces is marked `type`."""
    clause = statement.named_child(0)
    if clause and clause.type == "import_clause":
        clause = clause.named_child(0)
    if not clause or clause.type not in ("named_imports", "export_clause"):
        return False
    specifiers = [specifier for specifier in clause.named_children if not specifier.is_extra]
    return bool(specifiers) and all(map(is_marked_type, specifiers))


def _lexed_imports(data: bytes, strings: list[tuple[int, int]]) -> Iterator[Import]:
    """Finds imports by the words before each string. Each is `conditional`: whether it runs is unknown."""
    earlier = 0
    for start, end in strings:
        before = _BEFORE_SPECIFIER.search(data, max(earlier, start - 40), start)
        earlier = end
        if not before or b"//" in data[max(0, start - 200) : start].rpartition(b"\n")[2][: -len(before[0])]:
            continue
        if b"(" not in before[0] or data[end : end + 40].lstrip().startswith((b")", b",")):
            form: Form = (
                "require" if b"require" in before[0] else "dynamic" if b"(" in before[0] else "import"
            )
            specifier = data[start + 1 : end - 1].decode(errors="replace")
            yield Import(specifier, start, at_start=False, form=form, conditional=True)


def _first_literal(call: "Node") -> "Node | None":
    """The call's first argument, if it is a string with nothing substituted into it."""
    arguments = call.child_by_field_name("arguments")
    if not arguments or arguments.type != "arguments":
        return None
    first = arguments.named_child(0) if arguments.named_child_count else None
    if first and first.is_extra:
        first = next((each for each in arguments.named_children if not each.is_extra), None)
    if first and first.type == "template_string":
        return None if any(part.type == "template_substitution" for part in first.children) else first
    return first if first and first.type == "string" else None


def _defined(data: bytes, node: "Node") -> list[str]:
    """The name of a definition, or each name in its destructuring pattern."""
    name = node.child_by_field_name(_NAME_FIELDS.get(node.type, "name"))
    targets = [name] if name and name.type.endswith("identifier") else pattern_parts(name)[0]
    return [text(data, target) for target in targets]


def _label(data: bytes, node: "Node", offset: int) -> str:
    """The part that a node adds to the name of the function at `offset`, such as `app.get("/")`."""
    if node.type != "call_expression":
        return _name(data, node)
    callee = node.child_by_field_name("function")
    if callee is None or offset < callee.end_byte:
        return ""
    name = _short(data, callee)
    if not _DOTTED.fullmatch(name):
        name = _short(data, callee.child_by_field_name("property"))
    return f"{name}({_short(data, _first_literal(node))})"


def _name(data: bytes, node: "Node") -> str:
    name = _short(data, node.child_by_field_name(_NAME_FIELDS.get(node.type, "name")))
    return "" if name.startswith("{") else name.strip("'\"")


def _short(data: bytes, node: "Node | None") -> str:
    """The node's text, or nothing if it is long. It is never cut, because a cut key could not be masked."""
    return text(data, node) if node and node.end_byte - node.start_byte <= _MAX_LABEL else ""


def _may_have(data: bytes, node: "Node", word: bytes) -> bool:
    """False if the node is short and its text lacks the word. That is quicker to ask than the tree."""
    start, end = node.byte_range
    return end - start > _MAX_LABEL or data.find(word, start, end) >= 0


def _is(data: bytes, node: "Node | None", word: bytes) -> bool:
    return bool(
        node and node.end_byte - node.start_byte == len(word) and data.startswith(word, node.start_byte)
    )
