"""Finds the names that a JavaScript or TypeScript module exports, from its tree."""

import re

from ..language import Language
from ..names import OPEN, Exports
from .commonjs import commonjs_exports
from .declarations import MODULE_STATEMENTS, Kind, exported
from .trees import script_tree

_WORD = re.compile(r"[\w$]+")
_UNLISTED = re.compile(rb"export\s*+(?:type\s*+)?[*=]|\bexports\b")
_COMMONJS = re.compile(rb"\b(?:exports|module)\b")
_ASSIGNS_EXPORTS = re.compile(rb"\bmodule\.exports\b|\bexports\.[\w$]++\s*+=")


def script_exports(data: bytes, language: Language) -> Exports:
    if (parsed := script_tree(data, language)) is None:
        return OPEN
    data, root = parsed[0].data, parsed[1]
    if root.has_error:
        # The grammar may be at fault. A name that is nowhere in the text is missing all the same.
        words = frozenset(_WORD.findall(data.decode(errors="replace")))
        return Exports(words, is_open=bool(_UNLISTED.search(data)))
    statements = [node for node in root.children if node.type in MODULE_STATEMENTS]
    if not statements:
        return commonjs_exports(data, root) if _COMMONJS.search(data) else Exports(system="script")
    if _ASSIGNS_EXPORTS.search(data):
        return OPEN
    values, types, stars = set[str](), set[str](), []
    for statement in (each for each in statements if each.type == "export_statement"):
        kinds = {child.type for child in statement.children}
        if "=" in kinds:
            return OPEN
        if "*" in kinds and (source := statement.child_by_field_name("source")):
            stars.append(source.start_byte)
        for each in exported(data, statement):
            (types if each.kind is Kind.TYPE else values).add(each.name)
    return Exports(frozenset(values), frozenset(types), stars=tuple(stars))
