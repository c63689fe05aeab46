"""Finds the names that a script declares or exports twice."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..grammar import text
from ..reading import SyntaxFault, Trait
from .trees import Script

if TYPE_CHECKING:
    from tree_sitter import Node

# Overloads, interfaces, enums and namespaces are left out, because TypeScript merges them.
_KINDS = {
    "lexical_declaration": "lexical",
    "class_declaration": "lexical",
    "abstract_class_declaration": "lexical",
    "variable_declaration": "var",
    "function_declaration": "function",
    "generator_function_declaration": "function",
}
_LISTS = ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters")
_IMPORT_LISTS = ("import_clause", "named_imports", "namespace_import")
_NAME_FIELDS = ("alias", "pattern", "name", "left", "value")


class Name(NamedTuple):
    """One declaration. `kind` is `lexical`, `var`, `function`, `import`, `parameter` or `export`."""

    text: str
    offset: int
    kind: str


def declared_twice(
    script: Script, statements: list["Node"], parameters: "Node | None" = None, is_module: bool = False
) -> Iterator[SyntaxFault]:
    """The clashes among the statements of one scope. `is_module` says that it is a module's top level."""
    names = list(_bound(script, [parameters], "parameter"))
    for statement in statements:
        names += _declared(script, statement)
    first: dict[str, Name] = {}
    for name in names:
        earlier = first.setdefault(name.text, name)
        if earlier is name:
            continue
        kinds = {earlier.kind, name.kind}
        trait = _trait(script, kinds, is_module)
        if trait or "lexical" in kinds:
            yield SyntaxFault(name.offset, f"`{name.text}` is declared twice", not trait, trait)


def exported_twice(script: Script, statements: list["Node"]) -> Iterator[SyntaxFault]:
    """The names that a module's top-level statements export more than once."""
    exports = [each for each in statements if each.type == "export_statement"]
    # Only TypeScript has to tell an exported value from a type.
    declaring = statements if exports and script.is_typed else ()
    values = {name.text for each in declaring for name in _declared(script, each) if name.kind != "import"}
    seen: dict[str, str] = {}
    for statement in exports:
        for name in _exported(script, statement, values):
            # Two functions are also declared twice, which not every tool rejects.
            if name.text in seen and not seen[name.text] == name.kind == "function":
                yield SyntaxFault(name.offset, f"`{name.text}` is exported twice", sure=True)
            seen[name.text] = name.kind


def _trait(script: Script, kinds: set[str], is_module: bool) -> Trait | None:
    """The trait of two such declarations of a name, if some loaders reject them and others do not."""
    if "import" in kinds:
        if not script.is_typed:
            return Trait.REPEATED_IMPORT
        return Trait.REPEATED_TYPED_IMPORT if kinds == {"import"} else Trait.IMPORT_BESIDE_VALUE
    if is_module and "function" in kinds and "lexical" not in kinds:
        return Trait.REPEATED_FUNCTION
    return None


def _declared(script: Script, statement: "Node") -> Iterator[Name]:
    if statement.type == "import_statement":
        if not _is_type(statement):
            clauses = [child for child in statement.named_children if child.type == "import_clause"]
            yield from _bound(script, [*clauses], "import")
        return
    if statement.type == "export_statement":
        statement = statement.child_by_field_name("declaration") or statement
    if kind := _KINDS.get(statement.type):
        name = statement.child_by_field_name("name")
        yield from _bound(script, [name] if name else [*statement.named_children], kind)


def _bound(script: Script, patterns: list["Node | None"], kind: str) -> Iterator[Name]:
    """The names in declarators, parameters, patterns and lists of imports, in the order of the text."""
    waiting = patterns[::-1]
    while waiting:
        if (node := waiting.pop()) is None:
            continue
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            yield Name(text(script.data, node), node.start_byte, kind)
        elif node.type in _LISTS or node.type in _IMPORT_LISTS:
            waiting += reversed(node.named_children)
        elif node.type != "import_specifier" or not _is_type(node):
            waiting.append(next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None))


def _exported(script: Script, statement: "Node", values: set[str]) -> Iterator[Name]:
    declaration = statement.child_by_field_name("declaration")
    if any(child.type == "default" for child in statement.children):
        value = statement.child_by_field_name("value")
        # In TypeScript, a bare name may be that of a type, and a function without a body is an overload.
        is_doubtful = script.is_typed and value and value.type == "identifier"
        if (
            declaration.type in _KINDS
            if declaration
            else not is_doubtful or text(script.data, value) in values
        ):
            yield Name("default", statement.start_byte, "export")
    elif declaration:
        yield from (name for name in _declared(script, statement) if name.kind != "var")
    elif not _is_type(statement):
        is_sure = not script.is_typed or statement.child_by_field_name("source") is not None
        clauses = (child for child in statement.named_children if child.type == "export_clause")
        for specifier in (each for clause in clauses for each in clause.named_children):
            local = text(script.data, specifier.child_by_field_name("name"))
            if local and not _is_type(specifier) and (is_sure or local in values):
                alias = text(script.data, specifier.child_by_field_name("alias"))
                yield Name(alias or local, specifier.start_byte, "export")


def _is_type(node: "Node") -> bool:
    return any(child.type in ("type", "typeof") for child in node.children)
